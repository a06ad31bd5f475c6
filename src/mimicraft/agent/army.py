"""The units that march, and how they keep together."""

import numpy as np

from mimicraft.agent.observation import Command, Observation
from mimicraft.agent.roles import roles
from mimicraft.micro.view import Array

CHARGES = 12  # cells between the army's middle and an enemy
TOGETHER = 0.7  # of its might; with less, it waits for the rest
CORE, QUICKER = (
    0.3,
    1.2,
)  # the slowest share of its might sets the pace; what is so much quicker keeps to that
AHEAD = 3  # cells


class Army:
    def __init__(self, seen: Observation) -> None:
        own, units = roles(seen.state.tree), seen.army
        marches = own.marches[units["item"]]
        items = units["item"][marches]
        self.tags, self.at, self.might = (
            units["tag"][marches],
            units["at"][marches],
            own.might(units)[marches],
        )
        self.armed, self.whole = own.armed[items], float(self.might.sum())
        self.centre, self._core = 0j, self.armed
        if self.armed.any():
            speed = own.speed[items]
            order = speed.argsort()
            order = order[self.armed[order]]
            slowest = self.might[order].cumsum()
            pace = speed[order[slowest.searchsorted(CORE * slowest[-1])]]
            self._core = self.armed & (speed <= QUICKER * pace)
            self.centre = _middle(self.at[self._core])
        self.off: Array = np.abs(self.at - self.centre)
        self._spread = 3 + len(items) ** 0.5

    @property
    def gathered(self) -> bool:
        return bool(self.might @ (self.off < 1.5 * self._spread) >= TOGETHER * self.whole)

    def near(self, at: complex, within: float) -> float:
        return float(self.might @ (np.abs(self.at - at) < within))

    def advance(self, to: complex, enemy: bool, waits: bool = False) -> list[Command]:
        """What is quick or astray makes for the middle, until that is near enough to an `enemy` to charge."""
        centre, far = self.centre, abs(to - self.centre)
        goes = self._core & (self.off < self._spread) & (not waits)
        if enemy and far < CHARGES:
            goes = self.armed
        ahead = centre + AHEAD * (to - centre) / max(far, AHEAD) * (enemy and not waits)
        return [Command("attack_move", self.tags[goes], to), Command("attack_move", self.tags[~goes], ahead)]


def _middle(at: Array) -> complex:
    """A unit's place, since the mean may be off the ground or between two groups."""
    median = complex(*(np.sort(axis)[len(axis) // 2] for axis in (at.real, at.imag)))
    return complex(at[np.abs(at - median).argmin()])
