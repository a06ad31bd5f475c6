"""How a game's units fight. docs/rules.md explains the fields."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal

from mimicraft.errors import unknown_name
from mimicraft.rules.files import SHIPPED, read_rules_file
from mimicraft.spelling import plain

Shape = Literal["", "circle", "line", "sweep", "burst", "bounce"]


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

    def damage_to(self, victim: "Fighter") -> float:
        """Of one hit, before armour."""
        return self.damage + sum(self.bonus.get(trait, 0) for trait in victim.traits)

    def share_on(self, victim: "Fighter") -> float:
        """How much of what gets through the armour counts. Shields take it all."""
        return min((self.share[trait] for trait in victim.traits if trait in self.share), default=1)


@dataclass(frozen=True)
class Fighter:
    name: str
    health: float
    speed: float
    radius: float
    weapons: tuple[Weapon, ...] = ()
    shields: float = 0
    armour: float = 0
    shield_armour: float = 0
    sight: float = 9
    traits: tuple[str, ...] = ()
    flies: bool = False
    tall: bool = False
    heals: float = 0
    called: str = ""

    def weapon_against(self, other: "Fighter") -> Weapon | None:
        layers = {"any", "air" if other.flies else "ground", "air" if other.tall else "any"}
        return next((weapon for weapon in self.weapons if weapon.targets in layers), None)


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

    def fighter(self, name: str, upgrades: Iterable[str] = ()) -> Fighter:
        """A unit by any usual spelling of its name, with those of the upgrades that are for it."""
        if (fighter := self._fighters.get(plain(name))) is None:
            raise unknown_name("unit", name, self.fighters)
        levels: dict[Upgrade, int] = {}
        for word in upgrades:
            if plain(word) not in self._upgrades:
                raise unknown_name("upgrade", word, [word for word, _, _ in self._upgrades.values()])
            _, upgrade, level = self._upgrades[plain(word)]
            levels[upgrade] = max(level, levels.get(upgrade, 0))  # level 2 holds level 1, named or not
        for upgrade, level in levels.items():
            for _ in range(level * (fighter.name in upgrade.units)):
                fighter = upgrade.given_to(fighter)
        return fighter

    def knows(self, name: str) -> bool:
        return plain(name) in self._fighters or plain(name) in self._upgrades

    @cached_property
    def _fighters(self) -> dict[str, Fighter]:
        words = {word: f for f in self.fighters.values() for word in (f.name, f.called or f.name)}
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
    scales = dict.fromkeys(("cooldown", "windup", "shield_delay", "jitter"), second)
    scales |= dict.fromkeys(("range", "radius", "sight"), cell)
    scales |= dict.fromkeys(("speed", "missile"), cell / second)
    scales |= dict.fromkeys(("heals", "shield_rate"), 1 / second)

    def real(entry: dict[str, Any]) -> dict[str, Any]:
        return {key: converted(key, value) for key, value in entry.items()}

    def converted(key: str, value: Any) -> Any:
        if key == "splash":
            return tuple((radius * cell, share) for radius, share in value)
        if isinstance(value, list):
            return tuple(converted(key, one) for one in value)
        if key == "weapons" and isinstance(value, dict):
            return Weapon(**real(defaults | value))
        return value * scales[key] if key in scales else value

    defaults = table.pop("weapon", {})
    fighters = {name: Fighter(name, **real(entry)) for name, entry in table.pop("units").items()}
    upgrades = {name: Upgrade(**real(entry)) for name, entry in table.pop("upgrades").items()}
    return CombatRules(game, fighters, upgrades, **real(table))
