"""Optimisers that know nothing of what they fit."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights


class Adam:
    """Adam with decoupled weight decay; the rate warms up, then falls to zero over `steps`."""

    def __init__(self, weights: Sequence[Weights], steps: int, rate: float, decay: Sequence[float]) -> None:
        self._weights, self._steps, self._rate, self._decay = weights, steps, rate, decay
        self._moments = [(np.zeros_like(w), np.zeros_like(w)) for w in weights]
        self._step = 0

    def update(self, gradients: Sequence[Weights]) -> None:
        """Changes the weights in place, and uses the gradients' memory for its own work."""
        self._step += 1
        done = self._step / self._steps
        rate = self._rate * min(done / 0.03, 1.001 - done)
        unbiased = rate * (1 - 0.99**self._step) ** 0.5 / (1 - 0.9**self._step)
        for weights, work, (mean, square), decay in zip(
            self._weights, gradients, self._moments, self._decay, strict=True
        ):
            mean *= 0.9
            mean += 0.1 * work
            square *= 0.99
            work *= work
            work *= 0.01
            work += 1e-20  # keeps the squares of unused weights from turning denormal, which is slow
            square += work
            np.sqrt(square, out=work)
            np.divide(mean, work, out=work)
            work *= unbiased
            if decay:
                weights *= 1 - rate * decay
            weights -= work


def batches(count: int, size: int, steps: int, rng: np.random.Generator) -> Iterator[NDArray[np.int64]]:
    """Indices for `steps` batches, passing over the data in a new order each time."""
    size = min(size, count)
    while steps > 0:
        order = rng.permutation(count)
        yield from order[: count // size * size].reshape(-1, size)[:steps]
        steps -= count // size


def levenberg_marquardt(
    start: Weights,
    error: Callable[[Weights], float],
    normal_equations: Callable[[Weights], tuple[Weights, Weights]],
) -> Iterator[Weights]:
    """Yield ever better weights, until no step lowers the sum of squares that `error` gives.

    `normal_equations` gives J'J and J'r, for residuals r with Jacobian J.
    """
    from scipy.linalg import LinAlgError, cho_factor, cho_solve

    weights, least, damping = start, error(start), 1.0
    while True:
        curvature, gradient = normal_equations(weights)
        while True:
            try:
                factor = cho_factor(curvature + damping * np.eye(len(weights)), check_finite=False)
                trial = weights - cho_solve(factor, gradient, check_finite=False)
                if (trial_error := error(trial)) < least:
                    break
            except LinAlgError:
                pass  # too little damping for a flat direction
            damping *= 10
            if damping > 1e10:
                return
        weights, least, damping = trial, trial_error, max(damping / 10, 1e-12)
        yield weights
