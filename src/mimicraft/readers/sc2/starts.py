"""When trained units, research and building morphs started. A replay records only when they ended.

The first guess is the end less the patch's build time. Chrono Boost, or a patch that we do not know, makes
that too early, so three things in the replay push it later: requirements come first, a producer makes one
thing at a time, and every seven seconds the score shows what has been paid for.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from math import hypot
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from mimicraft.readers.sc2.chrono import delay_research, delay_training
from mimicraft.readers.sc2.units import LOOPS_PER_SECOND, NEVER, Job, Side, Unit
from mimicraft.rules import Item, Rules

SPAWN_RADIUS = 9  # a trained unit appears beside its building; old builds round positions to 4
MAX_SPEED_UP = 1.5  # a guess at the building that would make a job faster than this is a wrong guess

_end = attrgetter("end")


def date_jobs(side: Side, rules: Rules, loops: NDArray[np.int64], scores: NDArray[np.int64]) -> None:
    """Set the start of every untimed job. `scores` are the player's, taken at `loops`."""
    buildings = _Buildings(side, rules)
    untimed = []
    for job in side.jobs:
        if not job.timed:
            if job.producer is None and job.unit and not buildings.place(job, job.unit):
                job.unit.real = False  # a hallucination, in a build that does not mark them
            else:
                buildings.guess(job)
                untimed.append(job)
    side.jobs = [job for job in side.jobs if job.unit is None or job.unit.real]
    for job in untimed:
        if job.producer and job.queued:
            buildings.enqueue(job, job.producer)
    boost = max((unit.item.boost for unit in side.start), default=1)
    if boost > 1 and side.jobs and len(loops) > 1:
        delay_training(side.jobs, boost, loops, scores)
        delay_research(side.jobs, boost, loops, scores)
    for job in untimed:
        if job.producer is None:
            buildings.assign(job)


class _Buildings:
    """One player's buildings and what each was busy with."""

    def __init__(self, side: Side, rules: Rules) -> None:
        self._rules = rules
        self._by_name: dict[str, list[Unit]] = defaultdict(list)
        self._first_ready: dict[str, int] = {}
        self._queues: dict[int, list[Job]] = defaultdict(list)
        self._unlocked: dict[str, int] = {}
        self._boosts: list[tuple[int, Item]] = []
        for unit in side.units:
            if unit.item.kind == "building" and unit.ready != NEVER:
                for name in unit.item.names:
                    self._by_name[name].append(unit)
                    self._first_ready[name] = min(unit.ready, self._first_ready.get(name, NEVER))
        for job in side.jobs:
            if job.item.kind == "upgrade":
                self._first_ready.setdefault(job.item.name, job.end)
                if job.item.speeds_up:
                    self._boosts.append((job.end, job.item))

    def guess(self, job: Job) -> None:
        """Start a job its build time before its end, but after its requirements."""
        item, end = job.item, job.end
        if item.name not in self._unlocked:
            ready = self._first_ready
            maker = min((ready[name] for name in item.made_by if name in ready), default=0)
            self._unlocked[item.name] = max([maker, *(ready.get(name, 0) for name in item.needs)])
        # The game hands over a unit in the loop before its time is up.
        loops = item.seconds * LOOPS_PER_SECOND - (item.kind == "unit" and item.seconds > 0)
        for since, upgrade in self._boosts:
            if end > since and item.kind == "unit" and item.made_by:
                share = upgrade.speeds_up.get(item.made_by[0], 1)
                sped_up = min(end - since, loops * share)
                loops += sped_up - sped_up / share
        job.unboosted, job.start = loops, end - loops
        if job.start < self._unlocked[item.name] < end:
            job.start = self._unlocked[item.name]
        elif job.start < 0:
            job.start = 0

    def place(self, job: Job, unit: Unit) -> bool:
        """Find the building that a unit came out of. False where no building can have made it."""
        if job.item.race == "Terran" or not job.item.made_by:  # Terran buildings fly: `assign` picks one
            return True
        distance, producer = min(
            ((hypot(b.x - unit.x, b.y - unit.y), b) for b in self._standing(job)),
            key=lambda pair: pair[0],
            default=(0, None),
        )
        job.producer = producer
        return producer is not None and distance <= SPAWN_RADIUS

    def enqueue(self, job: Job, producer: Unit) -> None:
        job.producer = producer
        queue = self._queues[producer.id]
        if queue and queue[-1].end <= job.start >= producer.ready:  # most jobs wait for nothing
            queue.append(job)
            return
        if job.start < (free := self._free_from(job, producer)) < job.end:
            job.start = free
        insort(queue, job, key=_end)

    def assign(self, job: Job) -> None:
        """Give a job whose building the replay does not name to the one that it fits best."""
        options = [(self._free_from(job, building), building) for building in self._standing(job)]
        in_time = [option for option in options if option[0] <= job.start]
        if options:
            free, building = (max if in_time else min)(in_time or options, key=lambda option: option[0])
            if free <= job.end - job.unboosted / MAX_SPEED_UP:
                self.enqueue(job, building)

    def _standing(self, job: Job) -> list[Unit]:
        makers = (unit for name in job.item.made_by for unit in self._by_name[name])
        return [unit for unit in makers if unit.ready < job.end <= unit.until]

    def _free_from(self, job: Job, producer: Unit) -> float:
        """The earliest that the job can have started in this building."""
        queue = self._queues[producer.id]
        before = bisect_left(queue, job.end + 1, key=_end)
        paired = self._fits_reactor(job, producer)
        if not paired and before < len(queue) and queue[before].start < job.end:
            return NEVER
        ahead = before - (2 if paired and before and queue[before - 1].item.kind == "unit" else 1)
        return max(producer.ready, queue[ahead].end if ahead >= 0 else 0)

    def _fits_reactor(self, job: Job, producer: Unit) -> bool:
        # Replays do not say which building an add-on is attached to, so any Reactor will do.
        return (
            job.item.kind == "unit"
            and self._first_ready.get("Reactor", NEVER) < job.end
            and "TechLab" not in job.item.needs
            and f"{producer.item.name}Reactor" in self._rules.items
        )
