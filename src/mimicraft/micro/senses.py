"""What a unit senses in each direction. Readings are by (option, unit, fight); the last option is to stay."""

from math import prod

import numpy as np

from mimicraft.micro.ground import Ground
from mimicraft.micro.standoff import LOOK_AHEAD, Standoff, hypot
from mimicraft.micro.view import MOVE, POSITION, Array, Piece

Readings = dict[str, Array]
ROUNDING = 1e-3  # keeps a squared distance from going under zero
OUT_OF_IT = 20  # a gap beyond which a unit is no part of the line


class Scratch:
    """Keeps the largest arrays between decisions: fresh memory for them would take a quarter of the time."""

    def __init__(self) -> None:
        self._kept: dict[str, Array] = {}

    def array(self, name: str, *shape: int) -> Array:
        if name not in self._kept or len(self._kept[name]) < prod(shape):
            self._kept[name] = np.empty(prod(shape), np.float32)
        return self._kept[name][: prod(shape)].reshape(shape)


def sense(
    piece: Piece, standoff: Standoff, wanted: Array, habits: dict[str, Array], scratch: Scratch
) -> Readings:
    options = _Options(piece, standoff, scratch)
    read = options.own_way() | options.enemies(np.abs(habits["blur"])) | options.targets(wanted)
    read |= options.allies(read["range"], np.abs(habits["elbow"]))
    return read if piece.view.ground is None else read | options.ground(piece.view.ground)


class _Options:
    def __init__(self, piece: Piece, standoff: Standoff, scratch: Scratch) -> None:
        self.scratch = scratch
        self.piece, self.standoff, self.headings = piece, standoff, piece.view.controls.headings
        self.east, self.north = self.headings.T[..., None, None]
        self.stay = ((self.east == 0) & (self.north == 0)).astype(np.float32)
        self.stride = standoff.speed * LOOK_AHEAD + 1e-3
        self.x, self.y = piece.own.x + self.east * self.stride, piece.own.y + self.north * self.stride
        self.radius = piece.view.roster.radius[standoff.kind]

    def own_way(self) -> Readings:
        own, mind = self.piece.own, self.piece.mind
        left = hypot(mind.goal_x - self.x, mind.goal_y - self.y)
        bearing = (self.east * (mind.goal_x - own.x) + self.north * (mind.goal_y - own.y)) / left[-1]
        # A position can be overshot. Any other goal is a point on a path, and gives only a direction.
        objective = np.where(mind.mode == POSITION, (left[-1] - left) / self.stride, bearing)
        momentum = (self.east * mind.vx + self.north * mind.vy) * (LOOK_AHEAD / self.stride)
        return {"objective": objective, "momentum": momentum, "stand": self.stay}

    def enemies(self, blur: Array) -> Readings:
        """One array by (option, enemy, unit, fight) holds distances, then gaps, then exposure."""
        standoff, enemies = self.standoff, self.piece.enemies
        gap = self._squared_distances(standoff.east, standoff.north, less=-ROUNDING)
        np.sqrt(gap, out=gap)
        read = {"enemies": 1.5 + self.radius - gap.min(axis=1)}
        gap -= standoff.reach
        read["range"] = gap.min(axis=1)
        gap += standoff.reach - standoff.enemy_reach
        read["threat"] = gap.min(axis=1)
        # How far it would be ahead of the unit that each enemy has nearest.
        ahead = np.subtract(
            (gap[-1].min(axis=1) + 0.75)[:, None], gap, out=self.scratch.array("ahead", *gap.shape)
        )
        shares = enemies.present / (1.5 * enemies.present.sum(axis=0).clip(1))
        read["front"] = np.einsum("dmnb,mb->dnb", ahead.clip(0, 1.5, out=ahead), shares)

        gap *= -1 / (0.1 + blur)
        exposed = gap.clip(-0.5, 0.5, out=gap)
        exposed += 0.5
        life = self.piece.own.life.clip(1)
        damage = np.einsum("dmnb,mnb->dnb", exposed, standoff.enemy_dps)
        read["damage"], read["gradient"] = damage / life, (damage - damage[-1]) / (damage + damage[-1] + 1)
        aimed = standoff.enemy_blow * standoff.aimed_at
        read["aimed"] = np.einsum("dmnb,mnb->dnb", exposed, aimed) / life
        aimed *= ((enemies.cooldown > 0.1) & (enemies.cooldown < LOOK_AHEAD + 0.1)).astype(np.float32)[
            :, None
        ]
        read["dodge"] = np.einsum("dmnb,mnb->dnb", exposed, aimed) / life
        return read

    def targets(self, wanted: Array) -> Readings:
        standoff = self.standoff
        pair = wanted * wanted.size + np.arange(wanted.size).reshape(wanted.shape)
        east, north, reach = (pairs.take(pair) for pairs in (standoff.east, standoff.north, standoff.reach))
        short = np.maximum(
            hypot(east - self.east * self.stride, north - self.north * self.stride) - reach, -0.3
        )
        can_kill = (standoff.shots & (standoff.volley >= self.piece.enemies.life)[:, None]).any(axis=0)
        shot = standoff.can_fire.astype(np.float32) + can_kill
        return {"wanted": (short - short[-1]) / self.stride, "shot": self.stay * shot}

    def allies(self, gap: Array, elbow_room: Array) -> Readings:
        own, mind = self.piece.own, self.piece.mind
        # On the march, allies will have moved on too.
        ahead = (mind.mode == MOVE) * np.float32(LOOK_AHEAD)
        ally_x, ally_y = own.x + mind.vx * ahead, own.y + mind.vy * ahead
        east, north = ally_x[:, None] - own.x, ally_y[:, None] - own.y
        np.einsum("nnb->nb", east)[...] = 100  # a unit is not in its own way
        elbows = (2 * self.radius + elbow_room) ** 2
        crowd = self._squared_distances(east, north, less=elbows)
        read = {"allies": crowd.clip(-np.inf, 0, out=crowd).sum(axis=1) / -elbows}

        centre_x, centre_y = own.mean(ally_x), own.mean(ally_y)
        outline = 1 + 1.5 * np.sqrt(own.present.sum(axis=0)) * own.mean(self.radius)
        read["flock"] = hypot(self.x - centre_x, self.y - centre_y) / outline
        gap = np.minimum(gap, OUT_OF_IT)
        read["line"] = gap - own.mean(gap[-1])
        front_x, front_y = own.mean(mind.goal_x) - centre_x, own.mean(mind.goal_y) - centre_y
        apart = hypot(front_x, front_y)
        read["flank"] = (self.east * front_y - self.north * front_x) / apart
        aside = ((own.x - centre_x) * front_y - (own.y - centre_y) * front_x) / apart
        read["fan"] = read["flank"] * (aside / 2).clip(-1, 1)
        return read

    def ground(self, ground: Ground) -> Readings:
        view = self.piece.view
        walks = view.roster.walks[self.standoff.kind]
        occupation, room, height = ground.at(view.maps[self.piece.fights], self.x, self.y)
        return {
            "occupation": occupation * walks,
            "room": room * walks,
            "height": (height - height[-1]) * walks,
        }

    def _squared_distances(self, east: Array, north: Array, less: Array | float) -> Array:
        """(option, other, unit, fight): from where each option leads, as one product of matrices."""
        terms = self.scratch.array("terms", 4, *east.shape)
        np.multiply(east, -2 * self.stride, out=terms[0])
        np.multiply(north, -2 * self.stride, out=terms[1])
        terms[2] = self.stride * self.stride
        np.add(east * east, north * north - less, out=terms[3])
        factors = np.ones((len(self.headings), 4), np.float32)
        factors[:, :2], factors[-1, 2] = self.headings, 0
        squared = self.scratch.array("squared", len(factors), *east.shape)
        np.matmul(factors, terms.reshape(4, -1), out=squared.reshape(len(factors), -1))
        return squared
