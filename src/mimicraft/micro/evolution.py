"""Tuning the tables by CMA-ES."""

import warnings

import numpy as np

from mimicraft.micro.tables import RISES, SITUATIONS, Tables
from mimicraft.micro.view import FIGHT, Array

# Times the first. Noise would end the search before it has arrived, or fill seldom-used tables with nonsense.
LEAST_SPREAD, MOST_SPREAD = 0.8, 2
HABIT_SCALE = 0.15  # habits are more sensitive than log odds


class Evolution:
    """Of the tables for fights; the other modes' are a designer's. The same scores give the same course."""

    def __init__(self, start: Tables, population: int, spread: float, seed: int) -> None:
        with warnings.catch_warnings(action="ignore"):  # that it cannot plot
            import cma

        self._start = start
        self._free = np.zeros(start.rises.shape, bool)
        self._free[FIGHT : SITUATIONS.index("stalled")] = True
        self._free[:, RISES["occupation"]] = False  # walking into walls is never to be tried
        # Left free, a squad that sees nobody learns to walk off, so that a script strings itself out.
        for sense in ("objective", "flank", "momentum"):
            self._free[SITUATIONS.index("searching"), RISES[sense]] = False
        rng = np.random.default_rng(seed)
        # With hundreds of noisy dimensions, a full covariance would never be learned.
        options: dict[str, object] = {
            "CMA_diagonal": True,
            "popsize": population,
            "verbose": -9,
            "seed": np.nan,
        }
        options["minstd"], options["maxstd"] = LEAST_SPREAD * spread, MOST_SPREAD * spread
        options["randn"] = lambda *shape: rng.standard_normal(shape)
        self._strategy = cma.CMAEvolutionStrategy(
            np.zeros(self._free.sum() + len(start.habits)), spread, options
        )
        self._asked: list[Array] = []

    def ask(self) -> list[Tables]:
        self._asked = self._strategy.ask()
        return list(map(self._tables, self._asked))

    def tell(self, scores: list[float]) -> None:
        self._strategy.tell(self._asked, [-score for score in scores])

    @property
    def mean(self) -> Tables:
        """Better than the best that was tried, which owes much to luck."""
        return self._tables(self._strategy.mean)

    def _tables(self, point: Array) -> Tables:
        rises, habits = self._start.rises.copy(), len(self._start.habits)
        rises[self._free] += point[:-habits]
        return Tables(rises, self._start.habits + HABIT_SCALE * point[-habits:])
