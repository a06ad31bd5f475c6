"""Predict StarCraft II openings from what each player could have seen, in five folds of the given replays.

Usage: openings_sc2.py [PATH...]
"""

import sys
from collections import defaultdict

import numpy as np
from corpus import MATCHUPS, PRO, folds
from joblib import Parallel, delayed

from mimicraft import OpeningModel, Opponents
from mimicraft.models.dataset import gather
from mimicraft.models.sorting import enemy_openings
from mimicraft.records.sides import Matchup, Selection

SEED, AT = 2011, 240


def losses(paths, matchup):
    """Log losses at 4:00 for each game that lasted so long."""
    dataset, found = gather(paths, Selection(Matchup.parse(matchup)), jobs=1), defaultdict(list)
    rules, race = dataset.rules, dataset.sides[0].enemy.race
    for train, test in folds(dataset.sides, 5, SEED):
        builds = [side.other.build(rules) for side in train]
        openings = enemy_openings(builds, race, rules, None, SEED)
        builds = [b._replace(labels=own) for b, own in zip(builds, openings.labels(builds), strict=True)]
        fog, trees = (
            OpeningModel.from_builds(builds, method, SEED, rules) for method in ("fog", "build-tree")
        )
        # An opponent's prior comes from what was believed in earlier games against them, never from labels.
        history, scored = Opponents(), {side.id for side in test}
        for side in sorted(dataset.sides, key=lambda side: side.game.date):
            seen, prior = side.player.sightings, history.prior(side.enemy.name, fog.prior)
            if side.id in scored and side.game.seconds >= AT:
                [(label,)] = openings.labels([side.other.build(rules)])
                beliefs = {
                    "prior": fog.prior,
                    "build-tree": trees.predict(seen, AT),
                    "fog": fog.predict(seen, AT),
                    "fog, with the opponent's prior": fog.predict(seen, AT, prior=prior),
                }
                for name, belief in beliefs.items():
                    found[name].append(-np.log(belief.get(label, 1e-3)))
            history.remember(side.enemy.name, fog.predict(seen, min(side.game.seconds, 420), prior=prior))
    return found


if __name__ == "__main__":
    results = Parallel(-1)(delayed(losses)(sys.argv[1:] or PRO, matchup) for matchup in MATCHUPS)
    results.append({name: [loss for found in results for loss in found[name]] for name in results[0]})
    print("| | Sides |", " | ".join(results[0]), "|")
    for matchup, found in zip([*MATCHUPS, "all"], results, strict=True):
        means = [np.mean(own) for own in found.values()]
        cells = [f"{mean:.2f} ({mean / means[0] - 1:+.0%})" for mean in means[1:]]
        print(f"| {matchup} | {len(found['prior'])} | {means[0]:.2f} |", " | ".join(cells), "|")
