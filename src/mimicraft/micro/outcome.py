"""How fights ended."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mimicraft.micro.view import Array


class Outcome(NamedTuple):
    """Arrays by (fight, set of tables), for red."""

    result: Array  # 1, 0 or -1
    left: Array  # the share of its strength
    enemy_left: Array
    seconds: Array

    @property
    def score(self) -> Array:
        """What tuning climbs. The margin shows the way where every battle is won, or none."""
        score: Array = (self.result > 0) + np.where(self.result == 0, 0, self.left) - self.enemy_left
        return score


def joined(outcomes: Iterable[Outcome]) -> Outcome:
    return Outcome(*map(np.concatenate, zip(*outcomes, strict=True)))
