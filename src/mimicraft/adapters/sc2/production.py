"""The component that produces."""

from collections.abc import Sequence
from enum import Enum
from typing import Any

import numpy as np
from loguru import logger

from mimicraft.adapters.sc2.casting import Casting
from mimicraft.adapters.sc2.choice import Source, check_start, choose, loaded
from mimicraft.adapters.sc2.frame import Frame, frame_of
from mimicraft.adapters.sc2.hands import Hands
from mimicraft.adapters.sc2.ids import Catalog
from mimicraft.adapters.sc2.ledger import Ledger
from mimicraft.adapters.sc2.mining import Mining
from mimicraft.adapters.sc2.spotter import Spotter
from mimicraft.models.model import Model
from mimicraft.openings.opponents import Opponents
from mimicraft.production.learner import Intention
from mimicraft.records.state import State

REACTION, CHORES = 0.25, 1.0  # seconds
ORDERS_A_STEP = 2  # each costs the model 2 ms


class Production:
    """Make it in `on_start`, and call `step` or `advise` in every `on_step`.

    Of several models it takes the one for the match-up; with none, the shipped one.
    """

    def __init__(
        self,
        bot: Any,
        *models: Source,
        strategy: str | None = None,
        mine: bool = True,
        cast: bool = True,
        history: Opponents | None = None,
        seed: int | None = None,
    ) -> None:
        self._bot, self._frame, self._mines, self._casts = bot, frame_of(bot), mine, cast
        self._models, self._history, self._items = loaded(bot, models), history or Opponents(), list[str]()
        self._rng, self._due, self._chores_due = np.random.default_rng(seed), 0.0, 0.0
        self.state: State
        self._take_up(self._frame, strategy)
        self.spotter.update(self._frame)
        check_start(self.model, bot)
        if self.adviser.blind:
            logger.warning(f"No model is for this match-up, so {self.model.matchup} plays blind")

    def _take_up(self, frame: Frame, strategy: str | None) -> None:
        """At the start, and again when a Random enemy has shown its race."""
        bot, self._enemy = frame.bot, frame.bot.enemy_race
        self.model, enemy = choose(self._models, bot)
        rules = self.model.production.rules
        if self._items == list(rules.items):
            self.state.meet(enemy)
        else:
            self._items, self.catalog = list(rules.items), Catalog.live(rules, bot.game_data)
            self._ledger = Ledger(frame, self.catalog, bot.race.name, enemy)
            self.state, self.mining = self._ledger.state, Mining()
            self._hands = Hands(frame, self.catalog, self._ledger, self.mining)
            self.casting = Casting(self.catalog, self.state)
        self.spotter = Spotter(self.state, self.catalog)
        self.prior = self._history.prior(bot.opponent_id or "", self.model.openings.prior)
        self.adviser = Adviser(self.model, self.catalog, self.state, self._rng, strategy, self.prior)

    @property
    def strategy(self) -> str:
        return self.adviser.manager.strategy

    @property
    def intention(self) -> Intention | None:
        """The coming order, and its time."""
        return self.adviser.manager.intention

    def observe(self) -> Frame:
        """Bring `state` up to date."""
        if (frame := frame_of(self._bot)) is not self._frame:
            self._frame = frame
            self._ledger.update(frame)
            if self._bot.enemy_race != self._enemy:
                same = choose(self._models, self._bot)[0] is self.model
                self._take_up(frame, self.strategy if same else None)
            self.spotter.update(frame)
        return frame

    def advise(self) -> list[str]:
        """What the model would order now. Whatever your bot then orders is noticed by itself."""
        self.observe()
        return self.adviser.step(self.state)

    async def step(self) -> list[str]:
        """Gives the orders, and says which."""
        given = []
        if (time := self.observe().time) >= self._due:
            self._due, given = time + REACTION, await self.give(self.advise())
        self.do_chores(self.adviser.gas_share)
        return given

    async def give(self, names: Sequence[Any]) -> list[str]:
        """Carry out orders, by name or by python-sc2's id, as far as they can be. Says which were."""
        frame = self.observe()
        names = [names] if isinstance(names, str | Enum) else names
        items = [self.state.tree.item(name.name if isinstance(name, Enum) else name) for name in names]
        given = await self._hands.give([item.name for item in items], frame)
        if not given:  # else the intention may be the order just given
            self._hands.builders.prepare(self.intention, self.state, frame)
        return given

    def do_chores(self, gas_share: float) -> None:
        if (frame := self.observe()).time >= self._chores_due:
            self._chores_due = frame.time + CHORES
            if self.state.tree.race == "Terran":
                self._hands.swaps.step(frame)
                self._hands.builders.resume(frame)
            if self._mines:
                self.mining.step(frame, gas_share)
            if self._casts:
                self.casting.step(frame)


class Adviser:
    """A model's manager in this game. Against another race than its own it plays as if it saw nothing."""

    def __init__(
        self,
        model: Model,
        catalog: Catalog,
        state: State,
        rng: np.random.Generator,
        strategy: str | None,
        prior: dict[str, float] | None,
    ) -> None:
        self.manager, self._expected = (
            model.manager(rng, strategy, prior=prior),
            model.production.matchup.enemy,
        )
        self._most = ORDERS_A_STEP if self.manager.policy.agreement == 1 else None
        self.blind = self._expected != state.enemy.race
        self._unoffered = np.isin(state.tree.names, list(catalog.ability), invert=True)

    @property
    def gas_share(self) -> float:
        return self.manager.gas_share

    def step(self, state: State) -> list[str]:
        state.barred = state.barred | self._unoffered
        if self.blind:
            (state := state.copy()).meet(self._expected)
        return self.manager.step(state, self._most)
