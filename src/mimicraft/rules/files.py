"""Rules files: TOML, one for each patch, each listing what differs from the one that it is based on."""

import tomllib
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from mimicraft.errors import unknown_name
from mimicraft.rules.economy import EconomyRules
from mimicraft.rules.items import Rules, make_item

SHIPPED = Path(__file__).parent / "data"
KINDS = {"buildings": "building", "units": "unit", "upgrades": "upgrade"}


@cache
def shipped_rules(game: str, patch: str) -> Rules:
    """The rules of a patch that ships with the package, such as `shipped_rules("sc2", "5.0.14")`."""
    if patch not in patches(game):
        raise unknown_name("patch", patch, patches(game))
    return make_rules(_resolved(SHIPPED / game / f"{patch}.toml"))


def make_rules(table: dict[str, Any]) -> Rules:
    own = {field.name for field in fields(Rules)}
    items = {
        name: make_item(
            {key: value for key, value in entry.items() if key != "time"}
            | {
                "name": name,
                "race": race,
                "kind": KINDS[section],
                "seconds": entry["time"] / table.get("speed", 1),
            }
        )
        for race in table
        if race not in own
        for section, entries in table[race].items()
        for name, entry in entries.items()
    }
    economy = EconomyRules.from_dict(table.get("economy", {}))
    figures = {key: table[key] for key in table.keys() & own - {"economy"}}
    return Rules(items=items, economy=economy, **figures)


def rules_for_build(game: str, build: int, workers: int) -> Rules:
    """The rules of the last patch up to a build, if possible one that starts with so many workers.

    That also gives a patch that we do not know the rules of the last one that was like it.
    """
    started = [patch for patch, first_build in reversed(patches(game).items()) if first_build <= build]
    alike = (rules for patch in started if (rules := shipped_rules(game, patch)).workers == workers)
    return next(alike, shipped_rules(game, started[0]))


def shipped_games() -> list[str]:
    return sorted(folder.name for folder in SHIPPED.iterdir())


@cache
def patches(game: str) -> dict[str, int]:
    """The first build of each shipped patch, oldest first."""
    return dict(read_rules_file(SHIPPED / game / "patches.toml"))


@cache
def read_rules_file(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def _resolved(path: Path) -> dict[str, Any]:
    table = dict(read_rules_file(path))
    base = table.pop("based_on", None)
    return _overlaid(_resolved(path.with_name(f"{base}.toml")), table) if base else table


def _overlaid(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _overlaid(base[key], value) if isinstance(value, dict) and key in base else value
        for key, value in changes.items()
    }
