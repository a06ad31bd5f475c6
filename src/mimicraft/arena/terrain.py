"""Maps for battles. The armies start west and east of a band in the middle, which holds the features."""

from collections.abc import Callable, Sequence

import numpy as np

from mimicraft.kernel import Table
from mimicraft.micro.ground import FREE, TERRAIN, Ground

HALF_BAND = 8

# From each cell's place east and north of the centre: what is blocked, and what is high.
Layout = Callable[[Table, Table, np.random.Generator], tuple[Table, Table]]


def _open(x: Table, y: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    return False, False


def _choke(x: Table, y: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    return (abs(x) < rng.integers(1, 4)) & (abs(y - rng.integers(-6, 7)) > rng.integers(2, 5)), False


def _ramp(x: Table, y: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    return (abs(x) < 1) & (abs(y - rng.integers(-6, 7)) > rng.integers(2, 5)), x > 0


def _rocks(x: Table, y: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    """No two are closer than the largest unit is wide."""
    blocked = np.zeros(x.shape, bool)
    for east in (-4, 4):
        for north in np.arange(y.min() + 6.5 + rng.integers(4), y.max() - 6, 8):
            wide, long = rng.integers(1, 3, 2) * (rng.random() < 0.75)
            blocked |= (abs(x - east) < wide) & (abs(y - north) < long)
    return blocked, False


def _ridge(x: Table, y: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    wide, ramp, half_ramp = rng.integers(3, HALF_BAND), rng.integers(-6, 7), rng.integers(2, 7)
    return (abs(abs(x) - wide) < 1) & (abs(y - ramp) > half_ramp), abs(x) < wide


def _hill(x: Table, y: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    wide, long, ramp = rng.integers(5, HALF_BAND), rng.integers(7, 12), rng.integers(-3, 4)
    outside = np.maximum(abs(x) - wide, abs(y) - long)
    return (abs(outside) < 1) & (abs(y - ramp * np.sign(x)) > 2), outside < 0


def _bridges(x: Table, y: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    return (abs(x) < rng.integers(2, 5)) & (abs(abs(y) - rng.integers(4, 9)) > 2), False


def _valley(x: Table, y: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    wide, ramp = rng.integers(4, HALF_BAND), rng.integers(-6, 7)
    return (abs(abs(x) - wide) < 1) & (abs(y - ramp * np.sign(x)) > rng.integers(2, 5)), abs(x) > wide


def _lake(x: Table, y: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    return np.hypot(x / rng.uniform(4, 7), (y - rng.integers(-3, 4)) / rng.uniform(5, 10)) < 1, False


TERRAINS: dict[str, Layout] = {
    "open": _open,
    "choke": _choke,
    "ramp": _ramp,
    "rocks": _rocks,
    "ridge": _ridge,
    "hill": _hill,
    "bridges": _bridges,
    "valley": _valley,
    "lake": _lake,
}
UNSEEN_TERRAINS = ("hill", "bridges", "valley", "lake")  # the default tables are tuned on the others
VARIANTS = 8  # of each, so that a batch of battles shares its paths


def lay_out(maps: Sequence[tuple[str, int]], size: int) -> Ground:
    """Maps by their terrain and variant."""
    y, x = np.mgrid[:size, :size] + 0.5 - size / 2
    rim = np.maximum(abs(x), abs(y)) > size / 2 - 1
    occupation, height = np.zeros((2, len(maps), size, size), np.int8)
    for m, (terrain, variant) in enumerate(maps):
        blocked, height[m] = TERRAINS[terrain](x, y, np.random.default_rng(variant))
        occupation[m] = np.where(rim | blocked, TERRAIN, FREE)
    return Ground(occupation, height)
