"""Attacks, from the wind-up to the damage."""

from mimicraft.arena.combat.grid import Grid, apart, length, near, roll
from mimicraft.arena.combat.layout import ATTACK, BOUNCE, BURST, LINE, MOVE, RINGS, SINGLE, STEP, SWEEP, TICK
from mimicraft.arena.combat.movement import head_for
from mimicraft.kernel import Table, helper

HALF_SWEEP = 1.25  # to each side of a Colossus's target
PAST_THE_TARGET = 1.0  # how far a flame goes on


@helper
def act(
    battle: Table, crowd: Table, units: Table, shots: Table, kinds: Table, duels: Table, laws: Table
) -> None:
    """Each unit follows its order for a tick. Nobody moves or dies yet, so going first gains nothing."""
    for i in crowd:
        unit = units[i]
        if not unit.alive:
            continue
        # What a shot was late by counts towards the next, so that the rate of fire is exact.
        unit.cooldown = unit.cooldown - TICK if unit.cooldown > 0 else 0.0
        stride = kinds[unit.kind].speed * TICK
        unit.firm = unit.windup > 0 or not stride
        if unit.windup > 0:
            unit.windup -= TICK
        elif unit.order == MOVE:
            head_for(unit, unit.way_x, unit.way_y, stride)
        elif unit.target >= 0 and units[unit.target].alive and units[unit.target].seen:
            target = units[unit.target]
            duel = duels[unit.kind, target.kind]
            short = apart(unit, target) - duel.reach
            if short > 0 and unit.order == ATTACK:
                x, y = (unit.way_x, unit.way_y) if unit.detour else (target.x, target.y)
                head_for(unit, x, y, min(stride, short + 0.05))
                # Arriving and striking in one tick lets a quicker unit hit one that runs.
                short -= stride * (not unit.detour and not unit.swerve)
            unit.firm |= short <= 0
            if short <= 0 and unit.cooldown <= 0 and short + duel.reach >= duel.least:
                unit.cooldown += duel.cooldown + laws.early + (laws.late - laws.early) * roll(battle)
                unit.windup, unit.victim, unit.firm = duel.windup + 1e-9, unit.target, True
                unit.blow = duel.blow
                target.incoming += duel.blow
        if unit.victim >= 0 and -TICK < unit.windup < TICK / 2 and unit.windup:
            _release(battle, unit, i, units[unit.victim], shots, duels)


@helper
def _release(battle: Table, unit: Table, i: int, victim: Table, shots: Table, duels: Table) -> None:
    unit.windup = 0.0
    if not victim.alive:
        unit.cooldown = 0.0
        return
    duel = duels[unit.kind, victim.kind]
    shot = shots[battle.shots]
    battle.shots += 1
    shot.x, shot.y, shot.shooter, shot.kind, shot.victim = unit.x, unit.y, i, unit.kind, unit.victim
    shot.blow, shot.left = unit.blow, apart(unit, victim) / duel.missile if duel.missile else 0.0


@helper
def land_shots(
    battle: Table,
    crowd: Table,
    units: Table,
    shots: Table,
    kinds: Table,
    duels: Table,
    laws: Table,
    grid: Grid,
    height: Table,
) -> None:
    """A shot at a unit that has died meanwhile is wasted."""
    flying, landed = 0, False
    for k in range(battle.shots):
        shot = shots[k]
        shot.left -= TICK
        if shot.left > 0:
            shots[flying] = shot
            flying += 1
            continue
        victim, shooter = units[shot.victim], units[shot.shooter]
        duel = duels[shot.kind, victim.kind]
        victim.incoming -= shot.blow
        if not victim.alive:
            continue
        if laws.uphill_miss and not (victim.flies or shooter.flies or kinds[shot.kind].melee):
            below = height[battle.map, int(shot.y), int(shot.x)]
            if below < height[battle.map, int(victim.y), int(victim.x)] and roll(battle) < laws.uphill_miss:
                continue
        landed = True
        _hurt(victim, kinds[victim.kind], duel, 1.0, laws)
        if duel.shape == BOUNCE:
            _bounce(shot, units, kinds, duels, laws, grid)
        elif duel.shape != SINGLE:
            _splash(shot, units, kinds, duels, laws, grid)
        if duel.shape == BURST:
            shooter.health = 0.0
    battle.shots = flying
    if landed:
        battle.lull = 0.0
        for i in crowd:
            unit = units[i]
            if unit.alive and unit.health <= 0:
                unit.alive, unit.health, unit.news, battle.news = False, 0.0, True, 1
                if unit.windup > 0:
                    units[unit.victim].incoming -= unit.blow


@helper
def _hurt(victim: Table, kind: Table, duel: Table, share: float, laws: Table) -> None:
    victim.unhurt = 0.0
    for _ in range(duel.hits):
        damage = duel.damage * share
        if victim.shields > 0:
            damage = max(damage - kind.shield_armour, laws.least_damage)
            taken = min(damage, victim.shields)
            victim.shields -= taken
            damage -= taken
        if damage > 0:
            victim.health -= max((damage - kind.armour) * duel.share, laws.least_damage)


@helper
def _splash(shot: Table, units: Table, kinds: Table, duels: Table, laws: Table, grid: Grid) -> None:
    """Every shape is what lies near a stretch from (x, y) along (run_x, run_y)."""
    victim = units[shot.victim]
    duel = duels[shot.kind, victim.kind]
    far = apart(shot, victim)
    along_x, along_y = (victim.x - shot.x) / far, (victim.y - shot.y) / far
    x, y, run = victim.x, victim.y, 0.0
    if duel.shape == LINE or duel.shape == BURST:
        x, y, run = shot.x, shot.y, (far + PAST_THE_TARGET) * (duel.shape == LINE)
    elif duel.shape == SWEEP:
        along_x, along_y = -along_y, along_x
        x, y, run = x - along_x * HALF_SWEEP, y - along_y * HALF_SWEEP, 2 * HALF_SWEEP
    within = run / 2 + max(duel.radii[0], duel.radii[RINGS - 1]) + _slack(laws)
    for seat in range(2):
        if seat != 2 * shot.victim // len(units) and not duel.friendly:
            continue
        for k in range(near(grid, seat, x + along_x * run / 2, y + along_y * run / 2, within)):
            j = grid.found[k]
            other = units[j]
            if j in (shot.victim, shot.shooter) or not other.alive or other.flies != victim.flies:
                continue
            on = min(max((other.x - x) * along_x + (other.y - y) * along_y, 0.0), run)
            off = length(other.x - x - along_x * on, other.y - y - along_y * on) - other.radius
            for ring in range(RINGS):
                if off <= duel.radii[ring] and duel.shares[ring]:
                    _hurt(other, kinds[other.kind], duels[shot.kind, other.kind], duel.shares[ring], laws)
                    break


@helper
def _bounce(shot: Table, units: Table, kinds: Table, duels: Table, laws: Table, grid: Grid) -> None:
    duel = duels[shot.kind, units[shot.victim].kind]
    last = shot.victim
    for ring in range(RINGS):
        if not duel.shares[ring]:
            return
        source, nearest, least = units[last], -1, duel.radii[ring]
        for k in range(near(grid, 2 * last // len(units), source.x, source.y, least + _slack(laws))):
            j = grid.found[k]
            if j != last and j != shot.victim and units[j].alive and apart(source, units[j]) < least:
                nearest, least = j, apart(source, units[j])
        if nearest < 0:
            return
        last = nearest
        _hurt(
            units[last], kinds[units[last].kind], duels[shot.kind, units[last].kind], duel.shares[ring], laws
        )


@helper
def _slack(laws: Table) -> float:
    """The grid holds where units' centres were when the step began."""
    return float(laws.widest + laws.fastest * STEP)


@helper
def can_fight(crowd: Table, first: int, units: Table, kinds: Table, duels: Table) -> bool:
    """Not once a seat has nothing left, nor where Banshees are left with Banshees."""
    for i in crowd[:first]:
        for j in crowd[first:]:
            for one, other in ((units[i].kind, units[j].kind), (units[j].kind, units[i].kind)):
                if duels[one, other].blow or duels[one + kinds[one].stance, other].blow:
                    return True
    return False
