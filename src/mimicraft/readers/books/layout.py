"""The rules and a player's entries as arrays, for the kernel that keeps the books."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.kernel import Table
from mimicraft.rules import Item, Rules
from mimicraft.rules.tree import ROLES, Floats

NOTHING = -1
TOWNHALL, WORKER, SUPPLY, GAS, NO_ROLE = range(len(ROLES) + 1)
MOST_WORKERS, MOST_GEYSERS = 200, 20  # that bring anything

# What an entry is:
LOGGED = 0  # an order that is known to have started
LOST = 1
PLACED = 2  # a command that proves that the bank could pay for it
PROVED = 3  # a command that worked, if the rules allow it at all
LIKELY = 4  # one for a group, of which the bank may have paid for only some
QUEUED = 5  # one that may or may not have got into its producer's queue
UNQUEUED = 6  # the place `times` of a queue is cancelled; NOTHING is the last

ENTRY = np.dtype(
    [
        ("time", float),
        ("kind", np.int32),
        ("item", np.int32),
        ("times", np.int32),
        ("tag", np.int32),  # of its producer, or NOTHING
        ("queue", np.int32),  # the same, counted from 0
        ("again", float),  # when its producer is next told to train
        ("short", bool),  # one more was wanted, and not got
        ("cancelled", float),
        ("more_supply", float),  # when supply is next ordered
    ]
)
_FIGURES = ("minerals", "gas", "seconds", "supply", "added_supply", "provides", "away")
_WHOLES = ("count", "consumes", "maker", "role", "building", "larva")
ITEM = np.dtype([*((name, float) for name in _FIGURES), *((name, np.int32) for name in _WHOLES)])


class Layout(NamedTuple):
    items: Table
    names: NDArray[np.int32]  # (items, n): the requirements that each meets, padded with NOTHING
    needs: NDArray[np.int32]  # its maker first
    incomes: Floats  # (workers, town halls, geysers, 2): minerals and gas in a minute
    most_supply: float
    first_trip: float
    refund: float
    larvae: float  # of one town hall
    larva_seconds: float


def entries(count: int) -> Table:
    blank = np.zeros(count, ENTRY)
    blank["times"], blank["tag"], blank["cancelled"], blank["again"] = 1, NOTHING, np.inf, np.inf
    return blank


@lru_cache(maxsize=16)
def layout(rules: Rules, race: str) -> Layout:
    items, economy = rules.of_race(race), rules.economy
    index = {item.name: i for i, item in enumerate(items)}

    def padded(rows: list[tuple[str, ...]]) -> NDArray[np.int32]:
        width = max(1, *map(len, rows))
        return np.array(
            [[index.get(n, NOTHING) for n in (*row, *[""] * width)[:width]] for row in rows], np.int32
        )

    def row(item: Item) -> tuple[float, ...]:
        maker, away = rules.items.get(item.made_by[0]) if item.made_by else None, 0.0
        if maker and maker.role == "worker" and not item.consumes:
            walk = economy.far_walk if item.role == "townhall" else economy.walk
            away = 2 * walk + (maker.name in economy.stay) * item.seconds
        figures = (
            item.minerals,
            item.gas,
            item.seconds,
            item.supply,
            rules.added_supply[item.name],
            item.provides,
        )
        role = ROLES.index(item.role) if item.role in ROLES else NO_ROLE
        made_by = index[maker.name] if maker else NOTHING
        return *figures, away, item.count, item.consumes, made_by, role, item.kind == "building", item.larva

    return Layout(
        np.array([row(item) for item in items], ITEM),
        padded([item.names for item in items]),
        padded([(*item.made_by[:1], *item.needs) for item in items]),
        incomes(rules),
        float(rules.supply_cap),
        float(economy.first_trip),
        float(economy.refund),
        float(economy.larvae * any(item.larva for item in items)),
        float(economy.larva_seconds),
    )


@lru_cache(maxsize=16)
def incomes(rules: Rules) -> Floats:
    """With the geysers manned first, and nothing mined out."""
    economy, crew = rules.economy, np.arange(MOST_WORKERS + 1)

    def mined(rates: list[float], deposits: int) -> Floats:
        totals: Floats = np.append(0, np.repeat(rates, deposits).cumsum())
        return totals.take(crew, mode="clip")

    minerals = np.array(
        [mined([*economy.mineral_rates], len(economy.patches) * n) for n in range(economy.bases + 1)]
    )
    gas = np.array([mined([*economy.gas_rates], n) for n in range(MOST_GEYSERS + 1)])
    workers, halls, geysers = np.ogrid[: len(crew), : len(minerals), : len(gas)]
    # Gas buys no workers, so a player who has few keeps most of them on minerals.
    on_gas = np.minimum(geysers * len(economy.gas_rates), workers // 2)
    return np.stack(np.broadcast_arrays(minerals[halls, workers - on_gas], gas[geysers, on_gas]), axis=3)
