"""A whole game, from the first worker to the record."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import ceil

import numpy as np

from mimicraft.agent.observation import Observation, Orders
from mimicraft.agent.player import Player
from mimicraft.arena.combat.layout import STEP
from mimicraft.arena.games.battlefield import SLOTS, TAGS, Battlefield
from mimicraft.arena.games.forces import Forces, Piece
from mimicraft.arena.games.maps import arena
from mimicraft.errors import InputError
from mimicraft.records.game import Sighting
from mimicraft.records.state import State
from mimicraft.rules import Rules

TIME_LIMIT = 1500.0
HOPELESS = 4  # times the other's supply
LONGEST_WAIT = 2.0  # seconds; units far from any enemy sleep for no longer than this
SCAN_SECONDS = 9


class Match:
    """Seat 0 starts in the south-west."""

    def __init__(
        self,
        rules: Rules,
        races: Sequence[str],
        map_name: str,
        dice: int,
        kinds: Sequence[type[Forces]] = (Forces, Forces),
    ) -> None:
        self.arena, self.rules, self.time = arena(map_name), rules, 0.0
        self.states = [State(rules, races[seat], races[1 - seat]) for seat in range(2)]
        self.field = Battlefield(self.arena, [state.tree for state in self.states], dice)
        self.forces = [
            kinds[seat](state, seat, self.arena, self.field) for seat, state in enumerate(self.states)
        ]
        self.over, self._kills = False, [0, 0]
        self._told = [Counter[str](), Counter[str]()]

    def play(
        self,
        players: Sequence[Player],
        limit: float = TIME_LIMIT,
        watch: Callable[["Match"], None] | None = None,
    ) -> int | None:
        """The winner's seat, or None for a draw."""
        due = [0.0, 0.0]
        while not any(beaten := self.beaten()) and self.time < limit:
            for seat, player in enumerate(players):
                if self.time >= due[seat]:
                    due[seat] = self.ask(seat, player)
            if watch:
                watch(self)
            self.advance(min(*due, limit, self.time + LONGEST_WAIT))
        self.over = True
        if watch:
            watch(self)
        return beaten.index(False) if sum(beaten) == 1 else None

    def ask(self, seat: int, player: Player) -> float:
        """Carry out its orders, and say when it wants to look again."""
        orders = player.act(self.observation(seat))
        if not (isinstance(orders, Orders) and orders.wait >= 0 and 0 <= orders.gas_share <= 1):
            raise InputError(
                "act must give Orders, with a wait that is not negative and a gas share from 0 to 1"
            )
        self.forces[seat].obey(orders)
        return self.time + orders.wait

    def observation(self, seat: int) -> Observation:
        army, workers, buildings, enemies, remembered = self.field.tables(seat)
        state, known = self.states[seat], self.arena.maps[seat]
        return Observation(state, known, army, workers, buildings, enemies, remembered, self._kills[seat])

    def advance(self, until: float) -> None:
        steps = max(ceil((until - self.time) / STEP), 1)
        self.time += steps * STEP
        self.field.combat.advance(steps)
        for forces in self.forces:
            while forces.economy.state.time < self.time:
                forces.economy.step(self.time)
        battle = self.field.battle
        if battle["news"]:
            battle["news"] = 0
            self._spread_news()
        for seat, haunted in enumerate(battle["haunted"].tolist()):
            if (
                haunted
                and self.time > battle["scan_until"][seat]
                and self.forces[seat].economy.casters.scan()
            ):
                self.field.scan(seat, self.field.place_of(haunted - 1), self.time + SCAN_SECONDS)

    def beaten(self) -> list[bool]:
        one, other = self.states[0].supply, self.states[1].supply
        return [
            self.forces[0].razed or other > HOPELESS * one,
            self.forces[1].razed or one > HOPELESS * other,
        ]

    def _spread_news(self) -> None:
        units = self.field.units
        for slot in np.flatnonzero(units["news"]).tolist():
            unit, owner = units[slot], slot // SLOTS
            unit["news"] = False
            if (piece := self.forces[owner].pieces.get(slot)) is None:
                continue  # an add-on that has gone with its building
            if (tag := unit["tags"][1 - owner]) >= 0:
                self.field.slot_of[1 - owner][tag % TAGS] = slot
                if not self.field.battle["by_hand"][1 - owner]:  # which is told as it is shown
                    self.tell(1 - owner, piece, self.field.roles["item"][unit["known_kind"]])
            if not unit["alive"]:
                self._kills[1 - owner] += bool(tag >= 0 and piece.item.kind == "unit")
                self.forces[owner].lose(slot)

    def tell(self, seat: int, piece: Piece, seen_as: int) -> None:
        """As the reader of replays does: each building, and the first of each type of unit."""
        state, told = self.states[seat], self._told[seat]
        if piece.item.kind == "unit" and not told[piece.item.name]:
            told[piece.item.name] = 1
            state.see(Sighting(state.time, piece.item.name))
        while any(name == state.enemy.names[seen_as] for name, _ in piece.untold):
            name, started = piece.untold.pop(0)
            first = self.rules.start(state.enemy.race).get(name, 0)
            told[name] += started > 0
            number = first + told[name] if started > 0 else 1
            state.see(Sighting(state.time, name, started if piece.job or not started else None, number))
