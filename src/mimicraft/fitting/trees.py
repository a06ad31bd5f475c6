"""Boosted trees as flat arrays, all walked at once, so that predicting needs no LightGBM."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights

CHUNK = 256  # rows; more would leave the cache


@dataclass(frozen=True)
class Trees:
    """A node's two children lie side by side. A leaf is its own first child, with an infinite threshold."""

    roots: NDArray[np.intp]  # (rounds, outputs)
    feature: NDArray[np.intp]
    threshold: Weights
    child: NDArray[np.intp]
    value: Weights
    depth: int

    def __call__(self, inputs: Weights) -> Weights:
        if len(inputs) > CHUNK:
            return np.concatenate([self(inputs[i : i + CHUNK]) for i in range(0, len(inputs), CHUNK)])
        rows = np.arange(0, inputs.size, inputs.shape[1])[:, None, None]
        node = self.roots
        for _ in range(max(self.depth, 1)):
            node = self.child.take(node) + (
                inputs.take(rows + self.feature.take(node)) > self.threshold.take(node)
            )
        scores: Weights = self.value.take(node).sum(axis=1)
        return scores
