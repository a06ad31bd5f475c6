"""What every production learner learns from, and what it offers once it has learned."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from mimicraft.records.game import Sighting
from mimicraft.records.sides import Side
from mimicraft.records.state import State
from mimicraft.rules.tree import Floats, Mask, TechTree

HIDDEN_STRATEGY = 0.45  # of the states that are learned from, so that a model also predicts without one


class Steering:
    """What a learner is told beside the state, in one game: its strategy, and the enemy's likely opening."""

    def __init__(self, strategy: Floats, believe: Callable[[Sequence[Sighting]], Floats]) -> None:
        self.strategy = strategy  # 1 for the one chosen; each one's share, if none is
        self._believe, self._sightings, self._told = believe, -1, strategy

    def __call__(self, sightings: Sequence[Sighting]) -> Floats:
        if len(sightings) != self._sightings:
            self._sightings, self._told = len(sightings), np.append(self.strategy, self._believe(sightings))
        return self._told


class Lesson(NamedTuple):
    side: Side
    steering: Steering
    weight: float


class Intention(NamedTuple):
    item: str
    time: float


class Policy(Protocol):
    """A learner in one game."""

    agreement: int  # how many predictions in a row must want an item before it is ordered
    intention: Intention | None  # the next order, for a learner that knows it ahead
    gas_share: float  # of the places on gas, how many to fill

    def wanted(self, state: State) -> Mask:
        """The items that it would order now, whether or not they are possible."""


class Learner(Protocol):
    name: ClassVar[str]

    def policy(self, steering: Steering, rng: np.random.Generator) -> Policy: ...

    def features(self, state: State, steering: Steering) -> Floats:
        """Its input. Apart from `rank`, so that many states are ranked at once."""

    def rank(self, features: Floats, tree: TechTree) -> Floats:
        """(states, items): the higher, the likelier to be the next order."""

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self: ...
