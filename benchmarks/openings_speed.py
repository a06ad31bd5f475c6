"""One prediction beside LightGBM's own single-row `predict`; and finding strategies in 50,000 games."""

import timeit
from unittest import mock

import numpy as np
from corpus import PRO, observed_builds
from stopwatch import seconds
from tables import table
from threadpoolctl import threadpool_limits

from mimicraft import OpeningModel
from mimicraft.fitting.trees_training import boost
from mimicraft.models.dataset import gather
from mimicraft.openings import fog_training
from mimicraft.openings.fog_training import ROUNDS, TREE_SETTINGS
from mimicraft.records.sides import Matchup, Selection
from mimicraft.strategies.summary import by_clusters


def milliseconds(calls):
    """The best of several turns, taken in rotation so that noise hits all alike."""
    turns = [[timeit.timeit(call, number=200) * 5 for call in calls.values()] for _ in range(9)]
    return dict(zip(calls, np.min(turns, axis=0), strict=True))


def prediction(title, builds, rules=None):
    with mock.patch.object(fog_training, "boost", wraps=boost) as grown:
        fog = OpeningModel.from_builds(builds, "fog", 0, rules)
    booster = boost(*grown.call_args.args, **TREE_SETTINGS)
    talk = OpeningModel.from_builds(builds, "build-tree", 0, rules)
    seen = builds[0].timings
    # As many rounds as give LightGBM as many figures as our trees and our network have together.
    ours = fog.predictor.trees
    figures = ours.value.size + 2 * ours.threshold.size
    rounds = ROUNDS * (figures + sum(layer.size for layer in fog.predictor.network.weights)) // figures
    inputs, classes, count = grown.call_args.args[:3]
    same_size = boost(inputs, classes, count, rounds, 0, **TREE_SETTINGS)
    times = milliseconds(
        {
            "LightGBM, a model of the same size": lambda: same_size.predict(inputs[:1], num_threads=1),
            "LightGBM, the default's trees alone": lambda: booster.predict(inputs[:1], num_threads=1),
            "fog, from names to probabilities": lambda: fog.predict(seen, 300, 0.5),
            "build-tree": lambda: talk.predict(seen, 300, 0.5),
        }
    )
    same, alone, ours, talks = times.values()
    return [title, f"{ours:.2f} ms", f"{ours / same:.1f}", f"{ours / alone:.1f}", f"{talks:.2f} ms"]


if __name__ == "__main__":
    dataset = gather(PRO, Selection(Matchup.parse("PvT")))
    real, rng = [side.build(dataset.rules) for side in dataset.sides], np.random.default_rng(0)
    with threadpool_limits(1):
        labels = by_clusters(real, dataset.rules).labels(real)
        labelled = [b._replace(labels=own) for b, own in zip(real, labels, strict=True)]
        table(
            ["", "`fog`", "Times LightGBM's, as large", "On our trees alone", "`build-tree`"],
            [
                prediction("Brood War", observed_builds("weber", "PvT")),
                prediction("StarCraft II", labelled, dataset.rules),
            ],
        )
        builds = [real[i] for i in rng.integers(len(real), size=50_000)]
        taken = seconds(by_clusters, builds, dataset.rules)
        print(f"Finding the strategies of 50,000 games takes {taken:.0f} s.")
