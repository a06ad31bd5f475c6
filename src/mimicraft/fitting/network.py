"""A plain network of rectified units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.floating]


@dataclass(frozen=True)
class Network:
    weights: list[Weights]
    biases: list[Weights]

    def __call__(self, inputs: Weights) -> Weights:
        for weights, bias in zip(self.weights[:-1], self.biases, strict=False):
            inputs = np.maximum(inputs @ weights + bias, 0)
        return inputs @ self.weights[-1] + self.biases[-1]


def softmax(scores: Weights) -> Weights:
    odds: Weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def sigmoid(scores: Weights) -> Weights:
    chances: Weights = 0.5 + 0.5 * np.tanh(0.5 * scores)  # unlike exp, tanh cannot overflow
    return chances
