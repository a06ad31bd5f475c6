"""The figures of a report: what the games hold, and how a model does on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from mimicraft.models.evaluation import guesses
from mimicraft.models.model import Model
from mimicraft.models.plans import play_plans
from mimicraft.openings.scoring import score
from mimicraft.parallel import Progress
from mimicraft.records.builds import Build
from mimicraft.records.sides import Side
from mimicraft.rules.tree import Floats
from mimicraft.strategies.centroids import count_orders
from mimicraft.strategies.summary import record_of

TIMES = np.arange(5, 481, 5, dtype=np.float32)
TELLING_ITEMS, PLANS, MOST_SCORED = 6, 20, 500
COVERAGES = {"All seen": 1.0, "Half seen": 0.5, "A quarter seen": 0.25, "As the players scouted": None}
LEAST_GAMES = 5  # that last until a time, for a figure to be given for it


class Sharpening(NamedTuple):
    times: list[int]
    accuracy: dict[str, Floats]  # by how much was seen
    prior: Floats


class Curve(NamedTuple):
    low: Floats  # a tenth of the players have less
    median: Floats
    high: Floats
    plans: Floats


def telling_items(groups: Mapping[str, Sequence[Build]]) -> list[str]:
    """Those whose counts differ most between the strategies."""
    builds = [build for own in groups.values() for build in own]
    used = Counter(item for build in builds for item in {o.item for o in build.orders if o.time <= TIMES[-1]})
    items, times = sorted(item for item, games in used.items() if 10 * games >= len(builds)), TIMES[11::12]
    counts = [count_orders(own, items, times) for own in groups.values() if own]
    every = np.concatenate(counts)
    between = sum(len(own) * np.square(own.mean(axis=0) - every.mean(axis=0)) for own in counts)
    told = (between / (every.var(axis=0) + 0.05)).sum(axis=0)
    return [items[i] for i in np.lexsort((-every[:, -1].sum(axis=0), -told))[:TELLING_ITEMS]]


def records_by(names: Iterable[Any], builds: Sequence[Build]) -> dict[Any, dict[str, Any]]:
    """The games and the win rate under each name, the commonest first."""
    groups = defaultdict(list)
    for name, build in zip(names, builds, strict=True):
        groups[name].append(build)
    ranked = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    return {name: {"games": len(own)} | record_of(own) for name, own in ranked}


def sharpening(model: Model, enemies: Sequence[Build]) -> Sharpening:
    builds = model.enemy.labelled(enemies[:MOST_SCORED])
    lengths = sorted(build.seconds or np.inf for build in builds)[-LEAST_GAMES:]
    times = [time for time in range(0, 601, 30) if lengths and time <= lengths[0]]
    scouted = any(build.scouted for build in builds)
    scores = {
        name: [score(model.openings, builds, time, coverage) or {} for time in times]
        for name, coverage in COVERAGES.items()
        if coverage or scouted
    }
    accuracy = {name: np.array([one["accuracy"] for one in own]) for name, own in scores.items()}
    return Sharpening(
        times, accuracy, np.array([one["prior_accuracy"] for one in next(iter(scores.values()))])
    )


def errors_by_item(model: Model, sides: Sequence[Side]) -> list[dict[str, Any]]:
    by_item = defaultdict(list)
    for side in sides[:MOST_SCORED]:
        for guess in guesses(model, side):
            by_item[guess.item].append(guess)
    return [
        {"item": item, "orders": len(own)}
        | {f"top{k}_error": sum(guess.place >= k for guess in own) / len(own) for k in (1, 3)}
        | {
            "instead": next(
                iter(Counter(g.instead for g in own if g.instead != item).most_common(1)), [None]
            )[0]
        }
        for item, own in sorted(by_item.items(), key=lambda entry: (-len(entry[1]), entry[0]))
    ]


def plans_over_range(
    model: Model, builds: Sequence[Build], seed: int, jobs: int | None, progress: Progress
) -> dict[str, Curve]:
    """What had been ordered, since a plan loses nothing and a real player does."""
    tree, lengths = model.state().tree, [build.seconds or np.inf for build in builds]
    if not (tree.rules.economy.mineral_rates and len(times := TIMES[np.median(lengths) >= TIMES])):
        return {}
    played = [build for build, length in zip(builds, lengths, strict=True) if length >= times[-1]][
        :MOST_SCORED
    ]
    plans = play_plans(model, float(times[-1]), PLANS, None, (), seed, jobs, progress)
    theirs, ours = (
        count_orders(own, tree.names, times)
        for own in (played, [Build("", p.player.orders, {}) for p in plans])
    )
    cost, halls = tree.minerals + tree.gas, tree.roles["townhall"] & ~tree.queued
    measures = {
        "Workers ordered": tree.roles["worker"],
        "Spent on the army": cost * tree.soldiers,
        "Spent on buildings and research": cost * ~tree.units * ~halls,
        "Expansions started": halls,
    }
    return {
        name: Curve(*np.percentile(theirs @ weights, [10, 50, 90], axis=0), plans=ours @ weights)  # type: ignore[misc]
        for name, weights in measures.items()
    }
