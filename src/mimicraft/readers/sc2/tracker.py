"""Tracker events as tables: what was born, built, changed and lost, and each player's score."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.errors import InputError
from mimicraft.readers.sc2.tagged import ABSENT, BLOB, INT, STRUCT, intern, tokenise

STATS, BORN, DIED, OWNER_CHANGE, TYPE_CHANGE, UPGRADE, INIT, DONE, POSITIONS, PLAYER_SETUP = range(10)
FIELDS = 10
SCORES = 39


class Tracker(NamedTuple):
    loop: NDArray[np.int64]  # (events,)
    kind: NDArray[np.int64]  # (events,)
    fields: NDArray[np.int64]  # (events, FIELDS) by tag; ABSENT where not given; names index `names`
    names: list[str]
    scores: NDArray[np.int64]  # (STATS events, SCORES) by tag
    positions: NDArray[np.int64]  # (n, 4): event, unit index, x, y


def decode_tracker(data: bytes) -> Tracker:
    tokens = tokenise(data, "tracker events")
    # An event is three values: the loops since the last one, its kind, and its struct.
    top = np.flatnonzero(tokens.depth == 0)
    if len(top) % 3 or (tokens.kind[top].reshape(-1, 3) != (INT, INT, STRUCT)).any():
        raise InputError("damaged replay: its tracker events are out of step")
    gaps, kind, bodies = tokens.value[top[::3]], tokens.value[top[1::3]], top[2::3]
    if (gaps < 0).any() or (gaps >> 32).any():
        raise InputError("damaged replay: its tracker events are not in order of time")

    def nested(depth: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The tokens at a depth, and the event of each."""
        at = np.flatnonzero(tokens.depth == depth)
        sizes = np.diff(np.searchsorted(at, bodies), append=len(at))
        return at, np.repeat(np.arange(len(bodies)), sizes)

    at, event = nested(1)
    tag, value = tokens.tag[at], tokens.value[at]
    is_name = tokens.kind[at] == BLOB
    value[is_name], names = intern(data, value[is_name])
    fields = np.full((len(bodies), FIELDS + 1), ABSENT)  # the last column takes fields of later patches
    fields[event, np.minimum(tag, FIELDS)] = value

    at, event = nested(2)
    tag, value = tokens.tag[at], tokens.value[at]
    is_score = kind[event] == STATS
    row = np.cumsum(kind == STATS) - 1
    scores = np.zeros(((kind == STATS).sum(), SCORES + 1), np.int64)
    scores[row[event[is_score]], np.minimum(tag[is_score], SCORES)] = value[is_score]

    is_position = kind[event] == POSITIONS
    return Tracker(
        loop=np.cumsum(gaps),
        kind=kind,
        fields=fields[:, :FIELDS],
        names=names,
        scores=scores[:, :SCORES],
        positions=_positions(event[is_position], value[is_position], fields[:, 0]),
    )


def _positions(
    event: NDArray[np.intp], values: NDArray[np.int64], first_unit: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Each event lists (step to the next unit's index, x, y)."""
    if len(values) % 3:
        raise InputError("damaged replay: its unit positions are incomplete")
    event, (step, x, y) = event[::3], values.reshape(-1, 3).T
    total = np.cumsum(step)
    before_event = (total - step)[np.searchsorted(event, event)]
    return np.column_stack([event, first_unit[event] + total - before_event, x, y])
