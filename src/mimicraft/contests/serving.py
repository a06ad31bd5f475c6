"""`serve`: a python-sc2 bot against one of our players."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from mimicraft.adapters.server.guest import Guest
from mimicraft.adapters.server.listener import listening
from mimicraft.adapters.server.session import Session, Table
from mimicraft.arena.games.footage import Footage
from mimicraft.arena.games.forces import Forces
from mimicraft.arena.games.game import Match
from mimicraft.arena.games.maps import NAMES
from mimicraft.contests.engines import InArena
from mimicraft.contests.fights import check_numbers
from mimicraft.contests.games import time_limit
from mimicraft.contests.players import Contender, Entrant
from mimicraft.contests.series import map_named
from mimicraft.errors import InputError, unknown_name
from mimicraft.readers.files import PathLike
from mimicraft.records.sides import Matchup
from mimicraft.report import pages
from mimicraft.rules import shipped_rules

RACES = ("Terran", "Protoss", "Zerg")
RESULTS = ("tie", "win", "loss")


class Host:
    """Sets the game up once the client has said its race."""

    def __init__(
        self,
        opponent: Entrant,
        race: str | None,
        map: str | None,
        until: str | float | None,
        patch: str | None,
        watch: PathLike | None,
        seed: int,
    ) -> None:
        check_numbers(seed=seed)
        self._opponent, self._limit, self._seed = Contender.of(opponent), time_limit(until), seed
        self._rng, self._watch, self._footage = np.random.default_rng(seed), watch, Footage()
        self._map = map_named(map, NAMES) or NAMES[self._rng.integers(len(NAMES))]
        race = getattr(race, "name", race)  # python-sc2's own
        self._random = str(race).lower() in ("r", "random")
        race = None if self._random else race
        races = {spelling.lower(): one for one in RACES for spelling in (one, one[0])}
        if race and race.lower() not in races:
            raise unknown_name("race", race, (*RACES, "Random"))
        self._race = races[race.lower()] if race else RACES[self._rng.integers(len(RACES))]
        self._rules = shipped_rules("sc2", patch or InArena.usual_rules[1])
        if model := self._opponent.model:
            own = model.production
            if own.rules.game != "sc2" or patch or (race and self._race != own.matchup.race):
                raise InputError(
                    f"{self._opponent.name} plays {own.matchup} by its own rules; give no race or patch"
                )
            self._race, self._rules = own.matchup.race, own.rules
        if "ChronoBoost" not in self._rules.economy.abilities:
            raise InputError(f"patch {self._rules.patch} is older than the API")
        if watch:
            pages.check_target(Path(watch), "game.html")
        self.session = Session(self._set_up)

    def _set_up(self, race: str | None) -> Table:
        rng, model, seat = self._rng, self._opponent.model, self._seed % 2
        needed = model and model.production.matchup.enemy
        race = race or needed or RACES[rng.integers(len(RACES))]
        if needed and race != needed:
            raise InputError(f"{self._opponent.name} plays against {needed}, not {race}")
        order = 1 - 2 * seat
        match = Match(
            self._rules,
            (race, self._race)[::order],
            self._map,
            int(rng.integers(2**48)),
            (Guest, Forces)[::order],
        )
        (self._strategy,) = self._opponent.strategies(self._race, 1, rng)
        guest, opponent = (
            match.forces[seat],
            self._opponent.player(match.states[1 - seat], rng, self._strategy),
        )
        assert isinstance(guest, Guest)
        self._footage.follow(match, seat, None)
        return Table(
            match, guest, opponent, self._limit, self._footage.add if self._watch else None, self._random
        )

    def finish(self) -> dict[str, Any]:
        """A client that goes before the end has lost."""
        session = self.session
        assert session.table
        match, guest = session.table[:2]
        result, name = -1 if session.result is None else session.result, session.name or "bot"
        if self._watch:
            match.over = True
            self._footage.add(match)
            winner = (None, guest.seat, 1 - guest.seat)[result]
            game = self._footage.to_dict((name, self._opponent.name), ("", self._strategy), winner)
            pages.write(Path(self._watch), "game.html", game=game)
        return {
            "result": RESULTS[result],
            "finished": session.result is not None and not (session.left and not match.over),
            "seconds": match.time,
            "matchup": str(Matchup(guest.state.tree.race, self._race)),
            "map": self._map,
            "opponent": self._opponent.name,
            "enemy_strategy": self._strategy,
            "orders": [order.brief() for order in guest.economy.orders if order.status != "cancelled"],
            "unsupported": session.unsupported,
            "watch": self._watch and str(self._watch),
        }


def serve(
    port: int = 0,
    opponent: Entrant = "hard",
    *,
    bot: Any = None,
    race: str | None = None,
    map: str | None = None,
    until: str | float | None = None,
    patch: str | None = None,
    watch: PathLike | None = None,
    seed: int = 0,
    ready: Callable[[str], None] = print,
) -> dict[str, Any]:
    """What `mimicraft serve --json` prints. `race` is the opponent's.

    It plays `bot`, python-sc2's `Bot(race, ai)`. Else it tells `ready` the address, and waits.
    """
    if not 0 <= port <= 65535:
        raise InputError(f"a port is from 0 to 65535, not {port}")
    if bot is not None and not hasattr(bot, "ai"):
        raise InputError("bot must be python-sc2's Bot(Race.Terran, YourBot())")
    host = Host(opponent, race, map, until, patch, watch, seed)

    async def run() -> None:
        async with listening(host.session, port) as (address, gone):
            if bot is None:
                ready(address)
                return await gone
            await _play(bot, address)
            await gone

    try:
        asyncio.run(run())
    except KeyboardInterrupt:
        if host.session.table:
            host.finish()  # the page of the game so far
        raise
    return host.finish()


async def _play(bot: Any, address: str) -> None:
    """python-sc2 takes an error in `on_start` for a resignation, which a test would not notice."""
    from sc2.main import play_from_websocket

    async def start() -> None:
        try:
            await own()
        except Exception as error:
            errors.append(error)
            raise

    own, errors, bot.ai.on_start = bot.ai.on_start, list[Exception](), start
    try:
        await play_from_websocket(address, bot, False, None)
    finally:
        del bot.ai.on_start
        if errors:
            raise errors[0]
