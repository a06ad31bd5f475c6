"""One game of microRTS, with a ledger for each side."""

from collections.abc import Sequence
from typing import Any

from mimicraft.adapters.microrts.java import BOTS, home, java
from mimicraft.adapters.microrts.ledger import Ledger
from mimicraft.errors import InputError
from mimicraft.rules import Rules

RULES = "microrts", "3"
RANDOM_DAMAGE, RANDOM_RIGHT_OF_WAY = 3, 2
CYCLES = 6  # in a second
PRODUCE = 4  # the type of an action


class Match:
    def __init__(self, rules: Rules, map_file: str, fog: bool, dice: int) -> None:
        self.types, self._fog = java("rts.units.UnitTypeTable")(RANDOM_DAMAGE, RANDOM_RIGHT_OF_WAY), fog
        java("rts.units.Unit").next_ID = 0  # or the order in which units act would depend on earlier games
        for number, name in enumerate(("rts.GameState", "rts.UnitAction")):
            generator = java(name).class_.getDeclaredField("r")
            generator.setAccessible(True)
            generator.get(None).setSeed(dice + number)
        board = java("rts.PhysicalGameState").load(str(home() / "maps" / map_file), self.types)
        self.game, self.ledgers = java("rts.GameState")(board, self.types), [Ledger(rules), Ledger(rules)]
        self._units: dict[int, tuple[int, str]] = {}  # owners and types
        self._making: list[tuple[int, int, int]] = []  # seat, maker, the cycle in which it ends
        self._count()

    @property
    def time(self) -> float:
        return float(self.game.getTime() / CYCLES)

    def bot(self, name: str) -> Any:
        return java(BOTS[name])(self.types)

    def play(self, players: Sequence[Any], limit: float) -> int | None:
        """The winner's seat, or None for a draw."""
        game, fogged = self.game, java("rts.PartiallyObservableGameState")
        for cycle in range(round(limit * CYCLES)):
            views = [fogged(game, seat) if self._fog else game for seat in range(2)]
            self._tell(views, cycle)
            try:
                actions = [player.getAction(seat, views[seat]) for seat, player in enumerate(players)]
            except java("java.lang.Exception") as error:
                raise InputError(f"a bot of microRTS failed in cycle {cycle}: {error}") from None
            for own in actions:
                game.issueSafe(own)
            for seat, own in enumerate(actions):
                if own.hasNonNoneActions():
                    self._note_orders(seat, own, cycle)
            over = game.cycle()
            for ledger in self.ledgers:
                ledger.state.advance((cycle + 1) / CYCLES)
            self._note_ends(cycle + 1)
            if over:
                break
        return None if (winner := game.winner()) < 0 else int(winner)

    def _tell(self, views: list[Any], cycle: int) -> None:
        for seat, (ledger, view) in enumerate(zip(self.ledgers, views, strict=True)):
            resources = self.game.getPlayer(seat).getResources()
            if cycle % CYCLES:
                ledger.bank(resources)
                continue
            ledger.score(resources)
            for unit in view.getUnits():
                owner, name = self._units[tag := unit.getID()]
                if owner == 1 - seat:
                    ledger.see(tag, name)

    def _note_orders(self, seat: int, actions: Any, cycle: int) -> None:
        """As the engine took them: it turns one that clashes with another into waiting."""
        for pair in actions.getActions():
            if pair.m_b.getType() == PRODUCE:
                maker = self.game.getUnit(tag := int(pair.m_a.getID()))
                if (action := self.game.getUnitAction(maker)) is not None and action.getType() == PRODUCE:
                    self.ledgers[seat].order(tag, action.getUnitType().name)
                    self._making.append((seat, tag, cycle + action.ETA(maker)))

    def _note_ends(self, cycle: int) -> None:
        if len(self._units) == self.game.getUnits().size() and all(end > cycle for *_, end in self._making):
            return
        born, dead = self._count()
        for entry in [entry for entry in self._making if entry[2] <= cycle or entry[1] in dead]:
            self._making.remove(entry)
            ledger = self.ledgers[entry[0]]
            made = entry[0], ledger.player.orders[ledger.making[entry[1]].line].item
            done = entry[2] <= cycle and made in born
            if done:
                born.remove(made)
            ledger.end(entry[1], "done" if done else "destroyed")
        for owner, name in dead.values():
            if owner >= 0:
                self.ledgers[owner].lose(name)

    def _count(self) -> tuple[list[tuple[int, str]], dict[int, tuple[int, str]]]:
        """Those that have come and gone since the last time."""
        before, units = self._units, {int(unit.getID()): unit for unit in self.game.getUnits()}
        self._units = {
            tag: before.get(tag) or (int(u.getPlayer()), u.getType().name) for tag, u in units.items()
        }
        born = [unit for tag, unit in self._units.items() if tag not in before]
        return born, {tag: unit for tag, unit in before.items() if tag not in units}
