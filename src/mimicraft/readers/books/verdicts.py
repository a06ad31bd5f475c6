"""Whether a command started anything, going by a bank that is only an estimate."""

import numpy as np

from mimicraft.kernel import Table, helper
from mimicraft.readers.books.layout import GAS, LIKELY, LOGGED, NOTHING, PLACED
from mimicraft.readers.books.ledger import CANCEL, CANCELLED, Ledger, begin, end, pay, schedule, supply_left

PLACES = 5
QUEUE = np.dtype([("items", np.int32, PLACES), *((name, np.int32) for name in ("length", "line", "tag"))])

DOUBT, DOUBT_A_MINUTE = 25, 10  # by how much the estimate of the bank may be too low
MASHING = 1.5  # seconds between presses that are meant as one
UNBLOCKING = 20  # seconds in which a player who is supply blocked orders more
# The estimate knows nothing of lost workers, and would run away: so much, or so many minutes of income.
LARGE_BANK, LARGE_BANK_MINUTES = 400, 0.35


@helper
def start(ledger: Ledger, entry: Table) -> None:
    """An entry that has no queue to wait in."""
    purse, item, kind = ledger.purse[0], entry["item"], entry["kind"]
    figures = ledger.rules.items[item]
    for _ in range(entry["times"]):
        if kind != LOGGED and not _unlocked(ledger, item):
            return
        if kind == LIKELY and purse["minerals"] + _doubt(ledger) < figures["minerals"]:
            return
        if kind in (LOGGED, PLACED):
            purse["minerals"] = max(purse["minerals"], figures["minerals"])
            purse["gas"] = max(purse["gas"], figures["gas"])
        _spend(ledger, item)
        _make_room(ledger, item)
        line = begin(ledger, item, entry["tag"], NOTHING)
        if entry["cancelled"] < np.inf:
            schedule(ledger, min(entry["cancelled"], purse["time"] + figures["seconds"] - 0.01), CANCEL, line)
    if entry["short"] and not figures["gas"] and supply_left(ledger) >= figures["added_supply"]:
        purse["minerals"] = min(purse["minerals"], figures["minerals"])


@helper
def enqueue(ledger: Ledger, queues: Table, entry: Table) -> None:
    purse, queue, item = ledger.purse[0], queues[entry["queue"]], entry["item"]
    figures, length = ledger.rules.items[item], queue["length"]
    doubt = _doubt(ledger) if _in_earnest(ledger, queue, entry) else 0.0
    if purse["minerals"] + doubt < figures["minerals"] or 0 < figures["gas"] > purse["gas"] + doubt:
        return
    if length < PLACES and _unlocked(ledger, item) and (length or _fits(ledger, item, entry["more_supply"])):
        _spend(ledger, item)
        queue["items"][length], queue["length"], queue["tag"] = item, length + 1, entry["tag"]
        go_on(ledger, queues, entry["queue"], entry["more_supply"])


@helper
def unqueue(ledger: Ledger, queues: Table, entry: Table) -> None:
    queue = queues[entry["queue"]]
    place = queue["length"] - 1 if entry["times"] == NOTHING else entry["times"]
    if 0 <= place < queue["length"]:
        if place == 0 and queue["line"] != NOTHING:
            end(ledger, queue["line"], CANCELLED)
        else:
            pay(ledger, queue["items"][place], -1.0)
        take_out(queue, place)
        go_on(ledger, queues, entry["queue"], entry["more_supply"])


@helper
def take_out(queue: Table, place: int) -> None:
    queue["length"] -= 1
    for later in range(place, queue["length"]):
        queue["items"][later] = queue["items"][later + 1]
    if place == 0:
        queue["line"] = NOTHING


@helper
def go_on(ledger: Ledger, queues: Table, number: int, more_supply: float) -> None:
    """Start the first of a queue, unless that has been done or it must wait for supply."""
    queue = queues[number]
    if queue["length"] and queue["line"] == NOTHING:
        if _fits(ledger, queue["items"][0], more_supply):
            _make_room(ledger, queue["items"][0])
            queue["line"] = begin(ledger, queue["items"][0], queue["tag"], number)
        else:
            ledger.purse[0]["blocked"] = 1


@helper
def _in_earnest(ledger: Ledger, queue: Table, entry: Table) -> bool:
    """Players press the key as the money comes, and if that fails, again before the building is idle."""
    idle = entry["time"]
    if queue["length"]:
        current = ledger.orders[queue["line"]]
        if queue["length"] > 1 or queue["line"] == NOTHING or idle < current["time"] + MASHING:
            return False
        idle = current["time"] + ledger.rules.items[current["item"]]["seconds"]
    return bool(entry["again"] > idle + MASHING)


@helper
def _doubt(ledger: Ledger) -> float:
    doubt: float = DOUBT + DOUBT_A_MINUTE * ledger.purse[0]["time"] / 60
    return doubt


@helper
def _spend(ledger: Ledger, item: int) -> None:
    purse, least = ledger.purse[0], -_doubt(ledger)
    pay(ledger, item, 1.0)
    most = max(LARGE_BANK, LARGE_BANK_MINUTES * purse["mineral_rate"])
    purse["minerals"], purse["gas"] = max(min(purse["minerals"], most), least), max(purse["gas"], least)


@helper
def _unlocked(ledger: Ledger, item: int) -> bool:
    needs = ledger.rules.needs[item]
    if ledger.rules.items[item]["gas"] and not ledger.roles[GAS]:
        return False
    for name in needs:
        if name != NOTHING and ledger.standing[name] < 1:
            return False
    return bool(ledger.standing[needs[0]] >= ledger.rules.items[item]["consumes"])


@helper
def _fits(ledger: Ledger, item: int, more_supply: float) -> bool:
    """A player who is blocked sees to it. One who does not has lost units, which no command tells of."""
    purse = ledger.purse[0]
    seen_to = purse["supply_coming"] > 0 or more_supply < purse["time"] + UNBLOCKING
    return bool(ledger.rules.items[item]["added_supply"] <= supply_left(ledger) or not seen_to)


@helper
def _make_room(ledger: Ledger, item: int) -> None:
    added = ledger.rules.items[item]["added_supply"]
    if added > 0:
        ledger.purse[0]["supply"] = max(ledger.purse[0]["supply"] + min(supply_left(ledger) - added, 0), 0)
