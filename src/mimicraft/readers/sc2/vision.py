"""What each player could have seen of the enemy. Replays record no vision, so it is estimated.

Only positions that the replay proves are used: where buildings stand, where units die or kill, and the
positions logged every 15 s for units in a fight. docs/replays.md says what that misses.
"""

import numpy as np
from numpy.typing import NDArray

from mimicraft.readers.sc2.tagged import ABSENT
from mimicraft.readers.sc2.tracker import DIED, Tracker
from mimicraft.readers.sc2.units import NEVER, Census

EDGE = 2  # a building is seen when its edge is, and logged positions are rounded
SITE_SIGHT = 4  # a building under construction sees little
MAX_PAIRS = 1 << 20


def first_seen(
    tracker: Tracker, census: Census, teams: dict[int, int]
) -> dict[int, tuple[NDArray[np.int64], NDArray[np.intp]]]:
    """For each team: when it first saw each enemy building and each type of unit, and that unit."""
    units = census.units
    index, event, since, ready, until, x, y, kind = (
        units[column].copy() for column in ("index", "event", "since", "ready", "until", "x", "y", "item")
    )
    if not len(units):
        return dict.fromkeys(teams.values(), (since, index))
    team = np.array([teams.get(number, ABSENT) for number in range(15)])[units["owner"]]
    sight, building = census.meanings["sight"][units["name"]], census.catalog.table["building"][kind]
    kinds = len(census.catalog.items)
    by_key = np.argsort(index << 32 | event)
    keys = (index << 32 | event)[by_key]

    def unit_at(indices: NDArray[np.int64], events: NDArray[np.int64]) -> NDArray[np.int64]:
        """The unit that had an index at an event; indices are reused."""
        found = by_key[np.searchsorted(keys, indices << 32 | events, side="right") - 1]
        known = (index[found] == indices) & (event[found] <= events) & (until[found] >= tracker.loop[events])
        return np.where(known, found, ABSENT)

    deaths = np.flatnonzero(tracker.kind == DIED)
    died, logged = tracker.fields[deaths], tracker.positions
    victim, killer = unit_at(died[:, 0], deaths), unit_at(died[:, 5], deaths)
    who = np.concatenate([victim, killer, unit_at(logged[:, 1], logged[:, 0])])
    when = tracker.loop[np.concatenate([deaths, deaths, logged[:, 0]])]
    where = np.concatenate([died[:, 3:5], died[:, 3:5], logged[:, 2:]])
    # A killer is only known to be within sight of its victim, so it is given no sight from there.
    reach = np.where(np.repeat([True, False, True], [len(deaths), len(deaths), len(logged)]), sight[who], 0)
    mobile = (who != ABSENT) & (~building[who])
    fixes = np.column_stack([who, when, when, where, reach])[mobile]

    fixed = np.flatnonzero(building & (since < units["lifted"]))
    gone = np.minimum(until, units["lifted"])
    sites = np.column_stack([fixed, since[fixed], gone[fixed], x[fixed], y[fixed], 0 * fixed + SITE_SIGHT])
    towers = np.column_stack([fixed, ready[fixed], gone[fixed], x[fixed], y[fixed], sight[fixed]])
    # Each building is a thing of its own; units count by type.
    thing = np.where(building, kinds + np.arange(len(units)), kind)
    fought = (victim != ABSENT) & (killer != ABSENT)

    sightings = {}
    for side in set(teams.values()):
        ours = team == side
        enemy = ~ours & (team != ABSENT) & units["real"]
        seen = np.full(kinds + len(units), NEVER)
        for own, other in ((victim, killer), (killer, victim)):
            met = fought & ours[own] & enemy[other]
            np.minimum.at(seen, thing[other[met]], tracker.loop[deaths[met]])
        eyes = np.concatenate([fixes, sites, towers])
        eyes = eyes[ours[eyes[:, 0]] & (eyes[:, 5] > 0) & (eyes[:, 1] <= eyes[:, 2])]
        targets = np.concatenate([fixes, sites])
        targets = targets[enemy[targets[:, 0]] & (targets[:, 1] < seen[thing[targets[:, 0]]])]
        np.minimum.at(seen, thing[targets[:, 0]], _first_in_view(eyes, targets))
        example = np.zeros(len(seen), np.int64)
        example[thing[enemy]] = np.flatnonzero(enemy)
        found = np.flatnonzero(seen != NEVER)
        found = found[np.argsort(seen[found], kind="stable")]
        sightings[side] = seen[found], example[found]
    return sightings


def _first_in_view(eyes: NDArray[np.int64], targets: NDArray[np.int64]) -> NDArray[np.int64]:
    """When each target first stood in an eye's sight. Rows are (unit, from, to, x, y, sight)."""
    first = np.full(len(targets), NEVER)
    x, y, sight = eyes[:, 3:].T.astype(np.float32)
    step = MAX_PAIRS // max(len(eyes), 1) + 1
    for low in range(0, len(targets), step):
        at = targets[low : low + step, 3:5].astype(np.float32)
        near = (at[:, :1] - x) ** 2 + (at[:, 1:] - y) ** 2 <= (sight + EDGE) ** 2
        target, eye = np.divmod(np.flatnonzero(near), len(eyes))
        target += low
        both = np.maximum(targets[target, 1], eyes[eye, 1])
        overlap = both <= np.minimum(targets[target, 2], eyes[eye, 2])
        np.minimum.at(first, target[overlap], both[overlap])
    return first
