"""Which enemy buildings a player had seen. Replays record no vision and no positions, but only orders.

A unit that is given an order is alive, and somewhere on the way from where it was to where it was last sent.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from mimicraft.kernel import Table, kernel
from mimicraft.readers.broodwar.commands import FRAME
from mimicraft.readers.broodwar.hindsight import Attempt
from mimicraft.records.game import Player, Sighting

TILE = 32  # pixels
SIGHT = 9 * TILE  # a worker's, and as far again as a building reaches from its middle
WALKING, DRIFTING = 3.6, 0.8  # pixels a frame as the crow flies: of a worker, and of an Overlord
FIRST_SCOUT = 500  # frames; what is sent far away before then is the first Overlord
FAR = 20 * TILE
APART = 24  # frames between two positions of one unit


def whereabouts(moves: NDArray[np.int32], attempts: list[Attempt]) -> NDArray[np.float64]:
    """Rows of frame, x and y, from one player's moves."""
    overlords = [tag for one in attempts if one.item.name == "Overlord" for tag in one.tags]
    tags, units = np.unique(moves[:, 2], return_inverse=True)
    table = np.zeros((len(tags), 7))  # x, y, where to, since when, when last listed, speed
    table[:, :4], table[:, 5] = np.tile(moves[:1, 3:].sum(axis=0), 2), -APART
    table[:, 6] = np.where(np.isin(tags, overlords), DRIFTING, WALKING)
    orders = np.column_stack([moves[:, 0], units, moves[:, 3:]]).astype(float)
    places = np.empty((len(moves), 3))
    return places[: _follow(orders.reshape(-1).data, table.reshape(-1).data, places.reshape(-1).data)]


@kernel
def _follow(orders: Table, table: Table, places: Table) -> int:
    listed = 0
    for at in range(0, len(orders), 4):
        frame, unit = orders[at], 7 * int(orders[at + 1])
        dx, dy = table[unit + 2] - table[unit], table[unit + 3] - table[unit + 1]
        distance = (dx * dx + dy * dy) ** 0.5
        share = min((frame - table[unit + 4]) * table[unit + 6] / max(distance, 1), 1)
        table[unit] += share * dx
        table[unit + 1] += share * dy
        table[unit + 2], table[unit + 3], table[unit + 4] = orders[at + 2], orders[at + 3], frame
        if frame < FIRST_SCOUT and abs(orders[at + 2] - orders[2]) + abs(orders[at + 3] - orders[3]) > FAR:
            table[unit + 6] = DRIFTING
        if frame >= table[unit + 5] + APART:
            table[unit + 5] = frame
            places[listed], places[listed + 1], places[listed + 2] = frame, table[unit], table[unit + 1]
            listed += 3
    return listed // 3


def sightings(
    places: NDArray[np.float64], enemy: Player, home: list[float], attempts: list[Attempt]
) -> list[Sighting]:
    """`home` is where the enemy started."""
    begun = {(order.time, order.item) for order in enemy.orders}
    buildings = [
        one for one in attempts if one.item.size and one.stands and (one.time, one.item.name) in begun
    ]
    spots, colonies = [], []
    for one in buildings:
        if one.x or one.y:
            spots.append(((one.x + one.item.size[0] / 2) * TILE, (one.y + one.item.size[1] / 2) * TILE))
            colonies += spots[-1:] * (one.item.name == "Creep Colony")
        else:  # a morph does not say where; a Lair is nearly always in the main base
            spots.append(colonies.pop(0) if colonies and one.item.role == "defence" else (home[0], home[1]))
    if not (spots and len(places)):
        return []
    (x, y), times = np.array(spots, np.float32).T[:, :, None], places[:, 0] * FRAME
    there = (
        np.square(x - places[:, 1].astype(np.float32)) + np.square(y - places[:, 2].astype(np.float32))
        < SIGHT**2
    )
    there &= times > np.array([one.time for one in buildings])[:, None]
    first, counted, seen = times[there.argmax(axis=1)].round(3).tolist(), Counter(enemy.start), []
    for i in sorted(np.flatnonzero(there.any(axis=1)).tolist(), key=first.__getitem__):
        item, started = buildings[i].item, buildings[i].time
        counted[item.name] += 1
        going_up = first[i] < started + item.seconds
        seen.append(Sighting(first[i], item.name, started if going_up else None, counted[item.name]))
    return seen
