"""The combat engine as a whole game uses it: units come and go, and upgrades change their figures."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from mimicraft.agent.observation import UNITS, Command
from mimicraft.arena.combat import layout
from mimicraft.arena.combat.engine import BLANK, Combat
from mimicraft.arena.games import wire
from mimicraft.arena.games.maps import Arena
from mimicraft.arena.games.placement import Floor
from mimicraft.kernel import Table
from mimicraft.micro.roster import Roster
from mimicraft.rules import TechTree
from mimicraft.rules.combat import army_of, combat_rules, combat_upgrades

SLOTS, TAGS = 768, 1 << 16  # for a seat
NOTICE = 15  # cells
COOLING = 10  # seconds before a slot is used again, since shots in the air still name it
TASKS = {"move": layout.GO, "attack_move": layout.CHARGE, "attack": layout.HUNT, "hold": layout.STAY}
_NOBODY = np.zeros(1, np.int64)


class Battlefield:
    def __init__(self, arena: Arena, trees: Sequence[TechTree], dice: int) -> None:
        self._trees, self._rules = trees, combat_rules(trees[0].rules.game)
        self._researched: list[list[str]] = [[], []]
        self.floor = Floor(arena.land.room)
        self.kind_of: list[dict[str, int]] = [{}, {}]
        roles: list[tuple[int, int]] = []
        for kinds, tree in zip(self.kind_of, trees, strict=True):
            for name in army_of(tree, []):
                item, kinds[name] = tree.items[tree.index[name]], len(roles)
                group = wire.BUILDING if item.kind == "building" else int(item.role == "worker")
                roles += [(tree.index[name], group)] * (1 + (name in self._rules.stances))
        self.roles = np.array(roles, wire.ROLE)
        land = arena.land._replace(floor=self.floor.room)
        self.combat = Combat(self._rules, self._roster(), arena.maps[0].ground, 1, SLOTS, np.inf, land)
        self.combat.laws["whole"], self.combat.laws["notice"] = True, NOTICE
        self.combat.battles["script"], self.combat.battles["dice"] = layout.KITE, dice
        self.battle, self.units = self.combat.battles[0], self.combat.units[0]
        self.slot_of = list(np.zeros((2, TAGS), np.int16))
        self._free = [deque[tuple[float, int]](), deque[tuple[float, int]]()]
        self._ends = np.zeros(5, np.intp)

    def fight_by(self, kites: Sequence[bool]) -> None:
        """For each seat, whether its units fight as `kite` when left to themselves, or else as `closest`."""
        self.battle["script"] = np.where(kites, layout.KITE, layout.CLOSEST)

    def _roster(self) -> Roster:
        """A stance that is yet to be researched has its place kept."""
        return Roster(
            form
            for tree, researched in zip(self._trees, self._researched, strict=True)
            for name, fighter in army_of(tree, researched).items()
            for form in (fighter, fighter.forms[-1])[: 1 + (name in self._rules.stances)]
        )

    def upgrade(self, seat: int, name: str) -> None:
        if name in combat_upgrades(self._trees[seat]):
            self._researched[seat].append(name)
            before = self.combat.kinds["health"]
            self.combat.arm(self._roster())
            self.units["health"] += (self.combat.kinds["health"] - before)[self.units["kind"]] * self.units[
                "alive"
            ]

    def add(self, seat: int, name: str, at: complex, unbuilt: float = 0) -> tuple[int, int]:
        """Its slot and its tag."""
        free, used = self._free[seat], int(self.battle["used"][seat])
        if free and (used == SLOTS or free[0][0] < self.battle["time"]):
            slot = free.popleft()[1]
            self.units[slot] = BLANK
        else:
            slot = seat * SLOTS + used
        combat = self.combat
        tag = wire.enlist(
            combat.battles, self.units, combat.kinds, slot, self.kind_of[seat][name], at, float(unbuilt)
        )
        self.slot_of[seat][tag % TAGS] = slot
        return slot, tag

    def remove(self, slot: int) -> None:
        unit = self.units[slot]
        if unit["alive"] and unit["windup"] > 0:
            self.units["incoming"][unit["victim"]] -= unit["blow"]
        unit["alive"] = unit["news"] = False
        self._free[slot // SLOTS].append((self.battle["time"] + COOLING, slot))

    def turn(self, slot: int, name: str) -> None:
        """A building into another, with the damage that it has."""
        unit, health = self.units[slot], self.combat.kinds["health"]
        kind = self.kind_of[slot // SLOTS][name]
        unit["health"] += health[kind] - health[unit["kind"]]
        unit["kind"] = kind

    def scan(self, seat: int, at: complex, until: float) -> None:
        battle = self.battle
        battle["scan_x"][seat], battle["scan_y"][seat], battle["scan_until"][seat] = at.real, at.imag, until

    def place_of(self, slot: int) -> complex:
        unit = self.units[slot]
        return complex(unit["x"], unit["y"])

    def tables(self, seat: int) -> list[Table]:
        """Those of an observation."""
        combat = self.combat
        own, other = self.battle["used"].tolist()
        rows = np.zeros(2 * (own + other), UNITS)
        wire.report(combat.battles, self.units, combat.kinds, self.roles, seat, rows, self._ends)
        ends = self._ends.tolist()
        return [rows[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def command(self, seat: int, command: Command) -> None:
        tags, to, targets = command.checked()
        if len(tags):
            self.send(seat, TASKS[command.action], tags, to, targets)

    def send(self, seat: int, task: int, tags: Table, to: Table, targets: Table = _NOBODY) -> None:
        wire.obey(self.units, self.slot_of[seat], self.combat.land.room, seat, task, tags, to, targets)
