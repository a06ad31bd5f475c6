"""The opening model at work in a game: what the enemy is believed to be playing, and to have built."""

import numpy as np

from mimicraft.agent.observation import Observation
from mimicraft.openings.model import OpeningModel
from mimicraft.records.builds import milestone, parse_milestone
from mimicraft.records.state import State

OPENING_SECONDS = 420  # what is seen later no longer tells of the opening
AFRESH, SOON = 15, 20  # seconds: between two forecasts with nothing new seen; that a forecast looks ahead
LIKELY = 0.35  # an answer that is not needed costs less than one that is missing
RUSHES = 130, 360  # when they come
EXPANDS_BY, ONE_BASE = 240, 0.5  # with less than this chance of an expansion by then, a rush is feared
IN_SIGHT = 8  # cells


class Lookout:
    def __init__(self, model: OpeningModel, prior: dict[str, float] | None = None) -> None:
        self.model, self.belief, self._prior = model, prior or model.prior, prior
        self._sightings, self._due, self._expands = 0, 0.0, 1.0

    def suspects(self, seen: Observation) -> list[str]:
        """The enemy's likely items, seen or not; or none, if there is nothing new to say."""
        time, sightings = seen.state.time, seen.state.sightings
        if time > OPENING_SECONDS:
            return []
        natural = seen.map.enemy_bases[:2][-1]
        looks = any((np.abs(own["at"] - natural) < IN_SIGHT).any() for own in (seen.workers, seen.army))
        if time < self._due and len(sightings) == self._sightings and not looks:
            return []
        self._sightings, self._due = len(sightings), time + AFRESH
        self.belief = self.model.predict(sightings, time, prior=self._prior)
        forecast = self.model.forecast(sightings, time)
        enemy, known = seen.state.enemy, self.model.items.names
        hall = milestone(enemy.names[int(enemy.roles["townhall"].argmax())], 2)
        if hall not in known or any(milestone(one.item, one.number) == hall for one in sightings):
            self._expands = 1
        elif looks:  # the natural is empty, so only a later start is left
            by_now, by_then = (forecast.chance(hall, max(at, time)) for at in (0, EXPANDS_BY))
            self._expands = (by_then - by_now) / max(1 - by_now, 1e-6)
        first = [name for name in known if parse_milestone(name)[1] == 1]
        return [name for name in first if forecast.chance(name, time + SOON) >= LIKELY]

    def expects_a_rush(self, state: State) -> bool:
        """An enemy that stays on one base, while we do not, is about to attack."""
        if not (RUSHES[0] < state.time < RUSHES[1] and self._expands < ONE_BASE):
            return False
        return bool(state.made @ state.tree.roles["townhall"] > 1)
