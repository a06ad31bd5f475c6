"""The scripted controllers. They see what the Bayesian unit sees, and give orders as often."""

import numpy as np

from mimicraft.arena.combat.abilities import attend, choose_stance
from mimicraft.arena.combat.grid import Grid, apart, length, near
from mimicraft.arena.combat.layout import (
    ATTACK,
    CLOSEST,
    GO,
    HOLD,
    KITE,
    MINE,
    MOVE,
    OUTSIDE,
    ROAM,
    STAND,
    STAY,
    STEP,
)
from mimicraft.arena.combat.paths import Land
from mimicraft.arena.combat.tasks import engages
from mimicraft.kernel import Table, helper

COMPASS = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(8) * np.pi / 4])

# The kiting figures are those that won when versions of the script played each other.
PATIENCE = 10  # the lull in which it gathers and waits for the enemy, before it goes to look
UNDER_FIRE = 1.5  # a shorter lull than this
WARNING = 1.25  # seconds; an enemy that can be in range by then is a threat
OUTRANGES_BY = 0.4
HURT = 0.67  # of its life
DEADLY, DEADLY_IN_MELEE = 15, 2  # seconds in which the fire on it would kill it
TURN_AROUND, WAY_BACK, OVERSHOOT = 0.85, 0.6, 1.2


@helper
def command(
    battle: Table, crowd: Table, units: Table, kinds: Table, duels: Table, laws: Table, grid: Grid, land: Land
) -> None:
    for i in crowd:
        units[i].claimed = units[i].incoming
    for i in crowd:
        unit, seat = units[i], 2 * i // len(units)
        if kinds[unit.kind].stance and not battle.by_hand[seat]:
            choose_stance(unit, units, kinds, duels, grid, 1 - seat)
        kind, script, unit.stirred = kinds[unit.kind], battle.script[seat], False
        if script == OUTSIDE and not kind.unled:
            continue
        if unit.unbuilt > 0 or unit.changing > 0 or (unit.nearest < 0 and not kind.speed):
            unit.order, unit.target = HOLD, -1
        elif kind.mend_rate and unit.task != GO and attend(battle, i, units, kinds):
            continue
        elif unit.task == ROAM and unit.nearest < 0:
            _march(battle, unit, seat, land.height)
        elif unit.task == ROAM or not kind.speed or engages(unit, units, kind, land.floor, battle.map):
            stands = unit.task == STAY or not kind.speed or (script == STAND and battle.lull >= battle.time)
            unit.order = HOLD if stands else ATTACK
            # As the game's own units do, it stays on a target for as long as that is in range.
            if unit.target < 0 or not _keeps(unit, units, kinds, duels):
                unit.target = unit.nearest
            if script not in (CLOSEST, STAND) and unit.cooldown <= STEP:
                _focus(unit, units, kinds, duels, grid, 1 - seat)
            elif script == KITE and not stands and unit.task != MINE:
                _kite(i, units, kinds, duels, laws, grid, land.floor, battle.map)


@helper
def _march(battle: Table, unit: Table, seat: int, height: Table) -> None:
    """With no enemy in sight. `kite` gathers and waits, unless it is under fire or has a hill to take."""
    x, y = battle.hunt_x[seat], battle.hunt_y[seat]
    own_x, own_y = battle.hunt_x[1 - seat], battle.hunt_y[1 - seat]
    unit.order, unit.target, unit.to_x, unit.to_y = MOVE, -1, x, y
    if battle.script[seat] == STAND and battle.lull >= battle.time:
        unit.order = HOLD
    elif battle.script[seat] == KITE and UNDER_FIRE < battle.lull < PATIENCE:
        m = battle.map
        between = height[m, int((y + own_y) / 2), int((x + own_x) / 2)]
        hill = between > max(height[m, int(y), int(x)], height[m, int(own_y), int(own_x)])
        if not hill and length(x - unit.x, y - unit.y) < length(x - own_x, y - own_y) + 0.6:
            unit.order = HOLD


@helper
def _keeps(unit: Table, units: Table, kinds: Table, duels: Table) -> bool:
    other = units[unit.target]
    in_range = apart(unit, other) <= duels[unit.kind, other.kind].reach
    return bool(other.alive and other.seen and in_range and not kinds[other.kind].harmless)


@helper
def _focus(unit: Table, units: Table, kinds: Table, duels: Table, grid: Grid, enemy: int) -> None:
    """Fire on what does the most damage and falls soonest, unless enough is on its way to kill it."""
    kind, best = kinds[unit.kind], 0.0
    lunge = kind.speed * STEP
    if unit.distance > kind.longest + lunge:
        return
    for k in range(near(grid, enemy, unit.x, unit.y, kind.longest + lunge)):
        other = units[grid.found[k]]
        duel = duels[unit.kind, other.kind]
        left, short = other.health + other.shields - other.claimed, apart(unit, other) - duel.reach
        if (
            other.seen
            and left > 0
            and duel.least - duel.reach <= short <= lunge
            and not kinds[other.kind].harmless
        ):
            worth = (kinds[other.kind].firepower + 1) * duel.blow / max(left, duel.blow)
            worth /= 1 + 8 * max(short, 0.0)
            if worth > best:
                best, unit.target = worth, grid.found[k]
    if best:
        units[unit.target].claimed += duels[unit.kind, units[unit.target].kind].blow


@helper
def _kite(
    i: int, units: Table, kinds: Table, duels: Table, laws: Table, grid: Grid, room: Table, m: int
) -> None:
    """While it reloads: back off if it outranges a threat or is hurt, else step in to make room behind."""
    unit = units[i]
    kind, nearest = kinds[unit.kind], units[unit.nearest]
    away_x = away_y = fire = 0.0
    outranges = False
    for k in range(near(grid, 1 - 2 * i // len(units), unit.x, unit.y, laws.farthest)):
        other = units[grid.found[k]]
        threat, far = duels[other.kind, unit.kind], apart(unit, other)
        if other.seen and far < threat.reach + WARNING * kinds[other.kind].speed:
            away_x += (unit.x - other.x) * threat.dps / far**2
            away_y += (unit.y - other.y) * threat.dps / far**2
            outranges |= duels[unit.kind, other.kind].reach > threat.reach + OUTRANGES_BY
            fire += threat.dps * (other.victim == i)
    life = unit.health + unit.shields - unit.incoming
    if kind.melee and fire * DEADLY_IN_MELEE <= life:
        return
    hurt = fire * DEADLY > life or life < HURT * (kind.health + kind.shields)
    # How far it can go and still be back in range when it has reloaded.
    spare = duels[unit.kind, nearest.kind].reach - unit.distance
    spare += kind.speed * (unit.cooldown - TURN_AROUND) * WAY_BACK
    if (away_x or away_y) and ((outranges and spare > 0) or (hurt and spare > -OVERSHOOT)):
        _back_off(unit, away_x, away_y, room, m)
    elif not (kind.melee or outranges or kinds[nearest.kind].harmless):
        unit.order, unit.to_x, unit.to_y = MOVE, nearest.x, nearest.y


@helper
def _back_off(unit: Table, away_x: float, away_y: float, room: Table, m: int) -> None:
    best = -np.inf
    for turn in range(len(COMPASS)):
        along_x, along_y = COMPASS[turn, 0], COMPASS[turn, 1]
        x, y = unit.x + 2 * along_x, unit.y + 2 * along_y
        if min(x, y) >= 0 and max(x, y) < room.shape[2]:
            free = 3.0 if unit.flies else min(room[m, int(y), int(x)], 3.0)
            worth = (along_x * away_x + along_y * away_y) / length(away_x, away_y) + free / 3
            if free and worth > best:
                best, unit.order, unit.to_x, unit.to_y = worth, MOVE, x, y
