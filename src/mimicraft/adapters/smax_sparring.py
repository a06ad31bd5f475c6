"""A stand-in for SMAX to tune against: the same rules and enemy, but far quicker. Scores come from SMAX."""

import numpy as np

from mimicraft.adapters.smax import FIRST_ATTACK, STOP, Scenario, Troops, play_out
from mimicraft.kernel import Table, helper, kernel
from mimicraft.micro.inference import Brain
from mimicraft.micro.outcome import Outcome
from mimicraft.micro.view import Array, Controls

HEADINGS = Controls(0, STOP).headings
KIND = np.dtype([(name, "f8") for name in ("speed", "radius", "sight", "damage", "range", "cooldown")])
UNIT = np.dtype(
    [*((name, "f8") for name in ("x", "y", "push_x", "push_y", "harm")), ("at", "i8"), ("kind", "i8")]
)


class Sparring:
    """Steps episodes from SMAX's own starts. `copies` of an episode stand in a row, and share their dice."""

    def __init__(self, scenario: Scenario, starts: Troops, copies: int, rng: np.random.Generator) -> None:
        self.troops = Troops(*(np.repeat(field, copies, axis=0) for field in starts))
        self._scenario, self._copies, self._rng = scenario, copies, rng
        self._far_side = scenario.size - starts.xy
        self._kinds = np.array(
            [
                (f.speed, f.radius, f.sight, w.damage, w.range, w.cooldown)
                for f in scenario.fighters
                for w in f.weapons
            ],
            KIND,
        )

    def step(self, live: Array, troops: Troops, actions: Array) -> Troops:
        scenario = self._scenario
        dice = self._rng.random(self._far_side.shape)
        rules = scenario.allies, scenario.size, scenario.tick, scenario.ticks
        _step(troops, actions, live // self._copies, self._far_side, dice, self._kinds, *rules)
        return troops


def spar(scenario: Scenario, starts: Troops, brain: Brain, rng: np.random.Generator) -> Outcome:
    sparring = Sparring(scenario, starts, len(brain), rng)
    return play_out(scenario, sparring.troops, sparring.step, brain, rng)


@kernel
def _step(
    troops: Troops,
    actions: Table,
    starts: Table,
    far_side: Table,
    dice: Table,
    kinds: Table,
    allies: int,
    size: int,
    tick: float,
    ticks: int,
) -> None:
    kind, xy, health, _, heading, target = troops
    units = np.zeros(kind.shape[1], UNIT)
    for e, start in enumerate(starts):
        count = 0
        for i in range(len(units)):
            if health[e, i] <= 0:
                continue
            unit = units[count]
            unit.x, unit.y, unit.at, unit.kind = xy[e, i, 0], xy[e, i, 1], i, kind[e, i]
            count += 1
            if i < allies:
                action = actions[e, i]
            else:
                goal_x, goal_y = far_side[start, i, 0], far_side[start, i, 1]
                action = _enemy_action(
                    troops, e, i, allies, kinds[unit.kind], goal_x, goal_y, dice[start, i, 0]
                )
            heading[e, i, 0], heading[e, i, 1] = (
                HEADINGS[min(action, STOP), 0],
                HEADINGS[min(action, STOP), 1],
            )
            target[e, i] = max(action - FIRST_ATTACK, -1)
        for _ in range(ticks):
            count = _tick(troops, e, units, count, kinds, allies, size, tick, dice, start)


@helper
def _enemy_action(
    troops: Troops, e: int, i: int, allies: int, kind: Table, x: float, y: float, luck: float
) -> int:
    """It keeps its target, else shoots the closest, else walks at any that it sees, else crosses the map."""
    xy, closest, least, seen = troops.xy, -1, kind.range**2, 0
    for j in range(allies):
        squared = (xy[e, j, 0] - xy[e, i, 0]) ** 2 + (xy[e, j, 1] - xy[e, i, 1]) ** 2
        if troops.health[e, j] > 0 and squared < kind.sight**2:
            if j == troops.target[e, i] and squared < kind.range**2:
                return FIRST_ATTACK + j
            if squared < least:
                closest, least = j, squared
            seen += 1  # one roll picks evenly among all: what is left of it is stretched back to 0 to 1
            luck *= seen
            if luck < 1:
                x, y = xy[e, j, 0], xy[e, j, 1]
            else:
                luck = (luck - 1) / (seen - 1)
    if closest >= 0:
        return FIRST_ATTACK + closest
    east, north = x - xy[e, i, 0], y - xy[e, i, 1]
    return int(2 * (north < 0) if abs(north) >= abs(east) else 1 + 2 * (east < 0))


@helper
def _tick(
    troops: Troops,
    e: int,
    units: Table,
    count: int,
    kinds: Table,
    allies: int,
    size: int,
    tick: float,
    dice: Table,
    start: int,
) -> int:
    _, xy, health, cooldown, heading, target = troops
    for k in range(count):
        unit = units[k]
        i, kind = unit.at, kinds[unit.kind]
        j = target[e, i] + allies * (i < allies)
        if (
            target[e, i] >= 0
            and cooldown[e, i] <= 0
            and health[e, j] > 0
            and ((xy[e, j, 0] - unit.x) ** 2 + (xy[e, j, 1] - unit.y) ** 2 < kind.range**2)
        ):
            units[j].harm += kind.damage
            cooldown[e, i] = kind.cooldown + tick * (3 * dice[start, i, 1] - 1)
        else:
            cooldown[e, i] -= tick
        unit.x += heading[e, i, 0] * kind.speed * tick
        unit.y += heading[e, i, 1] * kind.speed * tick
    living = 0
    for k in range(count):
        unit = units[k]
        i = unit.at
        inside = min(unit.x, unit.y) > 0 and max(unit.x, unit.y) < size
        health[e, i] = max(health[e, i] - units[i].harm, 0) * inside
        units[i].harm = 0
        if health[e, i] > 0:
            kept = units[living]
            kept.x, kept.y, kept.at, kept.kind, kept.push_x, kept.push_y = unit.x, unit.y, i, unit.kind, 0, 0
            living += 1
    for k in range(living):
        one = units[k]
        radius = kinds[one.kind].radius
        for other in units[k + 1 : living]:
            x, y, touching = one.x - other.x, one.y - other.y, radius + kinds[other.kind].radius
            if x * x + y * y < touching * touching:
                overlap = (touching / (np.sqrt(x * x + y * y) + 1e-6) - 1) / 2
                one.push_x += x * overlap
                one.push_y += y * overlap
                other.push_x -= x * overlap
                other.push_y -= y * overlap
        xy[e, one.at, 0] = one.x = one.x + one.push_x
        xy[e, one.at, 1] = one.y = one.y + one.push_y
    return living
