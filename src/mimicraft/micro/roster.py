"""The kinds of unit in a fight, as arrays of what each does to each."""

from collections.abc import Iterable

import numpy as np

from mimicraft.rules.combat import Fighter

NEVER = -1000.0  # the reach of a unit against one that it cannot attack
MELEE_RANGE = 2.0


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
        self.reach = np.full((len(self.fighters),) * 2, NEVER, np.float32)  # from centre to centre
        self.blow = np.zeros_like(self.reach)  # of one attack, once the shields are down
        self.dps = np.zeros_like(self.reach)
        for a, attacker in enumerate(self.fighters):
            for v, victim in enumerate(self.fighters):
                if weapon := attacker.weapon_against(victim):
                    hit = (weapon.damage_to(victim) - victim.armour) * weapon.share_on(victim)
                    self.reach[a, v] = weapon.range + (attacker.radius + victim.radius) * (not from_centres)
                    self.blow[a, v] = weapon.hits * max(hit, 0.5)
                    self.dps[a, v] = self.blow[a, v] / weapon.cooldown
        self.firepower = self.dps.max(axis=1, initial=0)
        self.longest = self.reach.max(axis=1, initial=0)

    def strength(self, kind: np.ndarray, life: np.ndarray) -> np.ndarray:
        """The root counts a hurt unit for more than its life, since it fires as a fresh one does."""
        strength: np.ndarray = np.sqrt(life.clip(0) * (self.firepower[kind] + 1))
        return strength
