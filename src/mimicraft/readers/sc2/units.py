"""Follow each unit through the tracker events, and tell what was produced from what only appeared."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mimicraft.readers.sc2.tagged import ABSENT
from mimicraft.readers.sc2.tracker import BORN, DIED, DONE, INIT, TYPE_CHANGE, UPGRADE, Tracker
from mimicraft.records.game import Status
from mimicraft.rules import Item, Rules

LOOPS_PER_SECOND = 22.4
NEVER = 1 << 40
SWAP_LOOPS = 12 * LOOPS_PER_SECOND  # a building that lands this soon has only stepped aside


@dataclass(slots=True, eq=False)
class Unit:
    """A unit or building while it is of one type: a morph ends one and begins another."""

    item: Item
    owner: int
    id: int  # the tracker event in which it appeared; kept through morphs
    event: int  # the one in which it took this type
    x: int
    y: int
    since: int
    ready: int
    real: bool = True  # not a hallucination, a summon or a shade
    until: int = NEVER
    job: "Job | None" = None  # the order that is making it, or that is turning it into something else
    lifted: int = NEVER  # from then on, its position is unknown
    settled: bool = True


@dataclass(slots=True, eq=False)
class Job:
    """An order, in game loops."""

    item: Item
    start: float
    end: int = NEVER
    status: Status = "unfinished"
    producer: Unit | None = None
    timed: bool = True  # whether the replay gives its start; if not, `start` is to be worked out
    queued: bool = False  # whether it kept a building busy
    unit: Unit | None = None  # what was trained
    unboosted: float = 0  # how long it takes without Chrono Boost


@dataclass
class Side:
    start: list[Unit] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    losses: list[tuple[int, Item]] = field(default_factory=list)


class Census:
    """Every player's units, orders and losses."""

    def __init__(self, tracker: Tracker, rules: Rules) -> None:
        self.sides: dict[int, Side] = defaultdict(Side)
        self.unknown: set[str] = set()
        self._tracker, self._rules, self._names = tracker, rules, tracker.names
        self._items = [rules.by_form.get(name) for name in tracker.names]
        self._cocoons = {item.cocoon: item for item in rules.items.values() if item.cocoon}
        self._addons = {name for item in rules.items.values() if item.is_addon for name in item.counts_as}
        self._hallucinations = {i for i, name in enumerate(tracker.names) if name.startswith("Hallucination")}
        self._alive: dict[int, Unit] = {}
        self._eggs: dict[int, int] = {}
        self._hatched = (ABSENT, ABSENT)
        # Builds before 4.0 do not say what made a unit.
        self._has_creators = bool((tracker.fields[tracker.kind == BORN, 7] != ABSENT).any())
        self._follow()

    def _follow(self) -> None:
        kind, fields = self._tracker.kind, self._tracker.fields
        blind = np.array([*(self._rules.free.get(name) == 0 for name in self._names), False])
        owned = (fields[:, 3] > 0) & (fields[:, 3] < 15)  # the others are the map's rocks and minerals
        appears = ((kind == BORN) | (kind == INIT)) & owned & ~blind.take(fields[:, 2], mode="clip")
        changes = (kind == DIED) | (kind == TYPE_CHANGE) | (kind == UPGRADE) | (kind == DONE)
        events = np.flatnonzero(appears | changes)
        # By column: a list for each event would cost more than all that is done with it.
        columns = (events, self._tracker.loop[events], kind[events], fields[events, 0], fields[events, 2])
        details = zip(*fields[appears][:, [3, 5, 6, 7, 9]].T.tolist(), strict=True)
        alive = self._alive
        for event, loop, what, index, value in zip(*(column.tolist() for column in columns), strict=True):
            if what == DIED:
                if index in alive:
                    self._died(alive.pop(index), loop, value)
            elif what == TYPE_CHANGE:
                self._changed(event, loop, index, value)
            elif what == DONE:
                if unit := alive.get(index):
                    unit.ready = loop
                    self._end_job(unit, loop, "done")
            elif what == UPGRADE:
                if loop > 0 and value > 0:  # skins and emotes are granted as upgrades at the start
                    self._upgraded(loop, index, fields[event, 1])
            else:
                self._appeared(event, loop, index, value, what == BORN, next(details))

    def _appeared(
        self, event: int, loop: int, index: int, name: int, finished: bool, details: tuple[int, ...]
    ) -> None:
        owner, x, y, creator, ability = details
        item, real = self._items[name], ability not in self._hallucinations
        if item is None:
            label = self._names[name]
            item = _stand_in(label, finished, self._rules.free.get(label, 0))
            real = label not in self._rules.free
            if real and loop > 0:
                self.unknown.add(label)
            real &= not finished or (ability != ABSENT and "Train" in self._names[ability])
        side = self.sides[owner]
        unit = self._alive[index] = Unit(
            item, owner, event, event, x, y, loop, loop if finished else NEVER, real
        )
        side.units.append(unit)
        if not real:
            return
        if loop == 0:
            side.start.append(unit)
        elif not finished:
            unit.job = Job(item, loop)
            side.jobs.append(unit.job)
        elif item.larva or item.cocoon:
            self._hatch(unit, creator if self._has_creators else self._shell_after(event))
        elif creator != ABSENT or not self._has_creators:
            side.jobs.append(Job(item, loop, loop, "done", self._alive.get(creator), False, True, unit))

    def _shell_after(self, event: int) -> int:
        """An egg or a cocoon changes back to what it was just after its units are born."""
        changes = np.flatnonzero(self._tracker.kind[event : event + 4] == TYPE_CHANGE)
        return int(self._tracker.fields[event + changes[0], 0]) if len(changes) else ABSENT

    def _hatch(self, unit: Unit, shell: int) -> None:
        loop = unit.since
        if shell in self._eggs and unit.item.larva:
            if self._hatched != (shell, loop):  # the second of a pair of Zerglings is no order
                self.sides[unit.owner].jobs.append(Job(unit.item, self._eggs[shell], loop, "done"))
            self._hatched = (shell, loop)
        elif (parent := self._alive.get(shell)) and parent.job:
            self._end_job(parent, loop, "done")
            parent.until = loop
            del self._alive[shell]

    def _changed(self, event: int, loop: int, index: int, form: int) -> None:
        name, item = self._names[form], self._items[form]
        if name == "Egg":
            self._eggs[index] = loop
            return
        unit = self._alive.get(index)
        if unit is None or not unit.real:
            return
        if name in self._cocoons:
            unit.job = Job(self._cocoons[name], loop, producer=unit)
            self.sides[unit.owner].jobs.append(unit.job)
        elif item is None:
            if name not in self._addons and name not in self._rules.free:
                self.unknown.add(name)
        elif unit.job and unit.job.item is item and item.cocoon:
            self._end_job(unit, loop, "done")
            self._alive[index] = self._morph(unit, item, event, loop)
        elif item.consumes and unit.item.name in item.made_by:
            job = Job(item, loop, loop, "done", unit, timed=False, queued=item.kind == "building")
            self.sides[unit.owner].jobs.append(job)
            self._alive[index] = self._morph(unit, item, event, loop)
        elif unit.job and unit.job.item.cocoon:
            self._end_job(unit, loop, "cancelled")
        elif name.endswith(("Flying", "Uprooted")):
            unit.lifted = min(unit.lifted, loop)
        elif unit.settled and unit.lifted != NEVER:
            unit.settled = loop - unit.lifted < SWAP_LOOPS
            if unit.settled:
                unit.lifted = NEVER

    def _morph(self, old: Unit, item: Item, event: int, loop: int) -> Unit:
        old.until = loop
        new = Unit(item, old.owner, old.id, event, old.x, old.y, loop, loop)
        new.lifted, new.settled = old.lifted, old.settled
        self.sides[old.owner].units.append(new)
        return new

    def _died(self, unit: Unit, loop: int, killer: int) -> None:
        unit.until = loop
        if not unit.real:
            return
        if unit.job:
            self._end_job(unit, loop, "cancelled" if killer in (ABSENT, unit.owner) else "destroyed")
        elif killer != ABSENT or unit.item.kind == "building":
            # A unit that goes without a killer has become something else: a building, an Archon.
            self.sides[unit.owner].losses.append((loop, unit.item))
        elif unit.item.role != "worker":
            self._merged(unit)

    def _merged(self, unit: Unit) -> None:
        """An Archon's order does not say of which Templar it is made; their deaths do."""
        for job in reversed(self.sides[unit.owner].jobs[-50:]):
            if job.producer is None and job.item.consumes and unit.item.name in job.item.made_by:
                job.producer = unit
                return

    @staticmethod
    def _end_job(unit: Unit, loop: int, status: Status) -> None:
        if unit.job:
            unit.job.end, unit.job.status = loop, status
            unit.job = None

    def _upgraded(self, loop: int, owner: int, name: int) -> None:
        item = self._items[name]
        if item and item.kind == "upgrade":
            self.sides[owner].jobs.append(Job(item, loop, loop, "done", timed=False, queued=True))
        elif self._names[name] not in self._rules.free:
            self.unknown.add(self._names[name])


@lru_cache(maxsize=256)
def _stand_in(name: str, finished: bool, sight: float) -> Item:
    """An item for a name that the rules do not have."""
    return Item(name, "", "unit" if finished else "building", 0, sight=sight)


def count_larvae(tracker: Tracker, owner: int, loops: NDArray[np.int64]) -> NDArray[np.intp]:
    """How many larvae a player had at each of the loops."""
    if "Larva" not in tracker.names:
        return np.zeros(len(loops), np.intp)
    kind, fields = tracker.kind, tracker.fields
    born = np.flatnonzero(
        (kind == BORN) & (fields[:, 2] == tracker.names.index("Larva")) & (fields[:, 3] == owner)
    )
    changes = np.flatnonzero((kind == TYPE_CHANGE) | (kind == DIED))
    keys = np.append(np.sort(fields[changes, 0] << 32 | changes), np.iinfo(np.int64).max)
    following = keys[np.searchsorted(keys, fields[born, 0] << 32 | born)]
    used = np.sort(following[following >> 32 == fields[born, 0]] & 0xFFFFFFFF)
    return np.searchsorted(tracker.loop[born], loops) - np.searchsorted(tracker.loop[used], loops)
