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
    adam = optimiser([network], steps, rate, decay)
    for inputs, gradient_of in batches:
        outputs, backward = forward(network, inputs, dropout, rng)
        adam.update(backward(gradient_of(outputs)))
    shorten(network)


def shorten(network: Network) -> None:
    """Round away the digits that training never settles, which nearly halves a model's file."""
    for weights in network.weights:
        weights[:] = weights.astype(np.float16)


def optimiser(networks: Sequence[Network], steps: int, rate: float, decay: float) -> Adam:
    """It takes the networks' gradients one after another, as `forward` gives them."""
    arrays = [array for network in networks for array in (*network.weights, *network.biases)]
    return Adam(arrays, steps, rate, [decay * (array.ndim > 1) for array in arrays])


def forward(
    network: Network, inputs: Weights, dropout: float, rng: np.random.Generator
) -> tuple[Weights, Callable[[Weights], list[Weights]]]:
    """The outputs, and what turns the loss's gradient by them into its gradient by the weights and biases."""
    weights, biases = network.weights, network.biases
    dropped = round(dropout * 256)  # random bytes are far cheaper than random floats
    layers, gates = [inputs], []
    for layer, bias in zip(weights[:-1], biases, strict=False):
        summed = layers[-1] @ layer
        summed += bias
        passed = summed > 0
        if dropped:
            passed &= np.frombuffer(rng.bytes(summed.size), np.uint8).reshape(summed.shape) >= dropped
        gates.append(passed * np.float32(256 / (256 - dropped)))
        summed *= gates[-1]
        layers.append(summed)

    def backward(slope: Weights) -> list[Weights]:
        slope, by_weights, by_biases = slope.astype(np.float32, copy=False), [], []
        for layer in reversed(weights):
            by_weights.append(layers.pop().T @ slope)
            by_biases.append(np.ones(len(slope), np.float32) @ slope)
            if gates:
                slope = slope @ layer.T
                slope *= gates.pop()
        return [*by_weights[::-1], *by_biases[::-1]]

    return layers[-1] @ weights[-1] + biases[-1], backward
