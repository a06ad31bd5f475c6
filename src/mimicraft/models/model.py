"""A learned model of one match-up. Using it needs NumPy alone."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from mimicraft.errors import InputError
from mimicraft.model_file import read_model, write_model
from mimicraft.openings.model import OpeningModel
from mimicraft.production.counts import Counts
from mimicraft.production.learner import Learner
from mimicraft.production.manager import OrderManager
from mimicraft.records.sides import Matchup
from mimicraft.records.state import State
from mimicraft.rules import Rules
from mimicraft.strategies.summary import Strategies

LEARNERS: dict[str, type[Learner]] = {"counts": Counts}


@dataclass(frozen=True, eq=False)
class Producer:
    """The part of a model that plays."""

    matchup: Matchup
    rules: Rules  # with the starting workers of its games
    strategies: Strategies
    learner: Learner


@dataclass(frozen=True, eq=False)
class Model:
    matchup: Matchup | None  # a table of timings need not say
    openings: OpeningModel  # the enemy's
    enemy: Strategies  # what those openings are
    games: list[str]  # the ids of those that it learned from
    about: dict[str, Any]  # where they came from, and how it did on those held out
    producer: Producer | None = None

    @property
    def rules(self) -> Rules | None:
        return self.producer.rules if self.producer else None

    @property
    def production(self) -> Producer:
        if self.producer is None:
            raise InputError("this model was learned from a table of timings, so it predicts openings only")
        return self.producer

    def state(self) -> State:
        """The state at the start of a game; tell it what happens from then on."""
        return State(self.production.rules, *self.production.matchup)

    def manager(self, seed: int | np.random.Generator | None = None) -> OrderManager:
        """What gives the orders in one game."""
        rng = np.random.default_rng(seed)
        return OrderManager(self.production.learner.policy(rng), len(self.state().made), rng)

    def save(self, path: str | os.PathLike[str]) -> None:
        saved = {"matchup": self.matchup, "about": self.about, "games": self.games}
        saved |= {"openings": self.openings.to_dict(), "enemy": asdict(self.enemy)}
        if self.producer:
            saved["production"] = asdict(self.producer) | {"method": self.producer.learner.name}
        write_model(Path(path), saved)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return read_model(Path(path), cls._from_dict)

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        matchup, own = saved["matchup"] and Matchup(*saved["matchup"]), saved.get("production")
        producer = own and Producer(
            matchup,
            Rules.from_dict(own["rules"]),
            Strategies.from_dict(own["strategies"]),
            LEARNERS[own["method"]].from_dict(own["learner"]),
        )
        openings, enemy = OpeningModel.from_dict(saved["openings"]), Strategies.from_dict(saved["enemy"])
        return cls(matchup, openings, enemy, saved["games"], saved["about"], producer)
