"""One race's items as arrays, so that questions about all of them are answered at once."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mimicraft.rules.items import Item, Rules
from mimicraft.spelling import plain

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class TechTree:
    """Every array has one entry for each of `items`."""

    def __init__(self, rules: Rules, race: str) -> None:
        self.rules, self.race = rules, race
        self.items = items = rules.of_race(race)
        self.names = [item.name for item in items]
        self.index = {name: i for i, name in enumerate(self.names)}
        self._spellings = {
            plain(form): i for i, item in enumerate(items) for form in (item.name, *item.forms)
        }
        self.minerals = np.array([item.minerals for item in items], float)
        self.gas = np.array([item.gas for item in items], float)
        self.seconds = np.array([item.seconds for item in items], float)
        self.supply = np.array([rules.added_supply[item.name] for item in items], float)
        self.provides = np.array([item.provides - self._source_provides(item) for item in items], float)
        self.larva = np.array([item.larva for item in items])
        self.limit = np.array([1 if item.kind == "upgrade" else item.limit or np.inf for item in items])
        # A Marine that died was still produced. Buildings and workers count as they are now.
        self.current = np.array([item.kind == "building" or item.role == "worker" for item in items])

        self.requirements = sorted({name for item in items for name in item.needs})
        self._needs = np.array([[name in item.needs for item in items] for name in self.requirements], float)
        self._meets = np.array([[name in item.names for name in self.requirements] for item in items], float)
        self._needs = self._needs.reshape(len(self.requirements), len(items))
        makers = [rules.makers(item) for item in items]
        self._makers = np.array([[maker in made_by for made_by in makers] for maker in items], float)
        self._makers_needed = np.array([max(item.consumes, bool(item.made_by)) for item in items])

        # A line is the buildings that share work, such as Command Centers and what they turn into.
        self.line = [self._line(item, made_by) for item, made_by in zip(items, makers, strict=True)]
        self.queued = np.array([line is not None for line in self.line])
        self._hosts = np.array([[line in host.names for line in self.line] for host in items], float)
        self._shares = np.array([[a == b for a in self.line] for b in self.line], float) * self.queued
        self._reactors = np.array([item.role == "reactor" for item in items], float)
        with_reactor = {name for item in items if item.role == "reactor" for name in item.made_by}
        self._paired = np.array([line in with_reactor for line in self.line])

    def find(self, name: str) -> int | None:
        """An item by any of its forms, in any letter case: SUPPLYDEPOTLOWERED is a SupplyDepot."""
        return self.index[name] if name in self.index else self._spellings.get(plain(name))

    def _source_provides(self, item: Item) -> float:
        return self.rules.items[item.made_by[0]].provides if item.consumes else 0

    @staticmethod
    def _line(item: Item, makers: list[Item]) -> str | None:
        if item.larva or not makers or makers[0].kind != "building":
            return None
        return next(iter(reversed(makers[0].counts_as)), makers[0].name)

    def unlocked(self, standing: Floats, morphing: Floats | None = None) -> Mask:
        """What the requirements allow, given how many of each item stand and are turning into others."""
        unmet = (standing @ self._meets <= 0) @ self._needs
        makers = standing @ self._makers
        if morphing is not None:
            makers -= morphing @ self._makers * ~self.larva
        allowed: Mask = (unmet == 0) & (makers >= self._makers_needed)
        return allowed

    def free_slots(self, standing: Floats, working: Floats) -> Floats:
        """For each item, at most how many more can start. Any building may be the one with a Reactor."""
        hosts = standing @ self._hosts
        paired = np.minimum(hosts, (standing @ self._reactors)[..., None]) * self._paired
        slots: Floats = hosts + paired - working @ self._shares
        return slots

    def lacking(self, item: Item, standing: Floats) -> list[str]:
        """The requirements of an item that are not met."""
        met = dict(zip(self.requirements, standing @ self._meets > 0, strict=True))
        i = self.index[item.name]
        no_maker = (standing @ self._makers)[i] < self._makers_needed[i]
        return [" or ".join(item.made_by)] * bool(no_maker) + [name for name in item.needs if not met[name]]


@lru_cache(maxsize=64)
def tech_tree(rules: Rules, race: str) -> TechTree:
    return TechTree(rules, race)
