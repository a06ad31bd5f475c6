"""Go through a player's entries, and fill in the record's orders and economy."""

import numpy as np

from mimicraft.errors import InputError
from mimicraft.kernel import Table, kernel
from mimicraft.readers.books import ledger as due
from mimicraft.readers.books.layout import LOST, NO_ROLE, NOTHING, QUEUED, SUPPLY, UNQUEUED, WORKER, layout
from mimicraft.readers.books.ledger import ORDER, PURSE, Ledger, add, end, leave, mine, schedule
from mimicraft.readers.books.verdicts import QUEUE, enqueue, go_on, start, take_out, unqueue
from mimicraft.records.columns import STATUSES, records, where
from mimicraft.records.game import ECONOMY, Order, Player, Score
from mimicraft.rules import Rules, tech_tree
from mimicraft.rules.tree import Floats

SCORE_SECONDS = 7.0
MOST_UNDER_WAY = 4000


def score_times(seconds: float) -> Floats:
    return np.arange(seconds // SCORE_SECONDS + 1) * SCORE_SECONDS


def keep_books(
    player: Player, entries: Table, rules: Rules, seconds: float, rates: Floats | None = None
) -> None:
    """`entries` are in order of time. `rates`, of minerals and gas at `score_times`, replace our own."""
    tree, laid_out = tech_tree(rules, player.race or ""), layout(rules, player.race or "")
    queued = entries["kind"] >= QUEUED
    tags, entries["queue"][queued] = np.unique(entries["tag"][queued], return_inverse=True)
    gives_supply = (laid_out.items["role"][entries["item"]] == SUPPLY) & (entries["times"] > 0) & ~queued
    entries["more_supply"] = np.minimum.accumulate(np.where(gives_supply, entries["time"], np.inf)[::-1])[
        ::-1
    ]
    queues, purse = np.zeros(len(tags), QUEUE), np.zeros(1, PURSE)
    queues["line"], purse["minerals"], purse["larvae"] = NOTHING, rules.minerals, laid_out.larvae
    orders = np.zeros(np.where(queued, 1, entries["times"]).sum(), ORDER)
    counts = np.zeros(len(tree.items), np.int64), np.zeros(NO_ROLE + 1, np.int64)
    ledger = Ledger(laid_out, purse, *counts, orders, np.empty((MOST_UNDER_WAY, 3)))
    scores = np.full((len(score_times(seconds)), len(Score._fields)), -1.0)
    if rates is not None:
        scores[:, 3:5] = rates
    try:
        _keep(
            ledger,
            np.array([player.start.get(name, 0) for name in tree.names]),
            entries,
            queues,
            scores,
            float(seconds),
        )
    except IndexError as error:
        raise InputError(
            f"too large: a player may have {MOST_UNDER_WAY:,} orders under way at once"
        ) from error
    orders, names = orders[: purse["orders"][0]], np.array([*tree.names, None], object)
    player.economy = scores.view(ECONOMY)[:, 0]
    player.orders = records(
        Order,
        orders["time"].tolist(),
        names[orders["item"]],
        orders["supply"].tolist(),
        where(orders["status"] != due.UNFINISHED, orders["end"]),
        STATUSES[orders["status"]],
        names[laid_out.items["maker"][orders["item"]]],
        where(orders["tag"] != NOTHING, orders["tag"]),
    )


@kernel
def _keep(
    ledger: Ledger, begins_with: Table, entries: Table, queues: Table, scores: Floats, seconds: float
) -> None:
    purse, items = ledger.purse[0], ledger.rules.items
    for item, count in enumerate(begins_with):
        add(ledger, item, count)
        purse["supply"] += count * items[item]["supply"]
    leave(ledger, ledger.rules.first_trip, ledger.roles[WORKER])
    schedule(ledger, 0.0, due.SCORE, 0)
    told = scores[0, 3:5].copy()
    for turn in range(len(entries) + 1):
        until, more_supply = (seconds, np.inf)
        if turn < len(entries):
            until, more_supply = entries[turn]["time"], entries[turn]["more_supply"]
        while ledger.agenda[purse["due"] - 1, 0] <= until:
            purse["due"] -= 1
            time, what, number = ledger.agenda[purse["due"]]
            line = int(number)
            if what == due.SCORE:
                told[0], told[1] = scores[line, 3], scores[line, 4]
            mine(ledger, time, told)
            if what == due.COME_BACK:
                purse["away"] -= line
            elif what == due.SCORE:
                bank = round(max(purse["minerals"], 0)), round(max(purse["gas"], 0))
                scores[line, 0], scores[line, 1], scores[line, 2] = time, bank[0], bank[1]
                scores[line, 3], scores[line, 4] = purse["mineral_rate"], purse["gas_rate"]
                scores[line, 5], scores[line, 6] = ledger.roles[WORKER], purse["supply"]
                scores[line, 7], scores[line, 8] = purse["supply_cap"], int(purse["larvae"])
                schedule(ledger, time + SCORE_SECONDS, due.SCORE, line + 1)
            elif ledger.orders[line]["status"] == due.UNFINISHED:
                end(ledger, line, due.DONE if what == due.FINISH else due.CANCELLED)
                own = ledger.orders[line]["queue"]
                if own != NOTHING:
                    take_out(queues[own], 0)
                blocked, purse["blocked"] = purse["blocked"], 0
                for queue in range(len(queues)) if blocked else range(max(own, 0), own + 1):
                    go_on(ledger, queues, queue, more_supply)
        mine(ledger, until, told)
        if turn == len(entries):
            break
        entry = entries[turn]
        if entry["kind"] == QUEUED:
            enqueue(ledger, queues, entry)
        elif entry["kind"] == UNQUEUED:
            unqueue(ledger, queues, entry)
        elif entry["kind"] == LOST:
            if ledger.standing[entry["item"]] < 1:
                continue
            add(ledger, entry["item"], -1)
            purse["supply"] = max(purse["supply"] - items[entry["item"]]["supply"], 0)
        else:
            start(ledger, entry)
