"""What happens to a player's bank, supply and buildings as time passes and orders start and end."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.kernel import Table, helper
from mimicraft.readers.books.layout import GAS, NOTHING, SUPPLY, TOWNHALL, WORKER, Layout
from mimicraft.rules.tree import Floats

SPARE_GAS = 300  # for each geyser; with more in the bank, players take their workers off it
UNFINISHED, DONE, CANCELLED = range(3)
FINISH, CANCEL, COME_BACK, SCORE = range(4)  # what is due

PURSE = np.dtype(
    [(name, float) for name in ("time", "minerals", "gas", "mineral_rate", "gas_rate", "larvae")]
    + [(name, float) for name in ("supply", "supply_cap", "supply_coming")]
    + [(name, np.int64) for name in ("away", "orders", "due", "blocked")]
)
ORDER = np.dtype(
    [(name, float) for name in ("time", "supply", "end")]
    + [(name, np.int32) for name in ("item", "status", "tag", "queue")]
)


class Ledger(NamedTuple):
    rules: Layout
    purse: Table  # one record
    standing: NDArray[np.int64]  # by each requirement that an item meets
    roles: NDArray[np.int64]
    orders: Table
    agenda: Floats  # rows of time, what is due, and its order or number; the soonest is the last in use


@helper
def mine(ledger: Ledger, until: float, told: Floats) -> None:
    """`told` has the rates, where a log gives them."""
    purse, rules, roles = ledger.purse[0], ledger.rules, ledger.roles
    workers, halls, geysers, _ = rules.incomes.shape
    manned = roles[GAS] if purse["gas"] < SPARE_GAS * roles[GAS] else 0
    miners = min(max(roles[WORKER] - purse["away"], 0), workers - 1)
    rates = rules.incomes[miners, min(max(roles[TOWNHALL], 0), halls - 1), min(manned, geysers - 1)]
    purse["mineral_rate"] = told[0] if told[0] >= 0 else rates[0]
    purse["gas_rate"] = told[1] if told[1] >= 0 else rates[1]
    seconds, purse["time"] = until - purse["time"], until
    purse["minerals"] += purse["mineral_rate"] * seconds / 60
    purse["gas"] += purse["gas_rate"] * seconds / 60
    hatched = purse["larvae"] + roles[TOWNHALL] * seconds / rules.larva_seconds
    purse["larvae"] = min(hatched, roles[TOWNHALL] * rules.larvae)


@helper
def pay(ledger: Ledger, item: int, share: float) -> None:
    ledger.purse[0]["minerals"] -= share * ledger.rules.items[item]["minerals"]
    ledger.purse[0]["gas"] -= share * ledger.rules.items[item]["gas"]


@helper
def supply_left(ledger: Ledger) -> float:
    left: float = min(ledger.purse[0]["supply_cap"], ledger.rules.most_supply) - ledger.purse[0]["supply"]
    return left


@helper
def begin(ledger: Ledger, item: int, tag: int, queue: int) -> int:
    """Work starts now. Gives the order's line."""
    purse, figures = ledger.purse[0], ledger.rules.items[item]
    line: int = purse["orders"]
    order, purse["orders"] = ledger.orders[line], line + 1
    order["time"], order["supply"], order["item"] = purse["time"], purse["supply"], item
    order["status"], order["tag"], order["queue"] = UNFINISHED, tag, queue
    purse["larvae"] = max(purse["larvae"] - figures["larva"], 0)
    _commit(ledger, item, 1)
    leave(ledger, figures["away"], 1)
    schedule(ledger, purse["time"] + figures["seconds"], FINISH, line)
    return line


@helper
def end(ledger: Ledger, line: int, status: int) -> None:
    order, rules = ledger.orders[line], ledger.rules
    item, figures = order["item"], rules.items[order["item"]]
    order["end"], order["status"] = ledger.purse[0]["time"], status
    if status == CANCELLED:
        _commit(ledger, item, -1)
        pay(ledger, item, -rules.refund if figures["building"] else -1.0)
        return
    ledger.purse[0]["supply_coming"] -= figures["provides"] * (figures["role"] == SUPPLY)
    add(ledger, item, figures["count"])
    if figures["consumes"] and rules.items[figures["maker"]]["building"]:
        add(ledger, figures["maker"], -1)  # a Hatchery goes on working until it is a Lair
    if figures["role"] == WORKER:
        leave(ledger, rules.first_trip, figures["count"])


@helper
def add(ledger: Ledger, item: int, count: int) -> None:
    for name in ledger.rules.names[item]:
        if name != NOTHING:
            ledger.standing[name] += count
    ledger.roles[ledger.rules.items[item]["role"]] += count
    ledger.purse[0]["supply_cap"] += count * ledger.rules.items[item]["provides"]


@helper
def leave(ledger: Ledger, seconds: float, workers: int) -> None:
    if seconds:
        ledger.purse[0]["away"] += workers
        schedule(ledger, ledger.purse[0]["time"] + seconds, COME_BACK, workers)


@helper
def schedule(ledger: Ledger, time: float, what: int, number: int) -> None:
    agenda, place, time = ledger.agenda, ledger.purse[0]["due"], round(time * 1000) / 1000
    ledger.purse[0]["due"] += 1
    while place and agenda[place - 1, 0] <= time:
        for column in range(3):
            agenda[place, column] = agenda[place - 1, column]
        place -= 1
    agenda[place, 0], agenda[place, 1], agenda[place, 2] = time, what, number


@helper
def _commit(ledger: Ledger, item: int, sign: int) -> None:
    purse, figures = ledger.purse[0], ledger.rules.items[item]
    purse["supply"] += sign * figures["added_supply"]
    purse["supply_coming"] += sign * figures["provides"] * (figures["role"] == SUPPLY)
    if figures["consumes"] and not ledger.rules.items[figures["maker"]]["building"]:
        add(ledger, figures["maker"], -sign * figures["consumes"])
