"""Gemine's model: for each production variable, a network that predicts it from the rest of the state."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights
from mimicraft.production.learner import Intention, Steering
from mimicraft.records.state import State
from mimicraft.rules.tree import Floats, Mask, TechTree

HIDDEN = 15


@dataclass(frozen=True)
class Networks:
    """All the networks side by side. A network's weights on its own variable are zero."""

    hidden: Weights  # (inputs, networks, HIDDEN)
    hidden_bias: Weights  # (networks, HIDDEN)
    output: Weights  # (networks, HIDDEN)
    output_bias: Weights  # (networks,)

    def activations(self, inputs: Weights) -> Weights:
        summed = inputs @ self.hidden.reshape(len(self.hidden), -1)
        summed += self.hidden_bias.reshape(-1)
        return np.tanh(summed, out=summed).reshape(len(inputs), *self.output.shape)

    def outputs(self, activations: Weights) -> Weights:
        result: Weights = np.einsum("snh,nh->sn", activations, self.output) + self.output_bias
        return result


@dataclass(frozen=True)
class Counts:
    name: ClassVar[str] = "counts"

    columns: NDArray[np.intp]  # the entries of the state vector that varied; production variables come first
    low: Floats
    high: Floats
    networks: Networks

    @property
    def variables(self) -> NDArray[np.intp]:
        return self.columns[: len(self.networks.output)]

    def scale(self, vectors: Floats) -> Weights:
        """Onto [-1, 1], as the states that it learned from were."""
        return (2 * (vectors[:, self.columns] - self.low) / (self.high - self.low) - 1).astype(np.float32)

    def predict(self, vectors: Floats) -> Floats:
        """(states, variables): the count of each that would fit the rest of the state."""
        scaled = self.networks.outputs(self.networks.activations(self.scale(vectors)))
        count = len(self.variables)
        return (scaled + 1) / 2 * (self.high - self.low)[:count] + self.low[:count]

    def features(self, state: State, steering: Steering) -> Floats:
        return np.concatenate([state.vector(), steering(state.sightings), state.coming()])

    def rank(self, features: Floats, tree: TechTree) -> Floats:
        """How far each item falls short of its prediction."""
        short = np.full((len(features), len(tree.items)), -np.inf)
        short[:, self.variables] = self.predict(features) - features[:, self.variables]
        return np.where(features[:, -len(tree.items) :] > 0, short, -np.inf)

    def policy(self, steering: Steering, rng: np.random.Generator) -> "CountsPolicy":
        return CountsPolicy(self, steering)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        return cls(saved["columns"], saved["low"], saved["high"], Networks(**saved["networks"]))


@dataclass
class CountsPolicy:
    model: Counts
    steering: Steering
    agreement: int = 2
    intention: Intention | None = None
    gas_share: float = 1

    def wanted(self, state: State) -> Mask:
        wanted, variables = np.zeros(len(state.made), bool), self.model.variables
        [counts] = self.model.predict(np.append(state.vector(), self.steering(state.sightings))[None])
        wanted[variables] = counts >= state.made[variables] + 0.5
        return wanted & ~state.barred
