"""What units do by themselves: take a stance, mend others, and recover."""

from mimicraft.arena.combat.grid import Grid, apart, length, near
from mimicraft.arena.combat.layout import GO, HOLD, MOVE, ROAM
from mimicraft.kernel import Table, helper

WARNING = 2  # cells beyond its range at which a unit takes a stance that is slow to take
STAYS_ROOTED = 2  # seconds with nothing to fire at
NEAR_ITS_POST = 5
SPARE_HEALTH, SPARE_ENERGY = 2, 5  # times what a stance costs; beyond what it costs
CLOAKS_FROM = 5  # cells beyond its range
HEARS = 5  # cells beyond its range from which a healer comes


@helper
def choose_stance(unit: Table, units: Table, kinds: Table, duels: Table, grid: Grid, enemy: int) -> None:
    if unit.changing > 0 or unit.windup > 0 or unit.unbuilt > 0:
        return
    kind = kinds[unit.kind]
    taken = kind.stance < 0
    form = unit.kind + (not taken)
    if kind.lasts:
        if (
            not taken
            and unit.health > SPARE_HEALTH * kind.cost
            and _has_target(unit, form, units, kinds, duels, grid, enemy, 1)
        ):
            unit.kind, unit.left, unit.health = form, kind.lasts, unit.health - kind.cost
    elif kind.drain:
        wanted = _has_target(unit, form, units, kinds, duels, grid, enemy, CLOAKS_FROM)
        if wanted and not taken and unit.energy > kind.cost + SPARE_ENERGY:
            unit.kind, unit.left, unit.energy = form, STAYS_ROOTED, unit.energy - kind.cost
        elif wanted and taken and unit.energy > 0:
            unit.left = STAYS_ROOTED
    else:
        margin = WARNING * (not taken or unit.left > 0) * (kinds[form].longest < kinds[form].sight + 1)
        fights = unit.task != GO and _has_target(unit, form, units, kinds, duels, grid, enemy, margin)
        posted = length(unit.x - unit.post_x, unit.y - unit.post_y) < (
            NEAR_ITS_POST if taken else unit.slack + 0.5
        )
        if fights:
            unit.left = STAYS_ROOTED + kind.change * (not taken)
        wanted = fights or (taken and unit.left > 0) or (posted and unit.task != ROAM and unit.nearest < 0)
        if wanted != taken:
            unit.kind, unit.changing, unit.nearest = unit.kind + kind.stance, kind.change, -1


@helper
def _has_target(
    unit: Table, form: int, units: Table, kinds: Table, duels: Table, grid: Grid, enemy: int, margin: float
) -> bool:
    for k in range(near(grid, enemy, unit.x, unit.y, kinds[form].longest + margin)):
        other = units[grid.found[k]]
        duel = duels[form, other.kind]
        worth_it = (
            not kinds[other.kind].harmless or not kinds[unit.kind].firepower or kinds[unit.kind].stance < 0
        )
        if other.seen and worth_it and duel.least <= apart(unit, other) <= duel.reach + margin:
            return True
    return False


@helper
def _patient(battle: Table, i: int, units: Table, kinds: Table, within: float) -> int:
    """The nearest that needs this healer, and that no other has just mended."""
    healer, seat = units[i], 2 * i // len(units)
    shields, first, best = kinds[healer.kind].mends_shields, seat * len(units) // 2, -1
    for j in range(first, first + battle.used[seat] * (healer.energy >= 1 and healer.unbuilt <= 0)):
        other = units[j]
        kind = kinds[other.kind]
        hurt = other.shields < kind.shields - 1 if shields else kind.biological and other.health < kind.health
        if hurt and other.alive and other.mended < battle.time and (kind.firepower or not kind.size):
            gap = apart(healer, other) - healer.radius - other.radius
            if gap < within:
                best, within = j, gap
    return best


@helper
def attend(battle: Table, i: int, units: Table, kinds: Table) -> bool:
    """A healer keeps to the hurt."""
    unit = units[i]
    reach = kinds[unit.kind].mend_range
    j = _patient(battle, i, units, kinds, reach + HEARS)
    if j >= 0:
        unit.order = HOLD if apart(unit, units[j]) < reach else MOVE
        unit.to_x, unit.to_y = units[j].x, units[j].y
    return j >= 0


@helper
def recover(battle: Table, i: int, units: Table, kinds: Table, laws: Table, seconds: float) -> None:
    unit = units[i]
    kind = kinds[unit.kind]
    unit.unhurt += seconds
    grown = unit.growth * min(seconds, unit.unbuilt)
    unit.unbuilt = max(unit.unbuilt - seconds, 0.0)
    unit.health = min(unit.health + kind.heals * seconds + grown * kind.health, kind.health)
    regained = laws.shield_rate * seconds * (unit.unhurt > laws.shield_delay)
    unit.shields = min(unit.shields + regained + grown * kind.shields, kind.shields)
    if kind.energy:
        change = laws.energy_rate - kind.drain * (kind.stance < 0)
        unit.energy = min(max(unit.energy + change * seconds, 0.0), kind.most_energy)
    if kind.stance:
        unit.changing, unit.left = max(unit.changing - seconds, 0.0), max(unit.left - seconds, 0.0)
        if kind.stance < 0 and not (kind.change or unit.left):
            unit.kind -= 1
    if kind.mend_rate:
        _mend(battle, i, units, kinds, seconds)


@helper
def _mend(battle: Table, i: int, units: Table, kinds: Table, seconds: float) -> None:
    healer = units[i]
    kind = kinds[healer.kind]
    j = _patient(battle, i, units, kinds, kind.mend_range)
    if j >= 0:
        other, given = units[j], min(kind.mend_rate * seconds, healer.energy * kind.per_energy)
        if kind.mends_shields:
            given = min(given, kinds[other.kind].shields - other.shields)
            other.shields += given
        else:
            given = min(given, kinds[other.kind].health - other.health)
            other.health += given
        healer.energy -= given / kind.per_energy
        other.mended = battle.time
