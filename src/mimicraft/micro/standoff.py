"""How each unit stands to each enemy."""

import numpy as np

from mimicraft.micro.roster import Roster
from mimicraft.micro.view import Array, Piece, Squad

LOOK_AHEAD = 0.5  # seconds; an option is judged by where it leads in this time
NO_VICTIM = 1e4


class Standoff:
    """Pairs are by (enemy, unit, fight). A gap is how far outside a weapon's range its victim is."""

    def __init__(self, piece: Piece, habits: dict[str, Array]) -> None:
        own, enemies, roster, controls = piece.own, piece.enemies, piece.view.roster, piece.view.controls
        self.kind, self.enemy_kind = own.kind.astype(np.intp), enemies.kind.astype(np.intp)
        pair = self.kind * len(roster.fighters) + self.enemy_kind[:, None]
        self.reach, self.blow, self.enemy_reach, self.enemy_blow, self.enemy_dps = (
            matrix.take(pair)
            for matrix in (roster.reach, roster.blow, roster.reach.T, roster.blow.T, roster.dps.T)
        )
        self.speed, enemy_speed = roster.speed[self.kind], roster.speed[self.enemy_kind]
        east, north = enemies.x[:, None] - own.x, enemies.y[:, None] - own.y
        distance = hypot(east, north)
        self.nearest = distance.min(axis=0)

        enemy_gap = distance - self.enemy_reach
        least = enemy_gap.min(axis=1)
        nearest = enemy_gap == least[:, None]
        # An enemy is taken to keep its target while that is in range, and else to turn on the nearest.
        kept = (enemies.target[:, None] == piece.slots.astype(np.float32)) & (enemy_gap < 0)
        self.aimed_at = kept | (nearest & ~kept.any(axis=1)[:, None])

        # One with nobody in range is taken to close in.
        pull = nearest.astype(np.float32)
        way_x, way_y = -np.einsum("mnb,mnb->mb", pull, east), -np.einsum("mnb,mnb->mb", pull, north)
        walk = enemy_speed * LOOK_AHEAD * (least > 0) * (least < 20) * habits["lead"]
        if controls.chases:
            walk = np.minimum(walk, least.clip(0)) / hypot(way_x, way_y)
        else:
            headings = controls.headings[:-1].T
            way_x, way_y = headings[:, (np.dstack([way_x, way_y]) @ headings).argmax(axis=2)]
        self.east, self.north = east + (way_x * walk)[:, None], north + (way_y * walk)[:, None]
        self.distance = hypot(self.east, self.north)

        # The gap when its next shot could leave.
        soon = distance + np.minimum(self.distance - distance, 0) * (
            controls.step / LOOK_AHEAD * controls.chases
        )
        self.gap = soon - self.reach
        steps = np.abs(habits["lunge"] + habits["charge"] * roster.melee[self.kind])
        lunge = self.speed * (controls.step * controls.chases) * steps
        self.in_range = (self.gap < lunge) & (enemies.life > 0)[:, None]
        self.ready = own.cooldown <= controls.step
        self.shots = self.in_range & self.ready
        self.can_engage = self.in_range.any(axis=0)
        self.can_fire = self.can_engage & self.ready
        # The damage that each enemy could be dealt in this step.
        self.volley = np.einsum("mnb,mnb->mb", self.shots.astype(np.float32), self.blow)


def nearest_victims(own: Squad, enemies: Squad, roster: Roster) -> tuple[Array, Array]:
    """By (fight, unit): the nearest enemy that each can attack, and how far; over `NO_VICTIM` if none."""
    distance = hypot(enemies.x[:, None] - own.x[..., None], enemies.y[:, None] - own.y[..., None])
    distance += np.float32(NO_VICTIM) * (
        (roster.blow.take(own.kind[..., None] * len(roster.blow) + enemies.kind[:, None]) == 0)
        | ~enemies.present[:, None]
    )
    return distance.argmin(axis=2), distance.min(axis=2)


def hypot(x: Array, y: Array) -> Array:
    """Many times quicker than NumPy's, and never quite zero."""
    squared = x * x
    squared += y * y
    squared += 1e-9
    root: Array = np.sqrt(squared, out=squared)
    return root
