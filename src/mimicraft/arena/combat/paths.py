"""Path finding: straight where the way is clear, else down a field of distances that is then kept."""

from typing import NamedTuple

import numpy as np

from mimicraft.arena.combat.grid import length
from mimicraft.kernel import Table, helper
from mimicraft.micro.ground import Ground

BLOCK = 2  # goals in one square of this size share a field; walls are at least as thick
LARGE_MAP, LARGE_BLOCK = 100, 8  # there, so do goals in a larger square that are in view of its middle
KEPT_BYTES = 1 << 26
STRAIGHT, SLANTED, BY_A_WALL = 5, 7, 4
LOOK_AHEAD = 5
UNREACHED = 2**16 - 1


class Land(NamedTuple):
    room: Table  # by (map, y, x); 0 where it is blocked
    floor: Table  # the same with the buildings, which units slide round
    height: Table
    fields: Table  # by (place, y, x); memory is taken only as they are worked out
    places: Table  # by (map, goal): where its field is, or 0
    owners: Table  # the map and goal of each place; the first entry says which was filled last
    queue: Table


def survey(ground: Ground) -> Land:
    maps, size, _ = ground.height.shape
    goals = (size // BLOCK) ** 2
    kept = 1 + min(maps * goals, KEPT_BYTES // (2 * size**2))
    fields, places = np.zeros((kept, size, size), np.uint16), np.zeros((maps, goals), np.int32)
    owners, queue = np.zeros((kept, 2), np.int32), np.zeros(8 * size**2, np.int32)
    return Land(ground.room, ground.room, ground.height, fields, places, owners, queue)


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
    field = _field(land, m, _goal(room, m, to_x, to_y))
    column, row = int(x), int(y)
    way_x, way_y = to_x, to_y
    for ahead in range(LOOK_AHEAD):
        best, best_row, best_column = fields[field, row, column], row, column
        for r in range(row - 1, row + 2):
            for c in range(column - 1, column + 2):
                if fields[field, r, c] < best:
                    best, best_row, best_column = fields[field, r, c], r, c
        if best == fields[field, row, column]:
            break
        row, column = best_row, best_column
        if ahead and not is_clear(room, m, x, y, column + 0.5, row + 0.5):
            break
        way_x, way_y = column + 0.5, row + 0.5
    return way_x, way_y


@helper
def _goal(room: Table, m: int, x: float, y: float) -> int:
    size, column, row = room.shape[2], int(x), int(y)
    block = LARGE_BLOCK if size >= LARGE_MAP else BLOCK
    while block > BLOCK:
        middle_x, middle_y = column // block * block + block // 2, row // block * block + block // 2
        roomy = max(middle_x, middle_y) < size and room[m, middle_y, middle_x] > 2
        if roomy and is_clear(room, m, x, y, middle_x + 1.0, middle_y + 1.0) and room[m, row, column] > 1.5:
            column, row = middle_x, middle_y
            break
        block //= 2
    return int(row // BLOCK * (size // BLOCK) + column // BLOCK)


@helper
def _field(land: Land, m: int, goal: int) -> int:
    """The oldest makes way for a new one."""
    places, owners = land.places, land.owners
    if not places[m, goal]:
        field = owners[0, 0] = owners[0, 0] % (len(owners) - 1) + 1
        if places[owners[field, 0], owners[field, 1]] == field:
            places[owners[field, 0], owners[field, 1]] = 0
        owners[field, 0], owners[field, 1], places[m, goal] = m, goal, field
        _spread(land, m, goal, field)
    return int(places[m, goal])


@helper
def _spread(land: Land, m: int, goal: int, field: int) -> None:
    room, fields, queue = land.room, land.fields, land.queue
    size = room.shape[2]
    for row in range(size):
        for column in range(size):
            fields[field, row, column] = UNREACHED
    head = tail = 0
    for corner in range(BLOCK * BLOCK):
        row = goal // (size // BLOCK) * BLOCK + corner // BLOCK
        column = goal % (size // BLOCK) * BLOCK + corner % BLOCK
        if room[m, row, column] > 0:
            fields[field, row, column] = 0
            queue[tail] = row * size + column
            tail += 1
    while head != tail:
        row, column = divmod(queue[head], size)
        head = (head + 1) % len(queue)
        so_far = fields[field, row, column] + BY_A_WALL * (room[m, row, column] < 1.5)
        for r in range(row - 1, row + 2):
            for c in range(column - 1, column + 2):
                cost = so_far + (STRAIGHT if r == row or c == column else SLANTED)
                if cost < fields[field, r, c] and min(room[m, r, c], room[m, row, c], room[m, r, column]) > 0:
                    fields[field, r, c] = cost
                    queue[tail] = r * size + c
                    tail = (tail + 1) % len(queue)
