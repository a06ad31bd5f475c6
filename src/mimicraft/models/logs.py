"""From paths to the games of a user's own logs."""

from collections.abc import Callable
from pathlib import Path

from mimicraft.errors import InputError
from mimicraft.readers.batch import Paths, Tally, as_paths, require
from mimicraft.readers.files import Skipped
from mimicraft.readers.tables.grid import read_grid
from mimicraft.readers.tables.orders import find_columns, read_orders
from mimicraft.readers.tables.states import read_states
from mimicraft.records import Game
from mimicraft.records.sides import Matchup
from mimicraft.rules import Rules

LOG_SUFFIXES = (".txt", ".log", ".dat", ".csv", ".tsv")


def read_logs(
    paths: Paths, wanted: Callable[[Game], bool], rules: Rules, matchup: Matchup, unit: str | None
) -> tuple[list[Game], Tally]:
    """As `read_games` does for replays. A bad file in a folder is skipped; one that was named is an error."""
    tally, games = Tally(), dict[str, Game]()
    require(paths := as_paths(paths))
    for path in paths:
        found = sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() in LOG_SUFFIXES)
        tally.skipped += [Skipped(str(path), "holds no logs")] * (path.is_dir() and not found)
        for file in found if path.is_dir() else [path]:
            try:
                for game in _read_log(file, rules, matchup, unit):
                    tally.duplicates += games.setdefault(game.id, game) is not game
            except InputError as error:
                if file == path:
                    raise InputError(f"{file}: {error}") from error
                tally.skipped.append(Skipped(str(file), str(error)))
    tally.read = len(games)
    return [games[game] for game in sorted(games) if wanted(games[game])], tally


def _read_log(path: Path, rules: Rules, matchup: Matchup, unit: str | None) -> list[Game]:
    grid = read_grid(path, headless=True)
    if columns := find_columns(grid.header):
        return read_orders(grid, columns, rules, matchup, unit)
    return read_states(grid, rules, matchup, unit)
