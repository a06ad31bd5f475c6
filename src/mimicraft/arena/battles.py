"""Battles between two armies: setting them up, and playing them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from mimicraft.arena.combat import layout
from mimicraft.arena.combat.engine import Combat
from mimicraft.arena.terrain import HALF_BAND, VARIANTS, lay_out
from mimicraft.micro.inference import Brain, Decision
from mimicraft.micro.outcome import Outcome
from mimicraft.micro.roster import Roster
from mimicraft.micro.standoff import LOOK_AHEAD
from mimicraft.micro.view import FIGHT, Array, Controls, Mind, Squad, View
from mimicraft.rules.combat import CombatRules

TIME_LIMIT = 120.0
PACKING = 0.5  # of the ground within an army's outline, the share that its units cover
CONTROLS = Controls(layout.STEP)
SCRIPTS = {"closest": layout.CLOSEST, "focus": layout.FOCUS, "kite": layout.KITE, "stand": layout.STAND}


@dataclass(frozen=True)
class Setup:
    red: Sequence[int]  # kinds, in the roster
    blue: Sequence[int]
    terrain: str
    seed: Sequence[int]
    red_seat: int  # seat 0 starts in the west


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
    combat = _deploy(rules, roster, setups, copies, time_limit)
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


def _deploy(
    rules: CombatRules, roster: Roster, setups: Sequence[Setup], copies: int, time_limit: float
) -> Combat:
    armies = [army for setup in setups for army in (setup.red, setup.blue)]
    outline = max(np.sqrt((roster.radius[army] ** 2).sum() / PACKING) for army in map(list, armies))
    half_size = max(24, 2 * ceil((HALF_BAND + 2 * outline + 5) / 2))
    rngs = [np.random.default_rng(setup.seed) for setup in setups]
    maps = [
        (setup.terrain, int(rng.integers(VARIANTS)) * (setup.terrain != "open"))
        for setup, rng in zip(setups, rngs, strict=True)
    ]
    distinct = sorted(set(maps))
    ground = lay_out(distinct, 2 * half_size)
    combat = Combat(rules, roster, ground, len(setups) * copies, max(map(len, armies)), time_limit)
    for s, (setup, rng) in enumerate(zip(setups, rngs, strict=True)):
        rows = slice(s * copies, (s + 1) * copies)
        combat.battles["map"][rows], combat.battles["dice"][rows] = (
            distinct.index(maps[s]),
            rng.integers(2**48),
        )
        for army, seat in ((setup.red, setup.red_seat), (setup.blue, 1 - setup.red_seat)):
            kinds = rng.permutation(army)
            # A sunflower's spiral packs any number of units evenly.
            areas = roster.radius[kinds] ** 2 / PACKING
            out, turn = (
                np.sqrt(np.cumsum(areas) - areas / 2),
                np.arange(len(kinds)) * 2.39996 + rng.uniform(0, 7),
            )
            centre = (2 * seat - 1) * (HALF_BAND + 2 + out[-1] + rng.uniform(0, 1.5)) + 1j * rng.uniform(
                -6, 6
            )
            places = centre + out * np.exp(1j * turn)
            combat.place(rows, seat, kinds, half_size + np.column_stack([places.real, places.imag]))
    return combat


def _strength(combat: Combat) -> Array:
    """By (battle, seat)."""
    units = combat.units
    life = (units["health"] + units["shields"]) * units["alive"]
    each = combat.roster.strength(units["kind"], life)
    return each.reshape(len(each), 2, -1).sum(axis=2)  # type: ignore[no-any-return]


def _command(combat: Combat, brain: Brain, live: Array, seat: Array, which: Array) -> Decision:
    # Copied as raw bytes, since NumPy copies records field by field.
    seats = combat.units.reshape(-1, combat.slots)
    raw = seats.view(np.uint8)
    own, enemies = (raw[2 * live + side].view(layout.UNIT) for side in (seat, 1 - seat))
    first, enemy_first = (combat.slots * side[:, None] for side in (seat, 1 - seat))

    def squad(units: Array, present: Array, other_first: Array) -> Squad:
        life = units["health"] + units["shields"] - units["incoming"]
        return Squad(
            present,
            units["kind"],
            units["x"],
            units["y"],
            life,
            units["cooldown"],
            units["victim"] - other_first,
        )

    seen = enemies["alive"] & enemies["seen"]
    view = View(
        squad(own, own["alive"].copy(), enemy_first),
        squad(enemies, seen, first),
        Mind(FIGHT, own["goal_x"], own["goal_y"], own["vx"], own["vy"], own["luck"]),
        combat.battles["lull"][live],
        combat.battles["map"][live],
        combat.roster,
        combat.ground,
        CONTROLS,
    )
    decision = brain.decide(view, which)
    stride = combat.roster.speed[own["kind"]] * LOOK_AHEAD
    along_x, along_y = CONTROLS.headings.T
    own["to_x"], own["to_y"] = (
        own["x"] + along_x[decision.option] * stride,
        own["y"] + along_y[decision.option] * stride,
    )
    own["order"] = np.where(
        decision.option < CONTROLS.directions,
        layout.MOVE,
        np.where(decision.attacks, layout.ATTACK, layout.HOLD),
    )
    own["target"] = np.where(decision.target < 0, -1, decision.target + enemy_first)
    raw[2 * live + seat] = own.view(np.uint8)
    return decision
