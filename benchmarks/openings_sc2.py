"""Predict StarCraft II openings from what each player could have seen, in five folds of the given replays.

Usage: openings_sc2.py [FOLDER of the larger set]
"""

import sys
from collections import defaultdict

import numpy as np
from corpus import MATCHUPS, PRO, folds
from joblib import Parallel, delayed
from tables import table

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
    rows = []
    for name, path in [("Shared", PRO), *(("Larger", path) for path in sys.argv[1:])]:
        found = dict(
            zip(MATCHUPS, Parallel(-1)(delayed(losses)(path, matchup) for matchup in MATCHUPS), strict=True)
        )
        for label, matchups in (("TvP", ["TvP"]), ("all match-ups", MATCHUPS)):
            prior, *means = (
                np.mean([x for m in matchups for x in found[m][method]]) for method in found["TvP"]
            )
            rows.append([f"{name} set: {label}", *(f"{1 - mean / prior:.0%}" for mean in means)])
    table(["Games", "`build-tree`", "`fog`", "`fog`, with a prior for each opponent"], rows)
