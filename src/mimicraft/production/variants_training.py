"""Divide each strategy's games into variants."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from mimicraft.fitting.network import Weights
from mimicraft.production.variants import STEP, Variants
from mimicraft.rules.tree import Floats, Mask

GAMES_PER_VARIANT, MOST_VARIANTS = 6, 80
COMPARED_SECONDS, UNIT_WEIGHT = 330, 0.35


def find_variants(
    counts: Weights, strategy: NDArray[np.intp], weight: Floats, buildings: Mask
) -> tuple[Variants, NDArray[np.intp]]:
    """The variants, and each game's. `counts` is (games, times, items), and NaN once a game has ended."""
    overall = average(counts, weight)
    filled = np.where(np.isnan(counts), overall, counts)[:, : int(COMPARED_SECONDS / STEP) : 3]
    points = (filled / np.maximum(filled.std(axis=0), 0.5) * np.where(buildings, 1, UNIT_WEIGHT)).reshape(
        len(counts), -1
    )
    size = max(GAMES_PER_VARIANT, len(counts) / MOST_VARIANTS)
    groups = []
    for number in np.unique(strategy):
        games = np.flatnonzero(strategy == number)
        wanted = round(len(games) / size)
        labels = fcluster(linkage(points[games], "ward"), wanted, "maxclust") if wanted > 1 else games * 0
        groups += [games[labels == label] for label in np.unique(labels)]
    own = np.zeros(len(counts), np.intp)
    for number, games in enumerate(groups, 1):
        own[games] = number
    averages = [overall, *(average(counts[games], weight[games], overall) for games in groups)]
    return Variants(
        np.array([-1, *(strategy[games[0]] for games in groups)]),
        np.bincount(own, weight) / weight.sum(),
        (np.rint(np.array(averages) * 32) / 32).astype(np.float16),
    ), own


def average(counts: Weights, weight: Floats, beyond: Weights | None = None) -> Weights:
    """Summed from changes, so as not to jump where a game ends. After the last, it goes as `beyond`."""
    changes = np.diff(counts, axis=1, prepend=0)
    playing = weight @ ~np.isnan(changes[:, :, 0])
    mean = np.tensordot(weight, np.nan_to_num(changes), 1) / np.maximum(playing, 1e-9)[:, None]
    if beyond is not None:
        mean[playing == 0] = np.diff(beyond, axis=0, prepend=0)[playing == 0]
    summed: Weights = mean.cumsum(axis=0).clip(0)
    return summed
