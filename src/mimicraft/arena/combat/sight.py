"""What each seat sees."""

import numpy as np

from mimicraft.arena.combat.grid import Grid, apart, length, near, roll
from mimicraft.arena.combat.layout import OUTSIDE
from mimicraft.arena.combat.paths import Land, waypoint
from mimicraft.kernel import Table, helper


@helper
def look(
    battle: Table, units: Table, kinds: Table, duels: Table, laws: Table, grid: Grid, land: Land
) -> None:
    slots, height, m = len(units) // 2, land.height, battle.map
    for seat in range(2):
        enemy, any_seen = 1 - seat, False
        centre_x = centre_y = 0.0
        for i in range(enemy * slots, (enemy + 1) * slots):
            unit = units[i]
            if not unit.alive:
                continue
            centre_x += unit.x / grid.boxes[enemy].count
            centre_y += unit.y / grid.boxes[enemy].count
            unit.seen = unit.witness >= 0 and _sees(units[unit.witness], unit, kinds, height, m)
            if not unit.seen:
                for k in range(near(grid, seat, unit.x, unit.y, laws.farthest + unit.radius)):
                    if _sees(units[grid.found[k]], unit, kinds, height, m):
                        unit.seen, unit.witness = True, grid.found[k]
                        break
            any_seen |= unit.seen
        _hunt(battle, units, seat, centre_x, centre_y)
        for i in range(seat * slots, (seat + 1) * slots):
            unit = units[i]
            if not unit.alive:
                continue
            unit.nearest = -1
            # The nearest enemy is seldom much farther off than it was a step ago.
            if any_seen and not _find_nearest(unit, units, duels, grid, enemy, unit.distance + 1):
                _find_nearest(unit, units, duels, grid, enemy, 2.0 * height.shape[2])
            if battle.script[seat] == OUTSIDE:
                x, y = battle.hunt_x[seat], battle.hunt_y[seat]
                if unit.nearest >= 0:
                    x, y = units[unit.nearest].x, units[unit.nearest].y
                unit.goal_x, unit.goal_y = (x, y) if unit.flies else waypoint(land, m, unit.x, unit.y, x, y)
                unit.luck = roll(battle)


@helper
def _sees(watcher: Table, unit: Table, kinds: Table, height: Table, m: int) -> bool:
    """From the ground, nothing on higher ground can be seen."""
    sight = kinds[watcher.kind].sight + unit.radius
    if not watcher.alive or (watcher.x - unit.x) ** 2 + (watcher.y - unit.y) ** 2 > sight * sight:
        return False
    if watcher.flies or unit.flies or apart(watcher, unit) < watcher.radius + unit.radius + 1:
        return True
    return bool(height[m, int(watcher.y), int(watcher.x)] >= height[m, int(unit.y), int(unit.x)])


@helper
def _hunt(battle: Table, units: Table, seat: int, centre_x: float, centre_y: float) -> None:
    """Both seats are told where the middle of the other army is, so that they meet."""
    slots, least = len(units) // 2, np.inf
    for i in range((1 - seat) * slots, (2 - seat) * slots):
        unit = units[i]
        off = length(unit.x - centre_x, unit.y - centre_y)
        if unit.alive and off < least:
            least, battle.hunt_x[seat], battle.hunt_y[seat] = off, unit.x, unit.y


@helper
def _find_nearest(unit: Table, units: Table, duels: Table, grid: Grid, enemy: int, within: float) -> bool:
    least = np.inf
    for k in range(near(grid, enemy, unit.x, unit.y, within)):
        other = units[grid.found[k]]
        squared = (other.x - unit.x) ** 2 + (other.y - unit.y) ** 2
        if squared < least and other.seen and duels[unit.kind, other.kind].blow:
            least, unit.nearest = squared, grid.found[k]
    if unit.nearest >= 0:
        unit.distance = np.sqrt(least)
    return bool(unit.nearest >= 0)
