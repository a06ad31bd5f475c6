"""A table with a row for each game and a column for each item's first start, as builds."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from mimicraft.errors import InputError
from mimicraft.readers.tables.grid import Grid, read_grid
from mimicraft.readers.tables.orders import find_columns
from mimicraft.readers.tables.times import is_never, is_time, to_seconds
from mimicraft.records.builds import Build
from mimicraft.records.game import Order
from mimicraft.records.sides import RACES
from mimicraft.spelling import plain

TABLE_SUFFIXES = (".arff", ".csv", ".tsv")
LABEL_COLUMNS = ("label", "opening", "strategy", "class", "midbuild", "build")
ID_COLUMNS = ("id", "game", "gameid", "replay", "file")
OTHER_COLUMNS = (
    *("", "unnamed0", "index", "player", "map", "date", "year", "patch", "race", "matchup", "notes"),
    *("result", "win", "won", "rating", "mmr", "apm", "seconds", "length", "duration"),
)
TELLING_COLUMNS = 8  # in a narrower table, two games may well have the same row


class Column(NamedTuple):
    item: str
    race: str
    building: bool


class Table(NamedTuple):
    path: Path
    builds: list[Build]  # a repeated game has the same id each time
    columns: dict[str, str]  # the item that each heading stands for
    buildings: list[str] | None
    game: str | None
    race: str | None  # that it describes
    against: str | None


def read_table(path: Path, unit: str | None = None) -> Table:
    try:
        return _table(path, read_grid(path), unit)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _table(path: Path, grid: Grid, unit: str | None) -> Table:
    if find_columns(grid.header):
        raise InputError("a table of orders needs the rules of its game; give them with --rules")
    names = [plain(heading) for heading in grid.header]
    timed, label = _sort_columns(grid, names)
    known = [_weber_columns()[names[i]] for i in timed if names[i] in _weber_columns()]
    weber = 2 * len(known) > len(timed)
    items = {
        i: _weber_columns()[names[i]].item if weber and names[i] in _weber_columns() else grid.header[i]
        for i in timed
    }
    for name, count in Counter(names[i] for i in timed).items():
        if count > 1:
            raise InputError(f"{count} columns are named {grid.header[names.index(name)]!r}")
    first_line = {row[i]: (line, i) for line, row in reversed(grid.rows) for i in timed}
    cells = {
        cell: f"line {line}, {grid.header[i]}" for cell, (line, i) in first_line.items() if not is_never(cell)
    }
    for cell in cells.keys() - filter(is_time, cells):
        raise InputError(
            f"{cells[cell]}: {cell!r} is not a time; give a number or m:ss, and nothing for never"
        )
    seconds = to_seconds(cells, unit, "frames" if weber else None, grid.delimiter)

    named = [i for i, name in enumerate(names) if name in ID_COLUMNS]
    spelt_items = {item: plain(item) for item in items.values()}
    spelt: dict[str, str] = {}
    builds, alike = [], Counter[str]()
    for _, row in grid.rows:
        timings = {item: seconds[row[i]] for i, item in items.items() if row[i] in seconds}
        key = str([sorted((spelt_items[item], round(time, 2)) for item, time in timings.items())])
        key += str([row[i] for i in named])
        alike[key] += not named and len(timed) < TELLING_COLUMNS
        labels = None
        if label is not None:
            parts = [part.strip() for part in row[label].split("|") if part.strip() not in ("", "?")]
            labels = tuple(spelt.setdefault(plain(part) or part, part) for part in parts)
        if not (timings or labels):
            continue  # a row of units
        orders = sorted(Order(time, item, 0) for item, time in timings.items())
        game = blake2b(f"{key}{alike[key]}".encode(), digest_size=10).hexdigest()
        builds.append(Build(game, orders, timings, labels=labels))

    if not builds:
        raise InputError("no row has a time")
    race = Counter(column.race for column in known).most_common(1)[0][0] if weber else None
    return Table(
        path,
        builds,
        {grid.header[i]: item for i, item in items.items()},
        [column.item for column in known if column.building] if weber else None,
        "broodwar" if weber else None,
        race,
        _against(race, f"{grid.title} {path.name}"),
    )


def _sort_columns(grid: Grid, names: Sequence[str]) -> tuple[list[int], int | None]:
    """The columns of times, and that of the labels: by its name, or else the one that has words."""
    label = next((names.index(name) for name in LABEL_COLUMNS if name in names), None)
    timed, wordy = list[int](), list[int]()
    for i, name in enumerate(names):
        if i != label and name not in (*ID_COLUMNS, *OTHER_COLUMNS):
            cells = Counter(row[i] for _, row in grid.rows)
            # Once the labels are found, "78 s" is a time to complain of, not a word to pass over.
            timely = is_time if label is None else lambda cell: cell[0].isdigit()
            votes = sum(n if timely(cell) else -n for cell, n in cells.items() if not is_never(cell))
            (timed if votes >= 0 else wordy).append(i)
    if not timed:
        raise InputError("no column holds times")
    if label is None and len(wordy) > 1:
        raise InputError(
            f"{grid.header[wordy[0]]!r} or {grid.header[wordy[1]]!r} may be the labels; name one 'label'"
        )
    return timed, next(iter(wordy), None) if label is None else label


def _against(race: str | None, title: str) -> str | None:
    pair = re.search(r"([PTZ])v([PTZ])", title)
    races = [RACES[letter] for letter in pair.groups()] if pair else []
    return races[1 - races.index(race)] if race in races else None


@cache
def _weber_columns() -> dict[str, Column]:
    races = tomllib.loads(Path(__file__).with_name("weber.toml").read_text(encoding="utf-8"))
    return {
        plain(race + heading): Column(item, race, kind == "buildings")
        for race, kinds in races.items()
        for kind, columns in kinds.items()
        for heading, item in columns.items()
    }
