"""How a game's units fight. docs/rules.md explains the fields."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from mimicraft.errors import unknown_name
from mimicraft.rules.files import SHIPPED, read_rules_file
from mimicraft.rules.tree import TechTree
from mimicraft.spelling import plain

Shape = Literal["", "circle", "line", "sweep", "burst", "bounce"]


class Body(NamedTuple):
    """All that a weapon asks of its victim."""

    traits: tuple[str, ...]
    flies: bool
    tall: bool


@dataclass(frozen=True)
class Weapon:
    """Times are real seconds, and lengths are cells."""

    damage: float
    range: float  # from edge to edge
    cooldown: float
    targets: Literal["ground", "air", "any"] = "ground"
    hits: int = 1
    bonus: dict[str, float] = field(default_factory=dict, hash=False)
    share: dict[str, float] = field(default_factory=dict, hash=False)
    windup: float = 0
    missile: float = 0  # its speed; 0 hits at once
    shape: Shape = ""
    splash: tuple[tuple[float, float], ...] = ()
    level: float = 1
    bonus_level: float = 0
    least: float = 0  # range
    spares: tuple[str, ...] = ()  # traits that it cannot aim at
    friendly: bool = False  # its splash hurts its own side too

    def hits_at(self, victim: Body) -> bool:
        layers = ("any", "air" if victim.flies else "ground", "air" if victim.tall else "any")
        return self.targets in layers and not any(trait in victim.traits for trait in self.spares)

    def damage_to(self, victim: Body) -> float:
        """Of one hit, before armour."""
        return self.damage + sum(self.bonus.get(trait, 0) for trait in victim.traits)

    def share_on(self, victim: Body) -> float:
        """How much of what gets through the armour counts. Shields take it all."""
        return min((self.share[trait] for trait in victim.traits if trait in self.share), default=1)


@dataclass(frozen=True)
class Mending:
    what: Literal["health", "shields"]
    rate: float
    range: float
    per_energy: float


@dataclass(frozen=True)
class Stance:
    """A form that a unit takes to fight: for a time, while it has the energy, or rooted to the spot."""

    form: "Fighter"
    change: float = 0  # seconds, into it and out
    lasts: float = 0
    drain: float = 0  # energy a second
    cost: float = 0  # in energy if it drains, else in health


@dataclass(frozen=True)
class Fighter:
    name: str
    health: float
    speed: float = 0
    radius: float = 0.5
    weapons: tuple[Weapon, ...] = ()
    shields: float = 0
    armour: float = 0
    shield_armour: float = 0
    sight: float = 9
    traits: tuple[str, ...] = ()
    flies: bool = False
    tall: bool = False
    heals: float = 0
    creep: float = 0  # times its speed, for a unit that keeps to creep
    called: str = ""
    size: int = 0  # of a building's square
    cloaked: bool = False
    shy: bool = False  # cloaked only while its weapon is ready
    caster: bool = False  # not worth its price without its spells
    detects: float = 0
    energy: float = 0  # at first
    most_energy: float = 200
    mends: Mending | None = None
    stance: Stance | None = None

    @property
    def body(self) -> Body:
        return Body(self.traits, self.flies, self.tall)

    @property
    def forms(self) -> tuple["Fighter", ...]:
        return (self, self.stance.form) if self.stance else (self,)


@dataclass(frozen=True)
class Upgrade:
    """What it adds to each of `units`."""

    units: tuple[str, ...]
    called: str = ""
    levels: int = 1
    weapons: int = 0
    armour: float = 0
    shield_armour: float = 0
    health: float = 0
    speed: float = 0
    range: float = 0
    rate: float = 0
    bonus: float = 0

    def given_to(self, fighter: Fighter) -> Fighter:
        weapons = tuple(
            replace(
                weapon,
                damage=weapon.damage + self.weapons * weapon.level,
                bonus={
                    k: v + self.bonus + self.weapons * weapon.bonus_level for k, v in weapon.bonus.items()
                },
                range=weapon.range + self.range,
                cooldown=weapon.cooldown / (1 + self.rate),
            )
            for weapon in fighter.weapons
        )
        keys = ("armour", "shield_armour", "health", "speed")
        return replace(fighter, weapons=weapons, **{k: getattr(fighter, k) + getattr(self, k) for k in keys})


@dataclass(frozen=True, eq=False)
class CombatRules:
    game: str
    fighters: dict[str, Fighter]
    upgrades: dict[str, Upgrade]
    least_damage: float
    shield_rate: float
    shield_delay: float
    jitter: tuple[float, float]
    uphill_miss: float = 0
    energy_rate: float = 0
    stances: dict[str, tuple[str, Stance]] = field(default_factory=dict)  # by unit, with the upgrade for it

    def fighter(self, name: str, upgrades: Iterable[str] = ()) -> Fighter:
        """A unit by any usual spelling of its name, with those of the upgrades that are for it."""
        if (fighter := self._fighters.get(plain(name))) is None:
            raise unknown_name("unit", name, self.fighters)
        levels: dict[Upgrade, int] = {}
        for upgrade, level in map(self.upgrade, upgrades):
            levels[upgrade] = max(level, levels.get(upgrade, 0))  # level 2 holds level 1, named or not
        unit = self._units.get(fighter.name, fighter.name)

        def upgraded(form: Fighter) -> Fighter:
            for upgrade, level in levels.items():
                for _ in range(level * (unit in upgrade.units)):
                    form = upgrade.given_to(form)
            return form

        needs, stance = self.stances.get(fighter.name, ("", None))
        if stance and (not needs or self.upgrades[needs] in levels):
            return replace(upgraded(fighter), stance=replace(stance, form=upgraded(stance.form)))
        return upgraded(fighter)

    def upgrade(self, name: str) -> tuple[Upgrade, int]:
        """With its level."""
        if plain(name) not in self._upgrades:
            raise unknown_name("upgrade", name, [word for word, _, _ in self._upgrades.values()])
        return self._upgrades[plain(name)][1:]

    def knows(self, name: str) -> bool:
        return plain(name) in self._fighters or plain(name) in self._upgrades

    @cached_property
    def _units(self) -> dict[str, str]:
        return {stance.form.name: unit for unit, (_, stance) in self.stances.items()}

    @cached_property
    def _fighters(self) -> dict[str, Fighter]:
        words = {word: f for f in self.fighters.values() for word in (f.name, f.called or f.name)}
        words |= {stance.form.name: stance.form for _, stance in self.stances.values()}
        return {plain(word) + ending: f for word, f in words.items() for ending in ("", "s", "es")}

    @cached_property
    def _upgrades(self) -> dict[str, tuple[str, Upgrade, int]]:
        known = []
        for name, upgrade in self.upgrades.items():
            if upgrade.levels == 1:
                known += [(name, upgrade, 1), (upgrade.called or name, upgrade, 1)]
            else:
                stem = f"{name} Level " if " " in name else f"{name}Level"
                known += [(f"{stem}{level}", upgrade, level) for level in range(1, upgrade.levels + 1)]
        return {plain(entry[0]): entry for entry in known}


GAMES = ("sc2", "broodwar")


@cache
def combat_rules(game: str) -> CombatRules:
    """The shipped figures of `sc2` or `broodwar`, turned into real seconds and cells."""
    if game not in GAMES:
        raise unknown_name("game", game, GAMES)
    table = dict(read_rules_file(SHIPPED / game / "combat.toml"))
    second, cell = 1 / table.pop("speed"), 1 / table.pop("cell", 1)
    scales = dict.fromkeys(("cooldown", "windup", "shield_delay", "jitter", "change", "lasts"), second)
    scales |= dict.fromkeys(("range", "least", "radius", "sight", "detects"), cell)
    scales |= dict.fromkeys(("speed", "missile"), cell / second)
    scales |= dict.fromkeys(("heals", "shield_rate", "energy_rate", "drain"), 1 / second)

    def real(entry: dict[str, Any]) -> dict[str, Any]:
        return {key: converted(key, value) for key, value in entry.items()}

    def converted(key: str, value: Any) -> Any:
        if key == "splash":
            return tuple((radius * cell, share) for radius, share in value)
        if isinstance(value, list):
            return tuple(converted(key, one) for one in value)
        if key == "weapons" and isinstance(value, dict):
            return Weapon(**real(defaults | value))
        if key == "mends":
            return Mending(**real(value) | {"rate": value["rate"] / second})
        return value * scales[key] if key in scales else value

    defaults = table.pop("weapon", {})
    fighters = {name: Fighter(name, **real(entry)) for name, entry in table.pop("units").items()}
    upgrades = {name: Upgrade(**real(entry)) for name, entry in table.pop("upgrades").items()}
    stances = {
        entry["of"]: (entry.get("needs", ""), _stance(name, fighters[entry["of"]], real(entry)))
        for name, entry in table.pop("stances", {}).items()
    }
    return CombatRules(game, fighters, upgrades, stances=stances, **real(table))


def army_of(tree: TechTree, researched: Iterable[str]) -> dict[str, Fighter]:
    """A race's units and buildings in a whole game, with those of the names that are upgrades for them."""
    upgrades = combat_upgrades(tree)
    return _army_of(tree, frozenset(name for name in researched if name in upgrades))


@lru_cache(maxsize=64)
def combat_upgrades(tree: TechTree) -> dict[str, tuple[str, ...]]:
    """Those of a race that change a fight, with the units that each is for."""
    rules = combat_rules(tree.rules.game)
    names = [
        item.name for item in tree.items if item.kind == "upgrade" and plain(item.name) in rules._upgrades
    ]
    return {name: rules.upgrade(name)[0].units for name in names}


@lru_cache(maxsize=1024)
def _army_of(tree: TechTree, researched: frozenset[str]) -> dict[str, Fighter]:
    rules, upgrades = combat_rules(tree.rules.game), combat_upgrades(tree)
    return {
        name: _upgraded(rules, name, tuple(sorted(one for one in researched if name in upgrades[one])))
        for name in tree.names
        if name in rules.fighters
    }


@lru_cache(maxsize=4096)
def _upgraded(rules: CombatRules, name: str, upgrades: tuple[str, ...]) -> Fighter:
    fighter = rules.fighter(name, upgrades)
    return replace(fighter, speed=fighter.speed * (fighter.creep or 1))


def _stance(name: str, unit: Fighter, entry: dict[str, Any]) -> Stance:
    haste = entry.get("haste", 1)
    weapons = tuple(replace(weapon, cooldown=weapon.cooldown / haste) for weapon in unit.weapons)
    changed = {"name": name, "called": "", "speed": unit.speed * haste, "weapons": weapons}
    changed |= {key: entry[key] for key in ("speed", "weapons", "cloaked", "shy") if key in entry}
    figures = {key: entry[key] for key in ("change", "lasts", "drain", "cost") if key in entry}
    return Stance(replace(unit, **changed), **figures)
