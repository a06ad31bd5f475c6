"""Find the jobs that Chrono Boost shortened. Tracker events do not record it, but the scores betray it."""

from bisect import bisect_right
from collections import defaultdict
from itertools import combinations, islice
from math import log

import numpy as np
from numpy.typing import NDArray

from mimicraft.kernel import Table
from mimicraft.readers.sc2.catalog import LOOPS_PER_SECOND

CHRONO_GAIN = 224  # one whole Chrono Boost: half as fast again for 20 s
MAX_SUBSETS = 200
GAS = 1 << 20  # minerals and gas are compared as one number
ARCHON_SCORE = 175 + 275 * GAS  # it is free, but the score counts a Templar of each kind
BANK_NOISE = (70, 25)  # how far minerals and gas mined between two scores stray from the stated rates
DOUBT = (1.0, 0.3)  # log odds against research having been boosted, and against each further 7 s gained

Ints = NDArray[np.int64]


def delay_training(jobs: Table, items: Table, boost: float, loops: Ints, scores: Ints) -> None:
    """Where less was in progress than our starts say, and some units' costs are the difference, they wait."""
    cost = items["minerals"] + GAS * items["gas"]
    cost = (np.where(cost, cost, ARCHON_SCORE) * ~items["upgrade"])[jobs["item"]]  # research is not scored
    first, last = (np.searchsorted(loops, jobs[column], side="right") for column in ("start", "end"))
    change = np.bincount(first, cost, len(loops) + 1) - np.bincount(last, cost, len(loops) + 1)
    in_progress = scores[:, 5:8].sum(axis=1) + GAS * scores[:, 8:11].sum(axis=1)
    excess = (change.cumsum()[:-1].astype(np.int64) - in_progress)[:-1]

    doubtful: dict[int, list[int]] = defaultdict(list)
    undated = np.flatnonzero(~jobs["dated"] & (cost > 0))
    for i, sample in zip(undated.tolist(), first[undated].tolist(), strict=True):
        doubtful[sample].append(i)
    costs, edges, starts = cost.tolist(), loops.tolist(), jobs["start"].tolist()
    earliest, latest = _bounds(jobs, boost)
    for sample in np.flatnonzero(excess > 0).tolist():
        loop, missing = edges[sample], int(excess[sample])
        waiting = [i for i in doubtful[sample] if latest[i] >= loop - 2]
        # Of jobs that cost the same, the one that has just started is the likeliest not to have.
        waiting.sort(key=starts.__getitem__, reverse=True)
        subsets = (s for size in range(1, len(waiting) + 1) for s in combinations(waiting, size))
        for subset in islice(subsets, MAX_SUBSETS):
            if sum(costs[i] for i in subset) == missing:
                for i in subset:
                    starts[i] = _start_between(earliest[i], latest[i], loop, edges[sample + 1])
                doubtful[sample + 1] += subset
                break
    jobs["start"] = starts


def delay_research(jobs: Table, items: Table, boost: float, loops: Ints, scores: Ints) -> None:
    """Start each upgrade between the two scores where its price went missing from the bank."""
    research = items["upgrade"][jobs["item"]]
    prices = np.array([items["minerals"], items["gas"]])[:, jobs["item"]]
    minutes = np.diff(loops)[:, None] / (60 * LOOPS_PER_SECOND)
    unexplained = (scores[:-1, 2:4] + scores[1:, 2:4]) / 2 * minutes - np.diff(scores[:, :2], axis=0)
    paid_in = np.searchsorted(loops[1:], jobs["start"], side="right")
    for column, price in enumerate(prices * ~research):
        unexplained[:, column] -= np.bincount(paid_in, price, len(loops))[:-1]

    edges, left, upgrades = loops.tolist(), unexplained.tolist(), np.flatnonzero(research)
    rows = (
        upgrades,
        paid_in[upgrades].tolist(),
        prices.T[upgrades].tolist(),
        *_bounds(jobs.take(upgrades), boost),
    )
    for job, first, price, earliest, latest in zip(*rows, strict=True):
        options = [
            (_gain(left[i], price) - (DOUBT[0] + DOUBT[1] * (i - first)) * (i > first), i)
            for i in range(first, min(bisect_right(edges, latest), len(left)))
        ]
        gain, best = max(options, default=(0, 0))
        if gain > 0:
            left[best] = [missing - paid for missing, paid in zip(left[best], price, strict=True)]
            if best > first:
                jobs["start"][job] = _start_between(earliest, latest, edges[best], edges[best + 1])


def _gain(missing: list[float], price: list[int]) -> float:
    """How much likelier it is that the price was paid than not. Queued units make for heavy tails."""
    odds = 1.0
    for gone, paid, noise in zip(missing, price, BANK_NOISE, strict=True):
        odds *= (noise * noise + gone * gone) / (noise * noise + (gone - paid) * (gone - paid))
    return log(odds)


def _bounds(jobs: Table, boost: float) -> tuple[list[float], list[float]]:
    """The starts if never boosted, and if boosted throughout."""
    return (jobs["end"] - jobs["unboosted"]).tolist(), (jobs["end"] - jobs["unboosted"] / boost).tolist()


def _start_between(earliest: float, latest: float, low: int, high: int) -> float:
    """The likeliest start between two loops: that of whole Chrono Boosts, if it is between them."""
    start = min(earliest + CHRONO_GAIN * ((low - earliest) // CHRONO_GAIN + 1), max(latest, low))
    return start if start <= high else (low + high) / 2
