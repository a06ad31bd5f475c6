"""A whole bot: the arena's agent in a live game."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from loguru import logger
from sc2.bot_ai import BotAI
from sc2.data import Race

from mimicraft.adapters.sc2.choice import Source
from mimicraft.adapters.sc2.eyes import Eyes
from mimicraft.adapters.sc2.frame import Frame
from mimicraft.adapters.sc2.ids import LOOPS, ability_id
from mimicraft.adapters.sc2.officer import Officer
from mimicraft.adapters.sc2.production import REACTION, Production
from mimicraft.agent.lookout import Lookout
from mimicraft.agent.observation import Command
from mimicraft.agent.player import Agent
from mimicraft.agent.skirmish import Skirmish
from mimicraft.errors import InputError
from mimicraft.micro.squad import Micro
from mimicraft.models.model import opened
from mimicraft.openings.opponents import Opponents

LARGE_FIGHT, SLOW_REACTION = 60, 1.0  # units; seconds


class MimicBot(BotAI):  # type: ignore[misc]
    """Of several models it takes the one for the match-up. It plays the first one's race, `model_race`."""

    def __init__(
        self,
        model: Source,
        *more: Source,
        strategy: str | None = None,
        data: str | os.PathLike[str] | None = "data",
        game_step: int = 6,
        seed: int | None = None,
    ) -> None:
        if not 1 <= game_step <= LOOPS:
            raise InputError(f"game_step must be from 1 to {int(LOOPS)} loops, not {game_step}")
        self._models = [opened(source) for source in (model, *more)]
        self.model_race = Race[self._models[0].production.matchup.race]
        self._strategy, self._data, self._game_step, self._seed = strategy, data, game_step, seed

    async def on_start(self) -> None:
        self.client.game_step = self._game_step
        try:
            self._history = Opponents(None if self._data is None else Path(self._data, "opponents.json"))
        except InputError as error:  # no reason to forfeit every game from now on
            logger.warning(f"Playing without the opponents' habits: {error}")
            self._history = Opponents()
        self.production = Production(
            self, *self._models, strategy=self._strategy, history=self._history, seed=self._seed
        )
        self._enlist()

    def _enlist(self) -> None:
        own = self.production
        self._adviser, self._eyes, self._officer = (
            own.adviser,
            Eyes(own.state, own.catalog),
            Officer(own.catalog),
        )
        self._skirmish = Skirmish(Micro(step=max(self._game_step / LOOPS - 0.02, 0.25), seed=self._seed or 0))
        lookout = None if own.adviser.blind else Lookout(own.model.openings, own.prior)
        self.agent = Agent(own.adviser, openings=lookout, micro=self._skirmish, reaction=REACTION)
        self._due, self._gas_share = 0.0, 1.0

    async def on_step(self, iteration: int) -> None:
        own = self.production
        frame = own.observe()
        if own.adviser is not self._adviser:
            self._enlist()
        if frame.time < self._due:
            return own.do_chores(self._gas_share)
        agent, seen = self.agent, self._eyes.look(frame, frame.own, own.spotter.kills)
        # A large fight takes most of a step's time, so then one step a second is for all else.
        crowded = self._skirmish.alert and len(seen.army) + len(seen.enemies) > LARGE_FIGHT
        agent.reaction = SLOW_REACTION if crowded else REACTION
        produces = frame.time >= agent.produce_at
        if crowded and produces:  # tactics would override the fighters, with no micro after it
            agent.command_at = max(agent.command_at, frame.time + REACTION / 2)
        agent.micro = None if crowded and produces else self._skirmish
        orders = agent.act(seen)
        self._due, self._gas_share = frame.time + orders.wait * (not crowded), orders.gas_share
        workers = set(seen.workers["tag"].tolist())
        for command in orders.commands:
            self._move_workers(command, workers, frame)
        if produces:
            await own.give(orders.produce)
        if produces or not crowded:
            own.do_chores(self._gas_share)
        threatened = getattr(agent.tactics, "doing", "") in ("defending", "regrouping")
        self._officer.command(orders.commands, seen, frame, () if threatened else own.casting.injectors)

    def _move_workers(self, command: Command, workers: set[int], frame: Frame) -> None:
        away, tags = self.production.mining.away, set(np.ravel(command.units).tolist())
        if command.action != "mine":
            away |= tags & workers
            return
        away -= tags
        for thing in filter(None, map(frame.by_tag.get, tags)):
            if thing.doing not in self.production.catalog.made:
                frame.command(thing, ability_id("STOP"))

    async def on_end(self, game_result: Any) -> None:
        if hasattr(self, "agent") and self.agent.openings and self.opponent_id:
            self._history.remember(self.opponent_id, self.agent.openings.belief)
