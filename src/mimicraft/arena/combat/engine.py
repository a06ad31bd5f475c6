"""Battles side by side, each on its own map with its own dice."""

from math import ceil

import numpy as np

from mimicraft.arena.combat import layout
from mimicraft.arena.combat.grid import Grid, empty_grid, fill
from mimicraft.arena.combat.layout import STEP, TICK, TICKS_A_STEP
from mimicraft.arena.combat.movement import jostle, list_neighbours, move, route
from mimicraft.arena.combat.paths import Land, survey
from mimicraft.arena.combat.scripts import command
from mimicraft.arena.combat.sight import look
from mimicraft.arena.combat.weapons import act, can_fight, land_shots, recover
from mimicraft.kernel import Table, kernel
from mimicraft.micro.ground import Ground
from mimicraft.micro.roster import Roster
from mimicraft.rules.combat import CombatRules


class Combat:
    """`units` is by (battle, slot); the first half are seat 0's. Maps are square and walled in."""

    def __init__(
        self, rules: CombatRules, roster: Roster, ground: Ground, battles: int, slots: int, time_limit: float
    ) -> None:
        self.roster, self.ground, self.slots = roster, ground, slots
        self.kinds, self.duels = _kinds(roster), _duels(roster)
        self.battles = np.zeros(battles, layout.BATTLE)
        self.battles["lull"] = layout.OPENING_LULL
        self.units = np.zeros((battles, 2 * slots), layout.UNIT)
        for name in ("target", "victim", "nearest", "witness"):
            self.units[name] = -1
        self._laws = np.zeros(1, layout.LAWS)
        laws = self._laws[0]
        for name in ("least_damage", "shield_rate", "shield_delay", "uphill_miss"):
            laws[name] = getattr(rules, name)
        laws["early"], laws["late"] = rules.jitter
        laws["time_limit"] = time_limit
        laws["widest"], laws["fastest"] = roster.radius.max(), roster.speed.max()
        laws["farthest"] = self.kinds["sight"].max()
        missiles = self.duels[self.duels["missile"] > 0]
        flights = (missiles["reach"] + laws["fastest"]) / missiles["missile"] / missiles["cooldown"]
        self.shots = np.zeros((battles, 2 * slots * (2 + ceil(flights.max(initial=0)))), layout.SHOT)
        self._land, self._grid = survey(ground), empty_grid(slots, ground.height.shape[2])
        self._pairs = np.zeros((2 * slots * slots, 2), np.int32)  # for all; memory is taken only as used

    def place(self, rows: slice | int, seat: int, kinds: Table, x: Table, y: Table) -> None:
        """Put a seat's army into some of the battles."""
        army = self.units[rows, seat * self.slots : seat * self.slots + len(kinds)]
        army["kind"], army["x"], army["y"], army["alive"] = kinds, x, y, True
        for name in ("health", "shields", "radius", "flies"):
            army[name] = self.kinds[name][kinds]

    def advance(self, steps: int = 1) -> None:
        """Carry out the orders in `units`, and let the scripts give their next ones."""
        tables = self.kinds, self.duels, self._laws, self._grid, self._land, self._pairs
        _advance(self.battles, self.units, self.shots, *tables, steps)


def _kinds(roster: Roster) -> Table:
    kinds = np.zeros(len(roster.fighters), layout.KIND)
    for name in layout.KIND.names or ():
        from_roster = name in ("melee", "firepower", "longest")
        kinds[name] = getattr(roster, name) if from_roster else [getattr(f, name) for f in roster.fighters]
    return kinds


def _duels(roster: Roster) -> Table:
    duels = np.zeros(roster.reach.shape, layout.DUEL)
    duels["reach"], duels["blow"], duels["dps"] = roster.reach, roster.blow, roster.dps
    figures = duels[["damage", "share", "cooldown", "windup", "missile", "hits", "shape"]]
    for a, attacker in enumerate(roster.fighters):
        for v, victim in enumerate(roster.fighters):
            if w := attacker.weapon_against(victim):
                timing, shape = (w.cooldown, w.windup, w.missile), layout.SHAPES.index(w.shape)
                figures[a, v] = w.damage_to(victim), w.share_on(victim), *timing, w.hits, shape
                for ring, (radius, share) in enumerate(w.splash):
                    duels["radii"][a, v, ring:], duels["shares"][a, v, ring] = radius, share
    return duels


@kernel
def _advance(
    battles: Table,
    all_units: Table,
    all_shots: Table,
    kinds: Table,
    duels: Table,
    all_laws: Table,
    grid: Grid,
    land: Land,
    pairs: Table,
    steps: int,
) -> None:
    laws = all_laws[0]
    for b, battle in enumerate(battles):
        if battle.over:
            continue
        units, shots = all_units[b], all_shots[b]
        fill(grid, units)
        for _ in range(steps):
            route(units, land, battle.map)
            neighbours = list_neighbours(units, kinds, laws, grid, pairs)
            for _ in range(TICKS_A_STEP):
                battle.time += TICK
                battle.lull += TICK
                act(battle, units, shots, kinds, duels, laws)
                jostle(units, pairs, neighbours)
                move(units, land.room, battle.map)
                land_shots(battle, units, shots, kinds, duels, laws, grid, land.height)
            recover(units, kinds, laws)
            fill(grid, units)
            battle.alive[0], battle.alive[1] = grid.boxes[0].count, grid.boxes[1].count
            # The last unit's shot may still kill the winner's last.
            if (not battle.shots and not can_fight(units, duels)) or battle.time > laws.time_limit - STEP / 2:
                battle.over = True
                break
            look(battle, units, kinds, duels, laws, grid, land)
            command(battle, units, kinds, duels, laws, grid, land)
