"""Path finding: straight where the way is clear, else down a field of distances that is then kept."""

from typing import NamedTuple

import numpy as np

from mimicraft.arena.combat.grid import length
from mimicraft.kernel import Table, helper
from mimicraft.micro.ground import Ground

BLOCK = 2  # goals in one square of this size share a field; walls are at least as thick
STRAIGHT, SLANTED, BY_A_WALL = 5, 7, 4
LOOK_AHEAD = 5
UNREACHED = 2**16 - 1


class Land(NamedTuple):
    room: Table  # by (map, y, x); 0 where it is blocked
    height: Table
    fields: Table  # by (map, goal, y, x); memory is taken only as they are worked out
    known: Table
    queue: Table


def survey(ground: Ground) -> Land:
    maps, size, _ = ground.height.shape
    goals = (size // BLOCK) ** 2
    fields = np.zeros((maps, goals, size, size), np.uint16)
    return Land(
        ground.room, ground.height, fields, np.zeros((maps, goals), bool), np.zeros(8 * size**2, np.int32)
    )


@helper
def is_clear(room: Table, m: int, x: float, y: float, to_x: float, to_y: float) -> bool:
    whole = length(to_x - x, to_y - y)
    along_x, along_y = (to_x - x) / whole, (to_y - y) / whole
    gone = 0.0
    while gone < whole:
        free = room[m, int(y + along_y * gone), int(x + along_x * gone)]
        if free == 0:
            return False
        gone += max(free - 1.5, 0.4)
    return True


@helper
def waypoint(land: Land, m: int, x: float, y: float, to_x: float, to_y: float) -> tuple[float, float]:
    """Where to head for. It is the goal itself if nothing is in the way, or if nothing leads there."""
    room, fields = land.room, land.fields
    if is_clear(room, m, x, y, to_x, to_y):
        return to_x, to_y
    goal = int(to_y) // BLOCK * (room.shape[2] // BLOCK) + int(to_x) // BLOCK
    if not land.known[m, goal]:
        _spread(land, m, goal)
    column, row = int(x), int(y)
    way_x, way_y = to_x, to_y
    for ahead in range(LOOK_AHEAD):
        best, best_row, best_column = fields[m, goal, row, column], row, column
        for r in range(row - 1, row + 2):
            for c in range(column - 1, column + 2):
                if fields[m, goal, r, c] < best:
                    best, best_row, best_column = fields[m, goal, r, c], r, c
        if best == fields[m, goal, row, column]:
            break
        row, column = best_row, best_column
        if ahead and not is_clear(room, m, x, y, column + 0.5, row + 0.5):
            break
        way_x, way_y = column + 0.5, row + 0.5
    return way_x, way_y


@helper
def _spread(land: Land, m: int, goal: int) -> None:
    room, _, fields, known, queue = land
    size = room.shape[2]
    for row in range(size):
        for column in range(size):
            fields[m, goal, row, column] = UNREACHED
    head = tail = 0
    for corner in range(BLOCK * BLOCK):
        row = goal // (size // BLOCK) * BLOCK + corner // BLOCK
        column = goal % (size // BLOCK) * BLOCK + corner % BLOCK
        if room[m, row, column] > 0:
            fields[m, goal, row, column] = 0
            queue[tail] = row * size + column
            tail += 1
    while head != tail:
        row, column = divmod(queue[head], size)
        head = (head + 1) % len(queue)
        so_far = fields[m, goal, row, column] + BY_A_WALL * (room[m, row, column] < 1.5)
        for r in range(row - 1, row + 2):
            for c in range(column - 1, column + 2):
                cost = so_far + (STRAIGHT if r == row or c == column else SLANTED)
                if (
                    cost < fields[m, goal, r, c]
                    and min(room[m, r, c], room[m, row, c], room[m, r, column]) > 0
                ):
                    fields[m, goal, r, c] = cost
                    queue[tail] = r * size + c
                    tail = (tail + 1) % len(queue)
    known[m, goal] = True
