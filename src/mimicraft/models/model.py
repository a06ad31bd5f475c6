"""A learned model of one match-up. Using it needs NumPy alone."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from mimicraft.errors import InputError
from mimicraft.models.file import read_model, write_model
from mimicraft.production.counts import Counts
from mimicraft.production.learner import Learner
from mimicraft.production.manager import OrderManager
from mimicraft.records.sides import Matchup
from mimicraft.records.state import State
from mimicraft.rules import Rules

LEARNERS: dict[str, type[Learner]] = {"counts": Counts}


@dataclass(frozen=True, eq=False)
class Model:
    matchup: Matchup
    rules: Rules  # with the starting workers of its games
    production: Learner
    games: list[str]  # the ids of those that it learned from
    about: dict[str, Any]  # where they came from, and how it did on those held out

    def state(self) -> State:
        """The state at the start of a game; tell it what happens from then on."""
        return State(self.rules, *self.matchup)

    def manager(self, seed: int | np.random.Generator | None = None) -> OrderManager:
        """What gives the orders in one game."""
        rng = np.random.default_rng(seed)
        return OrderManager(self.production.policy(rng), len(self.rules.of_race(self.matchup.race)), rng)

    def save(self, path: str | os.PathLike[str]) -> None:
        saved = {
            "matchup": self.matchup,
            "learner": self.production.name,
            "about": self.about,
            "games": self.games,
            "rules": self.rules.to_dict(),
        }
        write_model(Path(path), saved, {f"production/{k}": v for k, v in self.production.arrays().items()})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        saved, arrays = read_model(Path(path))
        try:
            production = {k.removeprefix("production/"): v for k, v in arrays.items()}
            return cls(
                matchup=Matchup(*saved["matchup"]),
                rules=Rules.from_dict(saved["rules"]),
                production=LEARNERS[saved["learner"]].from_arrays(production),
                games=saved["games"],
                about=saved["about"],
            )
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{path}: a damaged model ({error!r})") from error
