"""Fit the `next` learner to the orders of real games."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.errors import InputError
from mimicraft.fitting.network import Weights, sigmoid, softmax
from mimicraft.fitting.network_training import Batch, forward, optimiser, shorten, train, untrained
from mimicraft.fitting.optimisers import batches
from mimicraft.parallel import Progress, no_progress
from mimicraft.production.features import Inputs, inputs, snapshot
from mimicraft.production.learner import HIDDEN_STRATEGY, Lesson, Steering
from mimicraft.production.next_order import DELAYS, Next, whole
from mimicraft.production.recovery import SPAN, Habits
from mimicraft.records.state import before_orders
from mimicraft.rules import Rules, TechTree
from mimicraft.rules.tree import Floats

LAST_SECOND, LATE, LATE_SHARE = 1500, 600, 0.3  # only a share of the late game's many orders is used
MOST_ORDERS = 200_000
TRUNK, TOWER, TOWER_OUTPUTS, TIMER, NAMED_ITEMS = 256, 48, 16, 96, 12
BATCH, EPOCHS, STEPS, CHUNK = 256, 8, (250, 5000), 256
UNSCOUTED = 0.2  # of the orders are learned as if nothing had been seen, as in a plan
GAS_AHEAD = 14  # seconds; the game's rates trail what the workers do


class Orders(NamedTuple):
    """One row for each order."""

    snapshots: Weights
    item: NDArray[np.intp]
    delay: Floats
    gas_share: Floats  # NaN with no geyser
    weight: Floats


def fit_next(
    lessons: Sequence[Lesson],
    blank: Steering,
    rules: Rules,
    rng: np.random.Generator,
    progress: Progress = no_progress,
) -> Next:
    """`blank` steers for no strategy in particular."""
    tree = lessons[0].side.start(rules).tree
    orders, habits = _study(lessons, rules, rng, progress)
    items, item = np.unique(orders.item, return_inverse=True)
    orders = orders._replace(item=item, weight=orders.weight / orders.weight.mean())
    given = _all_inputs(orders.snapshots, tree, items)
    sample = whole(_rows(given, rng.permutation(len(item))[:8000]))
    varied = sample.std(axis=0) > 0.04
    varied[: given.told.shape[1]] = given.told.std(axis=0, dtype=np.float32) > 0
    traits = _traits(tree, items, item)
    item_inputs = given.each.shape[2] + traits.shape[1]
    model = Next(
        items,
        traits,
        np.flatnonzero(varied),
        sample.mean(axis=0)[varied],
        untrained([varied.sum(), TRUNK, len(items) + TOWER_OUTPUTS + 1], rng),
        untrained([item_inputs, TOWER, TOWER_OUTPUTS], rng),
        untrained([given.overall.shape[1] + item_inputs, TIMER, TIMER, len(DELAYS) - 1], rng),
        habits,
    )
    steps = int(np.clip(EPOCHS * len(item) / BATCH, *STEPS))
    _fit_choice(model, given, orders, blank, steps, rng, progress)
    train(
        model.timer,
        _timings(model, given, orders, steps, rng),
        steps,
        rng,
        rate=0.004,
        decay=0.1,
        dropout=0.1,
    )
    shorten(model.trunk)
    return model


def _study(
    lessons: Sequence[Lesson], rules: Rules, rng: np.random.Generator, progress: Progress
) -> tuple[Orders, Habits]:
    snapshots, facts, usual, most = [], [], [], []
    for done, number in enumerate(rng.permutation(len(lessons))):
        if len(facts) >= MOST_ORDERS:
            break
        side, steering, weight = lessons[number]
        start, scores = side.start(rules), side.player.economy
        roles, peak = start.tree.roles, start.made.copy()
        for state, order in before_orders(start, side.player, LAST_SECOND):
            np.maximum(peak, state.made, out=peak)
            if order.status == "cancelled" or (order.time > LATE and rng.random() > LATE_SHARE):
                continue
            snapshots.append(snapshot(state, steering(state.sightings)).astype(np.float32))
            later = (
                np.interp(state.time + GAS_AHEAD, scores["time"], scores["gas_rate"]) if len(scores) else 0
            )
            full = state.standing @ roles["gas"] * sum(rules.economy.gas_rates)
            share = min(later / full, 1) if full else np.nan
            facts.append((state.tree.index[order.item], order.time - state.time, share, weight))
            usual.append((state.time // SPAN, state.made @ roles["worker"], state.minerals))
        most.append(peak)
        progress("Studying games", done + 1, len(lessons))
    if not facts:
        raise InputError("nothing was produced in these games")
    item, *rest = np.array(facts).T
    return Orders(np.array(snapshots), item.astype(np.intp), *rest), _habits(np.array(usual), np.array(most))


def _habits(usual: Floats, most: Floats) -> Habits:
    span, workers, bank = usual.T
    near = [
        np.abs(span - i) <= np.abs(span - i).min() for i in range(min(int(span.max()), LATE // int(SPAN)) + 1)
    ]
    return Habits(
        np.array([np.quantile(workers[rows], 0.1) for rows in near]),
        np.array([max(np.quantile(bank[rows], 0.97), 450) for rows in near]),
        np.ceil(np.quantile(most, 0.97, axis=0)).clip(1),
    )


def _all_inputs(snapshots: Weights, tree: TechTree, items: NDArray[np.intp]) -> Inputs:
    """In half precision, which halves the memory that learning needs."""
    first = inputs(snapshots[:1], tree, items)
    given = Inputs(
        *(np.empty((len(snapshots), *a.shape[1:]), bool if a.dtype == bool else "f2") for a in first)
    )
    for row in range(0, len(snapshots), CHUNK):
        for whole_array, part in zip(given, inputs(snapshots[row : row + CHUNK], tree, items), strict=True):
            whole_array[row : row + CHUNK] = part.clip(max=1e4)
    return given


def _rows(given: Inputs, rows: NDArray[np.int64]) -> Inputs:
    return Inputs(
        *(array[rows] if array.dtype == bool else array[rows].astype(np.float32) for array in given)
    )


def _traits(tree: TechTree, items: NDArray[np.intp], ordered: NDArray[np.intp]) -> Weights:
    kinds = [[item.kind == kind for item in tree.items] for kind in ("building", "upgrade")]
    costs = (np.log1p(tree.minerals / 100), tree.gas / 100, tree.supply / 3)
    general = np.column_stack([*tree.roles.values(), *kinds, tree.larva, tree.queued, *costs])[items]
    commonest = np.argsort(-np.bincount(ordered), kind="stable")[:NAMED_ITEMS]
    return np.column_stack([general, np.eye(len(items))[:, commonest]]).astype(np.float32)


def _fit_choice(
    model: Next,
    given: Inputs,
    orders: Orders,
    blank: Steering,
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> None:
    model.tower.weights[-1][:] *= 5
    model.trunk.biases[-1][len(model.items)] = 1  # so that the tower counts, and learns, from the first step
    adam = optimiser([model.trunk, model.tower], steps, rate=0.003, decay=0.1)
    strategies, unscouted = len(blank.strategy), np.zeros(given.told.shape[1])
    unscouted[: len(blank(()))] = blank(())
    for step, chosen in enumerate(batches(len(orders.item), BATCH, steps, rng)):
        batch = _rows(given, chosen)
        batch.told[rng.random(len(chosen)) < HIDDEN_STRATEGY, :strategies] = blank.strategy
        batch.told[rng.random(len(chosen)) < UNSCOUTED, strategies:] = unscouted[strategies:]
        batch.coming[np.arange(len(chosen)), orders.item[chosen]] = True
        rows, items = np.nonzero(batch.coming)
        trunk, through_trunk = forward(model.trunk, model.trunk_inputs(batch), 0.4, rng)
        tower, through_tower = forward(model.tower, model.item_inputs(batch, rows, items), 0, rng)
        by_score = _surprise(
            orders.item[chosen], orders.weight[chosen], model.scores(batch.coming, trunk, tower)
        )
        by_score *= batch.coming
        by_item = by_score[rows, items, None]
        by_gates = np.add.reduceat(tower * by_item, np.searchsorted(rows, np.arange(len(chosen))))
        by_gas = np.nan_to_num(sigmoid(trunk[:, -1]) - orders.gas_share[chosen])
        adam.update(
            through_trunk(np.column_stack([by_score, by_gates, by_gas]))
            + through_tower(trunk[rows, len(model.items) : -1] * by_item)
        )
        progress("Training", step + 1, steps)


def _timings(
    model: Next, given: Inputs, orders: Orders, steps: int, rng: np.random.Generator
) -> Iterator[Batch]:
    spans = np.searchsorted(DELAYS[1:-1], orders.delay, side="right")
    for rows in batches(len(spans), BATCH, steps, rng):
        yield (
            model.timer_inputs(given, rows, orders.item[rows]),
            partial(_surprise, spans[rows], orders.weight[rows]),
        )


def _surprise(truth: NDArray[np.intp], weight: Floats, scores: Weights) -> Weights:
    """The gradient of the weighted log loss."""
    slope = softmax(scores)
    slope[np.arange(len(truth)), truth] -= 1
    slope *= weight[:, None]
    return slope
