"""How units in a whole game carry out what they were told, and which of them need no playing out."""

import numpy as np

from mimicraft.arena.combat.abilities import recover
from mimicraft.arena.combat.grid import Grid, length
from mimicraft.arena.combat.layout import ATTACK, CHARGE, HOLD, HUNT, MINE, MOVE, STAY
from mimicraft.kernel import Table, helper

ZONE, ZONES_NEAR = 8, 2  # so a unit is awake from at least 16 cells off an enemy
ALERT = 3  # cells beyond its sight at which a unit on the attack joins a fight
MINER_ALERT, MINER_LEASH = 4, 9
BESIDE_A_BUILDING = 4.5


@helper
def engages(unit: Table, units: Table, kind: Table, floor: Table, m: int) -> bool:
    """Whether its task has it fight as the script sees fit. If not, this has given its order."""
    if unit.task == HUNT:
        if unit.target >= 0 and units[unit.target].alive and units[unit.target].seen:
            unit.order = ATTACK
            return False
        unit.task, unit.post_x, unit.post_y = CHARGE, unit.x, unit.y
    off = length(unit.x - unit.post_x, unit.y - unit.post_y)
    if unit.nearest >= 0:
        if unit.task == STAY or (unit.task == CHARGE and unit.distance < kind.sight + ALERT):
            return True
        # A scout that has done no harm is left alone.
        provoked = unit.distance < MINER_ALERT and units[unit.nearest].victim >= 0
        if unit.task == MINE and provoked and off < MINER_LEASH:
            return True
    built_on = not unit.flies and floor[m, int(unit.post_y), int(unit.post_x)] < unit.radius + 1
    there = unit.task == STAY or off <= (BESIDE_A_BUILDING if built_on and unit.slack else unit.slack)
    unit.order, unit.target = HOLD if there else MOVE, -1
    unit.to_x, unit.to_y = unit.post_x, unit.post_y
    return False


@helper
def rouse(
    battle: Table, units: Table, kinds: Table, laws: Table, grid: Grid, zones: Table, seconds: float
) -> int:
    """List those that are awake, and say how many. A unit sleeps while it stands idle, far from any enemy."""
    slots, count = len(units) // 2, 0
    if laws.whole:
        _mark_zones(battle, units, zones)
    for seat in range(2):
        for i in range(seat * slots, seat * slots + battle.used[seat]):
            unit = units[i]
            if not unit.alive:
                continue
            busy = unit.stirred or unit.order != HOLD or unit.changing or unit.windup or unit.incoming > 0.01
            scanned = battle.time < battle.scan_until[1 - seat]
            unit.asleep = laws.whole and not (
                busy or scanned or zones[1 - seat, int(unit.y) // ZONE] >> (int(unit.x) // ZONE) & 1
            )
            if unit.asleep:
                unit.seen, unit.nearest, unit.target = False, -1, -1
                unit.cooldown = max(unit.cooldown - seconds, 0.0)
                unit.vx = unit.vy = 0.0
                recover(battle, i, units, kinds, laws, seconds)
            else:
                grid.awake[count] = i
                count += 1
    return count


@helper
def _mark_zones(battle: Table, units: Table, zones: Table) -> None:
    """By (seat, row), a bit for each zone that is near one of the seat's units."""
    slots, rows = len(units) // 2, zones.shape[1]
    for seat in range(2):
        for row in range(rows):
            zones[seat, row] = 0
        for i in range(seat * slots, seat * slots + battle.used[seat]):
            unit = units[i]
            if unit.alive:
                row = int(unit.y) // ZONE
                around = (np.int64(2 ** (2 * ZONES_NEAR + 1) - 1) << int(unit.x) // ZONE) >> ZONES_NEAR
                for near in range(max(row - ZONES_NEAR, 0), min(row + ZONES_NEAR + 1, rows)):
                    zones[seat, near] |= around
