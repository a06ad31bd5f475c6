"""From paths to the builds of tables of timings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mimicraft.errors import InputError
from mimicraft.models.logs import LOG_SUFFIXES
from mimicraft.readers.batch import Paths, as_paths
from mimicraft.readers.files import Skipped, find_sources
from mimicraft.readers.tables.timings import TABLE_SUFFIXES, Table, read_table
from mimicraft.records.builds import Build, parse_milestone
from mimicraft.records.sides import Matchup
from mimicraft.rules import Rules
from mimicraft.rules.checking import read_rules


@dataclass(frozen=True)
class Timings:
    builds: list[Build]
    tables: list[Table]
    set_aside: dict[str, int]
    duplicates: int

    @property
    def columns(self) -> dict[str, str]:
        return {heading: item for table in self.tables for heading, item in table.columns.items()}

    @property
    def played(self) -> Matchup | None:
        """The race that the tables describe and its enemy's, if they say."""
        return next((Matchup(t.race, t.against) for t in self.tables if t.race and t.against), None)

    @property
    def rules(self) -> Rules | None:
        """Those of the game that the tables are known to be of, unless they have other columns too."""
        rules = read_rules(game) if (game := self.tables[0].game) else None
        return (
            rules
            if rules and all(parse_milestone(name)[0] in rules.items for name in self.columns.values())
            else None
        )

    def account(self) -> dict[str, Any]:
        return {"set_aside": self.set_aside, "duplicates": self.duplicates, "skipped": []}


def find_tables(paths: Paths) -> list[Path]:
    """The tables, if that is what the paths hold. A CSV file that lies among replays is not one."""
    paths = as_paths(paths)
    named = [path for path in paths if path.suffix.lower() in TABLE_SUFFIXES and not path.is_dir()]
    rest = [path for path in paths if path not in named]
    for path in rest:
        if not path.is_dir() or has_replays(path):
            if named:
                raise InputError(f"{named[0]} is a table and {path} is not; give tables or replays, not both")
            return []
    return named + sorted(f for path in rest for f in path.rglob("*") if f.suffix.lower() in TABLE_SUFFIXES)


def has_replays(paths: Paths) -> bool:
    """Or stores. What is named and is neither a table nor a log counts as one."""
    rest = [path for path in as_paths(paths) if path.is_dir() or path.suffix.lower() not in LOG_SUFFIXES]
    return not all(isinstance(found, Skipped) for found in find_sources(rest))


def gather_tables(paths: Sequence[Path], played: Matchup | None, unit: str | None, either: bool) -> Timings:
    """The builds of `played.race` against `played.enemy`; with `either`, failing that, the other side's."""
    tables = [read_table(path, unit) for path in paths]
    chosen = [table for table in tables if _fits(table, played)]
    if played and either and not chosen:
        chosen = [table for table in tables if _fits(table, Matchup(played.enemy, played.race))]
    if played and not chosen:
        raise InputError(f"no table describes {played.race} against {played.enemy}")
    if len({t.race for t in chosen} - {None}) > 1 or len({t.against for t in chosen} - {None}) > 1:
        raise InputError("the tables are of several match-ups; choose one with --matchup")
    games: dict[str, tuple[Table, Build]] = {}
    for table in chosen:
        for build in table.builds:
            first, kept = games.setdefault(build.id, (table, build))
            if first is not table and kept.labels != build.labels:
                raise InputError(f"{first.path} and {table.path} label the same games differently; give one")
    used = sum(len(table.builds) for table in chosen)
    others = sum(len(table.builds) for table in tables) - used
    builds = [games[game][1] for game in sorted(games)]
    return Timings(builds, chosen, {"another match-up": others} if others else {}, used - len(builds))


def _fits(table: Table, played: Matchup | None) -> bool:
    return not played or (table.race in (None, played.race) and table.against in (None, played.enemy))
