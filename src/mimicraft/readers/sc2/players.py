"""A player's part of the census, as the record has it."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mimicraft.kernel import Table
from mimicraft.readers.sc2.catalog import LOOPS_PER_SECOND, NOTHING
from mimicraft.readers.sc2.units import CANCELLED, FINISHED, NEVER, Census
from mimicraft.records.columns import STATUSES, records, where
from mimicraft.records.game import ECONOMY, Loss, Order, Player, Score, Sighting

SUPPLY_UNIT = 4096


def seconds(loops: ArrayLike) -> NDArray[np.float64]:
    return np.rint(np.multiply(loops, 100 / LOOPS_PER_SECOND)) / 100


def economy(
    loops: NDArray[np.int64], scores: NDArray[np.int64], per_minute: float, larvae: NDArray[np.intp]
) -> NDArray[np.void]:
    table = np.empty((len(loops), len(Score._fields)))
    table[:, 0] = seconds(loops)
    table[:, 1:6] = np.rint(scores[:, :5] * (1, 1, per_minute, per_minute, 1))
    table[:, 6:8] = scores[:, 29:31] / SUPPLY_UNIT
    table[:, 8] = larvae
    return table.view(ECONOMY)[:, 0]


def sightings(
    census: Census, loops: NDArray[np.int64], seen: NDArray[np.intp], start: Mapping[str, int]
) -> list[Sighting]:
    units = census.units.take(seen)
    building, labels = census.catalog.table["building"][units["item"]], list(census.labels(units))
    first = building & (units["since"] == 0)  # everyone knows what stands at a start location
    counted, numbers = Counter(start), []
    for label, one_of_many in zip(labels, (building & ~first).tolist(), strict=True):
        counted[label] += one_of_many
        numbers.append(counted[label] if one_of_many else 1)
    started = where(first | building & (loops < units["ready"]), seconds(units["since"]))
    return records(Sighting, seconds(loops).tolist(), labels, started, numbers)


def record_production(player: Player, census: Census, start: Table, owner: int, jobs: Table) -> None:
    units, catalog = census.units, census.catalog
    player.start = dict(Counter(census.labels(start)))
    player.race = next(
        (catalog.items[i].race for i in start["item"] if catalog.table["worker"][i]), player.race
    )
    lost = units.compress(units["lost"] & units["real"] & (units["owner"] == owner))
    lost = lost.take(np.argsort(lost["until"], kind="stable"))
    player.losses = records(Loss, seconds(lost["until"]).tolist(), census.labels(lost))
    made_there = jobs["producer"] != NOTHING
    producers = units.take(jobs["producer"])
    player.orders = records(
        Order,
        seconds(jobs["start"]).tolist(),
        census.labels(jobs),
        _supply_before(jobs, start, lost, catalog.table, player.economy, catalog.rules.supply_cap).tolist(),
        where(jobs["end"] != NEVER, seconds(jobs["end"])),
        STATUSES[jobs["status"]],
        where(made_there, catalog.labels[producers["item"]]),
        where(made_there & catalog.table["building"][producers["item"]], producers["id"]),
    )


def _supply_before(
    jobs: Table, start: Table, lost: Table, items: Table, scores: Table, cap: float
) -> NDArray[np.float64]:
    """Supply at each order: our own count, set right at each of the game's scores."""
    supply, added = items["supply"], items["added_supply"][jobs["item"]]
    failed = jobs["status"] != FINISHED
    freed = np.where(jobs["status"] == CANCELLED, added, supply[jobs["item"]])
    loop = np.concatenate([jobs["start"], jobs["end"][failed], lost["until"]])
    change = np.concatenate([added, -freed[failed], -supply[lost["item"]]])
    order = np.argsort(loop, kind="stable")
    counted = np.cumsum(np.append(supply[start["item"]].sum(), change[order]))
    scored = np.rint(scores["time"] * LOOPS_PER_SECOND)
    drift = np.append(0.0, scores["supply"] - counted[np.searchsorted(loop[order], scored)])
    ours: NDArray[np.float64] = counted[np.flatnonzero(order < len(jobs))]
    ours += drift[np.searchsorted(scored, jobs["start"], side="right")]
    # Between scores our count drifts; the game gives no order that its supply has no room for.
    return ours.clip(0, scores["supply"].max(initial=cap) - added.clip(0))
