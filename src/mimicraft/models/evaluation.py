"""How well a model predicts games."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mimicraft.errors import InputError
from mimicraft.models.dataset import Played, game_ids, gather
from mimicraft.models.model import Model, opened, steering
from mimicraft.models.tables import Timings, find_tables, gather_tables, has_replays
from mimicraft.openings.scoring import score
from mimicraft.parallel import Progress, no_progress
from mimicraft.readers.batch import Paths
from mimicraft.readers.files import PathLike
from mimicraft.records.builds import Build
from mimicraft.records.sides import Selection, Side
from mimicraft.records.state import before_orders

SCORED_SECONDS = 600
# (time, coverage); the first is the headline. Replays are scored on what the player could have seen.
REPLAY_QUESTIONS = ((240, None), (120, None), (180, None), (300, None))
TABLE_QUESTIONS = ((600, 1.0), (300, 1.0), (600, 0.5))


def evaluate(
    model: Model | PathLike,
    paths: Paths,
    *,
    unit: str | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Score a model on the games that it did not learn from; if there are none, `held_out` is false."""
    model = opened(model)
    if timings := timings_for(model, paths, unit):
        builds, account = fresh_games(model, timings.builds, timings.account())
        return score_builds(model, builds) | account
    dataset = gather(paths, selection_for(model, paths, unit), jobs, progress)
    sides, account = fresh_games(model, dataset.sides, dataset.account())
    if model.producer:
        return score_sides(model, sides) | account
    enemies = [side.other.build(dataset.rules) for side in sides]
    return score_builds(model, enemies, (*TABLE_QUESTIONS, REPLAY_QUESTIONS[-1])) | account


def timings_for(model: Model, paths: Paths, unit: str | None) -> Timings | None:
    """The tables of timings to score a model on, if that is what the paths hold."""
    if model.about.get("logs") or not (tables := find_tables(paths)):
        return None
    if model.producer:
        raise InputError("the model was learned from replays; score it on replays")
    timings = gather_tables(tables, model.matchup and model.matchup.other, unit, either=False)
    labels = {label for own in model.enemy.labels(timings.builds) for label in own}
    if model.enemy.sorter is None and labels.isdisjoint(model.openings.prior):
        raise InputError(f"the table has none of the model's labels: {', '.join(model.openings.prior)}")
    return timings


def selection_for(model: Model, paths: Paths, unit: str | None) -> Selection:
    """The games that a model can be scored on. Logs are read by its own rules."""
    if not model.matchup:
        raise InputError(
            "the model's table did not say its match-up; learn it with --matchup to score it on replays"
        )
    logs = model.about.get("logs") and not has_replays(paths)
    workers, rules = model.rules.workers if model.rules else None, model.rules if logs else None
    return Selection(model.matchup, workers=workers, game=model.game, rules=rules, unit=unit)


def fresh_games(
    model: Model, sides: list[Played], account: dict[str, Any]
) -> tuple[list[Played], dict[str, Any]]:
    learned = set(model.games)
    fresh = [side for side in sides if side.id not in learned]
    if fresh and (left_out := len(game_ids(sides)) - len(game_ids(fresh))):
        account["set_aside"] = {"the model learned from it": left_out} | account["set_aside"]
    return fresh or sides, {"held_out": bool(fresh)} | account


def score_builds(
    model: Model, builds: Sequence[Build], questions: Sequence[tuple[float, float | None]] = TABLE_QUESTIONS
) -> dict[str, Any]:
    builds = model.enemy.labelled(builds)
    scores = [
        found for time, coverage in questions if (found := score(model.openings, builds, time, coverage))
    ]
    openings = scores[0] | {"by_time": sorted(scores, key=lambda found: found["time"])} if scores else None
    return {"games": len(game_ids(builds)), "production": None, "openings": openings}


def score_sides(model: Model, sides: Sequence[Side]) -> dict[str, Any]:
    places = np.array([guess.place for side in sides for guess in guesses(model, side)])
    errors = {f"top{k}_error": float((places >= k).mean()) if len(places) else None for k in (1, 3)}
    enemies = [side.other.build(model.production.rules) for side in sides]
    blind = all(build.scouted is None for build in enemies)  # as in a log without sightings
    questions = [(time, 1.0 if blind else coverage) for time, coverage in REPLAY_QUESTIONS]
    questions *= any(build.orders for build in enemies)  # a log may hold nothing of the enemy
    return score_builds(model, enemies, questions) | {"production": errors | {"orders": len(places)}}


class Guess(NamedTuple):
    item: str  # that was ordered
    place: int  # how many items the model ranked at or above it
    instead: str | None  # the model's first choice


def guesses(model: Model, side: Side) -> list[Guess]:
    """For each order of the first minutes."""
    start = side.start(model.production.rules)
    tree = start.tree
    told = steering(model.production.strategies, model.openings)  # a game's strategy is known only afterwards
    rows = [
        (model.production.learner.features(state, told), tree.index[order.item])
        for state, order in before_orders(start, side.player, SCORED_SECONDS)
    ]
    # An order that the model's rules do not have is a miss, not something to leave out.
    unknown = [o.item for o in side.player.orders if o.time <= SCORED_SECONDS and o.item not in tree.index]
    found = [Guess(item, len(tree.items), None) for item in unknown]
    if rows:
        features, ordered = map(np.array, zip(*rows, strict=True))
        ranks = model.production.learner.rank(features, tree)
        places = (ranks >= ranks[np.arange(len(rows)), ordered, None]).sum(axis=1) - 1
        columns = ordered.tolist(), places.tolist(), ranks.argmax(axis=1).tolist()
        found += [
            Guess(tree.names[i], place, tree.names[best]) for i, place, best in zip(*columns, strict=True)
        ]
    return found
