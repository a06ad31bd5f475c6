"""A table with a row for each order."""

from collections.abc import Mapping
from typing import TypeVar

from mimicraft.errors import InputError, unknown_name
from mimicraft.readers.tables.grid import Grid
from mimicraft.readers.tables.logs import LOST, ORDERED, SEEN, Logged, game_of
from mimicraft.readers.tables.times import TIME_COLUMNS, log_seconds
from mimicraft.records.game import Game, Result
from mimicraft.records.sides import Matchup
from mimicraft.rules import Rules
from mimicraft.spelling import folded, plain

T = TypeVar("T")

COLUMNS = {
    "item": ("item", "order", "unit"),
    "time": tuple(TIME_COLUMNS),
    "game": ("game", "gameid", "match", "matchid", "replay"),
    "player": ("player", "playerid", "playername"),
    "event": ("event",),
    "result": ("result", "won", "win"),
}
EVENTS = {"": ORDERED, "order": ORDERED, "ordered": ORDERED, "lost": LOST, "saw": SEEN, "seen": SEEN}
RESULTS: dict[str, Result | None] = {
    **dict.fromkeys(("win", "won", "victory", "true", "yes", "1"), "win"),
    **dict.fromkeys(("loss", "lost", "lose", "defeat", "false", "no", "0"), "loss"),
    **dict.fromkeys(("tie", "draw"), "tie"),
    **dict.fromkeys(("", "na", "none", "null", "nan"), None),
}


def find_columns(header: list[str]) -> dict[str, int] | None:
    """None, unless it is the header of a table of orders."""
    names = [plain(heading) for heading in header]
    found = {key: names.index(n) for key, words in COLUMNS.items() for n in reversed(words) if n in names}
    return found if found.keys() >= {"item", "time"} else None


def read_orders(
    grid: Grid, at: dict[str, int], rules: Rules, matchup: Matchup, unit: str | None
) -> list[Game]:
    for key, column in at.items():
        if list(map(plain, grid.header)).count(plain(grid.header[column])) > 1:
            raise InputError(f"several columns are named {key!r}")
    items = {plain(form): item for form, item in rules.by_form.items()}
    events: dict[str, dict[str, list[tuple[int, float, str, str]]]] = {}
    results: dict[tuple[str, str], Result | None] = {}
    spelt: dict[str, str] = {}
    for (line, row), time in zip(grid.rows, log_seconds(grid, at["time"], unit, rules.speed), strict=True):
        cells = {key: row[column] for key, column in at.items()}
        game, player = (
            spelt.setdefault(folded(cell := cells.get(key, "")), cell) for key in ("game", "player")
        )
        try:
            for key in ("game", "player", "item"):
                if key in cells and not cells[key]:
                    raise InputError(f"the {key} is empty")
            if plain(cells["item"]) not in items:
                raise unknown_name("item", cells["item"], rules.items)
            event = _word("event", cells.get("event", ""), EVENTS)
            result = _word("result", cells.get("result", ""), RESULTS)
            if result and results.setdefault((game, player), result) != result:
                raise InputError("this player has another result in an earlier row")
        except InputError as error:
            raise InputError(f"line {line}: {error}") from error
        events.setdefault(game, {}).setdefault(player, []).append(
            (line, time, event, items[plain(cells["item"])].name)
        )
    games = []
    for game, players in events.items():
        sides = [
            Logged(name, _race(own, rules, matchup), results.get((game, name)), [event[1:] for event in own])
            for name, own in sorted(players.items(), key=lambda entry: folded(entry[0]))
        ]
        seen = [rules.items[item].race for _, what, item in sides[0].events if what == SEEN]
        games.append(game_of(folded(game), sides, next(iter(seen), matchup.enemy), rules))
    return games


def _word(kind: str, cell: str, words: Mapping[str, T]) -> T:
    if plain(cell) not in words:
        raise unknown_name(kind, cell, filter(None, words))
    return words[plain(cell)]


def _race(events: list[tuple[int, float, str, str]], rules: Rules, matchup: Matchup) -> str:
    own = [(line, rules.items[item]) for line, _, what, item in events if what != SEEN]
    for line, item in own:
        if item.race != own[0][1].race:
            raise InputError(
                f"line {line}: {item.name} is {item.race}, and this player's {own[0][1].name} is not; "
                "a column named player tells the players apart"
            )
    return own[0][1].race if own else matchup.race
