"""The ground that units walk on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mimicraft.errors import InputError

FREE, TERRAIN, BUILDING = range(3)
MOST_ROOM = 8


@dataclass(frozen=True, eq=False)
class Ground:
    """Arrays by (map, y, x), with a cell for each unit of length. All beyond a map's edge is blocked."""

    occupation: NDArray[np.int8]
    height: NDArray[Any]

    @classmethod
    def of(cls, walkable: ArrayLike, height: ArrayLike | None, buildings: ArrayLike | None) -> Self:
        """One map. A difference in height of 1 or more counts in full."""
        free = np.asarray(walkable, bool)
        levels, built = (
            np.zeros(free.shape) if grid is None else np.asarray(grid) for grid in (height, buildings)
        )
        if free.ndim != 2 or not free.size or not free.shape == levels.shape == built.shape:
            raise InputError("walkable, height and buildings must be grids by [y, x], all of one size")
        occupation = np.where(built, BUILDING, np.where(free, FREE, TERRAIN))
        return cls(occupation.astype(np.int8)[None], levels.astype(np.float32)[None])

    @cached_property
    def room(self) -> NDArray[np.float32]:
        """How far each cell is from the nearest blocked one."""
        squared = np.where(self.occupation == FREE, np.float32(MOST_ROOM**2), np.float32(0))
        steps = np.arange(-MOST_ROOM, MOST_ROOM + 1, dtype=np.float32)
        for _ in "xy":
            padded = np.pad(squared, ((0, 0), (0, 0), (MOST_ROOM, MOST_ROOM)))
            for at, step in enumerate(steps):
                squared = np.minimum(squared, padded[..., at : at + squared.shape[2]] + step * step)
            squared = squared.swapaxes(1, 2)
        return np.ascontiguousarray(np.sqrt(squared))

    def at(self, maps: NDArray[np.intp], x: NDArray[np.float32], y: NDArray[np.float32]) -> list[np.ndarray]:
        """The occupation, room and height at each point."""
        _, rows, columns = self.height.shape
        row, column = (
            np.clip(y + 1, 0, rows + 1).astype(np.intp),
            np.clip(x + 1, 0, columns + 1).astype(np.intp),
        )
        cell = (maps * (rows + 2) + row) * (columns + 2) + column
        return [layer.take(cell) for layer in self._fenced]

    def hill_between(self, maps: NDArray[np.intp], x: np.ndarray, y: np.ndarray) -> NDArray[np.bool_]:
        """`x` and `y` are by (fight, end)."""
        ends, middle = self.at(maps[:, None], x, y)[2], self.at(maps, x.mean(axis=1), y.mean(axis=1))[2]
        hill: NDArray[np.bool_] = middle > ends.max(axis=1)
        return hill

    @cached_property
    def _fenced(self) -> list[NDArray[np.float32]]:
        ring = ((0, 0), (1, 1), (1, 1))
        layers = (
            np.pad(self.occupation, ring, constant_values=TERRAIN),
            np.pad(self.room, ring),
            np.pad(self.height, ring, mode="edge"),
        )
        return [layer.astype(np.float32) for layer in layers]


def square(at: complex, size: int) -> tuple[slice, slice]:
    """The cells of a building, in a grid by [y, x]."""
    x, y = round(at.real - size / 2), round(at.imag - size / 2)
    return slice(max(y, 0), max(y + size, 0)), slice(max(x, 0), max(x + size, 0))
