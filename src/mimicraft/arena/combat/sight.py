"""What each seat sees."""

import numpy as np

from mimicraft.arena.combat.grid import Grid, apart, length, near, roll
from mimicraft.arena.combat.layout import NO_TAG, OUTSIDE
from mimicraft.arena.combat.paths import Land, waypoint
from mimicraft.kernel import Table, helper

SITE_SIGHT, SCAN_RADIUS = 4, 13
LAST_RESORT = 12  # a harmless building counts as if it stood this far to one side


@helper
def look(
    battle: Table, crowd: Table, units: Table, kinds: Table, duels: Table, laws: Table, grid: Grid, land: Land
) -> None:
    m, first = battle.map, grid.boxes[0].count
    for seat in range(2):
        enemy, any_seen = 1 - seat, False
        own, enemies = (crowd[first:], crowd[:first]) if seat else (crowd[:first], crowd[first:])
        battle.haunted[seat] = 0
        for i in enemies:
            unit = units[i]
            unit.seen = _in_view(battle, seat, i, units, kinds, laws, grid, land.height)
            if unit.seen and laws.whole:
                _note(battle, seat, unit, kinds)
            any_seen |= unit.seen
        if not laws.whole:
            _hunt(battle, units, seat, enemies)
        for i in own:
            unit = units[i]
            unit.nearest = -1
            # The nearest enemy is seldom much farther off than it was a step ago.
            if any_seen and kinds[unit.kind].firepower:
                _find_nearest(unit, units, kinds, duels, grid, enemy, min(unit.distance + 1, laws.notice))
                if unit.nearest < 0 or kinds[units[unit.nearest].kind].harmless:
                    _find_nearest(unit, units, kinds, duels, grid, enemy, laws.notice)
            if battle.script[seat] == OUTSIDE:
                x, y = battle.hunt_x[seat], battle.hunt_y[seat]
                if unit.nearest >= 0:
                    x, y = units[unit.nearest].x, units[unit.nearest].y
                unit.goal_x, unit.goal_y = (x, y) if unit.flies else waypoint(land, m, unit.x, unit.y, x, y)
                unit.luck = roll(battle)


@helper
def _in_view(
    battle: Table, seat: int, i: int, units: Table, kinds: Table, laws: Table, grid: Grid, height: Table
) -> bool:
    unit, m = units[i], battle.map
    kind = kinds[unit.kind]
    if battle.time < battle.scan_until[seat] and (
        length(unit.x - battle.scan_x[seat], unit.y - battle.scan_y[seat]) < SCAN_RADIUS
    ):
        return True
    seen = unit.witness >= 0 and _sees(units[unit.witness], unit, kinds, height, m)
    if not seen:
        for k in range(near(grid, seat, unit.x, unit.y, laws.farthest + unit.radius)):
            if _sees(units[grid.found[k]], unit, kinds, height, m):
                seen, unit.witness = True, grid.found[k]
                break
    if not (seen and kind.cloaked) or unit.changing > 0 or (kind.shy and unit.cooldown > 0 >= unit.windup):
        return seen
    for k in range(near(grid, seat, unit.x, unit.y, laws.farthest + unit.radius)):
        other = units[grid.found[k]]
        detects = kinds[other.kind].detects
        if detects and other.unbuilt <= 0 and apart(other, unit) < detects + unit.radius:
            return True
    if unit.cooldown > 0:
        battle.haunted[seat] = i + 1
    return False


@helper
def _note(battle: Table, seat: int, unit: Table, kinds: Table) -> None:
    """A seat numbers its enemies as it meets them, so that a tag tells nothing of those it has not."""
    if unit.tags[seat] == NO_TAG:
        unit.tags[seat] = battle.tags[seat]
        battle.tags[seat] += 1
        unit.news, battle.news = True, 1
    elif unit.known_kind != unit.kind and kinds[unit.kind].size:
        unit.news, battle.news = True, 1
    unit.known_kind, unit.known_life = unit.kind, unit.health + unit.shields


@helper
def _sees(watcher: Table, unit: Table, kinds: Table, height: Table, m: int) -> bool:
    """From the ground, nothing on higher ground can be seen."""
    sight = (SITE_SIGHT if watcher.unbuilt > 0 else kinds[watcher.kind].sight) + unit.radius
    if not watcher.alive or (watcher.x - unit.x) ** 2 + (watcher.y - unit.y) ** 2 > sight * sight:
        return False
    if watcher.flies or unit.flies or apart(watcher, unit) < watcher.radius + unit.radius + 1:
        return True
    return bool(height[m, int(watcher.y), int(watcher.x)] >= height[m, int(unit.y), int(unit.x)])


@helper
def _hunt(battle: Table, units: Table, seat: int, enemies: Table) -> None:
    """Both seats are told where the middle of the other army is, so that they meet."""
    centre_x = centre_y = 0.0
    for i in enemies:
        centre_x += units[i].x / len(enemies)
        centre_y += units[i].y / len(enemies)
    least = np.inf
    for i in enemies:
        unit = units[i]
        off = length(unit.x - centre_x, unit.y - centre_y)
        if off < least:
            least, battle.hunt_x[seat], battle.hunt_y[seat] = off, unit.x, unit.y


@helper
def _find_nearest(
    unit: Table, units: Table, kinds: Table, duels: Table, grid: Grid, enemy: int, within: float
) -> None:
    least = np.inf
    for k in range(near(grid, enemy, unit.x, unit.y, within)):
        other = units[grid.found[k]]
        squared = (other.x - unit.x) ** 2 + (other.y - unit.y) ** 2
        if squared < least and other.seen and duels[unit.kind, other.kind].blow:
            squared += LAST_RESORT**2 * kinds[other.kind].harmless
            if squared < least:
                least, unit.nearest = squared, grid.found[k]
    if unit.nearest >= 0:
        other = units[unit.nearest]
        unit.distance = np.sqrt((other.x - unit.x) ** 2 + (other.y - unit.y) ** 2)
