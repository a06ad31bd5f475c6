"""A learned model of one match-up. Using it needs NumPy alone."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from mimicraft.agent.lookout import OPENING_SECONDS
from mimicraft.errors import InputError, unknown_name
from mimicraft.model_file import read_model, write_model
from mimicraft.openings.evidence import clues
from mimicraft.openings.model import OpeningModel
from mimicraft.production.counts import Counts
from mimicraft.production.learner import Learner, Steering
from mimicraft.production.manager import OrderManager
from mimicraft.production.next_order import Next
from mimicraft.records.game import Sighting
from mimicraft.records.sides import Matchup
from mimicraft.records.state import State
from mimicraft.rules import Rules
from mimicraft.rules.tree import Floats
from mimicraft.strategies.summary import Strategies

LEARNERS: dict[str, type[Learner]] = {"next": Next, "counts": Counts}
SHIPPED = Path(__file__).parent / "data"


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
    def game(self) -> str | None:
        """A table of timings need not say."""
        return self.rules.game if self.rules else self.about.get("game")

    @property
    def production(self) -> Producer:
        if self.producer is None:
            raise InputError("this model was learned from a table of timings, so it predicts openings only")
        return self.producer

    def state(self) -> State:
        """The state at the start of a game; tell it what happens from then on."""
        return State(self.production.rules, *self.production.matchup)

    def manager(
        self,
        seed: int | np.random.Generator | None = None,
        strategy: str | None = None,
        openings: bool = True,
        prior: dict[str, float] | None = None,
    ) -> OrderManager:
        """What gives the orders in one game. Unless one is named, the strategy is drawn by its frequency.

        Without `openings`, it goes by what it has seen and draws no conclusions about the enemy's opening.
        """
        own, rng = self.production, np.random.default_rng(seed)
        strategy = own.strategies.find(strategy) if strategy else own.strategies.draw(1, rng)[0]
        policy = own.learner.policy(steering(own.strategies, self.openings, strategy, openings, prior), rng)
        return OrderManager(policy, len(self.state().made), rng, strategy, own.matchup)

    def save(self, path: str | os.PathLike[str]) -> None:
        # A model is passed on, and its author's folders are private.
        skipped = [entry | {"path": Path(entry["path"]).name} for entry in self.about.get("skipped", ())]
        saved = {"matchup": self.matchup, "about": self.about | {"skipped": skipped}, "games": self.games}
        saved |= {"openings": self.openings.to_dict(), "enemy": asdict(self.enemy)}
        if self.producer:
            saved["production"] = asdict(self.producer) | {"method": self.producer.learner.name}
        write_model(Path(path), saved)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """From a file or, where there is none of that name, a shipped model such as `pro-TvP`."""
        if not Path(path).is_file() and re.fullmatch(
            r"(pro|broodwar|bw)-\w*|[ptz]v[ptz]", str(path), re.IGNORECASE
        ):
            shipped = {file.stem: file for file in sorted(SHIPPED.glob("*.model"))}
            if not (
                named := [file for name, file in shipped.items() if name.casefold() == str(path).casefold()]
            ):
                raise unknown_name("model", str(path), shipped)
            path = named[0]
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
        model = cls(matchup, openings, enemy, saved["games"], saved["about"], producer)
        model._try_out()
        return model

    def _try_out(self) -> None:
        """The zip's checksums catch a bad disk, but not parts that do not fit each other."""
        self.openings.forecast({}, 60)
        if not np.isfinite([*self.openings.predict({}, 60).values(), self.about["games"]]).all():
            raise ValueError("not a number")
        if self.producer:
            self.manager(0).step(self.state())


def opened(model: Model | str | os.PathLike[str]) -> Model:
    return model if isinstance(model, Model) else Model.load(model)


def steering(
    own: Strategies,
    openings: OpeningModel,
    strategy: str | None = None,
    infers: bool = True,
    prior: dict[str, float] | None = None,
) -> Steering:
    def believe(sightings: Sequence[Sighting]) -> Floats:
        sightings = sightings if infers else ()
        time = min(max((sighting.time for sighting in sightings), default=0), OPENING_SECONDS)
        belief: Floats = openings.chances([clues(sightings, time)], [time], prior=prior)[0]
        return belief

    return Steering(
        own.shares if strategy is None else np.array([n == strategy for n in own.names], float), believe
    )
