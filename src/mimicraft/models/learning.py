"""From replays, or a table of timings, to a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from threadpoolctl import threadpool_limits

from mimicraft.errors import InputError, unknown_name
from mimicraft.models.dataset import game_ids, gather, split
from mimicraft.models.evaluation import score_builds, score_sides
from mimicraft.models.model import LEARNERS, Model, Producer, steering
from mimicraft.models.sorting import enemy_openings, refuse_filters
from mimicraft.models.tables import Timings, find_tables, gather_tables
from mimicraft.openings.model import METHODS, OpeningModel
from mimicraft.parallel import Progress, no_progress
from mimicraft.production.counts import Counts
from mimicraft.production.counts_training import OPTIMISERS, fit_counts, steered_vectors
from mimicraft.production.learner import Learner, Lesson
from mimicraft.production.next_order import Next
from mimicraft.production.next_training import fit_next
from mimicraft.readers.batch import Paths
from mimicraft.readers.files import PathLike
from mimicraft.records.builds import Build
from mimicraft.records.sides import Filters, Matchup, Selection, Side
from mimicraft.rules import Rules
from mimicraft.rules.checking import read_rules
from mimicraft.strategies.summary import Strategies, by_clusters

MOST_WEIGHT, RATING_STEP, MOST_STEPS = 100, 1000, 3


def learn(
    paths: Paths,
    matchup: str | None = None,
    *,
    learner: str = "next",
    optimiser: str = "adam",
    clusters: int | None = None,
    openings: PathLike | None = None,
    predictor: str = "fog",
    rules: Rules | PathLike | None = None,
    unit: str | None = None,
    win_weight: float = 1,
    rating_weight: float = 1,
    holdout: float = 0.1,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
    **filters: Unpack[Filters],
) -> Model:
    """Learn one side of a match-up from replays, stores or logs; or, from tables, the enemy's openings.

    `model.about` says which games it used, which it set aside, and how it did on the `holdout` share.
    """
    choices = (
        ("learner", learner, LEARNERS),
        ("optimiser", optimiser, OPTIMISERS),
        ("predictor", predictor, METHODS),
    )
    for kind, name, known in choices:
        if name not in known:
            raise unknown_name(kind, name, known)
    if optimiser != "adam" and learner != Counts.name:
        raise InputError(f"the optimiser {optimiser} is for the learner counts; add --learner counts")
    if not (1 / MOST_WEIGHT <= win_weight <= MOST_WEIGHT and 1 / MOST_WEIGHT <= rating_weight <= MOST_WEIGHT):
        raise InputError(f"a weight must be from {1 / MOST_WEIGHT} to {MOST_WEIGHT}")
    if not 0 <= holdout < 1:
        raise InputError(f"the share of games to hold out must be at least 0 and below 1, not {holdout}")

    def learn_enemy(
        builds: Sequence[Build], race: str | None, source: Rules | Timings
    ) -> tuple[OpeningModel, Strategies]:
        progress("Learning openings", 0, 1)
        found = enemy_openings(builds, race, source, openings, seed)
        builds = [b._replace(labels=own) for b, own in zip(builds, found.labels(builds), strict=True)]
        if isinstance(source, Rules):
            fitted = OpeningModel.from_builds(builds, predictor, seed, source)
        else:
            fitted = OpeningModel.from_builds(
                builds, predictor, seed, source.rules, source.tables[0].buildings, source.columns
            )
        progress("Learning openings", 1, 1)
        return fitted, found

    if not rules and (tables := find_tables(paths)):
        refuse_filters(filters)
        wanted = Matchup.parse(matchup) if matchup else None
        timings = gather_tables(tables, wanted and wanted.other, unit, either=True)
        rows, held = split(timings.builds, holdout, seed)
        race = timings.tables[0].race or (wanted and wanted.enemy)
        if timings.played or (wanted and race != wanted.enemy):
            wanted = timings.played.other if timings.played else wanted and wanted.other
        about = {"games": len(timings.builds), "game": timings.tables[0].game, "source": None}
        model = Model(wanted, *learn_enemy(rows, race, timings), game_ids(rows), about)
        model.about.update(timings.account(), held_out=score_builds(model, held) if held else None)
        return model

    chosen = Selection.of(matchup, filters, read_rules(rules) if rules else None, unit)
    dataset = gather(paths, chosen, jobs, progress)
    rules = replace(dataset.rules, workers=dataset.sides[0].game.workers or 0)
    train, test = split(dataset.sides, holdout, seed)
    # The matrices are too small to gain from threads, and one thread gives the same sums on any machine.
    with threadpool_limits(1):
        builds = [side.build(rules) for side in train]
        own = by_clusters(builds, rules, clusters, seed=seed)
        enemy = learn_enemy([side.other.build(rules) for side in train], chosen.matchup.enemy, rules)
    played, weights = [name for (name,) in own.labels(builds)], _weights(train, win_weight, rating_weight)
    own = own.weighted(played, weights)
    told = (steering(own, enemy[0], name) for name in played)
    lessons = [Lesson(*parts) for parts in zip(train, told, weights, strict=True)]
    blank, rng = steering(own, enemy[0]), np.random.default_rng(seed)
    with threadpool_limits(1 if optimiser == "adam" else None):
        production: Learner
        if learner == Next.name:
            production = fit_next(lessons, blank, rules, rng, progress)
        else:
            items = len(rules.of_race(chosen.matchup.race))
            vectors, aims = steered_vectors(lessons, blank, rules, rng)
            production = fit_counts(vectors, items, rng, optimiser, progress, aims)
    producer = Producer(chosen.matchup, rules, own, production)
    model = Model(chosen.matchup, *enemy, game_ids(train), _provenance(dataset.sides, rules), producer)
    model.about.update(
        dataset.account(), logs=bool(chosen.rules), held_out=score_sides(model, test) if test else None
    )
    return model


def _weights(sides: Sequence[Side], win: float, rating: float) -> list[float]:
    """A side with no rating counts as one of the middle rating."""
    ratings = np.array([side.player.rating or np.nan for side in sides])
    middle = np.nanmedian(ratings) if np.isfinite(ratings).any() else 0
    steps = np.nan_to_num((ratings - middle) / RATING_STEP).clip(-MOST_STEPS, MOST_STEPS)
    weights = win ** np.array([side.player.result == "win" for side in sides], float) * rating**steps
    return [float(weight) for weight in weights]


def _provenance(sides: Sequence[Side], rules: Rules) -> dict[str, Any]:
    games = list({side.game.id: side.game for side in sides}.values())
    dates = sorted(game.date[:10] for game in games if game.date)
    return {
        "games": len(games),
        "source": None,
        "workers": rules.workers,
        "patches": dict(Counter(game.patch for game in games).most_common()),
        "dates": dates[:1] + dates[-1:],
        "unknown": sorted({name for game in games for name in game.unknown}),
    }
