"""A table with a row for each order."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeVar

from mimicraft.errors import InputError, unknown_name
from mimicraft.readers.tables.grid import Grid
from mimicraft.readers.tables.logs import LOST, ORDERED, SEEN, Logged, game_of
from mimicraft.readers.tables.times import TIME_COLUMNS, is_never, log_seconds
from mimicraft.records.game import Game, Result
from mimicraft.records.sides import Matchup
from mimicraft.rules import Rules
from mimicraft.spelling import folded, plain

T = TypeVar("T")

COLUMNS = {
    "item": ("item", "order", "unit"),
    "time": tuple(TIME_COLUMNS),
    "game": ("game", "gameid", "match", "matchid", "replay"),
    "player": ("player", "playerid", "playername", "side", "team"),
    "event": ("event", "action"),
    "count": ("count", "quantity", "amount"),
    "result": ("result", "outcome", "won", "win"),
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
    _check_headings(grid, at)
    # As in a table of timings, but 0 is the start of the game.
    grid = grid._replace(
        rows=[row for row in grid.rows if row[1][at["time"]][:1] == "0" or not is_never(row[1][at["time"]])]
    )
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
            if not (count := cells.get("count") or "1").isdecimal() or len(count) > 3:
                raise InputError(f"the count must be a whole number up to 999, not {count!r}")
            result = _word("result", cells.get("result", ""), RESULTS)
            if result and results.setdefault((game, player), result) != result:
                raise InputError("this player has another result in an earlier row")
        except InputError as error:
            raise InputError(f"line {line}: {error}") from error
        happened = line, time, event, items[plain(cells["item"])].name
        events.setdefault(game, {}).setdefault(player, []).extend([happened] * int(count))
    games = []
    for game, players in events.items():
        sides = [
            Logged(name, _race(own, rules, matchup), results.get((game, name)), [event[1:] for event in own])
            for name, own in sorted(players.items(), key=lambda entry: folded(entry[0]))
        ]
        if len(sides) == 2 and sides[0].result == sides[1].result in ("win", "loss"):
            raise InputError(f"both players of game {game!r} have the result {sides[0].result}")
        seen = [rules.items[item].race for _, what, item in sides[0].events if what == SEEN]
        games.append(game_of(folded(game), sides, next(iter(seen), matchup.enemy), rules))
    return games


def _check_headings(grid: Grid, at: dict[str, int]) -> None:
    """Other columns are passed over, unless they look as if they were meant to be read."""
    names = [plain(heading) for heading in grid.header]
    lacking = {word: key for key, words in COLUMNS.items() if key not in at for word in words}
    for column, (name, heading) in enumerate(zip(names, grid.header, strict=True)):
        if column in at.values():
            if names.count(name) > 1:
                raise InputError(f"several columns are named {heading!r}")
        elif near := get_close_matches(name, lacking, 1, 0.8):
            raise InputError(f"unknown column {heading!r}; did you mean {lacking[near[0]]!r}?")
        elif "event" not in at and {LOST, SEEN} & {plain(row[column]) for _, row in grid.rows}:
            raise InputError(f"the column {heading!r} has {LOST} or {SEEN}; name it event, or result")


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
