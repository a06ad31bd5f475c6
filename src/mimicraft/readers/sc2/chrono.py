"""Find the jobs that Chrono Boost shortened. Tracker events do not record it, but the scores betray it."""

from bisect import bisect_right
from collections import defaultdict
from itertools import combinations, islice
from math import log

import numpy as np
from numpy.typing import NDArray

from mimicraft.readers.sc2.units import LOOPS_PER_SECOND, Job

CHRONO_GAIN = 224  # one whole Chrono Boost: half as fast again for 20 s
MAX_SUBSETS = 200
GAS = 1 << 20  # minerals and gas are compared as one number
ARCHON_SCORE = 175 + 275 * GAS  # it is free, but the score counts a Templar of each kind
DOUBT = (1.0, 0.3)  # log odds against research having been boosted, and against each further 7 s gained
BANK_NOISE = (70, 25)  # how far minerals and gas mined between two scores stray from the stated rates


def delay_training(
    jobs: list[Job], boost: float, loops: NDArray[np.int64], scores: NDArray[np.int64]
) -> None:
    """Where less was in progress than our starts say, and some units' costs are the difference, they wait."""
    jobs = [job for job in jobs if job.item.kind != "upgrade"]  # the score leaves research out
    costs = [job.item.minerals + GAS * job.item.gas or ARCHON_SCORE for job in jobs]
    first = np.searchsorted(loops, [job.start for job in jobs], side="right")
    last = np.searchsorted(loops, [job.end for job in jobs], side="right")
    change = np.bincount(first, costs, len(loops) + 1) - np.bincount(last, costs, len(loops) + 1)
    in_progress = scores[:, 5:8].sum(axis=1) + GAS * scores[:, 8:11].sum(axis=1)
    excess = change.cumsum()[:-1].astype(np.int64) - in_progress

    doubtful: dict[int, list[int]] = defaultdict(list)
    for i, (job, sample) in enumerate(zip(jobs, first.tolist(), strict=True)):
        if not job.timed:
            doubtful[sample].append(i)
    for sample in np.flatnonzero(excess[:-1] > 0).tolist():
        loop, missing = int(loops[sample]), int(excess[sample])
        waiting = [i for i in doubtful[sample] if _latest(jobs[i], boost) >= loop - 2]
        # Of jobs that cost the same, the one that has just started is the likeliest not to have.
        waiting.sort(key=lambda i: -jobs[i].start)
        subsets = (s for size in range(1, len(waiting) + 1) for s in combinations(waiting, size))
        for subset in islice(subsets, MAX_SUBSETS):
            if sum(costs[i] for i in subset) == missing:
                for i in subset:
                    jobs[i].start = _start_between(jobs[i], boost, loop, int(loops[sample + 1]))
                doubtful[sample + 1] += subset
                break


def delay_research(
    jobs: list[Job], boost: float, loops: NDArray[np.int64], scores: NDArray[np.int64]
) -> None:
    """Start each upgrade between the two scores where its price went missing from the bank."""
    minutes = np.diff(loops)[:, None] / (60 * LOOPS_PER_SECOND)
    unexplained = (scores[:-1, 2:4] + scores[1:, 2:4]) / 2 * minutes - np.diff(scores[:, :2], axis=0)
    others = [job for job in jobs if job.item.kind != "upgrade"]
    paid_in = np.searchsorted(loops[1:], [job.start for job in others], side="right")
    for column, prices in enumerate(([j.item.minerals for j in others], [j.item.gas for j in others])):
        unexplained[:, column] -= np.bincount(paid_in, prices, len(loops))[:-1]

    edges, left = loops.tolist(), unexplained.tolist()
    for job in jobs:
        if job.item.kind != "upgrade":
            continue
        low, high = (bisect_right(edges, loop, 1) for loop in (job.start, _latest(job, boost)))
        price = (job.item.minerals, job.item.gas)
        options = [
            (_gain(left[i], price) - (DOUBT[0] + DOUBT[1] * (i - low + 1)) * (i >= low), i)
            for i in range(low - 1, min(high, len(left)))
        ]
        gain, best = max(options, default=(0, 0))
        if gain > 0:
            left[best] = [missing - paid for missing, paid in zip(left[best], price, strict=True)]
            job.start = _start_between(job, boost, edges[best], edges[best + 1])


def _gain(missing: list[float], price: tuple[int, int]) -> float:
    """How much likelier it is that the price was paid than not. Queued units make for heavy tails."""
    return sum(
        log((noise**2 + gone**2) / (noise**2 + (gone - paid) ** 2))
        for gone, paid, noise in zip(missing, price, BANK_NOISE, strict=True)
    )


def _latest(job: Job, boost: float) -> float:
    """The start if it was boosted throughout."""
    return job.end - job.unboosted / boost


def _start_between(job: Job, boost: float, low: int, high: int) -> float:
    """The likeliest start between two loops: the one that we have, else that of whole Chrono Boosts."""
    if job.start >= low:
        return job.start
    latest, unboosted = max(_latest(job, boost), low), job.end - job.unboosted
    start = min(unboosted + CHRONO_GAIN * ((low - unboosted) // CHRONO_GAIN + 1), latest)
    return start if start <= high else (low + high) / 2
