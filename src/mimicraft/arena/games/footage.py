"""A game as it went, for watching."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mimicraft.agent.lookout import Lookout
from mimicraft.agent.player import Agent, Player
from mimicraft.arena.games.battlefield import SLOTS
from mimicraft.arena.games.game import Match
from mimicraft.arena.games.maps import turned

FRAME_SECONDS = 1.0
TENTHS = 10


class Footage:
    """From one seat's side. A frame lists only the pieces that have changed since the one before."""

    def follow(self, match: Match, seat: int, player: Player | None) -> None:
        self._match, self._seat = match, seat
        self._agent = agent = player if isinstance(player, Agent) else None
        self._lookout = agent.openings if agent and isinstance(agent.openings, Lookout) else None
        self._before = np.zeros((len(match.field.units), 7), int)
        self._cooldown = match.field.units["cooldown"].copy()
        self._frames: list[dict[str, Any]] = []

    def add(self, match: Match) -> None:
        if self._frames and match.time < self._frames[-1]["time"] + FRAME_SECONDS and not match.over:
            return
        units, kinds, seat = match.field.units, match.field.combat.kinds, self._seat
        full = (kinds["health"] + kinds["shields"])[units["kind"]]
        life = np.ceil(TENTHS * (units["health"] + units["shields"]) / full)
        known = (units["tags"][:, seat] >= 0) & (kinds["size"][units["kind"]] > 0)
        sight = np.where(units["seen"] | (np.arange(len(units)) // SLOTS == seat), 2, known)
        columns = (units["kind"], units["x"] * TENTHS, units["y"] * TENTHS, life, sight, units["unbuilt"] > 0)
        now = np.column_stack([units["alive"], *columns]).astype(int) * units["alive"][:, None]
        changed = np.flatnonzero((now != self._before).any(axis=1))
        firing = np.flatnonzero(
            units["alive"] & (units["cooldown"] > np.maximum(self._cooldown - FRAME_SECONDS, 0) + 0.01)
        )
        self._before, self._cooldown = now, units["cooldown"].copy()
        states = match.states[:: 1 - 2 * seat]
        agent, lookout = self._agent, self._lookout
        self._frames.append(
            {
                "time": match.time,
                "changes": np.column_stack([changed, now[changed]]).ravel().tolist(),
                "shots": np.column_stack([firing, units["victim"][firing]]).ravel().tolist(),
                "banks": [
                    [round(n) for n in (s.minerals, s.gas, s.supply, min(s.supply_cap, s.rules.supply_cap))]
                    for s in states
                ],
                "doing": getattr(agent and agent.tactics, "doing", ""),
                "belief": [round(100 * lookout.belief[name]) for name in lookout.model.prior]
                if lookout
                else [],
            }
        )

    def to_dict(self, names: Sequence[str], strategies: Sequence[str], winner: int | None) -> dict[str, Any]:
        """A change is: slot, alive, kind, x, y, life, sight (0 unknown, 1 remembered, 2 in view), unbuilt."""
        match, lookout = self._match, self._lookout
        ground, keys = match.arena.maps[0].ground, ("name", "radius", "size", "sight", "flies")
        patches = [turned(at, seat) for seat in range(2) for base in match.arena.bases for at in base.patches]
        return {
            "names": names,
            "races": [state.tree.race for state in match.states[:: 1 - 2 * self._seat]],
            "strategies": strategies,
            "result": 0 if winner is None else 1 if winner == self._seat else -1,
            "map": match.arena.name,
            "seat": self._seat,
            "slots": SLOTS,
            "ground": [
                "".join(map(str, row)) for row in np.where(ground.occupation[0], 2, ground.height[0]).tolist()
            ],
            "patches": [[round(at.real, 1), round(at.imag, 1)] for at in patches],
            "kinds": [{key: getattr(one, key) for key in keys} for one in match.field.combat.roster.fighters],
            "openings": list(lookout.model.prior) if lookout else [],
            "sightings": [[seen.time, seen.item] for seen in match.states[self._seat].sightings],
            "frames": self._frames,
        }
