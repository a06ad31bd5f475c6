"""What the `next` learner is told of a state. A snapshot is cheap; the sums are done for many at once."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights
from mimicraft.records.state import State
from mimicraft.rules.tree import Floats, Mask, TechTree

RECALLED_ORDERS = 16
NEVER = 1e4  # seconds
LARVA_WAIT = 5.0
EACH, SCALARS = 7, 10


def snapshot(state: State, steering: Floats) -> Floats:
    left = np.full((2, len(state.made)), NEVER)  # on the first and the second of each item
    for item, started, _ in reversed(state.work):
        left[1, item], left[0, item] = left[0, item], started + state.tree.items[item].seconds - state.time
    recent = [(-1, -NEVER)] * (RECALLED_ORDERS - len(state.orders)) + state.orders[-RECALLED_ORDERS:]
    bank = (state.minerals, state.gas, state.mineral_rate, state.gas_rate)
    scalars = (state.time, *bank, state.supply, state.supply_cap, state.larvae, *state.missing)
    each = (state.standing, state.working, state.made, state.last_ordered, *left, state.last_done)
    return np.concatenate([*each, *zip(*recent, strict=True), scalars, steering, state.known])


class Inputs(NamedTuple):
    overall: Weights  # (states, features)
    told: Weights  # the steering, then the enemy's known items
    each: Weights  # (states, items, features)
    coming: Mask  # (states, items): allowed once the work in progress is done
    wait: Weights  # until it is possible, as far as the state can tell
    made: Weights
    time: Weights
    behind: Weights  # (states, items, features): empty until a variant is chosen


def inputs(snapshots: Weights, tree: TechTree, items: NDArray[np.intp]) -> Inputs:
    """For the `items` of the tree that a model knows."""
    count, rows = len(tree.items), cast(Floats, snapshots.astype(np.float32))
    each_item, history, rest = np.split(rows, [EACH * count, EACH * count + 2 * RECALLED_ORDERS], axis=1)
    standing, working, made, ordered, left, second, done = each_item.reshape(-1, EACH, count).transpose(
        1, 0, 2
    )
    recent, when = history[:, :RECALLED_ORDERS], history[:, RECALLED_ORDERS:]
    time, minerals, gas, mineral_rate, gas_rate, supply, cap, larvae, *missing = rest[:, :SCALARS].T[
        :, :, None
    ]
    left, cap = np.maximum(left, 0), np.minimum(cap, tree.rules.supply_cap)

    slots = np.where(tree.queued, tree.free_slots(standing, working), larvae * tree.larva)[:, items]
    for_tech, for_maker = (wait[:, items] for wait in tree.waits(standing, left))
    for_maker = np.where(slots >= 1, 0, np.where(tree.larva[items], LARVA_WAIT, for_maker))
    for_minerals = (tree.minerals[items] - minerals) * 60 / np.maximum(mineral_rate, 300)
    for_gas = np.where(tree.gas[items], (tree.gas[items] - gas) * 60 / np.maximum(gas_rate, 30), -60)
    more_supply = left[:, tree.provides > 0].min(axis=1, keepdims=True, initial=NEVER)
    for_supply = (tree.supply[items] > np.maximum(cap - supply, 0)) * more_supply
    others = np.maximum(np.maximum(for_tech, for_maker), for_supply)
    wait = np.maximum(others, np.maximum(for_minerals, for_gas))

    since, ago = time - ordered[:, items], time - when
    was = recent[:, :, None] == items
    recalled = np.stack([_near(ago, 2), _near(ago, 10), _near(ago, 40) / 2], 1) @ was.astype(np.float32)
    each = [
        np.log1p(np.maximum(standing[:, items], 0)),
        np.log1p(np.maximum(working[:, items], 0)),
        np.log1p(np.maximum(made[:, items], 0)),
        _near(since, 20),
        _near(since, 90),
        _near(left[:, items], 10),
        _near(np.maximum(wait, 0), 8),
        was[:, -1],
        was[:, -2],
        *np.log1p(recalled).transpose(1, 0, 2),
        _near(np.maximum(wait, 0), 2),
        _near(left[:, items], 2),
        _near(for_maker, 2),
        _near(others, 3),
        _near(for_tech, 10),
        _near(for_maker, 10),
        for_supply > 0,
        np.tanh(for_minerals / 5),
        np.tanh(for_gas / 10),
        np.log1p(np.maximum(slots, 0)),
        (made + standing)[:, items] == 0,
        others <= 0,
        _near(np.maximum(second[:, items], 0), 4),
        _near(time - done[:, items], 4),
        _near(time - done[:, items], 20) * (done > ordered)[:, items],
        _near(np.abs(missing[0] - tree.minerals[items]) / 2 + np.abs(missing[1] - tree.gas[items]), 25),
    ]
    room = cap + (working @ tree.provides)[:, None] - supply
    workers, halls, geysers = ((made @ tree.roles[role])[:, None] for role in ("worker", "townhall", "gas"))
    overall = [
        _steps(time, (20, 45, 70, 100, 130, 165, 200, 240, 300, 380, 480, 650, 900), 0.2),
        _steps(np.maximum(minerals, 1), (25, 75, 150, 280, 450, 1000), 0.5),
        _steps(np.maximum(gas, 1), (25, 80, 160, 400), 0.5),
        _steps(supply, (14, 17, 20, 24, 32, 45, 70, 110, 160, 190), 0.15),
        np.tanh((cap - supply - np.array([0.5, 3, 10])) / (1, 2, 8)),
        np.tanh((room - np.array([1, 4, 10, 20])) / (1, 2, 5, 10)),
        np.tanh(room * 12 / np.maximum(supply, 1) - 2),
        _near(more_supply, 10),
        np.minimum(mineral_rate / 1500, 2.5),
        np.minimum(gas_rate / 500, 2.5),
        np.minimum(workers / 40, 2.5),
        np.tanh(workers / np.maximum(halls, 1) / 8 - 2),
        np.tanh(geysers / np.maximum(halls, 1) - 1),
        _steps(larvae + 0.5, (1, 2, 4, 9), 0.4),
        _near(ago[:, [-2, -3, -5]], (2, 4, 8)),
        np.tanh(missing[0] / 120),
        np.tanh(missing[1] / 60),
        cap >= tree.rules.supply_cap,
    ]
    return Inputs(
        np.concatenate(overall, 1, dtype=np.float32),
        rest[:, SCALARS:],
        np.stack(each, 2, dtype=np.float32),
        tree.coming(standing, working)[:, items],
        wait,
        made[:, items],
        time[:, 0],
        np.empty((len(rows), 0)),
    )


def _near(seconds: Weights, scale: float | tuple[float, ...]) -> Weights:
    """1 for now, falling towards 0. It stops short of the tiny numbers that slow a processor down."""
    near: Weights = np.exp(np.maximum(seconds * (-1 / np.array(scale, np.float32)), -12))
    return near


def _steps(values: Weights, around: Sequence[float], width: float) -> Weights:
    """Soft steps on a log scale: a network draws thresholds from these more easily than from the value."""
    steps: Weights = np.tanh((np.log(np.maximum(values, 0.01)) - np.log(around)) / width)
    return steps
