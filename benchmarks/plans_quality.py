"""How the shipped models play on their own, beside the pros.

Usage: plans_quality.py PATH [--learner NAME] [--count N] [MATCHUP...].
With --learner, the models are learned from PATH instead.
"""

import argparse
from collections import Counter

import numpy as np
from corpus import MATCHUPS
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from tables import table

import mimicraft
from mimicraft.models.dataset import gather
from mimicraft.models.plans import play_plans
from mimicraft.records.builds import Build
from mimicraft.records.sides import Selection

SEED, UNTIL, AT = 2014, 600, 300
STALL_SECONDS, FULL_SUPPLY = 40, 190


def illegal(player, rules):
    """Orders that break the rules, judged from the record alone and by none of the simulator's code."""
    faults, scores = [], player.economy
    for number, order in enumerate(player.orders):
        item, before = rules.items[order.item], player.orders[:number]
        done = Counter(player.start) + Counter(
            o.item for o in before for _ in range(rules.items[o.item].count) if o.end and o.end <= order.time
        )
        met = {name for had in done for name in rules.items[had].names}
        busy = sum(
            rules.items[o.item].made_by == item.made_by and not (o.end and o.end <= order.time)
            for o in before
            if not rules.items[o.item].larva
        )
        makers = sum(n for had, n in done.items() if set(rules.items[had].names) & set(item.made_by))
        makers += sum(n for had, n in done.items() if rules.items[had].role == "reactor")
        cap = sum(n * _adds_supply(rules, had) for had, n in done.items())
        added = rules.added_supply[item.name]
        if (
            not met >= set(item.needs)
            or met.isdisjoint(item.made_by)
            or (item.kind == "upgrade" and any(o.item == item.name for o in before))
            or (added > 0 and order.supply + added > min(cap, rules.supply_cap))
            or (not item.larva and rules.makers(item)[0].kind == "building" and busy >= makers)
        ):
            faults.append(order)
    return faults + [score for score in scores if min(score["minerals"], score["gas"]) < 0]


def _adds_supply(rules, name):
    item = rules.items[name]
    return item.provides - (rules.items[item.made_by[0]].provides if item.consumes else 0)


def stalls(player, until):
    """Long spells with no order, short of full supply."""
    times = [0, *(order.time for order in player.orders), until]
    supply = np.interp(times[1:], player.economy["time"], player.economy["supply"])
    return int(((np.diff(times) > STALL_SECONDS) & (supply < FULL_SUPPLY)).sum())


def macro(player, rules, until=AT):
    """Workers, resources spent, and seconds supply-blocked."""
    scores = player.economy[(player.economy["time"] <= until) & (player.economy["time"] > 5)]
    paid = [rules.items[o.item] for o in kept(player) if o.time <= until and o.item in rules.items]
    blocked = (scores["supply_cap"] - scores["supply"] < 1) & (scores["supply_cap"] < rules.supply_cap)
    workers = np.interp(until, player.economy["time"], player.economy["workers"])
    return workers, sum(item.minerals + item.gas for item in paid), blocked.mean() * until


def kept(player):
    return [order for order in player.orders if order.status != "cancelled"]


def building_counts(player, rules):
    names = [item.name for item in rules.of_race(player.race) if item.kind == "building"]
    counts = [Counter(o.item for o in kept(player) if o.time <= time) for time in (180, 240, 300)]
    return [count[name] for count in counts for name in names]


def told_apart(plans, pros, rules):
    counts, real = (
        [building_counts(p, rules) for p in (*plans, *pros)],
        np.arange(len(plans) + len(pros)) >= len(plans),
    )
    forest, folds = (
        RandomForestClassifier(200, random_state=0),
        StratifiedKFold(5, shuffle=True, random_state=0),
    )
    return cross_val_score(forest, counts, real, cv=folds, scoring="roc_auc").mean()


def mix_distance(plans, pros, strategies):
    ours, theirs = (
        Counter(name for (name,) in strategies.labels([Build("", kept(p), {}) for p in players]))
        for players in (plans, pros)
    )
    return sum(abs(ours[name] / len(plans) - theirs[name] / len(pros)) for name in strategies.names) / 2


def copies(plans, pros):
    """The share of plans whose orders to 5:00 are, in order, those of a real game or of another plan."""
    ours, theirs = (
        [tuple(o.item for o in p.orders if o.time <= AT) for p in group] for group in (plans, pros)
    )
    return 1 - len(set(ours) - set(theirs)) / len(ours)


def measure(model, sides, count=200, until=UNTIL, seed=SEED):
    rules, pros = model.rules, [side.player for side in sides if side.game.seconds >= AT]
    plans = [plan.player for plan in play_plans(model, until, count, seed=seed, jobs=1)]
    ours, theirs = (np.array([macro(player, rules) for player in group]) for group in (plans, pros))
    workers, spent = np.median(ours, axis=0)[:2] / np.median(theirs, axis=0)[:2] - 1
    late = [side.player for side in sides if side.game.seconds >= until]
    blocked = [np.mean([macro(player, rules, until)[2] for player in group]) for group in (plans, late)]
    return {
        "Stalls": sum(stalls(plan, until) for plan in plans),
        "Illegal orders": sum(len(illegal(plan, rules)) for plan in plans),
        "Workers": f"{workers:+.1%}",
        "Spent": f"{spent:+.1%}",
        "Blocked by 5:00": f"{ours[:, 2].mean():.0f} ({theirs[:, 2].mean():.0f})",
        "By 10:00": "{:.0f} ({:.0f})".format(*blocked),
        "AUC": f"{told_apart(plans, pros, rules):.2f}",
        "Mix": f"{mix_distance(plans, pros, model.production.strategies):.3f}",
        "Copies": f"{copies(plans, pros):.0%}",
    }


def row(path, matchup, learner, count):
    name = f"pro-{matchup}"
    model = mimicraft.learn(path, matchup, learner=learner, jobs=1) if learner else mimicraft.Model.load(name)
    return measure(model, gather(path, Selection(model.matchup, workers=model.rules.workers), 1).sides, count)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("path")
    parser.add_argument("matchups", nargs="*", default=MATCHUPS)
    parser.add_argument("--learner")
    parser.add_argument("--count", type=int, default=200)
    given = parser.parse_intermixed_args()
    rows = Parallel(-1)(delayed(row)(given.path, m, given.learner, given.count) for m in given.matchups)
    table(
        ["", *rows[0]], [[matchup, *own.values()] for matchup, own in zip(given.matchups, rows, strict=True)]
    )
