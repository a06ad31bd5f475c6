"""Fit the mixtures behind the labels."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from mimicraft.records.builds import Build
from mimicraft.strategies.definitions import Definition
from mimicraft.strategies.labels import Labels, Mixture, log_timings

MOST_CLUSTERS, BUILDS_PER_CLUSTER, FITTED_BUILDS = 4, 3, 3000
LEAST_SPREAD = 0.04  # of log times: players a few seconds apart are playing the same thing


def fit_labels(builds: Sequence[Build], definitions: Sequence[Definition], seed: int = 0) -> Labels:
    """An opening that nobody played in time is left out."""
    fitted = (_fit(builds, definition, seed) for definition in definitions)
    return Labels([mixture for mixture in fitted if mixture and mixture.early.any()])


def _fit(builds: Sequence[Build], definition: Definition, seed: int) -> Mixture | None:
    points = np.random.default_rng(seed).permutation(log_timings(builds, definition.timings)[1])[
        :FITTED_BUILDS
    ]
    most = int(np.clip(len(points) // BUILDS_PER_CLUSTER, 1, MOST_CLUSTERS))
    if len(points) < 2:
        return None
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        candidates = [
            GaussianMixture(k, reg_covar=LEAST_SPREAD**2, random_state=seed % 2**32).fit(points)
            for k in range(1, most + 1)
        ]
    best = min(candidates, key=lambda mixture: mixture.bic(points))
    last = best.means_.max(axis=1)
    early = last == last.min() if definition.by is None else np.exp(last) <= definition.by
    return Mixture(definition.name, definition.timings, best.weights_, best.means_, best.covariances_, early)
