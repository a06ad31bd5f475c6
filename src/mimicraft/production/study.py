"""Go through real games, and note each order with the state before it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.errors import InputError
from mimicraft.fitting.network import Weights
from mimicraft.parallel import Progress
from mimicraft.production import variants
from mimicraft.production.features import snapshot
from mimicraft.production.learner import Lesson
from mimicraft.production.recovery import SPAN, Habits
from mimicraft.production.variants_training import find_variants
from mimicraft.records.state import before_orders
from mimicraft.rules import Rules
from mimicraft.rules.tree import Floats

LAST_SECOND, LATE, LATE_SHARE = 1500, 600, 0.25  # only a share of the late game's many orders is used
MOST_ORDERS = 160_000
GAS_AHEAD = 14  # seconds; the game's rates trail what the workers do
FEW_WORKERS, LITTLE_SUPPLY, LARGE_BANK, MOST = 0.1, 0.07, 0.97, 0.97  # quantiles
LEAST_LARGE_BANK = 450


class Study(NamedTuple):
    items: NDArray[np.intp]  # of the tech tree, those that were ever ordered
    variants: variants.Variants
    habits: Habits
    # The rest have a row for each order.
    snapshots: Weights
    item: NDArray[np.intp]  # among `items`
    delay: Floats
    gas_share: Floats  # NaN with no geyser
    variant: NDArray[np.intp]
    weight: Floats


class _Notes(NamedTuple):
    snapshots: Weights
    facts: Floats  # for each snapshot: item, delay, gas share, time, workers, spare supply, minerals
    counts: Floats  # (times, items)
    peak: Floats


def study(lessons: Sequence[Lesson], rules: Rules, rng: np.random.Generator, progress: Progress) -> Study:
    """Of very many games, as many as give `MOST_ORDERS`; each strategy gets its share of them."""
    strategy = np.array([lesson.steering.strategy.argmax() for lesson in lessons])
    turn = np.zeros(len(lessons))
    for number in np.unique(strategy):
        turn[strategy == number] = rng.permutation(count := (strategy == number).sum()) / count
    notes: dict[int, _Notes] = {}
    orders = 0
    for number in np.argsort(turn, kind="stable").tolist():
        if orders < MOST_ORDERS:
            notes[number] = _notes(lessons[number], rules, rng)
            orders += len(notes[number].facts)
            progress("Studying games", len(notes), len(lessons))
    if not orders:
        raise InputError("nothing was produced in these games")
    snapshots, facts, counts, peaks = zip(*notes.values(), strict=True)
    ordered, delay, gas_share, time, *usual = np.concatenate(facts).T
    items, item = np.unique(ordered.astype(np.intp), return_inverse=True)
    tree, weight = lessons[0].side.start(rules).tree, np.array([lessons[number].weight for number in notes])
    buildings = np.array([tree.items[i].kind == "building" for i in items])
    found, own = find_variants(np.array(counts)[:, :, items], strategy[[*notes]], weight, buildings)
    game = np.repeat(np.arange(len(notes)), [len(rows) for rows in facts])
    return Study(
        items,
        found,
        _habits(time // SPAN, usual, np.array(peaks)),
        np.concatenate([rows for rows in snapshots if len(rows)]),
        item,
        delay,
        gas_share,
        own[game],
        weight[game] / weight[game].mean(),
    )


def _notes(lesson: Lesson, rules: Rules, rng: np.random.Generator) -> _Notes:
    start, player = lesson.side.start(rules), lesson.side.player
    tree, snapshots, facts, times, made = start.tree, [], [], [-1.0], [start.made.copy()]
    for state, order in before_orders(start, player, LAST_SECOND):
        if order.time > LATE and rng.random() > LATE_SHARE:
            continue
        times.append(state.time)
        made.append(state.made.copy())
        if order.status != "cancelled":
            snapshots.append(snapshot(state, lesson.steering(state.sightings)))
            geysers, workers = state.standing @ tree.roles["gas"], state.made @ tree.roles["worker"]
            delay, spare = order.time - state.time, state.supply_coming - state.supply
            facts.append((tree.index[order.item], delay, geysers, state.time, workers, spare, state.minerals))
    table, history = np.array(facts).reshape(-1, 7), np.array(made)
    scores, full = player.economy, table[:, 2] * sum(rules.economy.gas_rates)
    later = np.interp(table[:, 3] + GAS_AHEAD, scores["time"], scores["gas_rate"]) if len(scores) else full
    table[:, 2] = np.minimum(later / np.where(full, full, np.nan), 1)
    grid = np.arange(0, variants.LAST + 1, variants.STEP)
    counts = history[np.searchsorted(times, grid, side="right") - 1]
    counts[grid > lesson.side.game.seconds] = np.nan
    return _Notes(np.array(snapshots, np.float32), table, counts, history.max(axis=0))


def _habits(span: Floats, usual: Sequence[Floats], peaks: Floats) -> Habits:
    workers, spare, bank = usual
    apart = [np.abs(span - i) for i in range(int(min(span.max(), LATE // SPAN)) + 1)]
    spans = [distance == distance.min() for distance in apart]
    return Habits(
        np.array([np.quantile(workers[rows], FEW_WORKERS) for rows in spans]),
        np.array([np.quantile(spare[rows], LITTLE_SUPPLY) for rows in spans]),
        np.array([max(np.quantile(bank[rows], LARGE_BANK), LEAST_LARGE_BANK) for rows in spans]),
        np.ceil(np.quantile(peaks, MOST, axis=0)).clip(1),
    )
