"""The component that tells what the enemy is opening with."""

import os
from typing import Any

from mimicraft.adapters.sc2.choice import Source, check_start, choose, loaded
from mimicraft.adapters.sc2.frame import frame_of
from mimicraft.adapters.sc2.ids import Catalog
from mimicraft.adapters.sc2.spotter import Spotter
from mimicraft.agent.lookout import AFRESH, OPENING_SECONDS
from mimicraft.errors import InputError
from mimicraft.openings.model import Forecast
from mimicraft.openings.opponents import Opponents
from mimicraft.records.game import Sighting
from mimicraft.records.state import State


class OpeningTracker:
    """Make it in `on_start`, and call `step` in every `on_step`. `history` is a file of opponents' habits."""

    def __init__(self, bot: Any, *models: Source, history: str | os.PathLike[str] | None = None) -> None:
        frame_of(bot)
        self._bot, self._models, self._history = bot, loaded(bot, models), Opponents(history)
        self._take_up()
        if self._state.enemy.race != self._expected:
            raise InputError(f"the enemy is {bot.enemy_race.name}, and no model is for that match-up")

    def _take_up(self) -> None:
        bot, self._enemy = self._bot, self._bot.enemy_race
        model, enemy = choose(self._models, bot)
        check_start(model, bot)
        self._expected, self._model = model.production.matchup.enemy, model.openings
        catalog = Catalog.live(model.production.rules, bot.game_data)
        self._state = State(catalog.rules, bot.race.name, enemy)
        self._spotter, self._seen, self._due = Spotter(self._state, catalog), 0, 0.0
        self._prior = self._history.prior(bot.opponent_id or "", self._model.prior)
        self.belief = dict(sorted(self._prior.items(), key=lambda entry: -entry[1]))

    @property
    def sightings(self) -> list[Sighting]:
        return self._state.sightings

    def step(self) -> dict[str, float]:
        """Each opening's probability, likeliest first; none, for a Random enemy of a race with no model."""
        if self._bot.enemy_race != self._enemy:
            self._take_up()
        self._spotter.update(frame := frame_of(self._bot))
        if self._state.enemy.race != self._expected:
            self.belief = {}
        elif frame.time <= OPENING_SECONDS and (frame.time >= self._due or len(self.sightings) != self._seen):
            self._seen, self._due = len(self.sightings), frame.time + AFRESH
            self.belief = self._model.predict(self.sightings, frame.time, prior=self._prior)
        return self.belief

    def forecast(self) -> Forecast:
        """What the enemy has probably built, and will."""
        return self._model.forecast(self.sightings, self._bot.time)

    def remember(self) -> None:
        """In `on_end`: count this game towards the opponent's habits."""
        if self._bot.opponent_id:
            self._history.remember(self._bot.opponent_id, self.belief)
