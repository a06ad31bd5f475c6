"""How near the arena's economy comes to real games, given the players' own orders.

Usage: economy_fit.py [--fit] [PATH...]. Games are split in two by id: `--fit` searches for the rules' fitted
figures on one half, and the table is of the other.
"""

import sys
from dataclasses import replace

import numpy as np
from corpus import PRO
from joblib import Parallel, delayed
from scipy.optimize import least_squares
from tables import table

import mimicraft
from mimicraft.arena.economy import Economy
from mimicraft.arena.following import Follower
from mimicraft.records.sides import Side
from mimicraft.rules import shipped_rules

UNTIL, LATE = 240, 5
RACES = ("Protoss", "Terran", "Zerg")


def mined(side, rules, score):
    """(minerals, gas) by the replay: the bank, and all that had been paid for and not given back."""
    total = np.array([score["minerals"] - rules.minerals, score["gas"]])
    for order in side.player.orders:
        if order.time < score["time"] and (item := rules.items.get(order.item)):
            refunded = order.status == "cancelled" and order.end < score["time"]
            back = refunded * (rules.economy.refund if item.kind == "building" else 1)
            total += np.multiply((item.minerals, item.gas), 1 - back)
    return total


def follow(side, figures=None, times=(UNTIL,)):
    """(ours, theirs) mined at the last score before each time, and how late each order started."""
    rules = shipped_rules(side.game.game, side.game.rules)
    rules = replace(rules, economy=replace(rules.economy, **figures)) if figures else rules
    economy, scores = Economy(side.start(rules)), side.player.economy
    follower = Follower(economy, [order for order in side.player.orders if order.time <= times[-1]])
    amounts = []
    for score in scores[np.searchsorted(scores["time"], times) - 1]:
        follower.run(score["time"])
        amounts.append([(economy.patches.mined, economy.geysers.mined), mined(side, rules, score)])
    follower.run(times[-1] + LATE + 1)
    return np.array(amounts), np.array(follower.starts) - [order.time for order in follower.orders]


def figures_of(x):
    return {"mineral_rates": [x[0], x[1], x[2]], "first_trip": x[3], "walk": x[4], "far_walk": x[5]}


def fit(sides):
    """Only games in which few workers died can say what workers mine."""
    calm = [
        s for s in sides if sum(loss.time < 300 for loss in s.player.losses) <= 3 and s.game.seconds > 300
    ]
    calm = [side for race in RACES for side in [s for s in calm if s.player.race == race][:25]]
    usual, sure = np.array([60, 56, 22, 3, 3, 10.0]), np.array([3, 3, 10, 2, 2, 4])
    # The bank has already paid for what waits in a queue: about one worker, for the races that queue them.
    queued = np.array([[50 * (side.player.race != "Zerg")] for side in calm])

    def errors(x):
        runs = Parallel(-1)(delayed(follow)(side, figures_of(x), (60, 120, 180, 240, 300)) for side in calm)
        total = np.array([amounts.sum(axis=2) for amounts, _ in runs])
        return np.append((total[..., 0] / (total[..., 1] + queued) - 1) / 0.03, (x - usual) / sure)

    found = least_squares(errors, usual, bounds=(0, np.inf), diff_step=0.05, loss="soft_l1", max_nfev=5)
    print(figures_of(found.x.round(1).tolist()))


def report(sides):
    rows = []
    for race in RACES:
        runs = Parallel(-1)(delayed(follow)(side) for side in sides if side.player.race == race)
        ours, theirs = np.array([amounts[0] for amounts, _ in runs]).transpose(1, 0, 2)
        error, late = ours.sum(axis=1) / theirs.sum(axis=1) - 1, np.concatenate([late for _, late in runs])
        biases = ", ".join(f"{bias:+.1%}" for bias in np.median(ours / theirs.clip(1) - 1, 0))
        on_time = f"{np.mean(late <= LATE):.1%} of {len(late):,}"
        rows.append([race, len(runs), f"{np.median(abs(error)):.1%}", biases, on_time])
    table(
        [
            "Race",
            "Sides",
            "Error of what was mined, median",
            "Bias: minerals, gas",
            "Orders started within 5 s",
        ],
        rows,
    )


def half(games, which):
    games = [g for g in games if g.kind == "1v1" and g.seconds > UNTIL and int(g.id, 16) % 2 == which]
    return [Side(game, *pair) for game in games for pair in (game.players, game.players[::-1])]


if __name__ == "__main__":
    games = mimicraft.read_games([path for path in sys.argv[1:] if path != "--fit"] or PRO)[0]
    fit(half(games, 0)) if "--fit" in sys.argv else report(half(games, 1))
