"""Go through real games, and note each order with the state before it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.errors import InputError
from mimicraft.fitting.network import Weights
from mimicraft.parallel import Progress
from mimicraft.production import variants
from mimicraft.production.answers import Answers
from mimicraft.production.features import snapshot
from mimicraft.production.learner import Lesson
from mimicraft.production.recovery import SPAN, Habits
from mimicraft.production.variants_training import average, find_variants
from mimicraft.records.state import before_orders
from mimicraft.rules import Rules
from mimicraft.rules.tree import Floats, Mask

LAST_SECOND, LATE, LATE_SHARE = 1500, 600, 0.25  # only a share of the late game's many orders is used
MOST_ORDERS = 160_000
GAS_AHEAD = 14  # seconds; the game's rates trail what the workers do
FEW, LITTLE_SUPPLY, LARGE_BANK, MOST = 0.1, 0.05, 0.97, 0.97  # quantiles
ENOUGH_SUPPLY = 8
LARGE_BANKS = (450, 1000)  # the least and the most that counts as one
LEAST_ORDERS = 200  # for a habit; the nearest spans make up for a thin one


class Study(NamedTuple):
    items: NDArray[np.intp]  # of the tech tree, those that were ever ordered
    variants: variants.Variants
    answers: Answers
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
    facts: (
        Floats  # for each snapshot: item, delay, gas share, time, workers, town halls, spare supply, minerals
    )
    counts: Floats  # (times, items)
    known: Mask  # (times, enemy items)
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
    snapshots, facts, counts, known, peaks = zip(*notes.values(), strict=True)
    ordered, delay, gas_share, time, *usual = np.concatenate(facts).T
    items, item = np.unique(ordered.astype(np.intp), return_inverse=True)
    tree, weight = lessons[0].side.start(rules).tree, np.array([lessons[number].weight for number in notes])
    buildings = np.array([tree.items[i].kind == "building" for i in items])
    curves, strategy = np.array(counts)[:, :, items], strategy[[*notes]]
    found, own = find_variants(curves, strategy, weight, buildings)
    means = {
        number: average(curves[strategy == number], weight[strategy == number]) for number in set(strategy)
    }
    answers = Answers.fit(
        curves, np.array([means[number] for number in strategy]), np.array(known), tree, items
    )
    game = np.repeat(np.arange(len(notes)), [len(rows) for rows in facts])
    return Study(
        items,
        found,
        answers,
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
    tree, snapshots, facts, times, made = start.tree, [], [], [-1.0], [np.append(start.made, start.known)]
    peak = start.at_once()
    for state, order in before_orders(start, player, LAST_SECOND):
        np.maximum(peak, state.at_once(), out=peak)
        if order.time > LATE and rng.random() > LATE_SHARE:
            continue
        times.append(state.time)
        made.append(np.append(state.made, state.known))
        if order.status != "cancelled":
            snapshots.append(snapshot(state, lesson.steering(state.sightings)))
            geysers, workers = state.standing @ tree.roles["gas"], state.made @ tree.roles["worker"]
            halls = state.made @ tree.roles["townhall"]
            delay, spare = order.time - state.time, state.supply_coming - state.supply
            facts.append(
                (tree.index[order.item], delay, geysers, state.time, workers, halls, spare, state.minerals)
            )
    table, history = np.array(facts).reshape(-1, 8), np.array(made)
    scores, full = player.economy, table[:, 2] * sum(rules.economy.gas_rates)
    later = np.interp(table[:, 3] + GAS_AHEAD, scores["time"], scores["gas_rate"]) if len(scores) else full
    table[:, 2] = np.minimum(later / np.where(full, full, np.nan), 1)
    grid = np.arange(0, variants.LAST + 1, variants.STEP)
    counts, known = np.hsplit(history[np.searchsorted(times, grid, side="right") - 1], [len(tree.items)])
    counts[grid > lesson.side.game.seconds] = np.nan
    return _Notes(np.array(snapshots, np.float32), table, counts, known > 0, peak)


def _habits(span: Floats, usual: Sequence[Floats], peaks: Floats) -> Habits:
    workers, halls, spare, bank = usual
    apart = [np.abs(span - i) for i in range(int(span.max()) + 1)]
    spans = [distance <= np.sort(distance)[:LEAST_ORDERS].max() for distance in apart]
    return Habits(
        # A player who has lost workers or bases late in a game is no example.
        np.maximum.accumulate([np.quantile(workers[rows], FEW) for rows in spans]),
        np.maximum.accumulate([np.quantile(halls[rows], FEW) for rows in spans]),
        np.minimum([np.quantile(spare[rows], LITTLE_SUPPLY) for rows in spans], ENOUGH_SUPPLY),
        np.clip([np.quantile(bank[rows], LARGE_BANK) for rows in spans], *LARGE_BANKS),
        np.ceil(np.quantile(peaks, MOST, axis=0)).clip(1),
    )
