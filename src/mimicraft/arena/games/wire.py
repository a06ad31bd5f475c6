"""Between an agent's tables and the engine's records."""

import numpy as np

from mimicraft.arena.combat.layout import CHARGE, HOLD, HUNT, NO_TAG
from mimicraft.kernel import Table, kernel

ARMY, WORKER, BUILDING = range(3)
ROLE = np.dtype([("item", "i4"), ("group", "i4")])  # by kind
PER_UNIT = 0.62  # a group's radius, over the root of its number


@kernel
def report(
    battles: Table, units: Table, kinds: Table, roles: Table, seat: int, rows: Table, ends: Table
) -> None:
    """Fill in a seat's army, workers, buildings, the enemies in view, and the buildings that it remembers."""
    slots, count = len(units) // 2, 0
    for group in range(5):
        owner = seat if group <= BUILDING else 1 - seat
        for i in range(owner * slots, owner * slots + battles[0].used[owner]):
            unit = units[i]
            if not unit.alive:
                continue
            kind = unit.known_kind if group == 4 else unit.kind
            if group == 3:
                wanted = unit.seen
            else:
                wanted = unit.tags[seat] != NO_TAG and roles[kind].group == min(group, BUILDING)
            if not wanted:
                continue
            row = rows[count]
            count += 1
            row.tag, row.item, row.at = unit.tags[seat], roles[kind].item, complex(unit.x, unit.y)
            if group == 4:
                row.life, row.target, row.ready = unit.known_life, NO_TAG, True
                continue
            row.life, row.cooldown = unit.health + unit.shields - unit.incoming, unit.cooldown
            row.velocity, row.stance = complex(unit.vx, unit.vy), kinds[kind].stance < 0
            row.target = units[unit.victim].tags[seat] if unit.victim >= 0 else NO_TAG
            row.ready = unit.unbuilt <= 0
        ends[group] = count


@kernel
def obey(
    units: Table, slot_of: Table, room: Table, seat: int, task: int, tags: Table, to: Table, targets: Table
) -> None:
    """A group that is sent to one place spreads out round it. Tags that are not the seat's do nothing."""
    slots, edge = len(units) // 2, room.shape[2] - 1.5
    spread = PER_UNIT * np.sqrt(len(tags) - 1.0) * (len(to) == 1)
    for k, tag in enumerate(tags):
        i = slot_of[tag % len(slot_of)]
        unit = units[i]
        if i // slots != seat or unit.tags[seat] != tag or not unit.alive:
            continue
        if task == HUNT:
            target = targets[k % len(targets)]
            j = slot_of[target % len(slot_of)]
            if j // slots != seat and units[j].tags[seat] == target:
                unit.task, unit.target, unit.stirred = HUNT, j, True
            continue
        place = to[k % len(to)]
        x, y = min(max(place.real, 1.5), edge), min(max(place.imag, 1.5), edge)
        if spread:
            far = min(spread * np.sqrt(tag * 0.7549 % 1), room[0, int(y), int(x)] - 1.0)
            x, y = x + max(far, 0.0) * np.cos(2.4 * tag), y + max(far, 0.0) * np.sin(2.4 * tag)
        if unit.task != task or abs(unit.post_x - x) + abs(unit.post_y - y) > 0.5 * spread:
            unit.task, unit.post_x, unit.post_y, unit.stirred = task, x, y, True
            unit.slack = (1 + 0.3 * spread) * (len(to) == 1 or task == CHARGE)


@kernel
def enlist(battles: Table, units: Table, kinds: Table, i: int, kind: int, at: complex, unbuilt: float) -> int:
    """Into a blank slot. Gives its tag."""
    battle, unit, figures, seat = battles[0], units[i], kinds[kind], 2 * i // len(units)
    start = 0.1 if unbuilt else 1.0  # of its life
    unit.kind, unit.x, unit.y, unit.post_x, unit.post_y = kind, at.real, at.imag, at.real, at.imag
    unit.health, unit.shields, unit.energy = start * figures.health, start * figures.shields, figures.energy
    unit.unbuilt, unit.growth = unbuilt, (1 - start) / max(unbuilt, 1.0)
    unit.radius, unit.flies, unit.bumps = figures.radius, figures.flies, not (figures.flies or figures.size)
    unit.alive, unit.task, unit.order, unit.slack = True, CHARGE, HOLD, 2.0
    unit.tags[seat] = battle.tags[seat]
    battle.tags[seat] += 1
    battle.used[seat] = max(battle.used[seat], i % (len(units) // 2) + 1)
    return int(unit.tags[seat])
