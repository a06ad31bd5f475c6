"""Files that define openings: for each, a few timings that matter. docs/strategies.md has the format."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mimicraft.clock import parse_time
from mimicraft.errors import InputError, unknown_name
from mimicraft.records.builds import parse_milestone
from mimicraft.spelling import plain
from mimicraft.text_file import read_text

SHIPPED = Path(__file__).parent / "data"
MAX_FILE_BYTES = 1 << 20


class Definition(NamedTuple):
    name: str
    timings: list[str]
    by: float | None  # the latest that its last timing comes in a cluster that takes the label


def shipped_file(game: str | None) -> Path | None:
    return path if (path := SHIPPED / f"{game}.toml").exists() else None


def read_definitions(
    path: Path, race: str | None, items: Mapping[str, str], strict: bool
) -> list[Definition]:
    """The openings of one race; `items` has the milestones, by each name that they go under.

    An opening with a timing that the games do not record is an error if `strict`, and else left out.
    """
    try:
        races = tomllib.loads(read_text(path, MAX_FILE_BYTES))
        sections = [races[name] for name in races if race is None or plain(name) == plain(race)]
        if race is None and len(sections) > 1:
            raise InputError("it has several races, and the games do not say theirs; give --matchup")
        if not (sections and sections[0] and isinstance(sections[0], dict)):
            raise InputError(f"it has no openings under [{race or 'Race'}]")
        spellings = {plain(name): item for heading, item in items.items() for name in (heading, item)}
        return [
            _definition(name, entry, spellings)
            for name, entry in sections[0].items()
            if strict or spellings.keys() >= set(map(plain, entry["timings"]))
        ]
    except (InputError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path}: {error}") from error


def _definition(name: str, entry: Any, spellings: dict[str, str]) -> Definition:
    try:
        for key in entry if isinstance(entry, dict) else ():
            if key not in ("timings", "by"):
                raise unknown_name("key", key, ("timings", "by"))
        timings = entry.get("timings") if isinstance(entry, dict) else None
        if not timings or not isinstance(timings, list):
            raise InputError('write it as { timings = ["Item", ...] }')
        for timing in map(str, timings):
            if plain(timing) not in spellings:
                item, number = parse_milestone(timing)
                if number > 1 and plain(item) in spellings:
                    raise InputError(f"{timing!r} is not recorded; try an earlier one")
                raise unknown_name("item", timing, spellings.values())
        by = parse_time(entry["by"]) if "by" in entry else None
        return Definition(name, [spellings[plain(timing)] for timing in timings], by)
    except InputError as error:
        raise InputError(f"opening {name!r}: {error}") from error
