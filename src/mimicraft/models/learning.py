"""From replays to a model."""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from mimicraft.errors import InputError, unknown_name
from mimicraft.models.dataset import game_ids, gather, split
from mimicraft.models.evaluation import score_sides
from mimicraft.models.model import LEARNERS, Model
from mimicraft.parallel import Progress, no_progress
from mimicraft.production.counts_training import OPTIMISERS, fit_counts
from mimicraft.readers.batch import Paths
from mimicraft.records.sides import Matchup, Selection, Side, state_vectors
from mimicraft.rules import Rules


def learn(
    paths: Paths,
    matchup: str,
    *,
    learner: str = "counts",
    optimiser: str = "adam",
    player: str | None = None,
    winners: bool = False,
    min_rating: int | None = None,
    patch: str | None = None,
    since: str | datetime.date | None = None,
    until: str | datetime.date | None = None,
    workers: int | None = None,
    computers: bool = False,
    holdout: float = 0.1,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Model:
    """Learn one side of a match-up from files, folders, zips and stores.

    `model.about` says which games it used, which it set aside, and how it did on the `holdout` share.
    """
    for kind, name, known in (("learner", learner, LEARNERS), ("optimiser", optimiser, OPTIMISERS)):
        if name not in known:
            raise unknown_name(kind, name, known)
    if not 0 <= holdout < 1:
        raise InputError(f"the share of games to hold out must be at least 0 and below 1, not {holdout}")
    chosen = Selection(
        Matchup.parse(matchup),
        player,
        winners,
        min_rating,
        patch,
        _day(since),
        _day(until),
        workers,
        computers,
    )
    dataset = gather(paths, chosen, jobs, progress)
    rules = replace(dataset.rules, workers=dataset.sides[0].game.workers or 0)
    train, test = split(dataset.sides, holdout, seed)
    # The matrices are too small to gain from threads, and one thread gives the same sums on any machine.
    with threadpool_limits(1 if optimiser == "adam" else None):
        states = [state_vectors(side, rules) for side in train]
        items = len(rules.of_race(chosen.matchup.race))
        production = fit_counts(states, items, np.random.default_rng(seed), optimiser, progress)
    model = Model(chosen.matchup, rules, production, game_ids(train), _provenance(dataset.sides, rules))
    model.about["held_out"] = score_sides(model, test) if test else None
    model.about.update(dataset.account())
    return model


def _day(day: str | datetime.date | None) -> datetime.date | None:
    try:
        return None if day is None else datetime.datetime.fromisoformat(str(day)).date()
    except ValueError as error:
        raise InputError(f"{day!r} is not a date; write it as 2025-06-30") from error


def _provenance(sides: Sequence[Side], rules: Rules) -> dict[str, Any]:
    games = {side.game.id: side.game for side in sides}.values()
    dates = sorted(game.date[:10] for game in games if game.date)
    return {
        "games": len(games),
        "workers": rules.workers,
        "patches": dict(Counter(game.patch for game in games).most_common()),
        "dates": dates[:1] + dates[-1:],
        "unknown": sorted({name for game in games for name in game.unknown}),
    }
