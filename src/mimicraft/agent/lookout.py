"""The opening model at work in a game: what the enemy is believed to be playing, and to have built."""

from mimicraft.openings.model import OpeningModel
from mimicraft.records.builds import milestone, parse_milestone
from mimicraft.records.state import State

OPENING_SECONDS = 420  # what is seen later no longer tells of the opening
AFRESH, SOON = 15, 20  # seconds: between two forecasts with nothing new seen; that a forecast looks ahead
LIKELY = 0.35  # an answer that is not needed costs less than one that is missing
RUSHES, ONE_BASE, SAFE_ARMY = (
    (130, 360),
    0.5,
    1.0,
)  # when they come; the chance of an expansion; supply a worker


class Lookout:
    def __init__(self, model: OpeningModel) -> None:
        self.model, self.belief = model, model.prior
        self._sightings, self._due, self._expanded = 0, 0.0, 1.0

    def suspects(self, state: State) -> list[str] | None:
        """The enemy's likely items, seen or not; or None, if there is nothing new to say."""
        time, seen = state.time, state.sightings
        if time > OPENING_SECONDS or (time < self._due and len(seen) == self._sightings):
            return None
        self._sightings, self._due = len(seen), time + AFRESH
        self.belief, forecast = self.model.predict(seen, time), self.model.forecast(seen, time)
        hall = milestone(state.enemy.names[int(state.enemy.roles["townhall"].argmax())], 2)
        self._expanded = forecast.chance(hall, time + SOON) if hall in self.model.items.names else 1
        first = [name for name in self.model.items.names if parse_milestone(name)[1] == 1]
        return [name for name in first if forecast.chance(name, time + SOON) >= LIKELY]

    def fears_a_rush(self, state: State) -> bool:
        """An enemy that has stayed on one base is about to attack."""
        if not (RUSHES[0] < state.time < RUSHES[1] and self._expanded < ONE_BASE):
            return False
        workers = state.made @ state.tree.roles["worker"]
        return bool(state.supply - workers < SAFE_ARMY * workers)
