"""A player's production commands as entries for the books."""

from collections import defaultdict
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mimicraft.kernel import Table
from mimicraft.readers.books import layout
from mimicraft.readers.broodwar import commands as kinds
from mimicraft.readers.broodwar.commands import FRAME
from mimicraft.readers.broodwar.hindsight import CANCELS, Attempt, judge
from mimicraft.rules import Item, Rules, tech_tree

LAST_PLACE = 254  # of a queue
JUDGED = ["kind", "item", "times", "tag", "short", "cancelled"]
_MERGED = {"Archon": kinds.MERGE_ARCHON, "Dark Archon": kinds.MERGE_DARK_ARCHON}


def find_entries(rows: NDArray[np.int32], rules: Rules, race: str) -> tuple[Table, list[Attempt]]:
    """From one player's rows; and, for all but training, the attempts behind them.

    What the race cannot make, such as a mind-controlled worker's work, is left out.
    """
    tree, (lookup, levels) = tech_tree(rules, race), _catalog(rules, race)
    rows = rows[rows[:, 6] > 0]
    frame, kind, what, tag = rows[:, 0], rows[:, 2], rows[:, 3], rows[:, 7]
    item, entries = lookup[kind, what.clip(max=255)], layout.entries(len(rows))
    entries["time"], entries["item"], entries["tag"] = np.round(frame * FRAME, 3), item, tag

    training, unqueuing = (kind == kinds.TRAIN) & (item >= 0), kind == kinds.CANCEL_TRAIN
    entries["kind"][training], entries["kind"][unqueuing] = layout.QUEUED, layout.UNQUEUED
    entries["times"][unqueuing] = np.where(what == LAST_PLACE, layout.NOTHING, what)[unqueuing]
    presses = np.flatnonzero(training)[np.argsort(tag[training], kind="stable")]
    same = np.diff(tag[presses]) == 0
    entries["again"][presses[:-1][same]] = entries["time"][presses[1:][same]]

    # Of the many presses for one unit at one building, only the first proves anything new.
    telling = (item >= 0) & ~training | np.isin(kind, list(CANCELS))
    telling[presses[np.unique(tag[presses] * 256 + item[presses], return_index=True)[1]]] = True
    places = np.flatnonzero(telling)
    attempts = [
        Attempt(place, time, row[2], tree.items[i], row[7 : 7 + row[6]], row[4], row[5])
        for place, time, i, row in zip(
            places.tolist(),
            entries["time"][places].tolist(),
            item[places].tolist(),
            rows[places].tolist(),
            strict=True,
        )
    ]
    attempts = [one for one in judge(attempts, levels) if one.kind != kinds.TRAIN]
    places = np.array([one.place for one in attempts], int)
    entries[JUDGED][places] = np.array([_entry(one, tree.index) for one in attempts], entries[JUDGED].dtype)
    return entries[(item >= 0) | unqueuing], attempts


def _entry(one: Attempt, index: dict[str, int]) -> tuple[int, int, int, int, bool, float]:
    item = one.item
    kind = layout.PLACED if one.kind == kinds.BUILD else layout.PROVED
    if item.kind == "unit" and item.consumes:
        kind = layout.LIKELY
    tag = layout.NOTHING if item.kind == "unit" or one.is_site else one.tags[0]
    return kind, index[item.name], one.times, tag, item.larva and 0 < one.times < len(one.tags), one.cancelled


@cache
def _catalog(rules: Rules, race: str) -> tuple[NDArray[np.int32], dict[str, list[Item]]]:
    """The item for each type of command and the number that it names; and each upgrade's levels."""
    lookup, levels = np.full((kinds.LAND + 1, 256), -1, np.int32), defaultdict[str, list[Item]](list)
    for i, item in enumerate(rules.of_race(race)):
        word, number = item.code.split()
        kind = _command_for(item, word, rules)
        if not levels[item.code]:
            lookup[kind, 0 if item.name in _MERGED else int(number)] = i
        levels[item.code].append(item)
    return lookup, {own[0].name: own for own in levels.values() if own[0].kind == "upgrade"}


def _command_for(item: Item, word: str, rules: Rules) -> int:
    if item.kind == "upgrade":
        return kinds.TECH if word == "tech" else kinds.UPGRADE
    if item.kind == "building":
        in_place = item.consumes and rules.items[item.made_by[0]].kind == "building"
        return kinds.MORPH_BUILDING if in_place else kinds.BUILD
    return _MERGED.get(item.name, kinds.MORPH if item.larva or item.consumes else kinds.TRAIN)
