"""Battles side by side, each on its own map with its own dice."""

from math import ceil

import numpy as np

from mimicraft.arena.combat import layout
from mimicraft.arena.combat.abilities import recover
from mimicraft.arena.combat.figures import duels_of, kinds_of
from mimicraft.arena.combat.grid import Grid, empty_grid, fill
from mimicraft.arena.combat.layout import STEP, TICK, TICKS_A_STEP
from mimicraft.arena.combat.movement import jostle, list_neighbours, move, route
from mimicraft.arena.combat.paths import Land, survey
from mimicraft.arena.combat.scripts import command
from mimicraft.arena.combat.sight import look
from mimicraft.arena.combat.tasks import ZONE, rouse
from mimicraft.arena.combat.weapons import act, can_fight, land_shots
from mimicraft.kernel import Table, kernel
from mimicraft.micro.ground import Ground
from mimicraft.micro.roster import Roster
from mimicraft.rules.combat import CombatRules

BLANK = np.zeros((), layout.UNIT)
for _name in ("target", "victim", "nearest", "witness", "tags", "mended"):
    BLANK[_name] = -1


class Combat:
    """`units` is by (battle, slot); the first half are seat 0's. Maps are square and walled in."""

    def __init__(
        self,
        rules: CombatRules,
        roster: Roster,
        ground: Ground,
        battles: int,
        slots: int,
        time_limit: float,
        land: Land | None = None,
    ) -> None:
        self.ground, self.slots, size = ground, slots, ground.height.shape[2]
        self.battles = np.zeros(battles, layout.BATTLE)
        self.battles["lull"] = layout.OPENING_LULL
        self.units = np.tile(BLANK[None].view(np.uint8), (battles, 2 * slots)).view(layout.UNIT)
        self.laws = np.zeros(1, layout.LAWS)
        laws = self.laws[0]
        for name in ("least_damage", "shield_rate", "shield_delay", "uphill_miss", "energy_rate"):
            laws[name] = getattr(rules, name)
        laws["early"], laws["late"] = rules.jitter
        laws["time_limit"], laws["notice"] = time_limit, 2 * size
        self.arm(roster)
        missiles = self.duels["missile"] > 0
        reach, speed, cooldown = (self.duels[name][missiles] for name in ("reach", "missile", "cooldown"))
        flights = ((reach + laws["fastest"]) / speed / cooldown).max(initial=0)
        self.shots = np.zeros((battles, 2 * slots * (2 + ceil(flights))), layout.SHOT)
        self.land, self._grid = land or survey(ground), empty_grid(slots, size)
        self._pairs = np.zeros((2 * slots * slots, 2), np.int32)  # for all; memory is taken only as used
        self._zones = np.zeros((2, size // ZONE + 1), np.int64)

    def arm(self, roster: Roster) -> None:
        self.roster, self.kinds, self.duels = roster, kinds_of(roster), duels_of(roster)
        laws = self.laws[0]
        laws["widest"] = roster.radius[self.kinds["size"] == 0].max(initial=0)
        laws["fastest"], laws["farthest"] = roster.speed.max(), self.kinds["sight"].max()

    def place(self, rows: Table | int, seat: int, kinds: Table, x: Table, y: Table) -> None:
        """Put a seat's army into some of the battles: the same for all, or one of a size for each."""
        size = np.shape(kinds)[-1]
        columns = {
            name: self.kinds[name][kinds] for name in ("health", "shields", "radius", "flies", "energy")
        }
        columns |= {"kind": kinds, "x": x, "y": y, "alive": True}
        columns["bumps"] = ~columns["flies"] & (self.kinds["size"][kinds] == 0)
        for name, values in columns.items():
            self.units[name][rows, seat * self.slots : seat * self.slots + size] = values
        self.battles["used"][rows, seat] = size

    def advance(self, steps: int = 1) -> None:
        """Let the scripts give their orders, and carry out those in `units`."""
        tables = self.kinds, self.duels, self.laws, self._grid, self.land, self._pairs, self._zones
        _advance(self.battles, self.units, self.shots, *tables, steps)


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
    zones: Table,
    steps: int,
) -> None:
    laws = all_laws[0]
    for b, battle in enumerate(battles):
        if battle.over:
            continue
        units, shots = all_units[b], all_shots[b]
        crowd = grid.awake[: fill(grid, units, rouse(battle, units, kinds, laws, grid, zones, steps * STEP))]
        for _ in range(steps):
            if battle.time:  # nobody has looked yet
                command(battle, crowd, units, kinds, duels, laws, grid, land)
            route(crowd, units, land, battle.map)
            neighbours = list_neighbours(crowd, units, kinds, laws, grid, pairs)
            for _ in range(TICKS_A_STEP):
                battle.time += TICK
                battle.lull += TICK
                act(battle, crowd, units, shots, kinds, duels, laws)
                jostle(crowd, units, pairs, neighbours)
                move(crowd, units, land.floor, battle.map)
                land_shots(battle, crowd, units, shots, kinds, duels, laws, grid, land.height)
            crowd = grid.awake[: fill(grid, units, len(crowd))]
            for i in crowd:
                recover(battle, i, units, kinds, laws, STEP)
            battle.alive[0], battle.alive[1] = grid.boxes[0].count, grid.boxes[1].count
            # The last unit's shot may still kill the winner's last.
            decided = not (
                laws.whole or battle.shots or can_fight(crowd, grid.boxes[0].count, units, kinds, duels)
            )
            if decided or battle.time > laws.time_limit - STEP / 2:
                battle.over = True
                break
            look(battle, crowd, units, kinds, duels, laws, grid, land)
