"""Fit the `counts` networks: all at once with Adam, or one by one with the thesis's Levenberg-Marquardt."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np

from mimicraft.errors import InputError, unknown_name
from mimicraft.fitting.network import Weights
from mimicraft.fitting.optimisers import Adam, batches, levenberg_marquardt
from mimicraft.parallel import Progress, no_progress
from mimicraft.production.counts import HIDDEN, Counts, Networks
from mimicraft.production.learner import HIDDEN_STRATEGY, Lesson, Steering
from mimicraft.records.sides import sampled
from mimicraft.rules import Rules
from mimicraft.rules.tree import Floats

OPTIMISERS = ("adam", "lm")
BATCH, EPOCHS, STEPS, RATE, DECAY = 128, 8, (2000, 20_000), 0.01, 0.03
STALE, LONGEST_LAG = 0.5, 12  # the share of vectors, and by how many samples
EARLY = 24  # samples
LM_STEPS, LM_PATIENCE, LM_CHUNK = 100, 6, 4096


def steered_vectors(
    lessons: Sequence[Lesson], blank: Steering, rules: Rules, rng: np.random.Generator
) -> tuple[list[Floats], list[Floats]]:
    """Each game's state vectors with its steering, and its counts. A game that weighs less keeps fewer.

    A build that has stalled is consistent with itself, so a count that is predicted from the others would
    never restart it. Some vectors are therefore stale in all but the time, while their counts are not.
    Early ones are drawn more often: there, a count that is off by one decides the game.
    """
    games, aims, heaviest = [], [], max(lesson.weight for lesson in lessons)
    time = lessons[0].side.start(rules).vector_names().index("time")
    for side, steering, weight in lessons:
        rows = np.array(
            [np.append(state.vector(), steering(state.sightings)) for state in sampled(side, rules)]
        )
        told = rows[:, -len(blank(())) :]
        told[rng.random(len(rows)) < HIDDEN_STRATEGY, : len(blank.strategy)] = blank.strategy
        early = 1 / (np.arange(len(rows)) + EARLY) ** 1.5
        kept = rng.choice(len(rows), math.ceil(len(rows) * weight / heaviest), p=early / early.sum())
        lag = rng.integers(1, LONGEST_LAG, len(kept), endpoint=True) * (rng.random(len(kept)) < STALE)
        games.append(rows[(kept - lag).clip(0)])
        games[-1][:, time] = rows[kept, time]
        aims.append(rows[kept])
    return games, aims


def fit_counts(
    games: Sequence[Floats],
    items: int,
    rng: np.random.Generator,
    optimiser: str = "adam",
    progress: Progress = no_progress,
    aims: Sequence[Floats] | None = None,
) -> Counts:
    """`games` holds each game's state vectors, whose first `items` entries are the production variables.

    It learns to predict those of `aims`, which are by default the same vectors.
    """
    if optimiser not in OPTIMISERS:
        raise unknown_name("optimiser", optimiser, OPTIMISERS)
    low = np.min([states.min(axis=0) for states in games], axis=0)
    high = np.max([states.max(axis=0) for states in games], axis=0)
    columns = np.flatnonzero(high > low)
    variables = int((columns < items).sum())
    if not variables:
        raise InputError("nothing was produced in these games")
    model = Counts(columns, low[columns], high[columns], _untrained(len(columns), variables, rng))
    scaled = [model.scale(states) for states in games]
    targets = [states[:, :variables] for states in (map(model.scale, aims) if aims else scaled)]
    if optimiser == "adam":
        _adam(model.networks, np.concatenate(scaled), np.concatenate(targets), rng, progress)
    else:
        order = rng.permutation(len(scaled))
        stop = max(len(order) // 7, 1)  # games that only say when to stop
        train, check = (
            [np.concatenate([arrays[i] for i in part]) for arrays in (scaled, targets)]
            for part in (order[stop:] if len(order) > 1 else order, order[:stop])
        )
        for variable in range(variables):
            _fit_one(model.networks, variable, train, check)
            progress("Training", variable + 1, variables)
    return model


def _untrained(inputs: int, variables: int, rng: np.random.Generator) -> Networks:
    hidden = rng.normal(0, inputs**-0.5, (inputs, variables, HIDDEN)).astype(np.float32)
    hidden[range(variables), range(variables)] = 0
    output = rng.normal(0, 0.1, (variables, HIDDEN)).astype(np.float32)
    return Networks(hidden, np.zeros_like(output), output, np.zeros(variables, np.float32))


def _adam(
    networks: Networks, states: Weights, targets: Weights, rng: np.random.Generator, progress: Progress
) -> None:
    # Most inputs sit near -1. Centred, they train several times as fast; the shift ends up in the biases.
    centre = states.mean(axis=0)
    states -= centre
    own = np.arange(len(networks.output))
    targets -= centre[own]
    steps = int(np.clip(EPOCHS * len(states) / BATCH, *STEPS))
    adam = Adam(list(vars(networks).values()), steps, RATE, decay=(DECAY, 0, DECAY, 0))
    for step, rows in enumerate(batches(len(states), BATCH, steps, rng)):
        inputs = states[rows]
        hidden = networks.activations(inputs)
        error = networks.outputs(hidden) - targets[rows]
        by_output = np.einsum("sn,snh->nh", error, hidden)
        # The output weights are the same for every state, so they multiply the sums, not the terms.
        hidden *= hidden
        np.subtract(1, hidden, out=hidden)
        hidden *= error[:, :, None]
        by_hidden = (inputs.T @ hidden.reshape(len(rows), -1)).reshape(networks.hidden.shape)
        by_hidden *= networks.output
        by_hidden[own, own] = 0
        adam.update([by_hidden, hidden.sum(axis=0) * networks.output, by_output, error.sum(axis=0)])
        progress("Training", step + 1, steps)
    networks.hidden_bias[:] -= np.tensordot(centre, networks.hidden, 1)
    networks.output_bias[:] += centre[own]


class SingleNetwork:
    """One network's least-squares problem. Its weights are flat: hidden, their biases, output, its bias."""

    def __init__(self, inputs: Weights, targets: Weights) -> None:
        self._inputs = np.column_stack([inputs, np.ones(len(inputs), inputs.dtype)])
        self._targets = targets

    def _forward(self, weights: Weights, rows: slice) -> tuple[Weights, Weights]:
        hidden = np.tanh(self._inputs[rows] @ weights[: -HIDDEN - 1].reshape(-1, HIDDEN))
        return hidden, hidden @ weights[-HIDDEN - 1 : -1] + weights[-1] - self._targets[rows]

    def residuals(self, weights: Weights) -> Weights:
        return self._forward(weights, slice(None))[1]

    def error(self, weights: Weights) -> float:
        return float(np.square(self.residuals(weights)).sum())

    def normal_equations(self, weights: Weights) -> tuple[Weights, Weights]:
        curvature, gradient = np.zeros((len(weights), len(weights))), np.zeros(len(weights))
        weights = weights.astype(self._inputs.dtype)
        for start in range(0, len(self._inputs), LM_CHUNK):
            rows = slice(start, start + LM_CHUNK)
            hidden, residuals = self._forward(weights, rows)
            slopes = (1 - hidden**2) * weights[-HIDDEN - 1 : -1]
            by_hidden = (self._inputs[rows, :, None] * slopes[:, None]).reshape(len(hidden), -1)
            jacobian = np.column_stack([by_hidden, hidden, self._inputs[rows, -1]])
            curvature += jacobian.T @ jacobian
            gradient += residuals @ jacobian
        return curvature, gradient


def _fit_one(networks: Networks, variable: int, train: list[Weights], check: list[Weights]) -> None:
    others = np.arange(len(networks.hidden)) != variable
    problem, held_out = (
        SingleNetwork(states[:, others], aims[:, variable]) for states, aims in (train, check)
    )
    parts = (networks.hidden[others, variable], networks.hidden_bias[variable], networks.output[variable])
    best: Weights = np.concatenate([*(part.ravel() for part in parts), [0.0]])
    least, best_step = held_out.error(best), 0
    steps = levenberg_marquardt(best, problem.error, problem.normal_equations)
    for step, weights in enumerate(islice(steps, LM_STEPS)):
        if (error := held_out.error(weights)) < least:
            best, least, best_step = weights, error, step
        elif step - best_step >= LM_PATIENCE:
            break
    rows = best[:-1].reshape(-1, HIDDEN)
    networks.hidden[others, variable], networks.hidden_bias[variable] = rows[:-2], rows[-2]
    networks.output[variable], networks.output_bias[variable] = rows[-1], best[-1]
