"""Noticing intruders, and pulling workers against them."""

from typing import NamedTuple

import numpy as np

from mimicraft.agent.observation import Command, Observation
from mimicraft.agent.roles import roles
from mimicraft.micro.view import Array

AT_THE_GATES, SAME_GROUP, AMONG_WORKERS = 13, 16, 16  # cells
WORTH_NOTICE = 30  # more than a scout


class Intrusion(NamedTuple):
    at: complex
    might: float
    walks: bool


class Defence:
    def __init__(self) -> None:
        self._pulled: Array = np.zeros(0, np.int32)

    def intrusion(self, seen: Observation, rally: complex) -> Intrusion | None:
        """The group that is nearest to a building, or to where the army gathers."""
        enemies = seen.enemies
        if not len(enemies):
            return None
        theirs = roles(seen.state.enemy)
        might, at = theirs.might(enemies), enemies["at"]
        if might.sum() < WORTH_NOTICE:
            return None
        armed = might.nonzero()[0]
        off = np.abs(at[armed, None] - np.append(seen.buildings["at"], rally)).min(axis=1)
        first = armed[off.argmin()]
        group = float(might @ (np.abs(at - at[first]) < SAME_GROUP))
        if off.min() > AT_THE_GATES or group < WORTH_NOTICE:
            return None
        return Intrusion(complex(at[first]), group, not theirs.flies[enemies["item"][first]])

    def pull(self, seen: Observation, intrusion: Intrusion | None, army: float) -> list[Command]:
        """Workers fight only where they turn a lost fight into a won one."""
        before, commands = self._pulled, []
        if not (intrusion or len(before)):
            return []
        self._pulled = before[:0]
        if intrusion and intrusion.walks and intrusion.might > army:
            near = seen.workers[np.abs(seen.workers["at"] - intrusion.at) < AMONG_WORKERS]
            joined = army + roles(seen.state.tree).might(near).cumsum()
            if len(near) and joined[-1] > intrusion.might:
                self._pulled = near["tag"][: np.searchsorted(joined, 1.5 * intrusion.might) + 1]
                commands.append(Command("attack_move", self._pulled, intrusion.at))
        return [*commands, Command("mine", np.setdiff1d(before, self._pulled))]
