"""A player's side of the census, as the record has it."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from mimicraft.readers.sc2.units import LOOPS_PER_SECOND, NEVER, Side, Unit
from mimicraft.records.game import ECONOMY, Loss, Order, Player, Score, Sighting
from mimicraft.rules import Rules

SUPPLY_UNIT = 4096


def seconds(loops: Sequence[float] | NDArray[np.int64]) -> list[float]:
    times: list[float] = np.round(np.array(loops, float) / LOOPS_PER_SECOND, 2).tolist()
    return times


def economy(
    loops: NDArray[np.int64], scores: NDArray[np.int64], per_minute: float, larvae: NDArray[np.intp]
) -> NDArray[np.void]:
    table = np.empty((len(loops), len(Score._fields)))
    table[:, 0] = seconds(loops)
    table[:, 1:6] = np.round(scores[:, :5] * (1, 1, per_minute, per_minute, 1))
    table[:, 6:8] = scores[:, 29:31] / SUPPLY_UNIT
    table[:, 8] = larvae
    return table.view(ECONOMY)[:, 0]


def sightings(seen: list[tuple[int, Unit]]) -> list[Sighting]:
    times, starts = seconds([loop for loop, _ in seen]), seconds([unit.since for _, unit in seen])
    return [
        Sighting(time, unit.item.name, start if unit.item.kind == "building" and loop < unit.ready else None)
        for (loop, unit), time, start in zip(seen, times, starts, strict=True)
    ]


def record_production(player: Player, side: Side, rules: Rules) -> None:
    player.start = dict(Counter(unit.item.name for unit in side.start))
    player.race = next((unit.item.race for unit in side.start if unit.item.role == "worker"), player.race)
    lost = [item.name for _, item in side.losses]
    player.losses = list(map(Loss, seconds([loop for loop, _ in side.losses]), lost))
    jobs = side.jobs
    jobs.sort(key=attrgetter("start"))
    never = seconds([NEVER])[0]
    player.orders = list(
        map(
            Order,
            seconds([job.start for job in jobs]),
            [job.item.name for job in jobs],
            _supply_before(side, player, rules),
            [None if end == never else end for end in seconds([job.end for job in jobs])],
            [job.status for job in jobs],
            [job.producer.item.name if job.producer else None for job in jobs],
            [job.producer.id if job.producer and job.queued else None for job in jobs],
        )
    )


def _supply_before(side: Side, player: Player, rules: Rules) -> list[float]:
    """Supply at each order: our own count, set right at each of the game's scores."""
    added, failed = rules.added_supply, [job for job in side.jobs if job.status != "done"]
    loop = np.array([*(j.start for j in side.jobs), *(j.end for j in failed), *(at for at, _ in side.losses)])
    change = np.array(
        [added.get(job.item.name, 0) for job in side.jobs]
        + [-added.get(j.item.name, 0) if j.status == "cancelled" else -j.item.supply for j in failed]
        + [-item.supply for _, item in side.losses]
    )
    order = np.argsort(loop, kind="stable")
    counted = np.cumsum(np.concatenate([[sum(unit.item.supply for unit in side.start)], change[order]]))
    scored = np.round(player.economy["time"] * LOOPS_PER_SECOND)
    drift = np.append(0.0, player.economy["supply"] - counted[np.searchsorted(loop[order], scored)])
    count = len(side.jobs)
    ours = counted[np.argsort(order)[:count]] + drift[np.searchsorted(scored, loop[:count], side="right")]
    supply: list[float] = np.maximum(ours, 0).tolist()
    return supply
