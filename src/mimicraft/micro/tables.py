"""The Bayesian unit's probability tables, and their file. docs/micro.md explains each name."""

import json
import os
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import numpy as np

from mimicraft.errors import InputError, unknown_name
from mimicraft.micro.view import MODES, Array
from mimicraft.text_file import read_text, replace_text

FORMAT = 1
SHIPPED = Path(__file__).parent / "data"
MAX_BYTES = 1 << 20
LEAST_CHANCE = 1e-300

# Each sense's levels, with the reading at which each holds in full. In between, it is partly each.
SENSES: dict[str, dict[str, float]] = {
    "objective": {"away": -1, "across": 0, "towards": 1},
    "damage": {"no": 0, "low": 0.15, "medium": 0.5, "high": 1.5},
    "gradient": {"falling": -1, "flat": 0, "rising": 1},
    "aimed": {"no": 0, "some": 0.35, "lethal": 1},
    "dodge": {"no": 0, "lethal": 0.5},
    "front": {"rear": 0, "first": 0.7},
    "range": {"deep": -3.5, "inside": -1.5, "edge": -0.2, "outside": 0.6, "near": 1.8, "far": 5},
    "threat": {"deep": -2.5, "edge": -0.2, "outside": 0.6, "near": 1.8, "far": 4.5},
    "wanted": {"closer": -1, "same": 0, "farther": 1},
    "allies": {"none": 0, "small": 0.5, "big": 2},
    "enemies": {"none": 0, "big": 1},
    "flock": {"too close": 0, "close": 1, "far": 2, "too far": 8},
    "line": {"ahead": -4, "level": 0, "behind": 4},
    "fan": {"inwards": -1, "outwards": 1},
    "flank": {"left": -1, "straight": 0, "right": 1},
    "momentum": {"back": -1, "across": 0, "onwards": 1},
    "occupation": {"free": 0, "terrain": 1, "building": 2},
    "room": {"tight": 0, "some": 3, "open": 8},
    "height": {"lower": -1, "same": 0, "higher": 1},
    "stand": {"move": 0, "stay": 1},
    "shot": {"no": 0, "hit": 1, "kill": 2},
}
# A unit is in one mode. In a fight, each of the other tables is raised to the degree to which it holds.
SITUATIONS = (
    *MODES,
    *("reloading", "hurt", "weakest", "flee", "threatened", "outranging", "outranged", "kiting"),
    *("melee", "flying", "quicker", "crowded", "detour", "outnumbered", "winning", "closing", "splashed"),
    *("searching", "ambushed", "racing", "stalled"),
)
HABITS = (
    *("danger", "blow", "weak", "near", "last", "together", "rare", "waste", "stretch", "walk"),
    *("lunge", "charge", "lead", "blur", "elbow"),
)
WHOLE = [SITUATIONS.index(name) for name in (*MODES, "searching", "stalled")]  # their degrees add up to 1
# What a slider at 1 adds to the log odds of each level of a sense against the level before.
SLIDERS = {
    "bravery": {"damage": 3, "gradient": 3, "aimed": 3, "threat": -3},
    "cohesion": {"flock": -14},
    "spacing": {"allies": -15},
}
ELBOW_ROOM = 2  # cells that `spacing` adds too; else units would all shy towards the same gaps

# A rise is the stretch between two neighbouring levels.
RISE_FROM = np.array([at for levels in SENSES.values() for at in [*levels.values()][:-1]], np.float32)
RISE_TO = np.array([at for levels in SENSES.values() for at in [*levels.values()][1:]], np.float32)
_ENDS = accumulate(len(levels) - 1 for levels in SENSES.values())
RISES = {sense: slice(end - len(SENSES[sense]) + 1, end) for sense, end in zip(SENSES, _ENDS, strict=True)}


@dataclass(frozen=True, eq=False)
class Tables:
    """P(sense | this is the way to go) in each situation, and the habits that choose targets."""

    rises: Array  # by (situation, rise): the log of one level's chance over that of the level before
    habits: Array

    def tempered(self, **sliders: float) -> Self:
        rises = self.rises.copy()
        for slider, value in sliders.items():
            if not -1 <= value <= 1:
                raise InputError(f"{slider} must be from -1 to 1, not {value}")
            for sense, tilt in SLIDERS[slider].items():
                rises[WHOLE, RISES[sense]] += tilt * value
        habits, elbow = self.habits.copy(), HABITS.index("elbow")
        habits[elbow] = max(abs(habits[elbow]) + ELBOW_ROOM * sliders.get("spacing", 0), 0)
        return replace(self, rises=rises, habits=habits)

    def to_dict(self) -> dict[str, Any]:
        """Tables that are even are left out."""
        tables: dict[str, dict[str, Any]] = {situation: {} for situation in SITUATIONS}
        for situation, rises in zip(SITUATIONS, self.rises, strict=True):
            for sense, levels in SENSES.items():
                if rises[RISES[sense]].any():
                    logs = np.cumsum([0, *rises[RISES[sense]]], dtype=float)
                    chances = np.exp(logs - np.logaddexp.reduce(logs))
                    tables[situation][sense] = dict(zip(levels, map(_short, chances), strict=True))
        habits = dict(zip(HABITS, map(_short, self.habits), strict=True))
        return {"mimicraft_tables": FORMAT, "habits": habits, "tables": tables}

    @classmethod
    def from_dict(cls, saved: Any) -> Self:
        if not isinstance(saved, dict) or not isinstance(saved.get("mimicraft_tables"), int | float):
            raise InputError("not a file of tables: it needs the number `mimicraft_tables`")
        if saved["mimicraft_tables"] != FORMAT:
            raise InputError(f"tables of format {saved['mimicraft_tables']}, which need a newer mimicraft")
        rises = np.zeros((len(SITUATIONS), len(RISE_FROM)))
        for situation, tables in _section(saved.get("tables"), "tables", "situation", SITUATIONS).items():
            for sense, table in _section(tables, situation, "sense", SENSES).items():
                chances = _numbers(table, f"{situation}.{sense}", "level", SENSES[sense])
                if chances.min() < 0 or not chances.any():
                    raise InputError(f"{situation}.{sense}: chances cannot be negative, or all 0")
                rises[SITUATIONS.index(situation), RISES[sense]] = np.diff(np.log(chances.clip(LEAST_CHANCE)))
        return cls(rises, _numbers(saved.get("habits"), "habits", "habit", HABITS))

    @classmethod
    def load(cls, source: "str | os.PathLike[str] | Tables" = "default") -> "Tables":
        """From a file, or by the name of shipped ones."""
        if isinstance(source, Tables):
            return source
        if source in shipped_tables():
            source = SHIPPED / f"{source}.json"
        elif isinstance(source, str) and not Path(source).suffix and not Path(source).exists():
            raise unknown_name("tables", source, shipped_tables())
        try:
            return cls.from_dict(json.loads(read_text(Path(source), MAX_BYTES)))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{source}: not JSON: {error}") from error
        except InputError as error:
            raise InputError(f"{source}: {error}") from error

    def save(self, path: str | Path) -> None:
        """It replaces other tables, and no other file."""
        path = Path(path)
        if path.exists() and (path.is_dir() or path.stat().st_size):
            try:
                Tables.load(path)
            except InputError as error:
                raise InputError(f"{path}: exists and is not a file of tables; name another file") from error
        replace_text(path, self.to_text())

    def to_text(self) -> str:
        """JSON, with one table to a line."""
        saved = self.to_dict()
        blocks = [
            f'"{situation}": {{\n'
            + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in tables.items())
            + "\n}"
            for situation, tables in saved.pop("tables").items()
            if tables
        ]
        return json.dumps(saved)[:-1] + ', "tables": {\n' + ",\n".join(blocks) + "\n}}\n"


@cache
def shipped_tables() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.json"))


def _short(number: float) -> float:
    return float(f"{number:.4g}")


def _section(section: Any, where: str, kind: str, known: Any) -> dict[str, Any]:
    if not isinstance(section, dict):
        raise InputError(f"{where}: must be an object with a key for each {kind}")
    for name in section:
        if name not in known:
            raise InputError(f"{where}: {unknown_name(kind, name, known)}")
    return section


def _numbers(section: Any, where: str, kind: str, known: Any) -> Array:
    section = _section(section, where, kind, known)
    for name in known:
        if type(section.get(name)) not in (int, float) or not abs(section[name]) <= 1e6:
            raise InputError(f"{where}: {name!r} needs a number, of a million at most")
    return np.array([section[name] for name in known], float)
