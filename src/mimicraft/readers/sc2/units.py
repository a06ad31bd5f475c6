"""Follow each unit through the tracker events, and tell what was produced from what only appeared."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.kernel import Table, helper, kernel
from mimicraft.readers.sc2.catalog import LOOPS_PER_SECOND, NOTHING, Catalog
from mimicraft.readers.sc2.tagged import ABSENT
from mimicraft.readers.sc2.tracker import BORN, DIED, DONE, INIT, TYPE_CHANGE, UPGRADE, Tracker

NEVER = 1 << 40
MAX_UNIT_INDEX = 1 << 16
SWAP_LOOPS = 12 * LOOPS_PER_SECOND  # a building that lands this soon has only stepped aside
UNFINISHED, FINISHED, CANCELLED, DESTROYED = range(4)

# A unit or building while it is of one type: a morph ends one and begins another. Times are loops.
UNIT = np.dtype(
    [
        *(
            (column, "i8")
            for column in ("item", "name", "owner", "index", "x", "y", "since", "ready", "until")
        ),
        ("id", "i8"),  # the tracker event in which it appeared; kept through morphs
        ("event", "i8"),  # the one in which it took this type
        ("job", "i8"),  # that is making it, or turning it into something else
        ("lifted", "i8"),  # from then on, its position is unknown
        ("moved", "?"),
        ("real", "?"),  # not a hallucination, a summon or a shade
        ("lost", "?"),
    ],
    align=True,
)
JOB = np.dtype(
    [
        *((column, "i8") for column in ("item", "name", "owner", "end", "status", "producer")),
        ("start", "f8"),
        ("unboosted", "f8"),  # how long it takes without Chrono Boost
        ("unit", "i8"),  # that was trained
        ("dated", "?"),  # whether the replay gives its start; if not, that is still to be worked out
    ],
    align=True,
)


class Census(NamedTuple):
    """Every player's units and orders."""

    catalog: Catalog
    names: list[str]
    meanings: Table
    units: Table
    jobs: Table
    unknown: list[str]

    def labels(self, rows: Table) -> list[str]:
        """The name of each unit's or job's item."""
        labels = self.catalog.labels[rows["item"]]
        for i in np.flatnonzero(rows["item"] == self.catalog.other):
            labels[i] = self.names[rows["name"][i]]
        return list(labels)


def take_census(tracker: Tracker, catalog: Catalog) -> Census:
    kind, fields, meanings = tracker.kind, tracker.fields, catalog.meanings(tracker.names)
    owned = (fields[:, 3] > 0) & (fields[:, 3] < 15)  # the others are the map's rocks and minerals
    appears = ((kind == BORN) | (kind == INIT)) & owned
    # Skins and emotes are granted as upgrades at the start.
    upgrades = (kind == UPGRADE) & (fields[:, 2] > 0) & (tracker.loop > 0)
    events = np.flatnonzero(appears | upgrades | (kind == DIED) | (kind == TYPE_CHANGE) | (kind == DONE))
    units, jobs, met = np.zeros(len(events), UNIT), np.zeros(len(events), JOB), np.zeros(len(meanings), bool)
    indices = min(fields[events, 0].max(initial=0) + 1, MAX_UNIT_INDEX)
    # Early builds do not say what made a unit.
    has_creators = bool((fields[kind == BORN, 7] != ABSENT).any())
    alive, eggs = np.full(indices, NOTHING), np.full(indices, NOTHING)
    unit_count, job_count = _follow(
        events,
        tracker.loop,
        kind,
        fields,
        meanings,
        catalog.table,
        has_creators,
        alive,
        eggs,
        units,
        jobs,
        met,
    )
    unknown = sorted(tracker.names[i] for i in np.flatnonzero(met & meanings["unknown"]))
    return Census(catalog, tracker.names, meanings, units[:unit_count], jobs[:job_count], unknown)


@kernel
def _follow(
    events: Table,
    loops: Table,
    kinds: Table,
    fields: Table,
    meanings: Table,
    items: Table,
    has_creators: bool,
    alive: Table,
    eggs: Table,
    units: Table,
    jobs: Table,
    met: Table,
) -> tuple[int, int]:
    """`alive` has the unit, and `eggs` the loop at which a larva turned into an egg, for each index."""
    unit_count = job_count = 0
    last_hatch = (ABSENT, ABSENT)
    for event in events:
        loop, kind, row = loops[event], kinds[event], fields[event]
        index, name = row[0], row[1] if kind == UPGRADE else row[2]
        if kind in (DIED, DONE):
            if alive[index] != NOTHING and kind == DIED:
                _die(units, alive[index], jobs[:job_count], items, loop, row[2])
                alive[index] = NOTHING
            elif alive[index] != NOTHING:
                units[alive[index]]["ready"] = loop
                _end_job(units[alive[index]], jobs, loop, FINISHED)
            continue
        meaning = meanings[name]
        item, job = items[meaning["item"]], jobs[job_count]
        if kind == UPGRADE:
            met[name] = True
            if item["upgrade"]:
                job_count += _open_job(job, meaning["item"], name, row[0], NOTHING, loop, NOTHING)
        elif kind == TYPE_CHANGE:
            if meaning["egg"]:
                eggs[index] = loop
            elif alive[index] != NOTHING and units[alive[index]]["real"]:
                met[name] = True
                was = alive[index]
                morphed, ordered = _change(units, was, jobs, job_count, name, meaning, items, loop)
                job_count += ordered
                if morphed:
                    units[unit_count] = units[was]
                    unit = units[unit_count]
                    unit["item"], unit["event"], unit["since"], unit["ready"] = (
                        meaning["item"],
                        event,
                        loop,
                        loop,
                    )
                    unit["name"], units[was]["until"], alive[index] = name, loop, unit_count
                    unit_count += 1
        elif not meaning["blind"]:
            met[name] |= loop > 0
            unit, how, creator = units[unit_count], meanings[row[9]], row[7]
            _appear(unit, event, loop, row, meaning["item"], kind == BORN)
            # What the rules do not have is kept where it was plainly built or trained.
            unit["real"] = not (meaning["free"] or how["hallucinates"])
            unit["real"] &= not meaning["unknown"] or kind == INIT or how["trains"]
            alive[index] = unit_count
            unit_count += 1
            if loop == 0 or not unit["real"]:
                continue
            if kind == INIT:
                unit["job"] = job_count
                job_count += _open_job(job, unit["item"], name, row[3], loop, NEVER, NOTHING)
            elif item["hatches"]:
                shell = creator if has_creators else _shell_after(event, kinds, fields)
                if shell != ABSENT and item["larva"] and eggs[shell] != NOTHING:
                    if last_hatch != (shell, loop):  # the second of a pair of Zerglings is no order
                        job_count += _open_job(job, unit["item"], name, row[3], eggs[shell], loop, NOTHING)
                    last_hatch = (shell, loop)
                elif shell != ABSENT and alive[shell] != NOTHING and units[alive[shell]]["job"] != NOTHING:
                    _end_job(units[alive[shell]], jobs, loop, FINISHED)
                    units[alive[shell]]["until"], alive[shell] = loop, NOTHING
            elif creator != ABSENT or not has_creators:
                producer = alive[creator] if creator != ABSENT else NOTHING
                job_count += _open_job(job, unit["item"], name, row[3], NOTHING, loop, producer)
                job["unit"] = unit_count - 1
    return unit_count, job_count


@helper
def _appear(unit: Table, event: int, loop: int, row: Table, item: int, finished: bool) -> None:
    unit["item"], unit["id"], unit["event"], unit["job"] = item, event, event, NOTHING
    unit["index"], unit["name"], unit["owner"], unit["x"], unit["y"] = row[0], row[2], row[3], row[5], row[6]
    unit["since"], unit["ready"] = loop, loop if finished else NEVER
    unit["until"] = unit["lifted"] = NEVER


@helper
def _open_job(job: Table, item: int, name: int, owner: int, start: int, end: int, producer: int) -> int:
    job["item"], job["name"], job["owner"], job["producer"], job["unit"] = (
        item,
        name,
        owner,
        producer,
        NOTHING,
    )
    job["start"], job["dated"] = start, start != NOTHING
    job["end"], job["status"] = end, UNFINISHED if end == NEVER else FINISHED
    return 1


@helper
def _end_job(unit: Table, jobs: Table, loop: int, status: int) -> None:
    if unit["job"] != NOTHING:
        jobs[unit["job"]]["end"], jobs[unit["job"]]["status"] = loop, status
        unit["job"] = NOTHING


@helper
def _shell_after(event: int, kinds: Table, fields: Table) -> int:
    """An egg or a cocoon changes back to what it was just after its units are born."""
    for later in range(event, min(event + 4, len(kinds))):
        if kinds[later] == TYPE_CHANGE:
            return int(fields[later, 0])
    return ABSENT


@helper
def _change(
    units: Table, at: int, jobs: Table, free: int, name: int, meaning: Table, items: Table, loop: int
) -> tuple[bool, int]:
    """Whether the unit became another item, and how many orders that adds. A change of mode is neither."""
    unit, item = units[at], meaning["item"]
    if meaning["cocoon"]:
        unit["job"] = free
        return False, _open_job(jobs[free], item, name, unit["owner"], loop, NEVER, at)
    if unit["job"] != NOTHING and items[jobs[unit["job"]]["item"]]["hatches"]:
        hatched = jobs[unit["job"]]["item"] == item
        _end_job(unit, jobs, loop, FINISHED if hatched else CANCELLED)
        return hatched, 0
    if items[item]["source"] == unit["item"]:
        return True, _open_job(jobs[free], item, name, unit["owner"], NOTHING, loop, at)
    if meaning["lifted"]:
        unit["lifted"] = min(unit["lifted"], loop)
    elif not unit["moved"]:
        unit["moved"] = loop - unit["lifted"] >= SWAP_LOOPS
        if not unit["moved"]:
            unit["lifted"] = NEVER
    return False, 0


@helper
def _die(units: Table, at: int, jobs: Table, items: Table, loop: int, killer: int) -> None:
    unit = units[at]
    unit["until"] = loop
    if unit["job"] != NOTHING:
        _end_job(unit, jobs, loop, CANCELLED if killer in (ABSENT, unit["owner"]) else DESTROYED)
    elif killer != ABSENT or items[unit["item"]]["building"]:
        unit["lost"] = unit["real"]
    elif unit["real"] and not items[unit["item"]]["worker"]:
        # Gone without a killer, it has become something else. That tells of which Templar an Archon is.
        for job in jobs[::-1][:100]:
            item = items[job["item"]]
            merged = unit["item"] in (item["source"], item["other_source"]) and job["owner"] == unit["owner"]
            if merged and job["producer"] == NOTHING:
                job["producer"] = at
                return


def count_larvae(tracker: Tracker, owner: int, loops: NDArray[np.int64]) -> NDArray[np.intp]:
    """How many larvae a player had at each of the loops."""
    if "Larva" not in tracker.names:
        return np.zeros(len(loops), np.intp)
    kind, fields = tracker.kind, tracker.fields
    is_larva = (fields[:, 2] == tracker.names.index("Larva")) & (fields[:, 3] == owner)
    born, changes = (
        np.flatnonzero((kind == BORN) & is_larva),
        np.flatnonzero((kind == TYPE_CHANGE) | (kind == DIED)),
    )
    keys = np.append(np.sort(fields[changes, 0] << 32 | changes), np.iinfo(np.int64).max)
    following = keys[np.searchsorted(keys, fields[born, 0] << 32 | born)]
    used = np.sort(following[following >> 32 == fields[born, 0]] & 0xFFFFFFFF)
    return np.searchsorted(tracker.loop[born], loops) - np.searchsorted(tracker.loop[used], loops)
