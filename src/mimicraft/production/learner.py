"""What every production learner offers, once it has learned."""

from typing import Any, ClassVar, Protocol, Self

import numpy as np

from mimicraft.records.state import State
from mimicraft.rules.tree import Floats, Mask


class Policy(Protocol):
    """A learner in one game."""

    @property
    def agreement(self) -> int:
        """How many predictions in a row must want an item before it is ordered."""

    def wanted(self, state: State) -> Mask:
        """The items that it would order now, whether or not they are possible."""


class Learner(Protocol):
    name: ClassVar[str]

    def policy(self, rng: np.random.Generator) -> Policy: ...

    def features(self, state: State) -> Floats:
        """Its input. Apart from `rank`, so that many states are ranked at once."""

    def rank(self, features: Floats, items: int) -> Floats:
        """(states, items): the higher, the likelier to be the next order."""

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self: ...
