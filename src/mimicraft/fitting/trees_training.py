"""Grow boosted trees with LightGBM, and take them out of it."""

from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights
from mimicraft.fitting.trees import Trees


def boost(
    inputs: Weights, classes: NDArray[np.intp], count: int, rounds: int, seed: int, **settings: Any
) -> lightgbm.Booster:
    """A classifier for `count` classes; `settings` are LightGBM's."""
    fixed = {"objective": "multiclass", "num_class": count, "use_missing": False, "verbose": -1}
    repeatable = {"seed": seed, "deterministic": True, "force_col_wise": True, "num_threads": 1}
    return lightgbm.train(fixed | repeatable | settings, lightgbm.Dataset(inputs, classes), rounds)


def flatten(booster: lightgbm.Booster) -> Trees:
    nodes = [(tree["tree_structure"], 0) for tree in booster.dump_model()["tree_info"]]
    roots, rows = np.arange(len(nodes)).reshape(-1, booster.num_model_per_iteration()), []
    for at, (node, depth) in enumerate(nodes):  # grows as it goes
        if "split_feature" in node:
            rows.append((node["split_feature"], node["threshold"], len(nodes), 0))
            nodes += [(node["left_child"], depth + 1), (node["right_child"], depth + 1)]
        else:
            rows.append((0, np.inf, at, node["leaf_value"]))
    feature, threshold, child, value = np.array(rows).T.copy()
    return Trees(roots, feature.astype(np.intp), threshold, child.astype(np.intp), value, nodes[-1][1])
