"""Fit the `next` learner to the orders of real games."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights, sigmoid, softmax
from mimicraft.fitting.network_training import forward, optimiser, shorten, untrained
from mimicraft.fitting.optimisers import batches
from mimicraft.parallel import Progress, no_progress
from mimicraft.production.features import Inputs, inputs
from mimicraft.production.learner import HIDDEN_STRATEGY, Lesson, Steering
from mimicraft.production.next_order import DELAYS, Next, guided, whole
from mimicraft.production.study import Study, study
from mimicraft.rules import Rules, TechTree
from mimicraft.rules.tree import Floats

TRUNK, TOWER, TOWER_OUTPUTS, TIMER, NAMED_ITEMS = 256, 48, 16, 96, 12
BATCH, EPOCHS, STEPS, CHUNK = 256, 8, (250, 3500), 128
UNSCOUTED = 0.2  # of the orders are learned as if nothing had been seen, as in a plan
LOWEST, LEVELS = -1, 40  # to keep a feature in a byte


class Examples:
    """Every order's inputs, worked out once."""

    def __init__(self, orders: Study, tree: TechTree, blank: Steering, rng: np.random.Generator) -> None:
        self.orders, self._blank, self._rng = orders, blank, rng
        for row in range(0, len(orders.item), CHUNK):
            part = inputs(orders.snapshots[row : row + CHUNK], tree, orders.items)
            part = part._replace(each=((part.each - LOWEST) * LEVELS + 0.5).clip(0, 255).astype(np.uint8))
            if not row:
                self._given = Inputs._make(np.empty((len(orders.item), *a.shape[1:]), a.dtype) for a in part)
            for kept, array in zip(self._given, part, strict=True):
                kept[row : row + CHUNK] = array
        self._given.coming[np.arange(len(orders.item)), orders.item] = True

    def batch(self, rows: NDArray[np.int64]) -> Inputs:
        """Some go without their strategy, and some without their sightings."""
        given, strategies = Inputs._make(array[rows] for array in self._given), len(self._blank.strategy)
        hidden, unscouted = self._rng.random((2, len(rows))) < [[HIDDEN_STRATEGY], [UNSCOUTED]]
        given.told[hidden, :strategies] = self._blank.strategy
        given.told[unscouted, strategies:] = 0
        given.told[unscouted, strategies : len(self._blank(()))] = self._blank(())[strategies:]
        given = given._replace(each=given.each * np.float32(1 / LEVELS) + np.float32(LOWEST))
        return guided(given, self.orders.variants, self.orders.variant[rows] * ~hidden)


def fit_next(
    lessons: Sequence[Lesson],
    blank: Steering,
    rules: Rules,
    rng: np.random.Generator,
    progress: Progress = no_progress,
) -> Next:
    """`blank` steers for no strategy in particular."""
    tree, orders = lessons[0].side.start(rules).tree, study(lessons, rules, rng, progress)
    examples, traits = Examples(orders, tree, blank, rng), _traits(tree, orders.items, orders.item)
    given = examples.batch(rng.permutation(len(orders.item))[:4000])
    sample = whole(given)
    varied = sample.std(axis=0) > 0.04
    varied[: given.told.shape[1]] = orders.snapshots[:, -given.told.shape[1] :].std(axis=0) > 0
    item_inputs = given.each.shape[2] + given.behind.shape[2] + traits.shape[1]
    model = Next(
        orders.items,
        traits,
        np.flatnonzero(varied),
        sample.mean(axis=0)[varied],
        untrained([varied.sum(), TRUNK, len(orders.items) + TOWER_OUTPUTS + 1], rng),
        untrained([item_inputs, TOWER, TOWER_OUTPUTS], rng),
        untrained([given.overall.shape[1] + item_inputs, TIMER, TIMER, len(DELAYS) - 1], rng),
        orders.variants,
        orders.answers,
        orders.habits,
    )
    steps = int(np.clip(EPOCHS * len(orders.item) / BATCH, *STEPS))
    timer = optimiser([model.timer], steps, rate=0.004, decay=0.1)
    model.tower.weights[-1][:] *= 5
    model.trunk.biases[-1][len(model.items)] = 1  # so that the tower counts, and learns, from the first step
    chooser = optimiser([model.trunk, model.tower], steps, rate=0.003, decay=0.1)
    for step, rows in enumerate(batches(len(orders.item), BATCH, steps, rng)):
        given = examples.batch(rows)
        chooser.update(_choice_gradients(model, given, orders, rows, rng))
        timer.update(_timing_gradients(model, given, orders, rows, rng))
        progress("Training", step + 1, steps)
    shorten(model.trunk)
    return model


def _traits(tree: TechTree, items: NDArray[np.intp], ordered: NDArray[np.intp]) -> Weights:
    kinds = [[item.kind == kind for item in tree.items] for kind in ("building", "upgrade")]
    costs = (np.log1p(tree.minerals / 100), tree.gas / 100, tree.supply / 3)
    general = np.column_stack([*tree.roles.values(), *kinds, tree.larva, tree.queued, *costs])[items]
    commonest = np.argsort(-np.bincount(ordered), kind="stable")[:NAMED_ITEMS]
    return np.column_stack([general, np.eye(len(items))[:, commonest]]).astype(np.float32)


def _choice_gradients(
    model: Next, given: Inputs, orders: Study, chosen: NDArray[np.int64], rng: np.random.Generator
) -> list[Weights]:
    rows, items = np.nonzero(given.coming)
    trunk, through_trunk = forward(model.trunk, model.trunk_inputs(given), 0.4, rng)
    tower, through_tower = forward(model.tower, model.item_inputs(given, rows, items), 0, rng)
    by_score = _surprise(orders.item[chosen], orders.weight[chosen], model.scores(given.coming, trunk, tower))
    by_score *= given.coming
    by_item = by_score[rows, items, None]
    by_gates = np.add.reduceat(tower * by_item, np.searchsorted(rows, np.arange(len(chosen))))
    by_gas = np.nan_to_num(sigmoid(trunk[:, -1]) - orders.gas_share[chosen])
    by_tower = trunk[rows, len(model.items) : -1] * by_item
    return through_trunk(np.column_stack([by_score, by_gates, by_gas])) + through_tower(by_tower)


def _timing_gradients(
    model: Next, given: Inputs, orders: Study, chosen: NDArray[np.int64], rng: np.random.Generator
) -> list[Weights]:
    told = model.timer_inputs(given, np.arange(len(chosen)), orders.item[chosen])
    scores, backward = forward(model.timer, told, 0.1, rng)
    spans = np.searchsorted(DELAYS[1:-1], orders.delay[chosen], side="right")
    return backward(_surprise(spans, orders.weight[chosen], scores))


def _surprise(truth: NDArray[np.intp], weight: Floats, scores: Weights) -> Weights:
    """The gradient of the weighted log loss."""
    slope = softmax(scores)
    slope[np.arange(len(truth)), truth] -= 1
    slope *= weight[:, None]
    return slope
