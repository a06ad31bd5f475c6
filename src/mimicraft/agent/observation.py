"""What any engine tells an agent, and what it takes back. A place is a complex number: x + yj, in cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from mimicraft.errors import InputError, unknown_name
from mimicraft.micro.ground import Ground
from mimicraft.micro.view import Array
from mimicraft.records.state import State

UNITS = np.dtype(
    [
        ("at", "c16"),
        ("velocity", "c16"),
        ("life", "f8"),  # health and shields, less the damage on its way
        ("cooldown", "f8"),
        ("tag", "i8"),
        ("item", "i4"),  # in the state's `tree`; an enemy's, in its `enemy`
        ("target", "i8"),  # the tag of whom it attacked last, or -1
        ("stance", "?"),  # it is stimmed, sieged, burrowed or cloaked
        ("ready", "?"),  # not under construction
    ],
    align=True,
)
Action = Literal["move", "attack_move", "attack", "hold", "mine"]


@dataclass(frozen=True, eq=False)
class Map:
    """What is known before a game starts. Bases are in the order in which they are taken."""

    ground: Ground
    bases: Sequence[complex]
    enemy_bases: Sequence[complex]
    rallies: Sequence[complex]  # where an army guards one base, two, and so on


class Observation(NamedTuple):
    """The tables have the fields of `UNITS`."""

    state: State
    map: Map
    army: Array  # every own unit that is not a worker
    workers: Array
    buildings: Array
    enemies: Array  # in view now, buildings too
    remembered: Array  # the enemy's buildings, as they were last seen
    kills: int


ACTIONS = get_args(Action)


class Command(NamedTuple):
    """It holds until the units get another. `to` and `target` are one for all, or one for each."""

    action: Action
    units: ArrayLike  # tags
    to: ArrayLike | None = None
    target: ArrayLike | None = None

    def checked(self) -> tuple[Array, Array, Array]:
        """Its tags, places and targets."""
        if self.action not in ACTIONS:
            raise unknown_name("action", self.action, ACTIONS)
        if self.action == "attack" and self.target is None:
            raise InputError("attack needs a target's tag; for a place, use attack_move")
        if self.action in ("move", "attack_move") and self.to is None:
            raise InputError(f"{self.action} needs a place, as x + yj")
        tags = np.array(self.units, np.int64, ndmin=1)
        to = np.array(0j if self.to is None else self.to, complex, ndmin=1)
        targets = np.array(-1 if self.target is None else self.target, np.int64, ndmin=1)
        if not {to.shape, targets.shape} <= {(1,), (len(tags),)} or not abs(to.sum()) < np.inf:
            raise InputError(
                "a command needs one finite place, as x + yj, and one target; or one for each unit"
            )
        return tags, to, targets


class Orders(NamedTuple):
    produce: Sequence[str] = ()  # what is not possible is left out
    commands: Sequence[Command] = ()
    gas_share: float = 1
    wait: float = 1  # seconds until it wants to look again
