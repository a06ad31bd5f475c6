"""The opening model as users meet it. Using one needs NumPy alone."""

import math
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from mimicraft.clock import parse_time
from mimicraft.errors import InputError, unknown_name
from mimicraft.fitting.network import Weights
from mimicraft.model_file import read_model, write_model
from mimicraft.openings.build_trees import BuildTrees
from mimicraft.openings.evidence import Clue, Evidence, Items, Seen, clues
from mimicraft.openings.fog import Fog
from mimicraft.openings.predictor import AHEAD, Predictor
from mimicraft.records.builds import Build
from mimicraft.rules import Rules

METHODS: dict[str, type[Predictor]] = {Fog.name: Fog, BuildTrees.name: BuildTrees}
MOST_OPENINGS = 100
DOUBT = 0.002  # spread over all the openings, so that none is ever ruled out


@dataclass(frozen=True)
class Forecast:
    """The enemy's build, seen or not, as it stands at `time` and as it will go on."""

    time: float
    items: Items
    started: Weights  # (items, AHEAD)
    next: dict[str, float]  # the chance that each is the next building, likeliest first

    @property
    def tree(self) -> dict[str, float]:
        """The buildings that have more likely than not been started, with their chances."""
        now = _ranked(self.items.names, self.started[:, 0] * self.items.buildings)
        return {name: chance for name, chance in now.items() if chance >= 0.5}

    def chance(self, item: str, by: float) -> float:
        """That the enemy will have started an item by a time. Past ten minutes ahead it rises no further."""
        if by < self.time:
            raise InputError(f"{item}: {by:g} s is before the forecast's own time, {self.time:g} s")
        if (i := self.items.find(item)) is not None:
            return float(np.interp(by - self.time, AHEAD, self.started[i]))
        if self.items.knows(item):
            return 0.0  # too rare or too late in the games that it learned from
        raise unknown_name("item", item, self.items.names)


@dataclass(frozen=True, eq=False)
class OpeningModel:
    """`seen` is `{item: start second}`, or `Sighting`s where only the time of seeing is known.

    `coverage` is the chance that something built has been seen. At 1, what was not seen was not built.
    """

    prior: dict[str, float]  # each opening's share of the games that it learned from
    items: Items
    predictor: Predictor

    @classmethod
    def fit(
        cls,
        timings: Iterable[Mapping[str, float | None]],
        labels: Iterable[str | Collection[str] | None],
        *,
        method: str = "fog",
        buildings: Collection[str] | None = None,
        seed: int = 0,
    ) -> Self:
        """One `{item: start second}` and one label for each game; a game may also have several, or none.

        A time that is None, NaN or negative means never. Build trees hold `buildings`: by default, all.
        """
        games, carried = list(timings), list(labels)
        if len(games) != len(carried):
            raise InputError(f"{len(games)} games but {len(carried)} labels")
        builds = [
            Build("", (), _times(game), labels=_labels(own)) for game, own in zip(games, carried, strict=True)
        ]
        return cls.from_builds(builds, method, seed, buildings=buildings)

    @classmethod
    def from_builds(
        cls,
        builds: Sequence[Build],
        method: str = "fog",
        seed: int = 0,
        rules: Rules | None = None,
        buildings: Collection[str] | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> Self:
        from mimicraft.openings.training import fit_parts

        if method not in METHODS:
            raise unknown_name("method", method, METHODS)
        if not builds:
            raise InputError("no games to learn openings from")
        if (count := len({label for build in builds for label in build.labels or ()})) > MOST_OPENINGS:
            raise InputError(f"{count} different labels; a model may have up to {MOST_OPENINGS} openings")
        return cls(*fit_parts(builds, method, seed, rules, buildings, aliases or {}))

    def predict(
        self,
        seen: Seen,
        time: str | float,
        coverage: float | None = None,
        prior: Mapping[str, float] | None = None,
    ) -> dict[str, float]:
        """Each opening's probability, likeliest first. `prior` replaces the model's own."""
        time = parse_time(time)
        [chances] = self.chances([clues(seen, time)], [time], coverage, prior)
        return _ranked(self.prior, chances)

    def explain(
        self,
        seen: Seen,
        time: str | float,
        coverage: float | None = None,
        prior: Mapping[str, float] | None = None,
    ) -> dict[str, dict[str, float]]:
        """For each observation, the most telling first: how much it adds to each opening's probability."""
        time = parse_time(time)
        known = clues(seen, time)
        without = [[other for other in known if other != clue] for clue in known]
        questions = [known, [], *without, *([clue] for clue in known)]
        both, neither, *others = self.chances(questions, [time] * len(questions), coverage, prior)
        left_out, alone = np.reshape(others, (2, len(known), len(self.prior)))
        # Left out in turn, two sightings that say the same would each seem to say nothing.
        shifts = (both - left_out + alone - neither) / 2 if coverage != 1 else both - left_out
        telling = np.argsort(-np.abs(shifts).sum(axis=1), kind="stable")
        return {known[i].name: _ranked(self.prior, shifts[i]) for i in telling}

    def forecast(self, seen: Seen, time: str | float, coverage: float | None = None) -> Forecast:
        time = parse_time(time)
        evidence = self._evidence([clues(seen, time)], [time], coverage)
        known, (started, following) = evidence.by[0] < np.inf, self.predictor.outlook(evidence)
        started, following = started[0], following[0] * ~known * self.items.buildings
        if coverage == 1 and isinstance(self.predictor, Fog):
            started = (started - started[:, :1]) / (1 - started[:, :1]).clip(1e-6)
            following = following * self.items.open_to(known)
        started[known] = 1
        likely = {
            name: p for name, p in _ranked(self.items.names, following / (following.sum() or 1)).items() if p
        }
        return Forecast(time, self.items, started, likely)

    def chances(
        self,
        questions: Sequence[Sequence[Clue]],
        times: Sequence[float],
        coverage: float | None = None,
        prior: Mapping[str, float] | None = None,
    ) -> Weights:
        """(questions, openings in the order of `prior`): many predictions at once."""
        chances: Weights = self.predictor.openings(self._evidence(questions, times, coverage)).astype(float)
        if prior is not None:
            for name in prior.keys() - self.prior.keys():
                raise unknown_name("opening", name, self.prior)
            weights = np.array([prior.get(name, 0) / share for name, share in self.prior.items()])
            if not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
                raise InputError("a prior's weights must not be negative, nor all zero")
            chances = (chances + 1e-12) * weights
        chances *= (1 - DOUBT) / chances.sum(axis=1, keepdims=True)
        chances += DOUBT / len(self.prior)
        return chances

    def _evidence(
        self, questions: Sequence[Sequence[Clue]], times: Sequence[float], coverage: float | None
    ) -> Evidence:
        if coverage is not None and not 0 <= coverage <= 1:
            raise InputError(f"coverage must be from 0 to 1, not {coverage}")
        told = np.full(len(times), np.nan if coverage is None else coverage, np.float32)
        (by, exact), now = self.items.seen(questions), np.array(times, np.float32)
        # What is in view this instant was started before it, and so before anything that is yet to come.
        by = np.where(exact | (by == np.inf), by, np.minimum(by, now[:, None] - 1))
        return self.items.evidence(by, exact, now, told)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"method": self.predictor.name}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        return cls(
            saved["prior"], Items(**saved["items"]), METHODS[saved["method"]].from_dict(saved["predictor"])
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        write_model(Path(path), {"openings": self.to_dict()})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """From a file that `save` or `learn` wrote."""
        return read_model(Path(path), lambda saved: cls.from_dict(saved["openings"]))


def _ranked(names: Iterable[str], values: Weights) -> dict[str, float]:
    return dict(sorted(zip(names, values.tolist(), strict=True), key=lambda entry: -entry[1]))


def _times(game: Mapping[str, float | None]) -> dict[str, float]:
    try:
        times = {str(item): float(time) for item, time in game.items() if time is not None}
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"each game must be {{item: start second}}: {error}") from error
    return {item: time for item, time in times.items() if 0 <= time < math.inf}


def _labels(own: Any) -> tuple[str, ...]:
    several = isinstance(own, Collection) and not isinstance(own, str)
    return tuple(
        str(label) for label in (own if several else [own]) if label not in (None, "") and label == label
    )
