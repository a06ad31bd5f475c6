"""One race's items as arrays, so that questions about all of them are answered at once."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mimicraft.errors import unknown_name
from mimicraft.rules.items import Item, Rules
from mimicraft.spelling import plain

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Groups = tuple[NDArray[np.intp], NDArray[np.intp]]
ROLES = ("townhall", "worker", "supply", "gas")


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
        self.roles = {role: np.array([item.role == role for item in items]) for role in ROLES}
        self.supply_seconds = float(self.seconds[self.roles["supply"]].max(initial=0))
        self.giving = set(np.flatnonzero(self.provides).tolist())  # what adds supply
        self.units = np.array([item.kind == "unit" for item in items])
        self.soldiers = self.units & ~self.roles["worker"] & np.array([not item.provides for item in items])
        self.speeding = [item for item in items if item.speeds_up]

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
        self._paired = np.array([line in rules.with_reactor for line in self.line])
        self._meeting, self._needing, self._making = map(_groups, (self._meets, self._needs, self._makers))
        self._sharing = _groups(self._shares + self._hosts)

    def find(self, name: str) -> int | None:
        """An item by any of its forms, in any letter case: SUPPLYDEPOTLOWERED is a SupplyDepot."""
        return self.index[name] if name in self.index else self._spellings.get(plain(name))

    def item(self, name: str) -> Item:
        if (i := self.find(name)) is None:
            raise unknown_name("item", name, self.names)
        return self.items[i]

    def _source_provides(self, item: Item) -> float:
        return self.rules.items[item.made_by[0]].provides if item.consumes else 0

    @staticmethod
    def _line(item: Item, makers: list[Item]) -> str | None:
        if item.larva or not makers or makers[0].kind != "building":
            return None
        return next(iter(reversed(makers[0].counts_as)), makers[0].name)

    def unlocked(self, standing: Floats, morphing: Floats | None = None) -> Mask:
        """What the requirements allow, given how many of each item stand and are turning into others."""
        unmet = (standing.dot(self._meets) <= 0).astype(float).dot(self._needs)  # for one state, dot beats @
        makers = standing.dot(self._makers)
        if morphing is not None:
            makers -= morphing.dot(self._makers) * ~self.larva
        allowed: Mask = (unmet == 0) & (makers >= self._makers_needed)
        return allowed

    def coming(self, standing: Floats, working: Floats) -> Mask:
        """What the requirements and limits allow once the work in progress is done."""
        all_done = standing + working
        return self.unlocked(all_done) & (all_done < self.limit)

    def free_slots(self, standing: Floats, working: Floats) -> Floats:
        """For each item, at most how many more can start. Any building may be the one with a Reactor."""
        hosts = standing.dot(self._hosts)
        paired = np.minimum(hosts, standing.dot(self._reactors)[..., None]) * self._paired
        slots: Floats = hosts + paired - working.dot(self._shares)
        return slots

    def waits(self, standing: Floats, left: Floats) -> tuple[Floats, Floats]:
        """(states, items): how long until its requirements stand, and until something ends in its line.

        `left` is the time left on the soonest of each item.
        """
        ready = np.where(standing > 0, 0, left)
        met = _reduce(np.minimum, ready, self._meeting)
        tech = np.maximum(_reduce(np.maximum, met, self._needing), _reduce(np.minimum, ready, self._making))
        in_line = np.where(self.queued, _reduce(np.minimum, left, self._sharing), 0)
        return tech, in_line

    def missed(self, have: Floats, had: Mask) -> Mask:
        """Of the items that a player `had`, those that meet a requirement that nothing meets now."""
        missed: Mask = had & (have == 0) & (self._meets @ (have @ self._meets <= 0) > 0)
        return missed

    def lacking(self, item: Item, standing: Floats) -> list[str]:
        """The requirements of an item that are not met."""
        i = self.index[item.name]
        no_maker = standing @ self._makers[:, i] < self._makers_needed[i]
        unmet = [name for name in item.needs if standing @ self._meets[:, self.requirements.index(name)] <= 0]
        return [" or ".join(item.made_by)] * bool(no_maker) + unmet


def _groups(matrix: Floats) -> Groups:
    """The rows that each column has, laid end to end. A column with none gets the row after the last."""
    column, row = np.nonzero(np.vstack([matrix, ~matrix.any(axis=0)]).T)
    return row, np.searchsorted(column, np.arange(matrix.shape[1]))


def _reduce(how: np.ufunc, values: Floats, groups: Groups) -> Floats:
    padded = np.concatenate([values, np.zeros((len(values), 1), values.dtype)], axis=1)
    reduced: Floats = how.reduceat(padded.take(groups[0], axis=1), groups[1], axis=1)
    return reduced


@lru_cache(maxsize=64)
def tech_tree(rules: Rules, race: str) -> TechTree:
    return TechTree(rules, race)
