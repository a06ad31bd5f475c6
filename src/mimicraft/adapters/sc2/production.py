"""The component that produces."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mimicraft.adapters.sc2.casting import Casting
from mimicraft.adapters.sc2.choice import Source, choose, loaded
from mimicraft.adapters.sc2.frame import Frame, frame_of
from mimicraft.adapters.sc2.hands import Hands
from mimicraft.adapters.sc2.ids import Catalog
from mimicraft.adapters.sc2.ledger import Ledger
from mimicraft.adapters.sc2.mining import Mining
from mimicraft.adapters.sc2.spotter import Spotter
from mimicraft.errors import InputError
from mimicraft.models.model import Model
from mimicraft.openings.opponents import Opponents
from mimicraft.production.learner import Intention
from mimicraft.records.state import State

REACTION, CHORES, FIRST_WORKER = 0.25, 1.0, 10  # seconds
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
        self._models, self._strategy, self._history = loaded(bot, models), strategy, history
        self._rng, self._due, self._chores_due, self.mining = np.random.default_rng(seed), 0.0, 0.0, Mining()
        self._take_up(self._frame)
        workers, rules = bot.supply_workers, self.state.rules
        if bot.time < FIRST_WORKER and not bot.supply_army and workers != rules.workers:
            raise InputError(
                f"the model is for {rules.workers} starting workers, and this game has {workers}. "
                "Learn one from this patch's replays: "
                f"mimicraft learn REPLAYS --matchup {self.model.matchup} --workers {workers} -o my.model"
            )

    def _take_up(self, frame: Frame) -> None:
        """At the start, and again when a Random enemy has shown its race."""
        bot, self._enemy = frame.bot, frame.bot.enemy_race
        self.model, enemy = choose(self._models, bot)
        self.catalog = Catalog(Catalog(self.model.production.rules).priced(bot.game_data), bot.game_data)
        self._ledger = Ledger(frame, self.catalog, bot.race.name, enemy)
        self.state = state = self._ledger.state
        self.spotter, self.casting = Spotter(state, self.catalog), Casting(self.catalog, state)
        self.spotter.update(frame)
        self._hands = Hands(frame, self.catalog, self._ledger, self.mining)
        known = self._history and bot.opponent_id
        self.prior = (
            self._history.prior(bot.opponent_id, self.model.openings.prior)
            if self._history and known
            else None
        )
        self.adviser = Adviser(self.model, self.catalog, state, self._rng, self._strategy, self.prior)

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
            if self._bot.enemy_race != self._enemy:
                self._take_up(frame)
            else:
                self._ledger.update(frame)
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

    async def give(self, names: Sequence[str]) -> list[str]:
        """Carry out orders, the model's or your own, as far as they can be. Says which were."""
        frame = self.observe()
        given = await self._hands.give([self.state.tree.item(name).name for name in names], frame)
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
        self.manager, self._blank = model.manager(rng, strategy, prior=prior), model.state()
        self._most = ORDERS_A_STEP if self.manager.policy.agreement == 1 else None
        self.blind = self._blank.enemy.race != state.enemy.race
        self._unoffered = np.isin(state.tree.names, list(catalog.ability), invert=True)

    @property
    def gas_share(self) -> float:
        return self.manager.gas_share

    def step(self, state: State) -> list[str]:
        state.barred = state.barred | self._unoffered
        if self.blind:
            state, blank = state.copy(), self._blank
            state.enemy, state.known, state.suspected, state.sightings = (
                blank.enemy,
                blank.known,
                blank.suspected,
                [],
            )
        return self.manager.step(state, self._most)
