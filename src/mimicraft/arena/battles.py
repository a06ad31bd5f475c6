"""Playing battles out, with scripts or the Bayesian unit in command."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np

from mimicraft.arena.combat import layout
from mimicraft.arena.combat.engine import Combat
from mimicraft.arena.deployment import Setup, deploy
from mimicraft.micro.inference import Brain, Decision
from mimicraft.micro.outcome import Outcome
from mimicraft.micro.roster import Roster
from mimicraft.micro.standoff import LOOK_AHEAD
from mimicraft.micro.view import FIGHT, Array, Controls, Mind, Squad, View
from mimicraft.rules.combat import CombatRules

TIME_LIMIT = 120.0
CONTROLS = Controls(layout.STEP)
SCRIPTS = {"closest": layout.CLOSEST, "focus": layout.FOCUS, "kite": layout.KITE, "stand": layout.STAND}


Watcher = Callable[[Combat, dict[int, Decision]], None]


def play(
    rules: CombatRules,
    roster: Roster,
    setups: Sequence[Setup],
    red: str | Brain,
    blue: str | Brain,
    watch: Watcher | None = None,
    time_limit: float = TIME_LIMIT,
) -> Outcome:
    """Red is a script or a brain. A brain with several sets of tables plays every setup with each."""
    copies = len(red) if isinstance(red, Brain) else 1
    combat = deploy(rules, roster, setups, copies, time_limit)
    red_seat = np.repeat([setup.red_seat for setup in setups], copies)
    rows = np.arange(len(red_seat))
    brains = []
    for player, seat in ((red, red_seat), (blue, 1 - red_seat)):
        if isinstance(player, Brain):
            brains.append((player, seat, rows % len(player)))
        else:
            combat.battles["script"][rows, seat] = SCRIPTS[player]
    start = _strength(combat)
    combat.advance(1 if brains or watch else ceil(time_limit / layout.STEP))
    while len(live := np.flatnonzero(~combat.battles["over"])):
        decisions = {}
        for brain, seat, which in brains:
            decision = _command(combat, brain, live, seat[live], which[live])
            decisions[int(seat[0])] = decision
        if watch and live[0] == 0:
            watch(combat, decisions)
        combat.advance()
    if watch:
        watch(combat, {})
    left, alive = _strength(combat) / start, combat.battles["alive"] > 0
    figures = (
        alive[rows, red_seat].astype(int) - alive[rows, 1 - red_seat],
        left[rows, red_seat],
        left[rows, 1 - red_seat],
        combat.battles["time"],
    )
    return Outcome(*(figure.reshape(len(setups), copies) for figure in figures))


def _strength(combat: Combat) -> Array:
    """By (battle, seat)."""
    units = combat.units
    life = (units["health"] + units["shields"]) * units["alive"]
    each = combat.roster.strength(units["kind"], life)
    return np.add.reduceat(each, [0, combat.slots], axis=1)


def _command(combat: Combat, brain: Brain, live: Array, seat: Array, which: Array) -> Decision:
    # Copied as raw bytes, since NumPy copies records field by field.
    seats = combat.units.reshape(-1, combat.slots)
    raw = seats.view(np.uint8)
    own, enemies = (raw[2 * live + side].view(layout.UNIT) for side in (seat, 1 - seat))
    first, enemy_first = (combat.slots * side[:, None] for side in (seat, 1 - seat))

    def squad(units: Array, present: Array, other_first: Array) -> Squad:
        life, target = units["health"] + units["shields"] - units["incoming"], units["victim"] - other_first
        return Squad(present, units["kind"], units["x"], units["y"], life, units["cooldown"], target)

    seen, led = enemies["alive"] & enemies["seen"], own["alive"] & ~combat.kinds["unled"][own["kind"]]
    battles = combat.battles[live]
    view = View(
        squad(own, led, enemy_first),
        squad(enemies, seen, first),
        Mind(FIGHT, own["goal_x"], own["goal_y"], own["vx"], own["vy"], own["luck"]),
        battles["lull"],
        battles["map"],
        combat.roster,
        combat.ground,
        CONTROLS,
        combat.ground.hill_between(battles["map"], battles["hunt_x"], battles["hunt_y"]),
    )
    decision = brain.decide(view, which)
    stride = combat.roster.speed[own["kind"]] * LOOK_AHEAD
    for axis, along in zip("xy", CONTROLS.headings.T, strict=True):
        own[f"to_{axis}"] = own[axis] + along[decision.option] * stride
    staying = np.where(decision.attacks, layout.ATTACK, layout.HOLD)
    own["order"] = np.where(decision.option < CONTROLS.directions, layout.MOVE, staying)
    own["target"] = np.where(
        led, np.where(decision.target < 0, -1, decision.target + enemy_first), own["target"]
    )
    raw[2 * live + seat] = own.view(np.uint8)
    return decision
