"""Train a network by backpropagation, on any loss."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from mimicraft.fitting.network import Network, Weights
from mimicraft.fitting.optimisers import Adam

# Inputs, and what turns the network's outputs for them into the loss's gradient.
Batch = tuple[Weights, Callable[[Weights], Weights]]


def untrained(sizes: Sequence[int], rng: np.random.Generator) -> Network:
    weights: list[Weights] = [rng.normal(0, a**-0.5, (a, b)).astype(np.float32) for a, b in pairwise(sizes)]
    weights[-1] *= 0.1
    return Network(weights, [np.zeros(size, np.float32) for size in sizes[1:]])


def train(
    network: Network,
    batches: Iterable[Batch],
    steps: int,
    rng: np.random.Generator,
    *,
    rate: float,
    decay: float,
    dropout: float,
) -> None:
    weights, biases = network.weights, network.biases
    adam = Adam([*weights, *biases], steps, rate, [decay] * len(weights) + [0] * len(biases))
    dropped = round(dropout * 256)  # random bytes are far cheaper than random floats
    scale = np.float32(256 / (256 - dropped))
    for inputs, gradient_of in batches:
        layers, gates = [inputs], []
        for layer, bias in zip(weights[:-1], biases, strict=False):
            summed = layers[-1] @ layer
            summed += bias
            kept = np.frombuffer(rng.bytes(summed.size), np.uint8).reshape(summed.shape) >= dropped
            gates.append(((summed > 0) & kept) * scale)
            summed *= gates[-1]
            layers.append(summed)
        slope: Weights = gradient_of(layers[-1] @ weights[-1] + biases[-1]).astype(np.float32, copy=False)
        by_weights, by_biases = [], []
        for layer in reversed(weights):
            by_weights.append(layers.pop().T @ slope)
            by_biases.append(slope.sum(axis=0))
            if gates:
                slope = slope @ layer.T
                slope *= gates.pop()
        adam.update([*by_weights[::-1], *by_biases[::-1]])
