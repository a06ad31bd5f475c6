"""What a squad knows when it decides, for any number of fights at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.micro.ground import Ground
from mimicraft.micro.roster import Roster

Array = NDArray[Any]
MODES = ("scout", "move", "position", "fight")
SCOUT, MOVE, POSITION, FIGHT = range(4)
MOST_UNITS = 1000  # on a side
FAR = 500.0  # where the units that only fill out an array stand
PIECE = 600_000  # numbers in the largest array of a piece; more would leave the processor's cache


@dataclass(frozen=True)
class Controls:
    """How an engine takes orders."""

    step: float  # seconds between them
    directions: int = 8
    chases: bool = True  # an attack order brings a unit into range

    @cached_property
    def headings(self) -> Array:
        """(options, 2): clockwise from north, and last, staying."""
        turns = np.arange(self.directions) * 2 * np.pi / self.directions
        return (
            np.vstack([np.column_stack([np.sin(turns), np.cos(turns)]), (0, 0)]).round(9).astype(np.float32)
        )


class Squad(NamedTuple):
    """Arrays by (fight, unit), or a number for all."""

    present: Any
    kind: Any  # in the roster
    x: Any
    y: Any
    life: Any  # health and shields, less the damage on its way
    cooldown: Any
    target: Any  # whom it attacked last, as a place in the other squad; else -1

    def mean(self, values: Array) -> Array:
        """Over the units that are present, in a `Piece`."""
        mean: Array = np.einsum("nb,nb->b", values, self.present) / np.maximum(self.present.sum(axis=0), 1)
        return mean


class Mind(NamedTuple):
    """What only a squad's own units have; arrays as in `Squad`."""

    mode: Any
    goal_x: Any
    goal_y: Any
    vx: Any
    vy: Any
    luck: Any  # uniform from 0 to 1


@dataclass(frozen=True)
class View:
    own: Squad
    enemies: Squad
    mind: Mind
    lull: Array  # by fight: seconds since anyone was hit
    maps: Array  # by fight: which of the ground's
    roster: Roster
    ground: Ground | None
    controls: Controls
    hill: Array | None = None  # by fight: high ground that neither holds lies on the way to the enemy

    def pieces(self) -> Iterator["Piece"]:
        """Fights of like size together, without their dead."""
        own, own_order, own_count = _packed((*self.own, *self.mind))
        enemies, enemy_order, enemy_count = _packed(self.enemies)
        size = np.maximum(own_count, enemy_count)
        waiting = np.argsort(-size, kind="stable")
        while len(waiting):
            largest = size[waiting[0]]
            numbers = len(self.controls.headings) * largest * (largest + 16)
            fights, waiting = np.split(waiting, [max(PIECE // numbers, 1)])
            slots = own_order[fights, : own_count[fights].max()].T
            enemy_slots = enemy_order[fights, : enemy_count[fights].max()].T
            mine, theirs = _gathered(own, fights, slots, FAR), _gathered(enemies, fights, enemy_slots, -FAR)
            fields = len(Squad._fields)
            yield Piece(
                self, fights, slots, enemy_slots, Squad(*mine[:fields]), Squad(*theirs), Mind(*mine[fields:])
            )


class Piece(NamedTuple):
    """Some of a view's fights. Its arrays are by (unit, fight), so that NumPy's inner loops are long."""

    view: View
    fights: Array
    slots: Array  # where each unit is in the view
    enemy_slots: Array
    own: Squad
    enemies: Squad
    mind: Mind


def _packed(fields: tuple[Any, ...]) -> tuple[Array, Array, Array]:
    present = fields[0]
    packed = np.empty((len(fields), *present.shape), np.float32)
    for row, field in zip(packed, fields, strict=True):
        row[...] = field
    return packed, np.argsort(~present, axis=1, kind="stable"), np.maximum(present.sum(axis=1), 1)


def _gathered(packed: Array, fights: Array, slots: Array, far: float) -> Array:
    rows: Array = packed.reshape(len(packed), -1).take(fights * packed.shape[2] + slots, axis=1)
    squad = Squad(*rows[: len(Squad._fields)])
    squad.x[squad.present == 0] = far
    return rows
