"""Maps for whole games. Each is the same turned by half a circle; all is laid out for the south-west seat."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from mimicraft.agent.observation import Map
from mimicraft.arena.combat.paths import Land, survey
from mimicraft.kernel import Table
from mimicraft.micro.ground import FREE, TERRAIN, Ground

SIZE = 144
NAMES = ("Crossroads", "Citadel", "Twin Lakes")
MAIN = 46  # the side of the plateau
# Each base, and the way from it to its minerals.
BASES = (
    (15 + 15j, -1 - 1j),
    (15 + 60j, -1),
    (62 + 14j, -1j),
    (14 + 92j, -1),
    (94 + 14j, -1j),
    (126 + 16j, 1 - 1j),
    (46 + 100j, -1 + 1j),
)
LOT = 7 + 5j  # a building of three cells with an add-on, or two of two cells; and lanes between


@dataclass(frozen=True)
class Base:
    at: complex
    geysers: list[complex]
    guards: list[complex]  # for static defence
    mineral_line: list[complex]  # where workers stand
    patches: list[complex]


@dataclass(frozen=True, eq=False)
class Arena:
    name: str
    land: Land  # keeps the paths from game to game
    maps: tuple[Map, Map]
    bases: list[Base]
    lots: list[complex]  # the south-west corner of each, nearest to the main's town hall first
    back_lots: list[complex]  # the same, for small buildings


def turned(place: complex, seat: int) -> complex:
    return SIZE * (1 + 1j) - place if seat else place


@cache
def arena(name: str) -> Arena:
    y, x = np.mgrid[:SIZE, :SIZE] + 0.5
    ramp = {"Crossroads": 37, "Citadel": 33, "Twin Lakes": 39}[name]
    blocked, high = _half(x, y, ramp, name)
    blocked, high = blocked | blocked[::-1, ::-1], high | high[::-1, ::-1]
    ground = Ground(np.where(blocked, TERRAIN, FREE).astype(np.int8)[None], high.astype(np.int8)[None])
    rallies = [complex(ramp, MAIN - 5), 27 + 59j, 27 + 59j, 47 + 56j]
    places = [[turned(at, seat) for at, _ in BASES] for seat in range(2)]
    west, east = (Map(ground, places[s], places[1 - s], [turned(at, s) for at in rallies]) for s in range(2))
    bases = [_base(at, away / abs(away)) for at, away in BASES]
    lots = _lots(ground, rallies)
    in_main = [lot for lot in lots if max(lot.real, lot.imag) < MAIN]
    back = sorted(in_main, key=lambda lot: -abs(lot - bases[0].at) - abs(lot - rallies[0]))
    return Arena(name, survey(ground), (west, east), bases, lots, back + lots[len(in_main) :])


def _half(x: Table, y: Table, ramp: int, name: str) -> tuple[Table, Table]:
    """What is blocked, and what is high."""
    outside = np.maximum(x, y) - MAIN
    blocked = (np.minimum(x, y) < 1) | ((abs(outside) < 1) & ~((abs(x - ramp) < 3) & (y > x)))
    high = outside < 0
    blocked |= (abs(y - 75) < 2) & (x < 44) | (abs(x - 43) < 1) & (y > 66) & (y < 77)  # round the natural
    blocked |= (abs(x - 45) < 1) & (y > MAIN) & (y < 52)
    blocked |= np.hypot(x - 78, y - 30) < 5
    middle = np.maximum(abs(x - SIZE / 2), abs(y - SIZE / 2)) - 11
    if name == "Citadel":
        blocked |= (abs(middle) < 1) & (np.minimum(abs(x - SIZE / 2), abs(y - SIZE / 2)) > 5)
        high |= middle < 0
    elif name == "Twin Lakes":
        blocked |= np.hypot(x - 82, y - 60) < 9
    else:
        blocked |= np.hypot(x - SIZE / 2, y - SIZE / 2) < 5
    return blocked, high


def _base(at: complex, away: complex) -> Base:
    def spot(far: float, degrees: float, size: int) -> complex:
        place = at + far * away * np.exp(1j * np.radians(degrees))
        return complex(round(place.real), round(place.imag)) + size % 2 * (0.5 + 0.5j)

    line = [
        at + far * away * np.exp(1j * turn) for far in (5.5, 6.5, 4.5) for turn in np.linspace(-0.9, 0.9, 8)
    ]
    arc = at + (0.5 + 0.5j) + np.resize([6.7, 7.3], 8) * away * np.exp(1j * np.linspace(-0.9, 0.9, 8))
    patches = (arc.real.round() + 1j * (np.floor(arc.imag) + 0.5)).tolist()  # two cells by one
    guards = [spot(7, degrees, 2) for degrees in (180, 135, 225)]
    return Base(at + (0.5 + 0.5j), [spot(8, side, 3) for side in (-85, 85)], guards, line, patches)


def _lots(ground: Ground, rallies: list[complex]) -> list[complex]:
    """The main's, and then those nearest to it."""
    corners = [
        complex(x, y) for x in range(3, SIZE - 8, int(LOT.real)) for y in range(3, SIZE - 8, int(LOT.imag))
    ]

    def free(corner: complex) -> bool:
        middle, x, y = corner + (2.5 + 1.5j), int(corner.real), int(corner.imag)
        clear = ground.room[0, y : y + 3, x : x + 5].min() > 2 and abs(middle - BASES[0][0]) < 85
        on_the_way = abs(middle.real - middle.imag) < 45 and min(middle.real, middle.imag) > MAIN - 8
        near = [abs(middle - turned(at, seat)) - 12 for at, _ in BASES for seat in range(2)]
        near += [abs(middle - at) - 8 for at in rallies]
        return bool(clear and min(near) > 0 and not (on_the_way and max(x, y) > MAIN))

    return sorted(
        filter(free, corners), key=lambda lot: (max(lot.real, lot.imag) > MAIN, abs(lot - BASES[0][0]))
    )
