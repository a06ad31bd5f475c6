"""From labelled builds to the parts of an opening model."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from mimicraft.openings.build_trees import BuildTrees
from mimicraft.openings.evidence import Items
from mimicraft.openings.fog_training import fit_fog
from mimicraft.openings.items_training import choose_items, timing_table
from mimicraft.openings.predictor import Predictor
from mimicraft.records.builds import Build
from mimicraft.rules import Rules
from mimicraft.strategies.labels import OTHER

HORIZON = 720.0
MOST_BUILDS = 20_000  # training sees no more glimpses than these give


def fit_parts(
    builds: Sequence[Build],
    method: str,
    seed: int,
    rules: Rules | None,
    buildings: Collection[str] | None,
    aliases: Mapping[str, str],
) -> tuple[dict[str, float], Items, Predictor]:
    """Each opening's share, the milestones, and what predicts."""
    builds = [builds[i] for i in np.sort(np.random.default_rng(seed).permutation(len(builds))[:MOST_BUILDS])]
    carried = [set(build.labels or (OTHER,)) for build in builds]
    names = sorted(set().union(*carried))
    labels = np.array([[(name in own) / len(own) for name in names] for own in carried])
    latest = max((time for build in builds for time in build.timings.values()), default=0)
    horizon = float(np.clip(1.25 * latest, 1, HORIZON))
    items = choose_items(builds, horizon, rules, buildings, aliases)
    times = timing_table(builds, items.names)
    with threadpool_limits(1):
        predictor: Predictor = (
            BuildTrees.fit(times, labels, items.buildings)
            if method == BuildTrees.name
            else fit_fog(builds, times, labels, items, horizon, seed)
        )
    return dict(zip(names, labels.mean(axis=0).tolist(), strict=True)), items, predictor
