"""A battle as it went, for watching."""

from typing import Any

import numpy as np

from mimicraft.arena.battles import CONTROLS
from mimicraft.arena.combat.engine import Combat
from mimicraft.micro.inference import Decision
from mimicraft.micro.reasons import reasons

MOST_REASONS = 100  # units on a side; past that they would make the page huge


class Recording:
    """Of a batch of one battle, with red in seat 0."""

    def __init__(self) -> None:
        self._frames: list[list[list[Any] | None]] = []

    def add(self, combat: Combat, decisions: dict[int, Decision]) -> None:
        units = combat.units[0]
        if not self._frames:
            self._combat, self._cooldown = combat, units["cooldown"].copy()
        fired_at = np.where(units["cooldown"] > self._cooldown, units["victim"], -1)
        self._cooldown = units["cooldown"].copy()
        figures = (
            np.column_stack([units["x"], units["y"], units["health"], units["shields"]]).round(2).tolist()
        )
        frame = [
            [*row, victim] if alive else None
            for row, victim, alive in zip(figures, fired_at.tolist(), units["alive"], strict=True)
        ]
        for seat, decision in decisions.items():
            rows = enumerate(frame[seat * combat.slots :][: combat.slots])
            living = [(slot, row) for slot, row in rows if row and decision.chances[0, slot].any()]
            for place, (slot, row) in enumerate(living):
                row.append((100 * decision.chances[0, slot]).round().astype(int).tolist())
                if decision.workings and combat.slots <= MOST_REASONS:
                    why = reasons(decision.workings, place, decision.option[0, slot], CONTROLS)
                    row.append("attacks; " * bool(decision.attacks[0, slot]) + str(why))
        self._frames.append(frame)

    def to_dict(self, red: str, blue: str, result: int) -> dict[str, Any]:
        """A frame has for each unit: x, y, health, shields, whom it fired at, its chances, and why."""
        combat, roster = self._combat, self._combat.roster
        keys = ("name", "health", "shields", "radius", "flies")
        return {
            "controllers": [red, blue],
            "result": result,
            "step": CONTROLS.step,
            "headings": CONTROLS.headings[:-1].tolist(),
            "blocked": combat.ground.occupation[0].tolist(),
            "height": combat.ground.height[0].tolist(),
            "kinds": [{key: getattr(fighter, key) for key in keys} for fighter in roster.fighters],
            "reach": roster.reach.tolist(),
            "dps": roster.dps.tolist(),
            "units": combat.units["kind"][0].tolist(),
            "frames": self._frames,
        }
