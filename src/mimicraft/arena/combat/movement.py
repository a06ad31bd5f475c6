"""Walking, and bumping into units and walls."""

import numpy as np

from mimicraft.arena.combat.grid import Grid, length, near
from mimicraft.arena.combat.layout import ATTACK, MOVE, STEP, TICK
from mimicraft.arena.combat.paths import Land, waypoint
from mimicraft.kernel import Table, helper

MOST_PUSH = 0.3  # in a round; a crowd's pushes add up, and would throw a unit through a wall
ROUNDS, SQUEEZED = 4, 0.2  # of pushing in a tick, while any two overlap by more than this share


@helper
def route(crowd: Table, units: Table, land: Land, m: int) -> None:
    edge = land.room.shape[2] - 1.01
    for i in crowd:
        unit = units[i]
        if unit.order == MOVE or (unit.order == ATTACK and unit.target >= 0):
            x, y = min(max(unit.to_x, 1.0), edge), min(max(unit.to_y, 1.0), edge)
            if unit.order == ATTACK:
                x, y = units[unit.target].x, units[unit.target].y
            unit.way_x, unit.way_y = (x, y) if unit.flies else waypoint(land, m, unit.x, unit.y, x, y)
            unit.detour = unit.way_x != x or unit.way_y != y


@helper
def list_neighbours(crowd: Table, units: Table, kinds: Table, laws: Table, grid: Grid, pairs: Table) -> int:
    """The pairs of ground units that may touch within a step."""
    count = 0
    found = grid.found
    for i in crowd:
        unit = units[i]
        if not unit.bumps:
            continue
        ahead = unit.radius + kinds[unit.kind].speed * STEP
        for seat in range(2 * i // len(units), 2):
            for k in range(near(grid, seat, unit.x, unit.y, ahead + laws.widest + laws.fastest * STEP)):
                other = units[found[k]]
                within = ahead + other.radius + kinds[other.kind].speed * STEP
                close = (other.x - unit.x) ** 2 + (other.y - unit.y) ** 2 < within * within
                pairs[count, 0], pairs[count, 1] = i, found[k]
                count += close & (found[k] > i) & other.bumps
    return count


@helper
def head_for(unit: Table, x: float, y: float, most: float) -> None:
    far = length(x - unit.x, y - unit.y)
    along_x, along_y = (x - unit.x) / far, (y - unit.y) / far
    if unit.swerve:
        along_x, along_y = along_x - unit.swerve * along_y, along_y + unit.swerve * along_x
        most = min(most, far) / length(along_x, along_y)
    unit.step_x, unit.step_y = along_x * min(most, far), along_y * min(most, far)


@helper
def jostle(crowd: Table, units: Table, pairs: Table, count: int) -> None:
    """A unit that stands its ground is not shoved by one that walks. All of a round's pushes act at once."""
    for i in crowd:
        unit = units[i]
        unit.next_x, unit.next_y = unit.x + unit.step_x, unit.y + unit.step_y
    for _ in range(ROUNDS):
        deepest = 0.0
        for k in range(count):
            one, other = units[pairs[k, 0]], units[pairs[k, 1]]
            x, y, touching = one.next_x - other.next_x, one.next_y - other.next_y, one.radius + other.radius
            if x * x + y * y < touching * touching and one.alive and other.alive:
                x += 1e-4 * (x == 0 and y == 0)
                overlap = touching / length(x, y) - 1
                deepest = max(deepest, overlap)
                share = 0.5 if one.firm == other.firm else 1.0 * other.firm
                one.push_x += x * overlap * share
                one.push_y += y * overlap * share
                other.push_x -= x * overlap * (1 - share)
                other.push_y -= y * overlap * (1 - share)
        for i in crowd:
            unit = units[i]
            if unit.push_x or unit.push_y:
                eased = min(1.0, MOST_PUSH / length(unit.push_x, unit.push_y))
                unit.next_x += unit.push_x * eased
                unit.next_y += unit.push_y * eased
                unit.push_x = unit.push_y = 0.0
        if deepest < SQUEEZED:
            break


@helper
def move(crowd: Table, units: Table, room: Table, m: int) -> None:
    edge = room.shape[2] - 1.01
    for i in crowd:
        unit = units[i]
        if not unit.alive or not (unit.bumps or unit.flies):
            continue
        x, y = min(max(unit.next_x, 1.0), edge), min(max(unit.next_y, 1.0), edge)
        if not unit.flies and room[m, int(y), int(x)] < unit.radius + 1.42:
            free_x, free_y = _off_the_walls(unit, room, m, x, y)
            # A swerve into a wall would hold it there for good, so it tries the other side.
            if unit.swerve * (unit.step_x * (free_y - y) - unit.step_y * (free_x - x)) < 0:
                unit.swerve = -0.3 * np.sign(unit.swerve)
            x, y = free_x, free_y
        _steer(unit, x - unit.x, y - unit.y)
        unit.vx, unit.vy = (x - unit.x) / TICK, (y - unit.y) / TICK
        unit.x, unit.y = x, y
        unit.step_x = unit.step_y = 0.0


@helper
def _steer(unit: Table, moved_x: float, moved_y: float) -> None:
    """A unit that gets nowhere turns more and more to one side, until it is round what stops it."""
    meant = unit.step_x**2 + unit.step_y**2
    if moved_x * unit.step_x + moved_y * unit.step_y < 0.4 * meant and meant > 1e-3:
        side = unit.swerve or unit.step_x * moved_y - unit.step_y * moved_x
        unit.swerve = min(abs(unit.swerve) + 0.7, 3.0) * (1 if side > 0 else -1)
    elif unit.swerve:
        unit.swerve *= 0.75 * (abs(unit.swerve) > 0.2)


@helper
def _off_the_walls(unit: Table, room: Table, m: int, x: float, y: float) -> tuple[float, float]:
    size = room.shape[2]
    for row in range(max(int(y - unit.radius), 0), min(int(y + unit.radius) + 1, size)):
        for column in range(max(int(x - unit.radius), 0), min(int(x + unit.radius) + 1, size)):
            if room[m, row, column] == 0:
                out_x, out_y = x - min(max(x, column), column + 1), y - min(max(y, row), row + 1)
                far = length(out_x, out_y)
                if far < unit.radius:
                    x, y = x + out_x * (unit.radius / far - 1), y + out_y * (unit.radius / far - 1)
    if min(x, y) < 0 or max(x, y) >= size or room[m, int(y), int(x)] == 0:
        return unit.x, unit.y
    return x, y
