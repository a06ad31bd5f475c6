"""What a game lets players produce, and what each thing takes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Self

from mimicraft.rules.economy import EconomyRules

Kind = Literal["building", "unit", "upgrade"]


@dataclass(frozen=True)
class Item:
    """A building, unit or upgrade. docs/rules.md explains the fields."""

    name: str
    race: str
    kind: Kind
    seconds: float
    minerals: int = 0
    gas: int = 0
    supply: float = 0
    provides: float = 0
    count: int = 1
    made_by: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    consumes: int = 0
    counts_as: tuple[str, ...] = ()
    larva: bool = False
    limit: int = 0
    role: str = ""
    sight: float = 9
    forms: tuple[str, ...] = ()
    cocoon: str = ""
    called: str = ""
    boost: float = 1
    speeds_up: dict[str, float] = field(default_factory=dict, hash=False)
    size: tuple[int, ...] = ()
    code: str = ""

    @property
    def is_addon(self) -> bool:
        return self.role in ("techlab", "reactor")

    @property
    def host(self) -> str:
        """The building that it is made at: for a Tech Lab's research, the one that the lab stands beside."""
        return self.needs[0] if self.made_by == ("TechLab",) else self.made_by[0]

    @property
    def lab(self) -> str | None:
        """The Tech Lab that it takes, if any."""
        return f"{self.host}TechLab" if "TechLab" in (*self.needs, *self.made_by) else None

    @property
    def title(self) -> str:
        """As players say it: Twilight Council, Blink, +1 Ground Weapons."""
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name)
        return self.called or re.sub(rf"{re.escape(self.race)} (.*) Level(\d)", r"+\2 \1", words)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The requirements that it meets: a Hive serves as a Lair and as a Hatchery."""
        return (self.name, *self.counts_as)


@dataclass(frozen=True, eq=False)
class Rules:
    """One patch of one game."""

    game: str
    patch: str
    items: dict[str, Item]
    speed: float = 1  # the file's units of time in a real second
    workers: int = 0
    minerals: int = 0
    supply_cap: float = 200
    shortest: float = 120  # seconds; a shorter game was left, not played
    free: dict[str, float] = field(default_factory=dict)
    economy: EconomyRules = field(default_factory=EconomyRules)

    @cached_property
    def races(self) -> list[str]:
        return list(dict.fromkeys(item.race for item in self.items.values()))

    @cached_property
    def by_form(self) -> dict[str, Item]:
        """Items by every name that they go under: SiegeTankSieged is a SiegeTank."""
        return {form: item for item in self.items.values() for form in (item.name, *item.forms)}

    @cached_property
    def with_reactor(self) -> set[str]:
        """The buildings that can have one."""
        return {name for item in self.items.values() if item.role == "reactor" for name in item.made_by}

    def of_race(self, race: str) -> list[Item]:
        return [item for item in self.items.values() if item.race == race]

    def start(self, race: str) -> dict[str, int]:
        """What a player starts with: the first town hall, the workers, and any supply unit."""
        first = {item.role: item for item in reversed(self.of_race(race))}
        start = {first[role].name: count for role, count in (("townhall", 1), ("worker", self.workers))}
        if "supply" in first and first["supply"].kind == "unit":
            start[first["supply"].name] = 1
        return start

    def meeting(self, requirements: Iterable[str]) -> list[Item]:
        """The items that meet any of the requirements."""
        wanted = set(requirements)
        return [item for item in self.items.values() if not wanted.isdisjoint(item.names)]

    def makers(self, item: Item) -> list[Item]:
        """An Orbital Command makes SCVs, but only a plain Command Center turns into an Orbital Command."""
        return self._makers[item.name]

    @cached_property
    def _makers(self) -> dict[str, list[Item]]:
        return {
            name: [self.items[maker] for maker in item.made_by]
            if item.consumes
            else self.meeting(item.made_by)
            for name, item in self.items.items()
        }

    @cached_property
    def added_supply(self) -> dict[str, float]:
        """The supply that one order takes: a Ravager adds one to its Roach's, a Hatchery frees one."""
        return {
            name: item.count * item.supply
            - (item.consumes and item.consumes * self.items[item.made_by[0]].supply)
            for name, item in self.items.items()
        }

    def worth(self, name: str) -> float:
        """Minerals and gas of one unit, with those of what it was made from."""
        item = self.items[name]
        return (item.minerals + item.gas) / item.count + (
            item.consumes and item.consumes * self.worth(item.made_by[0])
        )

    def implied(self, name: str) -> frozenset[str]:
        """The item and all that must have come before it."""
        return self._implied[name]

    @cached_property
    def _implied(self) -> dict[str, frozenset[str]]:
        def before(name: str, seen: set[str]) -> set[str]:
            # Where there is a choice, such as of Tech Labs, no one of them is implied.
            if name not in seen and name in self.items:
                seen.add(name)
                item = self.items[name]
                for earlier in item.needs + (item.made_by if len(item.made_by) == 1 else ()):
                    before(earlier, seen)
            return seen

        return {name: frozenset(before(name, set())) for name in self.items}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        fields = saved.copy()
        fields["items"] = {name: make_item(item) for name, item in saved["items"].items()}
        fields["economy"] = EconomyRules.from_dict(saved["economy"])
        return cls(**fields)


def make_item(fields: dict[str, Any]) -> Item:
    """An item from JSON or TOML, which have lists for tuples."""
    frozen: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()}
    return Item(**frozen)
