"""Grow boosted trees with LightGBM, and take them out of it."""

from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights
from mimicraft.fitting.trees import MOST_LEAVES, Trees


def boost(
    inputs: Weights, classes: NDArray[np.intp], count: int, rounds: int, seed: int, **settings: Any
) -> lightgbm.Booster:
    """A classifier for `count` classes; `settings` are LightGBM's."""
    fixed = {"objective": "multiclass", "num_class": count, "use_missing": False, "verbose": -1}
    fixed["num_leaves"] = min(settings.pop("num_leaves", MOST_LEAVES), MOST_LEAVES)
    repeatable = {"seed": seed, "deterministic": True, "force_col_wise": True, "num_threads": 1}
    return lightgbm.train(fixed | repeatable | settings, lightgbm.Dataset(inputs, classes), rounds)


def flatten(booster: lightgbm.Booster) -> Trees:
    trees = booster.dump_model()["tree_info"]
    most = max(2, *(tree["num_leaves"] for tree in trees))
    splits, values = np.zeros((3, most - 1, len(trees))), np.zeros((len(trees), most), np.float32)

    def walk(node: dict[str, Any], tree: int, first: int) -> int:
        """Sets down the leaves from `first` on, and gives the number of the next."""
        if "split_feature" not in node:
            values[tree, first] = node["leaf_value"]
            return first + 1
        middle = walk(node["left_child"], tree, first)
        splits[:, middle - 1, tree] = node["split_feature"], node["threshold"], (1 << middle) - (1 << first)
        return walk(node["right_child"], tree, middle)

    for number, tree in enumerate(trees):
        walk(tree["tree_structure"], number, 0)
    # Rounded down, so that every single-precision input falls on the same side as in LightGBM.
    threshold = splits[1].astype(np.float32)
    threshold = np.where(threshold > splits[1], np.nextafter(threshold, -np.inf), threshold)
    first = (np.arange(len(trees)) * most - 1).reshape(-1, booster.num_model_per_iteration())
    return Trees(splits[0].astype(np.intp), threshold, splits[2].astype(np.uint16), first, values.ravel())
