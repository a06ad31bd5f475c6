"""Putting armies on a map, out of each other's sight."""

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
    for s, (setup, rng) in enumerate(zip(setups, rngs, strict=True)):
        for army, seat in ((setup.red, setup.red_seat), (setup.blue, 1 - setup.red_seat)):
            kinds = rng.permutation(army)
            places = _formation(roster.radius[kinds], 2 * seat - 1, rng) + half_size * (1 + 1j)
            combat.place(slice(s * copies, (s + 1) * copies), seat, kinds, places.real, places.imag)
    return combat


def _formation(radii: Array, side: int, rng: np.random.Generator) -> Array:
    """Places as complex numbers, from the map's centre. A sunflower's spiral packs any number evenly."""
    areas = radii**2 / PACKING
    out = np.sqrt(areas.cumsum() - areas / 2)
    turn = np.arange(len(radii)) * GOLDEN_ANGLE + rng.uniform(0, 2 * np.pi)
    east = side * (HALF_BAND + 2 + out[-1] + rng.uniform(0, 1.5))
    places: Array = east + 1j * rng.uniform(-6, 6) + out * np.exp(1j * turn)
    return places
