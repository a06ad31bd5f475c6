"""Gemine's log: a line for each state vector, with a space between its components."""

import numpy as np

from mimicraft.errors import InputError, unknown_name
from mimicraft.readers.tables.grid import Grid
from mimicraft.readers.tables.logs import LOST, ORDERED, SEEN, Logged, game_of
from mimicraft.readers.tables.times import TIME_COLUMNS, is_time, log_seconds, numbers
from mimicraft.records.game import Game
from mimicraft.records.sides import Matchup
from mimicraft.records.state import State
from mimicraft.rules import Rules, TechTree
from mimicraft.rules.tree import Floats
from mimicraft.spelling import plain

MOST_ORDERS = 100_000  # in one game
OTHER_WORDS = {"population": "supply", "mineralharvestrate": "mineralrate", "gasharvestrate": "gasrate"}


def read_states(grid: Grid, rules: Rules, matchup: Matchup, unit: str | None) -> list[Game]:
    """A new game begins wherever the time goes back."""
    state = State(rules, *matchup)
    places = _places(grid, state.vector_names(), matchup)
    count, clock = len(state.made), len(state.made) + len(state.known)
    table = np.tile(np.append(state.vector()[:clock], [-1] * 4), (len(grid.rows), 1))
    for column, place in places.items():
        table[:, place] = (
            log_seconds(grid, column, unit, rules.speed) if place == clock else numbers(grid, column)
        )
    games = []
    for rows in np.split(table, np.flatnonzero(np.diff(table[:, clock]) < 0) + 1):
        times, known = rows[:, clock], rows[:, count:clock] > 0
        side = Logged("", matchup.race, figures=rows[:, clock:])
        side.events = _production(times, np.vstack([state.made, rows[:, :count]]), state.tree, places)
        for item in np.flatnonzero(known.any(axis=0)):
            side.events.append((float(times[known[:, item].argmax()]), SEEN, state.enemy.names[item]))
        games.append(game_of("", [side], matchup.enemy, rules))
    return games


def _places(grid: Grid, names: list[str], matchup: Matchup) -> dict[int, int]:
    """For each column, its place in the state vector."""
    if not any(grid.header):
        if len(grid.header) != len(names):
            columns = " ".join(name.replace(" ", "_") for name in names)
            raise InputError(
                f"line {grid.rows[0][0]}: {len(grid.header)} numbers, where a state vector of {matchup} has "
                f"{len(names)}; a first line may name the columns, which are: {columns}"
            )
        return dict(enumerate(range(len(names))))
    index = {plain(name): place for place, name in enumerate(names)}
    index |= {
        word: index[own]
        for word, own in (OTHER_WORDS | dict.fromkeys(TIME_COLUMNS, "time")).items()
        if word not in index
    }
    places: dict[int, int] = {}
    for column, heading in enumerate(grid.header):
        if (place := index.get(plain(heading))) in places.values():
            raise InputError(f"several columns are named {heading!r}")
        if place is not None:
            places[column] = place
        elif heading and any(is_time(row[column]) for _, row in grid.rows):  # remarks are passed over
            cause = unknown_name("column", heading, names)
            raise InputError(f"read as state vectors, for want of a column named item: {cause}")
    if index["time"] not in places.values():
        raise InputError("no column is named time")
    return places


def _production(
    times: Floats, made: Floats, tree: TechTree, places: dict[int, int]
) -> list[tuple[float, str, str]]:
    """What made the counts change. The orders between two lines are spread over the time between them."""
    changes = np.diff(made, axis=0)
    if np.abs(changes).sum() > MOST_ORDERS:
        raise InputError(f"too large: its counts change by more than {MOST_ORDERS:,} in one game")
    # What turned into something else was not lost, and may have been replaced in the same moment.
    for i in sorted(range(len(tree.items)), key=lambda i: -len(tree.rules.implied(tree.names[i]))):
        item = tree.items[i]
        if (
            item.consumes
            and tree.current[source := tree.index[item.made_by[0]]]
            and source in places.values()
        ):
            changes[:, source] += changes[:, i].clip(0) / item.count * item.consumes
    events, before = [], 0.0
    for time, row in zip(times.tolist(), changes, strict=True):
        ordered = []
        for i in np.flatnonzero(row).tolist():
            ordered += [tree.names[i]] * round(row[i] / tree.items[i].count)
            events += [(time, LOST, tree.names[i])] * round(-row[i])
        events += [
            (before + (time - before) * (n + 1) / (len(ordered) + 1), ORDERED, name)
            for n, name in enumerate(ordered)
        ]
        before = time
    return events
