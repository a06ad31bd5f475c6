"""A user's own rules file. Each fault is named with its line."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from mimicraft.errors import InputError, unknown_name
from mimicraft.rules import tree
from mimicraft.rules.economy import EconomyRules
from mimicraft.rules.files import KINDS, make_rules, patches, shipped_games, shipped_rules
from mimicraft.rules.items import Item, Rules
from mimicraft.spelling import plain
from mimicraft.text_file import read_text

MAX_FILE_BYTES, MOST_ITEMS, LARGEST = 1 << 20, 500, 1_000_000
MOST = {"bases": 100, "count": 100, "consumes": 100, "workers": 200}
ROLES = (*tree.ROLES, "defence", "techlab", "reactor")
SHIPPED_ONLY = ("name", "race", "kind", "seconds", "items", "economy", "abilities", "warp", "boost")


def _types(record: type) -> dict[str, Any]:
    return {field.name: field.type for field in fields(record) if field.name not in SHIPPED_ONLY}


KEYS = {Rules: _types(Rules), Item: _types(Item) | {"time": float}, EconomyRules: _types(EconomyRules)}


class Fault(Exception):
    def __init__(self, keys: Sequence[str], cause: object) -> None:
        super().__init__(cause)
        self.keys = keys


def read_rules(path: Rules | str | os.PathLike[str]) -> Rules:
    """From a TOML file or, by its name, the latest rules of a shipped game such as `broodwar`."""
    if isinstance(path, Rules):
        return path
    path, text = Path(path), ""
    if not path.is_file() and str(path) in shipped_games():
        return shipped_rules(str(path), list(patches(str(path)))[-1])
    try:
        text = read_text(path, MAX_FILE_BYTES)
        rules = make_rules({"game": path.stem, "patch": "1"} | _checked(tomllib.loads(text)))
        for name in set(rules.economy.stay) - set(rules.items):
            raise Fault(["economy", "stay"], unknown_name("worker", name, rules.items))
        for race in rules.races:
            _check_race(rules, race)
        return rules
    except Fault as fault:
        where = f", line {_line(text, fault.keys)}" if fault.keys else ""
        raise InputError(f"{path}{where}: {fault}") from None
    except (InputError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path}: {error}") from error


def _line(text: str, keys: Sequence[str]) -> int:
    """TOML's reader keeps no places, so each key is looked for after the one that holds it."""
    text, at = re.sub(r"(?m)#[^\"'\n]*$|^\s*?#.*$", lambda found: "\n" * found[0].count("\n"), text), 0
    for key in keys:
        as_key = rf"(?<![\w-]){re.escape(key)}[\"']?\s*[=.\]]"
        found = re.compile(as_key).search(text, at) or re.compile(re.escape(key)).search(text, at)
        at = found.start() if found else at
    return text.count("\n", 0, at) + 1


def _checked(table: dict[str, Any]) -> dict[str, Any]:
    races = {key: table.pop(key) for key in list(table) if _is_race(key, table[key])}
    economy = _values(EconomyRules, table.pop("economy", {}), ["economy"])
    checked = _values(Rules, table, [], also=["economy"]) | {"economy": economy}
    if not races:
        raise Fault([], "it has no race; write its items under [Race.buildings] and [Race.units]")
    for keys, holder in (
        (["workers"], checked),
        (["economy", "patches"], economy),
        (["economy", "mineral_rates"], economy),
    ):
        if not holder.get(keys[-1]):
            raise Fault([], f"it does not give {keys[-1]}{' under [economy]' * (holder is economy)}")
    taken: dict[str, str] = {}
    for race, sections in races.items():
        spellings = {plain(name): name for _, name, _ in _entries(race, sections)}
        for section, name, entry in _entries(race, sections):
            keys = [race, section, name]
            if not plain(name) or plain(name) in taken:
                raise Fault(
                    keys,
                    f"{name!r} needs a name of its own; {taken.get(plain(name), 'no race')} has one like it",
                )
            taken[plain(name)] = race
            sections[section][name] = item = _values(Item, entry, keys)
            for key in ("time", "made_by"):
                if not item.get(key):
                    raise Fault(keys, f"{name} has no {key}")
            if item.get("role", ROLES[0]) not in ROLES:
                raise Fault([*keys, "role"], unknown_name("role", item["role"], ROLES))
            for form in item.get("forms", ()):
                if spellings.get(plain(form), name) != name:
                    raise Fault([*keys, "forms"], f"{form!r} is another item, and cannot be a form of {name}")
            for other in item.get("speeds_up", {}).keys() - set(spellings.values()):
                raise Fault([*keys, "speeds_up"], unknown_name("building", other, spellings.values()))
            for key in {"made_by", "needs", "counts_as"} & set(item):
                for other in item[key]:
                    if plain(other) not in spellings:
                        raise Fault(
                            [*keys, key], f"{name}: {unknown_name('requirement', other, spellings.values())}"
                        )
                item[key] = [spellings[plain(other)] for other in item[key]]
    if len(taken) > MOST_ITEMS:
        raise Fault([], f"too large: it may have up to {MOST_ITEMS} items")
    return checked | races


def _is_race(key: str, value: Any) -> bool:
    if key in (*KEYS[Rules], "economy") or not isinstance(value, dict):
        return False
    return bool(value.keys() & KINDS) or not get_close_matches(key.lower(), ["economy", "free"], cutoff=0.75)


def _entries(race: str, sections: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    for section, entries in sections.items():
        if section not in KINDS or not isinstance(entries, dict):
            raise Fault([race, section], unknown_name(f"section of [{race}]", section, KINDS))
        yield from ((section, name, entry) for name, entry in entries.items())


def _values(record: type, table: Any, keys: list[str], also: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise Fault(keys, f"write {keys[-1]} as {{ key = value, ... }}")
    known, checked = KEYS[record], {}
    for key, value in table.items():
        if key not in known:
            raise Fault([*keys, key], unknown_name("key", key, [*known, *also]))
        try:
            checked[key] = _value(key, value, known[key])
        except TypeError as wanted:
            raise Fault([*keys, key], f"{key} must be {wanted}, not {value!r}") from None
    return checked


def _value(key: str, value: Any, kind: Any) -> Any:
    if kind in (int, float):
        least, most = key in ("speed", "larva_seconds", "count", "bases"), MOST.get(key, LARGEST)
        sound = (
            type(value) in (int, float)
            and least <= (value > 0)
            and 0 <= value <= most
            and kind(value) == value
        )
        if not sound:
            whole = "a whole number" if kind is int else "a number"
            raise TypeError(f"{whole} {'above' if least else 'from'} 0, up to {most:,}")
        return kind(value)
    if kind in (str, bool):
        if not isinstance(value, kind) and key != "patch":
            raise TypeError("a name in quotes" if kind is str else "true or false")
        return kind(value)
    if kind == dict[str, float]:
        if not isinstance(value, dict):
            raise TypeError("a table of names and numbers")
        return {name: _value(key, number, float) for name, number in value.items()}
    return [_value(key, one, kind.__args__[0]) for one in (value if isinstance(value, list) else [value])]


def _check_race(rules: Rules, race: str) -> None:
    items = rules.of_race(race)
    sections = {kind: section for section, kind in KINDS.items()}

    def fault(item: Item, cause: str) -> Fault:
        return Fault([race, sections[item.kind], item.name], cause)

    for role, kind in (("townhall", "building"), ("worker", "unit")):
        if not any((item.role, item.kind) == (role, kind) for item in items):
            raise Fault([race], f'{race} has no {kind} with role = "{role}"')
    mines_gas = (
        any(item.role == "gas" for item in items) and rules.economy.geysers and rules.economy.gas_rates
    )
    for item in items:
        if item.gas and not mines_gas:
            raise fault(
                item,
                f'{item.name} costs gas, which takes a building with role = "gas", and geysers and gas_rates',
            )
        if item.supply and not any(other.provides for other in items):
            raise fault(item, f"{item.name} takes supply, and nothing provides any")
        if item.larva and not rules.economy.larvae:
            raise fault(item, f"{item.name} takes a larva, and [economy] gives no larvae")
    had = {name for first in rules.start(race) for name in rules.items[first].names}
    locked = [item for item in items if item.name not in rules.start(race)]
    while opened := [
        item for item in locked if had.issuperset(item.needs) and had.intersection(item.made_by)
    ]:
        had.update(name for item in opened for name in item.names)
        locked = [item for item in locked if item not in opened]
    waits = {
        item.name: [
            name for name in (*item.needs, *item.made_by * had.isdisjoint(item.made_by)) if name not in had
        ]
        for item in locked
    }
    try:
        TopologicalSorter(waits).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise fault(rules.items[cycle[0]], f"a cycle: {' needs '.join(cycle)}") from None
