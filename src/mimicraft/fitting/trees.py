"""Boosted trees as flat arrays, all answered at once, so that predicting needs no LightGBM."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights

CHUNK = 64  # rows; more would leave the cache
MOST_LEAVES = 16


@dataclass(frozen=True)
class Trees:
    """QuickScorer (Lucchese and others): a split that sends a row right rules out the leaves to its left.

    The row's leaf is the first that no split rules out, so no tree is walked.
    """

    feature: NDArray[np.intp]  # (splits, trees)
    threshold: Weights
    left: NDArray[np.uint16]  # a bit for each leaf
    first: NDArray[np.intp]  # (rounds, outputs): the place in `value` before each tree's leaves
    value: Weights

    def __call__(self, inputs: Weights) -> Weights:
        if len(inputs) > CHUNK:
            return np.concatenate([self(inputs[i : i + CHUNK]) for i in range(0, len(inputs), CHUNK)])
        out = np.bitwise_or.reduce((inputs.take(self.feature, axis=1) > self.threshold) * self.left, axis=1)
        leaf = np.bitwise_count(out ^ (out + 1)).reshape(-1, *self.first.shape)
        scores: Weights = np.einsum("sro->so", self.value.take(self.first + leaf))
        return scores
