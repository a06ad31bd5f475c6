"""How well a model predicts games."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mimicraft.models.dataset import game_ids, gather
from mimicraft.models.model import Model
from mimicraft.parallel import Progress, no_progress
from mimicraft.readers.batch import Paths
from mimicraft.records.sides import Selection, Side
from mimicraft.records.state import before_orders

SCORED_SECONDS = 600


def evaluate(
    model: Model, paths: Paths, *, jobs: int | None = None, progress: Progress = no_progress
) -> dict[str, Any]:
    """Score a model on the games that it did not learn from; if there are none, `held_out` is false."""
    dataset = gather(paths, Selection(model.matchup, workers=model.rules.workers), jobs, progress)
    learned = set(model.games)
    fresh = [side for side in dataset.sides if side.game.id not in learned]
    account = dataset.account()
    if fresh and (left_out := len(game_ids(dataset.sides)) - len(game_ids(fresh))):
        account["set_aside"] = {"the model learned from it": left_out} | account["set_aside"]
    return score_sides(model, fresh or dataset.sides) | {"held_out": bool(fresh)} | account


def score_sides(model: Model, sides: Sequence[Side]) -> dict[str, Any]:
    places = np.concatenate([_places(model, side) for side in sides])
    errors = {f"top{k}_error": float((places >= k).mean()) if len(places) else None for k in (1, 3)}
    return {"games": len(game_ids(sides)), "production": errors | {"orders": len(places)}, "openings": None}


def _places(model: Model, side: Side) -> np.ndarray[Any, Any]:
    """For each order of the first minutes, how many items the model ranked at or above it."""
    start = side.start(model.rules)
    rows = [
        (model.production.features(state), state.tree.index[order.item])
        for state, order in before_orders(start, side.player, SCORED_SECONDS)
    ]
    # An order that the model's rules do not have is a miss, not something to leave out.
    unknown = sum(o.time <= SCORED_SECONDS and o.item not in start.tree.index for o in side.player.orders)
    places = np.full(len(rows) + unknown, len(start.made))
    if rows:
        features, ordered = map(np.array, zip(*rows, strict=True))
        ranks = model.production.rank(features, len(start.made))
        places[: len(rows)] = (ranks >= ranks[np.arange(len(rows)), ordered, None]).sum(axis=1) - 1
    return places
