"""Train the default method on glimpses of builds: cut short, partly hidden and seen late."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Network, Weights, sigmoid, softmax
from mimicraft.fitting.network_training import Batch, train, untrained
from mimicraft.fitting.trees_training import boost, flatten
from mimicraft.openings.evidence import Evidence, Items, Times, clues
from mimicraft.openings.fog import LATEST, Features, Fog, split_forecast
from mimicraft.openings.predictor import AHEAD
from mimicraft.records.builds import Build
from mimicraft.rules.tree import Mask

PAIRED_ITEMS = 18
TELLING_GAMES, GRACE = 15, 1.05  # for an opening's deadlines
WARP = 0.025  # of a whole game's pace; it keeps the order, which is what an opening is
SCOUTED_SHARE = 0.5  # of glimpses that are what the opponent really saw, where that is known
HIDDEN, BATCH, BATCHES_AT_ONCE = (128, 128), 128, 32
STEPS_PER_BUILD, STEPS = 3, (200, 4000)
TREE_GLIMPSES_PER_BUILD, MOST_TREE_GLIMPSES, ROUNDS = 24, 60_000, 50
TREE_SETTINGS = {
    "learning_rate": 0.12,
    "num_leaves": 12,
    "max_depth": 7,
    "max_bin": 63,
    "feature_fraction": 0.25,
    "min_data_in_leaf": 60,
    "lambda_l2": 10,
}


class Glimpses(NamedTuple):
    game: NDArray[np.intp]
    ahead: Times  # (rows, items): the truth, in seconds from now
    left: Times  # of the game
    evidence: Evidence


class Fogger:
    def __init__(self, builds: Sequence[Build], times: Times, items: Items, horizon: float) -> None:
        self._times, self._items, self._horizon = times, items, horizon
        self._seconds = np.array([build.seconds or np.inf for build in builds], np.float32)
        self._scouted = np.array([build.scouted is not None for build in builds])
        self._by, self._exact = items.seen([clues(build.scouted or (), np.inf) for build in builds])
        in_view = [[s._replace(started=None) for s in build.scouted or ()] for build in builds]
        self._in_view = items.seen([clues(sightings, np.inf) for sightings in in_view])[0]

    def __call__(self, count: int, rng: np.random.Generator) -> Glimpses:
        def uniform(*shape: int) -> Times:
            return rng.random((count, *shape), np.float32)

        game, items = rng.integers(len(self._times), size=count), self._times.shape[1]
        real = self._scouted[game] & (uniform() < SCOUTED_SHARE)
        pace = np.exp(WARP * rng.standard_normal(count, np.float32))
        span = np.minimum(np.where(uniform() < 0.9, 1, LATEST) * self._horizon, self._seconds[game] * pace)
        now, times = (uniform() * span).astype(np.float32), self._times[game] * pace[:, None]
        coverage = np.where(uniform() < 0.35, 1, uniform())
        seen = (times <= now[:, None]) & (uniform(items) < coverage[:, None])
        # In some games, things are seen a while after their start; in a few of those, nobody says so.
        kind = uniform(1)
        late = (kind < 0.3) & (uniform(items) < 2 * uniform(1))
        delay = late * uniform(items) * np.where(kind < 0.05, 0.05, 0.25 * uniform(1)) * self._horizon
        by = np.where(seen, np.minimum(times + delay, now[:, None]), np.inf)
        exact = seen & (~late | (kind < 0.05))
        in_view = self._in_view[game[real]] * pace[real, None] <= now[real, None]
        by[real] = np.where(in_view, self._by[game[real]] * pace[real, None], np.inf)
        exact[real] = in_view & self._exact[game[real]] & (kind[real] < 0.8)
        coverage[real | (uniform() < 0.12)] = np.nan
        evidence = self._items.evidence(by.astype(np.float32), exact, now, coverage)
        return Glimpses(game, times - now[:, None], self._seconds[game] * pace - now, evidence)


def fit_fog(
    builds: Sequence[Build], times: Times, labels: Weights, items: Items, horizon: float, seed: int
) -> Fog:
    rng, fogger = np.random.default_rng(seed), Fogger(builds, times, items, horizon)
    paired = _telling(times, labels, horizon)[:PAIRED_ITEMS]
    first, second = np.triu_indices(len(paired), 1)
    features = Features(horizon, paired[first], paired[second])
    steps = int(np.clip(STEPS_PER_BUILD * len(builds), *STEPS))

    def fit(outputs: int, steps: int, slope: Callable[[Glimpses, slice, Weights], Weights]) -> Network:
        def batches() -> Iterator[Batch]:
            for done in range(0, steps, BATCHES_AT_ONCE):
                glimpses = fogger(BATCH * min(steps - done, BATCHES_AT_ONCE), rng)
                inputs = features(glimpses.evidence)
                for rows in (slice(row, row + BATCH) for row in range(0, len(inputs), BATCH)):
                    yield inputs[rows], partial(slope, glimpses, rows)

        network = untrained([features(fogger(1, rng).evidence).shape[1], *HIDDEN, outputs], rng)
        train(network, batches(), steps, rng, rate=0.005, decay=0.2, dropout=0.3)
        return network

    network = fit(
        labels.shape[1], steps, lambda seen, rows, scores: softmax(scores) - labels[seen.game[rows]]
    )
    forecaster = fit(
        len(items.names) * (len(AHEAD) + 1),
        max(steps // 2, STEPS[0]),
        partial(_forecast_slope, items.buildings),
    )
    trees = None
    if labels.shape[1] > 1:
        glimpses = fogger(min(TREE_GLIMPSES_PER_BUILD * len(builds), MOST_TREE_GLIMPSES), rng)
        drawn = rng.multinomial(1, labels[glimpses.game]).argmax(axis=1)
        trees = flatten(
            boost(features(glimpses.evidence), drawn, labels.shape[1], ROUNDS, seed, **TREE_SETTINGS)
        )
    deadlines = [
        times[games].max(axis=0) * GRACE if games.sum() >= TELLING_GAMES else np.full(times.shape[1], np.inf)
        for games in labels.T > 0
    ]
    return Fog(features, network, trees, forecaster, np.array(deadlines, np.float32))


def _telling(times: Times, labels: Weights, horizon: float) -> NDArray[np.intp]:
    """The items, those whose timing differs most between openings first."""
    early = times.clip(max=horizon)
    early = (early - early.mean(axis=0)) / early.std(axis=0).clip(horizon / 50)
    between = np.square(labels.T @ early) / labels.sum(axis=0)[:, None]
    return np.argsort(-between.sum(axis=0), kind="stable")


def _forecast_slope(buildings: Mask, glimpses: Glimpses, rows: slice, scores: Weights) -> Weights:
    ahead, slope = glimpses.ahead[rows], np.empty_like(scores)
    (hazards, following), (by_hazard, by_following) = split_forecast(scores), split_forecast(slope)
    # A span counts while the item is still to come and the game lasts through it.
    open_question = (ahead[:, :, None] > np.append(-np.inf, AHEAD[:-1])) & (
        glimpses.left[rows, None, None] >= AHEAD
    )
    by_hazard[:] = (sigmoid(hazards) - (ahead[:, :, None] <= AHEAD)) * open_question
    to_come = np.where((ahead > 0) & buildings, ahead, np.inf)
    by_following[:] = softmax(following)
    by_following[np.arange(len(ahead)), to_come.argmin(axis=1)] -= 1
    by_following *= 3 * (to_come.min(axis=1, keepdims=True) < np.inf)
    return slope
