"""Putting armies on a map, out of each other's sight."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

from mimicraft.arena.combat.engine import Combat
from mimicraft.arena.terrain import HALF_BAND, VARIANTS, lay_out
from mimicraft.micro.roster import Roster
from mimicraft.micro.view import Array
from mimicraft.rules.combat import CombatRules

PACKING = 0.5  # of the ground within an army's outline, the share that its units cover
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
LEAST_HALF_SIZE = 24


@dataclass(frozen=True)
class Setup:
    red: list[int]  # kinds, in the roster
    blue: list[int]
    terrain: str
    seed: Sequence[int]
    red_seat: int  # seat 0 starts in the west


def deploy(
    rules: CombatRules, roster: Roster, setups: Sequence[Setup], copies: int, time_limit: float
) -> Combat:
    """The `copies` of a setup stand in a row, and share their dice."""
    armies = [army for setup in setups for army in (setup.red, setup.blue)]
    areas = (roster.radius**2).tolist()
    outline = sqrt(max(sum(areas[kind] for kind in army) for army in armies) / PACKING)
    half_size = max(LEAST_HALF_SIZE, 2 * ceil((HALF_BAND + 2 * outline + 5) / 2))
    rngs = [np.random.default_rng(setup.seed) for setup in setups]
    maps = [
        (setup.terrain, int(rng.integers(VARIANTS)) * (setup.terrain != "open"))
        for setup, rng in zip(setups, rngs, strict=True)
    ]
    distinct = sorted(set(maps))
    ground = lay_out(distinct, 2 * half_size)
    combat = Combat(rules, roster, ground, len(setups) * copies, max(map(len, armies)), time_limit)
    combat.battles["map"] = np.repeat([distinct.index(one) for one in maps], copies)
    combat.battles["dice"][:, 0] = np.repeat([rng.integers(2**48) for rng in rngs], copies)
    alike = defaultdict(list)  # armies of one seat and size are placed together
    for s, (setup, rng) in enumerate(zip(setups, rngs, strict=True)):
        for army, seat in ((setup.red, setup.red_seat), (setup.blue, 1 - setup.red_seat)):
            alike[seat, len(army)].append((s, rng.permutation(army), rng.random(3)))
    for (seat, _), drawn in alike.items():
        numbers, kinds, dice = (np.repeat(column, copies, axis=0) for column in zip(*drawn, strict=True))
        places = _formations(roster.radius[kinds], 2 * seat - 1, dice) + half_size * (1 + 1j)
        combat.place(
            numbers * copies + np.arange(len(numbers)) % copies, seat, kinds, places.real, places.imag
        )
    return combat


def _formations(radii: Array, side: int, dice: Array) -> Array:
    """Places as complex numbers, from the map's centre. A sunflower's spiral packs any number evenly."""
    areas, (twist, depth, north) = radii**2 / PACKING, dice.T[:, :, None]
    out = np.sqrt(areas.cumsum(axis=1) - areas / 2)
    turn = np.arange(radii.shape[1]) * GOLDEN_ANGLE + 2 * np.pi * twist
    east = side * (HALF_BAND + 2 + out[:, -1:] + 1.5 * depth)
    places: Array = east + 1j * (12 * north - 6) + out * np.exp(1j * turn)
    return places
