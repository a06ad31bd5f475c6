"""Who is near a point. Each seat's waking units are sorted into the cells of the box around them."""

from typing import NamedTuple

import numpy as np

from mimicraft.kernel import Table, helper

CELL = 2.5
BOX = np.dtype([("x", "f8"), ("y", "f8"), ("columns", "i8"), ("rows", "i8"), ("count", "i8")])
SPOT = np.dtype([("x", "f8"), ("y", "f8"), ("unit", "i8")])


class Grid(NamedTuple):
    boxes: Table  # by seat, as are the next two
    starts: Table
    spots: Table
    found: Table  # what `near` found last
    awake: Table  # the slots of the units that are played out, rising


def empty_grid(slots: int, size: int) -> Grid:
    cells = (int(size / CELL) + 1) ** 2
    return Grid(
        np.zeros(2, BOX),
        np.zeros((2, cells + 2), np.int32),
        np.zeros((2, slots), SPOT),
        np.zeros(slots, np.int32),
        np.zeros(2 * slots, np.int32),
    )


@helper
def fill(grid: Grid, units: Table, awake: int) -> int:
    """Of the first so many in `grid.awake`, keep those that are alive, and say how many they are."""
    boxes, starts, spots, _, crowd = grid
    at = kept = 0
    for seat in range(2):
        box, first = boxes[seat], kept
        left = low = np.inf
        right = high = 0.0
        while at < awake and 2 * crowd[at] < (seat + 1) * len(units):
            unit = units[crowd[at]]
            if unit.alive:
                left, right = min(left, unit.x), max(right, unit.x)
                low, high = min(low, unit.y), max(high, unit.y)
                crowd[kept] = crowd[at]
                kept += 1
            at += 1
        living, count = crowd[first:kept], kept - first
        box.count, box.rows = count, 0
        if not count:
            continue
        box.x, box.y = left, low
        box.columns, box.rows = int((right - left) * (1 / CELL)) + 1, int((high - low) * (1 / CELL)) + 1
        cells = box.columns * box.rows
        for cell in range(cells + 2):
            starts[seat, cell] = 0
        for k in range(count):
            starts[seat, _cell(box, units[living[k]]) + 2] += 1
        for cell in range(cells):
            starts[seat, cell + 2] += starts[seat, cell + 1]
        for k in range(count):
            unit = units[living[k]]
            cell = _cell(box, unit) + 1
            spot = spots[seat, starts[seat, cell]]
            spot.x, spot.y, spot.unit = unit.x, unit.y, living[k]
            starts[seat, cell] += 1
    return kept


@helper
def _cell(box: Table, unit: Table) -> int:
    return int(int((unit.y - box.y) * (1 / CELL)) * box.columns + int((unit.x - box.x) * (1 / CELL)))


@helper
def near(grid: Grid, seat: int, x: float, y: float, radius: float) -> int:
    """Put a seat's units within `radius` into `grid.found`, and say how many there are."""
    boxes, starts, spots, found, _ = grid
    box = boxes[seat]
    if not box.count or x + radius < box.x or y + radius < box.y:
        return 0
    first = max(int((x - radius - box.x) * (1 / CELL)), 0)
    last = min(int((x + radius - box.x) * (1 / CELL)) + 1, box.columns)
    if first >= last:
        return 0
    count = 0
    low = max(int((y - radius - box.y) * (1 / CELL)), 0)
    for row in range(low, min(int((y + radius - box.y) * (1 / CELL)) + 1, box.rows)):
        for k in range(starts[seat, row * box.columns + first], starts[seat, row * box.columns + last]):
            spot = spots[seat, k]
            found[count] = spot.unit
            count += (spot.x - x) ** 2 + (spot.y - y) ** 2 <= radius * radius
    return count


@helper
def length(x: float, y: float) -> float:
    """Never quite zero, so that it can be divided by."""
    return float(np.sqrt(x * x + y * y + 1e-12))


@helper
def apart(one: Table, other: Table) -> float:
    return length(one.x - other.x, one.y - other.y)


@helper
def roll(battle: Table) -> float:
    """Uniform from 0 to 1. Each battle has dice of its own, so that it goes the same in any batch."""
    battle.dice[0] = (battle.dice[0] * 0x5DEECE66D + 11) & (2**48 - 1)
    return float(battle.dice[0] / 2**48)
