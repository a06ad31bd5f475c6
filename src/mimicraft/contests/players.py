"""Who can play a whole game: a script, a model, or a user's own agent."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from mimicraft.agent.lookout import Lookout
from mimicraft.agent.player import Agent, Player
from mimicraft.agent.scripts import SCRIPTS, Script, script_strategies
from mimicraft.agent.skirmish import Skirmish
from mimicraft.agent.tactics import Tactics
from mimicraft.agent.triggers import Triggers
from mimicraft.errors import InputError, unknown_name
from mimicraft.micro.squad import Micro
from mimicraft.micro.tables import Tables
from mimicraft.models.model import Model, opened
from mimicraft.readers.files import PathLike
from mimicraft.records.state import State
from mimicraft.strategies.summary import draw_evenly, find_strategy

MICROS = ("script", "bayes", "none")
CAUTION = 0.12  # how much the attack triggers vary between games

Maker = Callable[[State, np.random.Generator], Player]
Entrant = Model | PathLike | Maker


@dataclass(frozen=True)
class Contender:
    name: str
    source: str | Model | Maker
    tables: Tables | None = None  # of the Bayesian unit; without them it fights by script
    openings: bool = True
    kites: bool = True  # else its units only attack what is closest

    @classmethod
    def of(
        cls,
        entrant: Entrant,
        scripts: Collection[str] = SCRIPTS,
        micro: str = "script",
        openings: bool = True,
        tables: PathLike | Tables | None = None,
    ) -> "Contender":
        if micro not in MICROS:
            raise unknown_name("micro", micro, MICROS)
        if tables and micro != "bayes":
            raise InputError("tables need the micro bayes")
        brain = Tables.load(tables or "default") if micro == "bayes" else None
        named = partial(cls, tables=brain, openings=openings, kites=micro != "none")
        if callable(entrant):
            if brain:
                raise InputError("an agent of your own brings its own micro: give it a Skirmish")
            return named("custom", entrant)
        if isinstance(entrant, Model):
            return named("learned", entrant)
        if not isinstance(entrant, str | os.PathLike):
            raise InputError(
                "a player is a model, a script's name, or a function (state, rng) that makes an agent for "
                f"each game; not {type(entrant).__name__}"
            )
        name = str(entrant)
        for script in scripts:
            if script.lower() == name.lower():
                return named(script, script)
        if name.isalpha() and len(name) > 3 and not Path(name).exists():
            raise InputError(
                f"{name!r} is neither a model's file nor one of this engine's scripts: {', '.join(scripts)}"
            )
        return named(Path(name).name, opened(entrant))

    @property
    def model(self) -> Model | None:
        return self.source if isinstance(self.source, Model) else None

    def strategies(
        self, race: str, count: int, rng: np.random.Generator, wanted: str | None = None
    ) -> list[str]:
        """One for each game, in their right shares."""
        shares = {"": 1.0}
        if self.model:
            shares = {own["name"]: own["share"] for own in self.model.production.strategies.listed}
        elif self.source in SCRIPTS:
            shares = script_strategies(self.name, race)
        elif wanted:
            raise InputError(f"{self.name} chooses its own strategy")
        return [find_strategy(wanted, list(shares))] * count if wanted else draw_evenly(shares, count, rng)

    def player(self, state: State, rng: np.random.Generator, strategy: str) -> Player:
        source = self.source
        if callable(source):
            return source(state, rng)
        caution = rng.lognormal(0, CAUTION)
        seed = int(rng.integers(2**32))
        micro = Skirmish(Micro(state.rules.game, self.tables, seed=seed)) if self.tables else None
        if isinstance(source, str):
            script = Script(source, state.tree, rng, strategy)
            tactics = Tactics(Triggers(caution=caution * script.caution))
            return Agent(script, tactics=tactics, micro=micro, reaction=script.reaction)
        tactics = Tactics(Triggers(caution=caution))
        lookout = Lookout(source.openings) if self.openings else None
        return Agent(
            source.manager(rng, strategy, self.openings), openings=lookout, tactics=tactics, micro=micro
        )
