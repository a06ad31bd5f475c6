"""Where the guest may build."""

from functools import lru_cache

import numpy as np

from mimicraft.adapters.sc2.ids import is_powered, needs_creep, needs_power
from mimicraft.adapters.sc2.walks import cell
from mimicraft.adapters.server.guest import Body, Guest
from mimicraft.adapters.server.refusal import require
from mimicraft.adapters.server.scenery import Scenery
from mimicraft.arena.games.forces import Forces, Piece
from mimicraft.arena.games.maps import SIZE, turned
from mimicraft.micro.ground import square
from mimicraft.micro.view import Array
from mimicraft.rules import Item
from mimicraft.rules.combat import combat_rules

HALL_CREEP, TUMOUR_CREEP = 12.5, 10
FROM_MINERALS, FROM_GAS = 6, 7  # a town hall's least distance
Marks = tuple[tuple[complex, float], ...]


def size_of(item: Item) -> int:
    return combat_rules("sc2").fighters[item.name].size


class Plots:
    def __init__(self, guest: Guest, enemy: Forces, scenery: Scenery) -> None:
        self._guest, self._enemy, self._scenery = guest, enemy, scenery

    def _standing(self, known: set[Piece] | None = None) -> list[tuple[complex, Piece]]:
        """The buildings on the ground: of the enemy's all, or those `known`."""
        own = [
            (body.at, body.piece)
            for body in self._guest.of_slot.values()
            if body.piece and "Flying" not in body.form
        ]
        theirs = (
            p for p in self._enemy.pieces.values() if p.spot is not None and (known is None or p in known)
        )
        return [(at, p) for at, p in own if p.item.kind == "building"] + [
            (turned(p.spot or 0, self._enemy.seat), p) for p in theirs
        ]

    def pathing(self, known: set[Piece] | None, deposits: bool = True) -> Array:
        blocking = tuple(
            (at, size_of(piece.item)) for at, piece in self._standing(known) if piece.spot is not None
        )
        free: Array = self._scenery.walkable & ~(self._scenery.footprints & deposits) & ~_squares(blocking)
        return free

    def creep(self, known: set[Piece] | None = None) -> Array:
        halls = [
            (at, HALL_CREEP)
            for at, piece in self._standing(known)
            if piece.item.race == "Zerg" and piece.item.role == "townhall" and not piece.job
        ]
        tumours = [
            (body.at, TUMOUR_CREEP)
            for body in self._guest.bodies.values()
            if body.form == "CreepTumorBurrowed"
        ]
        covered: Array = discs((*halls, *tumours)) & self._scenery.walkable
        return covered

    def pylons(self) -> list[Body]:
        return [body for body in self._guest.of_slot.values() if body.building and body.name == "Pylon"]

    def survey(self) -> "Survey":
        built = _squares(tuple((at, size_of(piece.item)) for at, piece in self._standing()))
        free = self._scenery.placeable & ~self._scenery.footprints & ~built
        return Survey(self._scenery, free, built, self.creep(), [pylon.at for pylon in self.pylons()])


class Survey:
    """The ground at one moment, for any number of questions."""

    def __init__(
        self, scenery: Scenery, free: Array, built: Array, creep: Array, pylons: list[complex]
    ) -> None:
        self._scenery, self._free, self._built, self._creep, self._pylons = (
            scenery,
            free,
            built,
            creep,
            pylons,
        )

    def walkable(self, at: complex) -> bool:
        inside = 0 <= at.real < SIZE and 0 <= at.imag < SIZE
        return inside and bool(self._scenery.walkable[cell(at)] and not self._built[cell(at)])

    def check_tumour(self, at: complex) -> None:
        require(self.walkable(at) and self._creep[cell(at)], "CantBuildTooFarFromCreepSource")

    def check_warp_in(self, at: complex) -> None:
        require(self.walkable(at), "CantBuildLocationInvalid")
        require(is_powered(at, self._pylons), "CantTrainTooFarFromTrainPowerSource")

    def check(self, item: Item, at: complex) -> complex:
        """The place on the grid where the building would stand."""
        size, deposits = size_of(item), self._scenery.deposits.values()
        at = complex(round(at.real - size / 2), round(at.imag - size / 2)) + size / 2 * (1 + 1j)
        cells = square(at, size)
        require(self._free[cells].shape == (size, size), "CantBuildLocationInvalid")
        if item.role == "gas":
            on_gas = any(one.is_gas and one.at == at for one in deposits)
            require(on_gas and not self._built[cells].any(), "CantBuildOnThat")
            return at
        require(self._free[cells].all(), "CantBuildLocationInvalid")
        if item.role == "townhall":
            near = any(abs(one.at - at) < (FROM_GAS if one.is_gas else FROM_MINERALS) for one in deposits)
            require(not near, "CantBuildTooCloseToResources")
        require(not needs_power(item) or is_powered(at, self._pylons), "CantBuildTooFarFromBuildPowerSource")
        require(not needs_creep(item) or self._creep[cells].all(), "CantBuildTooFarFromCreepSource")
        require(item.race == "Zerg" or not self._creep[cells].any(), "CantBuildTooCloseToCreepSource")
        return at


@lru_cache(maxsize=4)
def _squares(marks: Marks) -> Array:
    grid = np.zeros((SIZE, SIZE), bool)
    for at, size in marks:
        grid[square(at, int(size))] = True
    return grid


@lru_cache(maxsize=4)
def discs(marks: Marks) -> Array:
    margin = 16
    grid = np.zeros((SIZE + 2 * margin,) * 2, bool)
    for at, radius in marks:
        stamp = _disc(radius)
        y, x = int(at.imag) + margin - len(stamp) // 2, int(at.real) + margin - len(stamp) // 2
        grid[y : y + len(stamp), x : x + len(stamp)] |= stamp
    return grid[margin:-margin, margin:-margin]


@lru_cache(maxsize=32)
def _disc(radius: float) -> Array:
    off = np.arange(-int(radius), int(radius) + 1)
    return np.less_equal(np.hypot(off, off[:, None]), radius)
