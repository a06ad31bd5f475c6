from itertools import islice

import numpy as np
import pytest
from scipy.optimize import least_squares

from mimicraft.fitting.optimisers import levenberg_marquardt
from mimicraft.production.counts import HIDDEN
from mimicraft.production.counts_training import SingleNetwork, fit_counts


def test_levenberg_marquardt_reaches_scipys_minimum():
    rng = np.random.default_rng(0)
    inputs = rng.uniform(-1, 1, (600, 3))
    truth = rng.normal(0, 1.5, 5 * HIDDEN + 1)
    targets = SingleNetwork(inputs, np.zeros(600)).residuals(truth) + rng.normal(0, 0.1, 600)
    problem, start = SingleNetwork(inputs, targets), truth + rng.normal(0, 0.1, len(truth))
    theirs = least_squares(problem.residuals, start, method="lm", max_nfev=100)
    *_, ours = islice(levenberg_marquardt(start, problem.error, problem.normal_equations), 300)
    assert problem.error(ours) == pytest.approx(2 * theirs.cost, rel=0.03)
    assert problem.error(ours) < problem.error(truth)
    # SciPy's Jacobian is by finite differences, so this checks ours.
    curvature, gradient = problem.normal_equations(start)
    jacobian = least_squares(problem.residuals, start, max_nfev=1).jac
    assert np.allclose(curvature, jacobian.T @ jacobian, rtol=1e-4, atol=1e-3)
    assert np.allclose(gradient, problem.residuals(start) @ jacobian, rtol=1e-4, atol=1e-3)


def games(seed, count):
    """Variables: one that follows the time, one of pure chance, one that never varies."""
    rng, time = np.random.default_rng(seed), np.arange(60.0)
    return [
        np.column_stack([np.sqrt(time), rng.integers(0, 10, 60), np.ones(60), time]) for _ in range(count)
    ]


@pytest.mark.parametrize("optimiser", ["adam", "lm"])
def test_each_count_is_predicted_from_the_rest_alone(optimiser):
    model = fit_counts(games(0, 20), 3, np.random.default_rng(0), optimiser)
    fresh = np.concatenate(games(1, 5))
    error = np.abs(model.predict(fresh) - fresh[:, :2]).mean(axis=0)
    assert list(model.variables) == [0, 1]
    assert error[0] < 0.25 and error[1] > 2
    changed = fresh + np.array([3, 0, 0, 0])
    assert np.array_equal(model.predict(changed)[:, 0], model.predict(fresh)[:, 0])
