"""The opening model at work in a game: what the enemy is believed to be playing, and to have built."""

from mimicraft.openings.model import OpeningModel
from mimicraft.records.builds import parse_milestone
from mimicraft.records.state import State

OPENING_SECONDS = 420  # what is seen later no longer tells of the opening
AFRESH, SOON = 15, 20  # seconds: between two forecasts with nothing new seen; that a forecast looks ahead
LIKELY = 0.35  # an answer that is not needed costs less than one that is missing


class Lookout:
    def __init__(self, model: OpeningModel) -> None:
        self.model, self.belief = model, model.prior
        self._sightings, self._due = 0, 0.0

    def suspects(self, state: State) -> list[str] | None:
        """The enemy's likely items, seen or not; or None, if there is nothing new to say."""
        time, seen = state.time, state.sightings
        if time > OPENING_SECONDS or (time < self._due and len(seen) == self._sightings):
            return None
        self._sightings, self._due = len(seen), time + AFRESH
        self.belief, forecast = self.model.predict(seen, time), self.model.forecast(seen, time)
        first = [name for name in self.model.items.names if parse_milestone(name)[1] == 1]
        return [name for name in first if forecast.chance(name, time + SOON) >= LIKELY]
