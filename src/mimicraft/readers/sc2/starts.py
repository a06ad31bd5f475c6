"""When trained units, research and building morphs started. A replay records only when they ended.

The first guess is the end less the patch's build time. Chrono Boost, or a patch that we do not know, makes
that too early, so three things in the replay push it later: requirements come first, a producer makes one
thing at a time, and every seven seconds the score shows what has been paid for.
"""

import numpy as np
from numpy.typing import NDArray

from mimicraft.kernel import Table, helper, kernel
from mimicraft.readers.sc2.catalog import NOTHING, Catalog
from mimicraft.readers.sc2.chrono import delay_research, delay_training
from mimicraft.readers.sc2.units import NEVER, Census

SPAWN_RADIUS = 9  # a trained unit appears beside its building; old builds round positions to 4
MAX_SPEED_UP = 1.5  # a guess at the building that would make a job faster than this is a wrong guess


def dated_jobs(census: Census, owner: int, loops: NDArray[np.int64], scores: NDArray[np.int64]) -> Table:
    """A player's jobs in order of their starts. `scores` are the player's, taken at `loops`."""
    catalog, units, items = census.catalog, census.units, census.catalog.table
    jobs = census.jobs.compress(census.jobs["owner"] == owner)
    own = (units["owner"] == owner) & (units["ready"] != NEVER)
    buildings = np.flatnonzero(own & items["building"][units["item"]])
    first_ready = np.full(len(items), NEVER)
    np.minimum.at(first_ready, units["item"][buildings], units["ready"][buildings])
    research = items["upgrade"][jobs["item"]]
    np.minimum.at(first_ready, jobs["item"][research], jobs["end"][research])

    _guess(jobs, catalog, first_ready)
    reactor = first_ready[items["reactor"]].min(initial=NEVER)
    makes = (catalog.made_by, catalog.meets, items, buildings)
    # For each building, by the event in which it appeared: the last job that it finished.
    latest, before = np.empty(units["id"].max(initial=0) + 1, np.int64), np.empty(len(jobs), np.int64)
    _fill_queues(jobs, units, *makes, reactor, False, latest, before)
    jobs = jobs.compress((jobs["unit"] == NOTHING) | units["real"][jobs["unit"]])
    boost = items["boost"][units["item"][own & (units["since"] == 0)]].max(initial=1)
    if boost > 1 and len(jobs) and len(loops) > 1:
        delay_training(jobs, items, boost, loops, scores)
        delay_research(jobs, items, boost, loops, scores)
    _fill_queues(jobs, units, *makes, reactor, True, latest, before)
    return jobs.take(np.argsort(jobs["start"], kind="stable"))


def _guess(jobs: Table, catalog: Catalog, first_ready: NDArray[np.int64]) -> None:
    """Start each undated job its build time before its end, but after its requirements."""
    item, end = jobs["item"], jobs["end"]
    loops = catalog.table["loops"][item]
    had = np.flatnonzero(first_ready != NEVER)
    for upgrade in had:
        for maker, share in catalog.items[upgrade].speeds_up.items():
            sped_up = np.clip(end - first_ready[upgrade], 0, loops * share)
            made_there = np.array([catalog.items[i].made_by == (maker,) for i in item])
            loops = np.where(made_there, loops + sped_up - sped_up / share, loops)

    met = np.where(catalog.meets[had], first_ready[had, None], NEVER).min(axis=0, initial=NEVER)
    kinds, kind = np.unique(item, return_inverse=True)
    maker = np.where(catalog.made_by[kinds], met, NEVER).min(axis=1)
    needs = np.where(catalog.needs[kinds], met % NEVER, 0).max(axis=1)
    unlocked = np.maximum(maker % NEVER, needs)[kind]  # what never stood bounds nothing
    guess = np.maximum(end - loops, np.where(unlocked < end, unlocked, 0))
    jobs["unboosted"], jobs["start"] = loops, np.where(jobs["dated"], jobs["start"], guess)


@kernel
def _fill_queues(
    jobs: Table,
    units: Table,
    made_by: Table,
    meets: Table,
    items: Table,
    buildings: Table,
    reactor: int,
    choosing: bool,
    latest: Table,
    before: Table,
) -> None:
    """Start no job before the one ahead of it has ended. Undated jobs are in order of their ends.

    With `choosing`, a job whose building the replay does not name gets the one that it fits best.
    """
    latest[:] = NOTHING
    for at in range(len(jobs)):
        job = jobs[at]
        item = items[job["item"]]
        if job["dated"]:
            continue
        # Terran buildings fly, so only the others' units can be traced to where they appeared.
        traced = job["unit"] != NOTHING and not item["flies"] and job["unboosted"] > 0
        if job["producer"] == NOTHING and traced != choosing:
            best, least = NOTHING, np.inf
            for candidate in buildings:
                building = units[candidate]
                if not (building["ready"] < job["end"] <= building["until"]):
                    continue
                if not _shares(made_by[job["item"]], meets[building["item"]]):
                    continue
                if traced:
                    unit = units[job["unit"]]
                    misfit = np.hypot(building["x"] - unit["x"], building["y"] - unit["y"])
                    fits = misfit <= SPAWN_RADIUS
                else:
                    free = _free_from(job, building, jobs, items, reactor, latest, before)
                    misfit = job["start"] - free if free <= job["start"] else NEVER + free
                    fits = free <= job["end"] - job["unboosted"] / MAX_SPEED_UP
                    fits = fits and not _busy_until_later(at, candidate, jobs)
                if fits and misfit < least:
                    best, least = candidate, misfit
            job["producer"] = best
            if traced and best == NOTHING:
                units[job["unit"]]["real"] = False  # a hallucination, in a build that does not mark them
        if job["producer"] != NOTHING:
            building = units[job["producer"]]
            free = _free_from(job, building, jobs, items, reactor, latest, before)
            if job["start"] < free < job["end"]:
                job["start"] = free
            before[at], latest[building["id"]] = latest[building["id"]], at


@helper
def _shares(first: Table, second: Table) -> bool:
    for at in range(len(first)):  # noqa: SIM110  # a helper cannot allocate, as `first & second` would
        if first[at] and second[at]:
            return True
    return False


@helper
def _free_from(
    job: Table, building: Table, jobs: Table, items: Table, reactor: int, latest: Table, before: Table
) -> int:
    """The earliest that the job can have started in this building."""
    ahead = latest[building["id"]]
    # Replays do not say which building an add-on is attached to, so any Reactor will do.
    paired = items[building["item"]]["pairs"] and reactor < job["end"] and not items[job["item"]]["solo"]
    if paired and ahead != NOTHING:
        ahead = before[ahead]
    return int(max(building["ready"], jobs[ahead]["end"] if ahead != NOTHING else 0))


@helper
def _busy_until_later(at: int, building: int, jobs: Table) -> bool:
    """Whether one of the next jobs to end is known to have been in this building when this one ended."""
    for later in jobs[at + 1 : at + 60]:
        if later["producer"] == building and not later["dated"] and later["start"] < jobs[at]["end"]:
            return True
    return False
