"""What has been seen of a build, with all that it implies, as arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.errors import InputError
from mimicraft.records.builds import milestone, parse_milestone
from mimicraft.records.game import Sighting
from mimicraft.rules.tree import Mask
from mimicraft.spelling import plain

Times = NDArray[np.float32]
Seen = Mapping[str, float] | Iterable[Sighting]  # a mapping gives start times


class Clue(NamedTuple):
    name: str
    by: float  # it had been started by then
    exact: bool  # and not before


class Evidence(NamedTuple):
    """One row for each question."""

    by: Times  # (rows, items): when each had been started at the latest; infinite where nothing is known
    exact: Mask
    time: Times
    coverage: Times  # NaN where it is not known


def clues(seen: Seen, time: float) -> list[Clue]:
    """What was known at a time, soonest first. Of several reports of one thing, only the best is kept."""
    reports = (
        [(start, False, start, name) for name, start in seen.items()]
        if isinstance(seen, Mapping)
        else [
            (
                s.time,
                s.started is None,
                s.time if s.started is None else s.started,
                milestone(s.item, s.number),
            )
            for s in seen
        ]
    )
    best: dict[str, tuple[bool, float, str]] = {}
    for when, rough, by, name in reports:
        if not by >= 0:
            raise InputError(f"{name}: {by!r} is not a time; leave out what has not been seen")
        if when <= time and ((key := plain(name)) not in best or (rough, by) < best[key][:2]):
            best[key] = rough, by, name
    return [Clue(name, by, not rough) for rough, by, name in sorted(best.values(), key=itemgetter(1, 2))]


@dataclass(frozen=True)
class Items:
    """The milestones that a model knows. Each link says that one comes at least so long before another."""

    names: list[str]
    buildings: Mask
    later: NDArray[np.intp]  # links are in order of `earlier`, and each item has one to itself
    earlier: NDArray[np.intp]
    lead: Times
    aliases: dict[str, str]  # other names for milestones
    implies: dict[str, list[str]]  # for what the model does not know, the milestones that must come first

    @cached_property
    def _index(self) -> dict[str, int]:
        index = {plain(name): i for i, name in enumerate(self.names)}
        return {plain(alias): index[plain(name)] for alias, name in self.aliases.items()} | index

    @cached_property
    def _implied(self) -> dict[str, list[int]]:
        return {plain(name): [self._index[plain(n)] for n in before] for name, before in self.implies.items()}

    @cached_property
    def _first_links(self) -> NDArray[np.intp]:
        return np.searchsorted(self.earlier, np.arange(len(self.names)))

    def find(self, name: str) -> int | None:
        return self._index.get(plain(name))

    def told_by(self, name: str) -> list[int]:
        """For what is not a milestone, those that it proves: a fifth Gateway proves the fourth."""
        item, number = parse_milestone(name)
        fewer = (self.find(milestone(item, n)) for n in range(1, number))
        return [*self._implied.get(plain(item), ()), *(i for i in fewer if i is not None)]

    def knows(self, name: str) -> bool:
        return self.find(name) is not None or bool(self.told_by(name)) or plain(name) in self._implied

    def seen(self, questions: Sequence[Sequence[Clue]]) -> tuple[Times, Mask]:
        by = np.full((len(questions), len(self.names)), np.inf, np.float32)
        exact = np.zeros(by.shape, bool)
        for row, question in enumerate(questions):
            best: dict[int, tuple[bool, float]] = {}
            for name, time, is_exact in question:
                i = self.find(name)
                for j in self.told_by(name) if i is None else (i,):
                    if (report := (not (is_exact and j == i), time)) < best.get(j, (True, np.inf)):
                        best[j] = report
            for j, (rough, time) in best.items():
                by[row, j], exact[row, j] = time, not rough
        return by, exact

    def open_to(self, built: Mask) -> Mask:
        """The items for which all that must come first is among `built`."""
        blocked = np.zeros(len(self.names), bool)
        blocked[self.later[~built[self.earlier] & (self.earlier != self.later)]] = True
        return ~blocked

    def evidence(self, by: Times, exact: Mask, time: Times, coverage: Times) -> Evidence:
        """Adds what must have come first."""
        implied = np.minimum.reduceat(by.take(self.later, 1) - self.lead, self._first_links, axis=1)
        return Evidence(np.where(exact, by, np.maximum(implied, 0)), exact, time, coverage)
