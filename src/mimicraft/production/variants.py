"""The ways in which a strategy is played: each is the average of a few like games, item by item over time.

Order by order, a learner drifts from one build into another. Knowing how far it is behind one holds it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights
from mimicraft.rules.tree import Floats

STEP, LAST = 5.0, 480.0  # seconds; a variant guides until a minute before the last
AHEAD = np.array([0, 15, 50])


@dataclass(frozen=True)
class Variants:
    """The first is the average of all games, for when the strategy is not known."""

    strategy: NDArray[np.intp]
    share: Floats
    counts: NDArray[np.float16]  # (variants, times, items)

    def behind(self, variant: NDArray[np.intp], time: Weights, made: Weights) -> Weights:
        """(states, items, features)"""
        steps = np.minimum(np.rint((time[:, None] + AHEAD) / STEP).astype(int), self.counts.shape[1] - 1)
        short = self.counts[variant[:, None], steps].astype(np.float32) - made[:, None]
        each = np.concatenate([short, short[:, 1:] / 4], axis=1)
        fading = np.clip((LAST - AHEAD[-1] - time) / 60, 0, 1).astype(np.float32)[:, None, None]
        behind: Weights = (np.tanh(each) * 2 * fading).transpose(0, 2, 1)
        return behind

    def planned(self, variant: int, time: float) -> Floats | None:
        return self.counts[variant, round(time / STEP)].astype(float) if time < LAST - AHEAD[-1] else None

    def draw(self, strategy: int, time: float, made: Floats, rng: np.random.Generator) -> int:
        """One of a strategy's: by its share, and in mid-game by how like it the game has been."""
        counts = self.counts[:, min(round(time / STEP), self.counts.shape[1] - 1)].astype(float)
        own = np.flatnonzero(self.strategy == strategy)
        apart = (np.square(counts[own] - made) / (1 + counts[own])).sum(axis=1) * (time > 0)
        odds = self.share[own] * np.exp(apart.min() - apart)
        return int(rng.choice(own, p=odds / odds.sum()))
