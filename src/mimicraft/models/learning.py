"""From replays, or a table of timings, to a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
from threadpoolctl import threadpool_limits

from mimicraft.errors import InputError, unknown_name
from mimicraft.models.dataset import Dataset, game_ids, gather, split
from mimicraft.models.evaluation import score_builds, score_sides
from mimicraft.models.model import LEARNERS, Model, Producer, steering
from mimicraft.models.sorting import enemy_openings, refuse_filters
from mimicraft.models.tables import Timings, find_tables, gather_tables
from mimicraft.openings.model import METHODS, OpeningModel
from mimicraft.parallel import Progress, no_progress
from mimicraft.production.counts import Counts
from mimicraft.production.counts_training import OPTIMISERS, fit_counts, steered_vectors
from mimicraft.production.learner import Learner, Lesson, Steering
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
    recipe = Recipe(
        learner, optimiser, clusters, openings, predictor, win_weight, rating_weight, holdout, seed, progress
    )
    if not rules and (tables := find_tables(paths)):
        refuse_filters(filters)
        wanted = Matchup.parse(matchup) if matchup else None
        return recipe.from_timings(gather_tables(tables, wanted and wanted.other, unit, either=True), wanted)
    chosen = Selection.of(matchup, filters, read_rules(rules) if rules else None, unit)
    return recipe.from_games(gather(paths, chosen, jobs, progress), chosen)


@dataclass(frozen=True)
class Recipe:
    """How to learn, apart from which games."""

    learner: str = "next"
    optimiser: str = "adam"
    clusters: int | None = None
    openings: PathLike | None = None
    predictor: str = "fog"
    win_weight: float = 1
    rating_weight: float = 1
    holdout: float = 0.1
    seed: int = 0
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        for kind, known in (("learner", LEARNERS), ("optimiser", OPTIMISERS), ("predictor", METHODS)):
            if getattr(self, kind) not in known:
                raise unknown_name(kind, getattr(self, kind), known)
        if self.optimiser != "adam" and self.learner != Counts.name:
            raise InputError(
                f"the optimiser {self.optimiser} is for the learner counts; add --learner counts"
            )
        if not all(
            1 / MOST_WEIGHT <= weight <= MOST_WEIGHT for weight in (self.win_weight, self.rating_weight)
        ):
            raise InputError(f"a weight must be from {1 / MOST_WEIGHT} to {MOST_WEIGHT}")
        if not 0 <= self.holdout < 1:
            raise InputError(
                f"the share of games to hold out must be at least 0 and below 1, not {self.holdout}"
            )

    def from_timings(self, timings: Timings, wanted: Matchup | None) -> Model:
        rows, held = split(timings.builds, self.holdout, self.seed)
        race = timings.tables[0].race or (wanted and wanted.enemy)
        if timings.played or (wanted and race != wanted.enemy):
            wanted = timings.played.other if timings.played else wanted and wanted.other
        about = {"games": len(timings.builds), "game": timings.tables[0].game, "source": None}
        model = Model(wanted, *self._enemy(rows, race, timings), game_ids(rows), about)
        model.about.update(timings.account(), held_out=score_builds(model, held) if held else None)
        return model

    def from_games(self, dataset: Dataset, chosen: Selection) -> Model:
        rules = replace(dataset.rules, workers=dataset.sides[0].game.workers or 0)
        train, test = split(dataset.sides, self.holdout, self.seed)
        # The matrices are too small to gain from threads, and one thread gives the same sums on any machine.
        with threadpool_limits(1):
            builds = [side.build(rules) for side in train]
            own = by_clusters(builds, rules, self.clusters, seed=self.seed)
            enemy = self._enemy([side.other.build(rules) for side in train], chosen.matchup.enemy, rules)
        played, weights = (
            [name for (name,) in own.labels(builds)],
            _weights(train, self.win_weight, self.rating_weight),
        )
        own = own.weighted(played, weights)
        told = (steering(own, enemy[0], name) for name in played)
        lessons = [Lesson(*parts) for parts in zip(train, told, weights, strict=True)]
        producer = Producer(
            chosen.matchup, rules, own, self._production(lessons, steering(own, enemy[0]), rules)
        )
        model = Model(chosen.matchup, *enemy, game_ids(train), provenance(dataset.sides, rules), producer)
        held_out = score_sides(model, test) if test else None
        model.about.update(dataset.account(), logs=bool(chosen.rules), held_out=held_out)
        return model

    def _enemy(
        self, builds: Sequence[Build], race: str | None, source: Rules | Timings
    ) -> tuple[OpeningModel, Strategies]:
        self.progress("Learning openings", 0, 1)
        found = enemy_openings(builds, race, source, self.openings, self.seed)
        builds = found.labelled(builds)
        if isinstance(source, Rules):
            fitted = OpeningModel.from_builds(builds, self.predictor, self.seed, source)
        else:
            known = source.rules, source.tables[0].buildings, source.columns
            fitted = OpeningModel.from_builds(builds, self.predictor, self.seed, *known)
        self.progress("Learning openings", 1, 1)
        return fitted, found

    def _production(self, lessons: Sequence[Lesson], blank: Steering, rules: Rules) -> Learner:
        rng = np.random.default_rng(self.seed)
        with threadpool_limits(1 if self.optimiser == "adam" else None):
            if self.learner == Next.name:
                return fit_next(lessons, blank, rules, rng, self.progress)
            vectors, aims = steered_vectors(lessons, blank, rules, rng)
            items = len(rules.of_race(lessons[0].side.player.race or ""))
            return fit_counts(vectors, items, rng, self.optimiser, self.progress, aims)


def _weights(sides: Sequence[Side], win: float, rating: float) -> list[float]:
    """A side with no rating counts as one of the middle rating."""
    ratings = np.array([side.player.rating or np.nan for side in sides])
    middle = np.nanmedian(ratings) if np.isfinite(ratings).any() else 0
    steps = np.nan_to_num((ratings - middle) / RATING_STEP).clip(-MOST_STEPS, MOST_STEPS)
    weights = win ** np.array([side.player.result == "win" for side in sides], float) * rating**steps
    return [float(weight) for weight in weights]


def provenance(sides: Sequence[Side], rules: Rules) -> dict[str, Any]:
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
