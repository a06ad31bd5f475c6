"""The kinds of unit in a fight, as arrays of what each does to each."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from mimicraft.rules.combat import Body, Fighter, Weapon

NEVER = -1000.0  # the reach of a unit against one that it cannot attack
MELEE_RANGE = 2.0
STRIKE = np.dtype(
    [("weapon", "i8"), *((name, "f8") for name in ("hits", "damage", "share", "range", "cooldown"))]
)


class Roster:
    """Matrices are by (attacker, victim). `from_centres` is for engines whose ranges ignore a unit's size."""

    def __init__(self, fighters: Iterable[Fighter], from_centres: bool = False) -> None:
        self.fighters = list(fighters)

        def each(values: Iterable[float]) -> np.ndarray:
            return np.fromiter(values, np.float32)

        self.life = each(f.health + f.shields for f in self.fighters)
        self.speed = each(f.speed for f in self.fighters)
        self.radius = each(f.radius for f in self.fighters)
        self.walks = each(not f.flies for f in self.fighters)
        self.melee = each(any(w.range <= MELEE_RANGE for w in f.weapons) for f in self.fighters)
        self.splashes = each(any(w.splash for w in f.weapons) for f in self.fighters)
        bodies = {body: at for at, body in enumerate(dict.fromkeys(f.body for f in self.fighters))}
        rows = b"".join(
            _strikes(f.weapons, tuple(bodies)) for f in self.fighters
        )  # NumPy joins records slowly
        by_body = np.frombuffer(rows, STRIKE).reshape(len(self.fighters), len(bodies))
        self.strikes = by_body.take([bodies[f.body] for f in self.fighters], axis=1)
        strikes, radius = self.strikes, np.array([f.radius * (not from_centres) for f in self.fighters])
        hit = (strikes["damage"] - [f.armour for f in self.fighters]) * strikes["share"]
        reach = np.where(strikes["hits"], strikes["range"] + (radius[:, None] + radius), NEVER)
        self.reach = reach.astype(np.float32)  # from centre to centre
        self.blow = (strikes["hits"] * np.maximum(hit, 0.5)).astype(np.float32)  # once the shields are down
        self.dps = self.blow / strikes["cooldown"].astype(np.float32)
        self.firepower = self.dps.max(axis=1, initial=0)
        self.longest = self.reach.max(axis=1, initial=0)

    def strength(self, kind: np.ndarray, life: np.ndarray) -> np.ndarray:
        """The root counts a hurt unit for more than its life, since it fires as a fresh one does."""
        strength: np.ndarray = np.sqrt(life.clip(0) * (self.firepower[kind] + 1))
        return strength


@lru_cache(maxsize=4096)
def _strikes(weapons: tuple[Weapon, ...], bodies: tuple[Body, ...]) -> bytes:
    """For each body, the first weapon that can hit it. Kept, since each upgrade needs a new roster."""

    def strike(body: Body) -> tuple[float, ...]:
        for at, w in enumerate(weapons):
            if w.hits_at(body):
                return at, w.hits, w.damage_to(body), w.share_on(body), w.range, w.cooldown
        return -1, 0, 0, 0, 0, 1

    return np.array([strike(body) for body in bodies], STRIKE).tobytes()
