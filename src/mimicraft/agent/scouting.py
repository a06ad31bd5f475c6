"""A worker goes round the enemy's first two bases, and comes back if it lives."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from mimicraft.agent.observation import Command, Map, Observation

TRIPS = (50.0, 190.0)  # when it leaves
ROUND, STOPS, NEAR = 13, 8, 6  # the radius of its way round the main; cells from a stop
LONGEST_LEG = 60  # seconds
LEAST_WORKERS = 12


class Scouting:
    def __init__(self, trips: Sequence[float] = TRIPS) -> None:
        self._trips, self._stops = deque(sorted(trips)), deque[complex]()
        self._scout, self._due = -1, 0.0

    def command(self, seen: Observation) -> list[Command]:
        time, workers = seen.state.time, seen.workers
        if self._stops:
            at = workers["at"][workers["tag"] == self._scout]
            if not len(at):
                self._stops.clear()
                return []
            if abs(at[0] - self._stops[0]) > NEAR and time < self._due:
                return []
            self._stops.popleft()
        elif self._trips and time >= self._trips[0] and len(workers) >= LEAST_WORKERS:
            self._trips.popleft()
            self._scout, self._stops = int(workers["tag"][0]), deque(_tour(seen.map))
        else:
            return []
        self._due = time + LONGEST_LEG
        return [
            Command("move", [self._scout], self._stops[0]) if self._stops else Command("mine", [self._scout])
        ]


def _tour(known: Map) -> list[complex]:
    """By the natural, in and out. The round begins on the natural's side."""
    main, natural = known.enemy_bases[0], known.enemy_bases[:2][-1]
    inwards = known.bases[0] - main
    turns = np.angle(natural - main) + np.arange(STOPS) * 2 * np.pi / STOPS
    ring = main + ROUND * np.exp(1j * turns)
    _, room, _ = known.ground.at(np.zeros(1, np.intp), ring.real, ring.imag)
    in_front = ((ring - main) / inwards).real > -0.3 * ROUND / abs(inwards)
    return [natural, *ring[(room > 1) & in_front].tolist(), natural]
