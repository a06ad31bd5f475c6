"""An arena map as the API shows one: grids, ramps, and deposits that are each mined by those sent there."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.ndimage import binary_dilation

from mimicraft.adapters.sc2.walks import Walks, cell
from mimicraft.arena.games.maps import SIZE, Arena, turned
from mimicraft.arena.mining import Field
from mimicraft.micro.ground import square
from mimicraft.micro.view import Array
from mimicraft.rules.economy import EconomyRules

LOW, CLIFF, SLOPE = 207, 16, 4  # in the API's heights
RIM = 2  # cells along the edge where nothing is built
NEUTRAL_TAGS = 3 << 32
MARGIN = 16  # real maps have one, and bots look at the cells round a unit without a check
SHOWN_SIZE = SIZE + 2 * MARGIN


@dataclass(eq=False)
class Deposit:
    tag: int
    at: complex
    base: complex
    amount: float
    field: Field  # which it shares with the rest of its base's patches
    is_gas: bool

    @property
    def left(self) -> int:
        return max(round(self.amount - self.field.depth), 0)


class Scenery:
    def __init__(self, arena: Arena, rules: EconomyRules) -> None:
        ground = arena.maps[0].ground
        self.walkable, high = ground.occupation[0] == 0, ground.height[0] > 0
        upper, lower = (binary_dilation(self.walkable & side, np.ones((3, 3))) for side in (high, ~high))
        ramps = self.walkable & upper & lower
        self.placeable = np.pad((self.walkable & ~ramps)[RIM:-RIM, RIM:-RIM], RIM)
        self.height = (LOW + CLIFF * high + SLOPE * ramps * np.where(high, -1, 1)).astype(np.uint8)
        # python-sc2 knows a main's ramp by its having two highest cells.
        rows, columns = (ramps & high).nonzero()
        for known in arena.maps:
            top = np.abs(columns + 1j * rows + (0.5 + 0.5j) - known.rallies[0]).argsort()[:2]
            self.height[rows[top], columns[top]] += 2
        self.deposits: dict[int, Deposit] = {}
        self.footprints = np.zeros((SIZE, SIZE), bool)
        for seat in range(2):
            for base in arena.bases:
                self._lay(base.at, seat, base.patches, rules.patches, Field(rules.mineral_rates))
                for at, amount in zip(base.geysers, rules.geysers, strict=True):
                    self._lay(base.at, seat, [at], [amount], Field(rules.gas_rates), True)

    def _lay(
        self,
        base: complex,
        seat: int,
        places: list[complex],
        amounts: Iterable[float],
        field: Field,
        gas: bool = False,
    ) -> None:
        field.open(amounts)
        for place, amount in zip(places, amounts, strict=True):
            tag, at = NEUTRAL_TAGS + len(self.deposits), turned(place, seat)
            self.deposits[tag] = Deposit(tag, at, turned(base, seat), amount, field, gas)
            self.footprints[
                square(at, 3) if gas else (int(at.imag), slice(int(at.real) - 1, int(at.real) + 1))
            ] = True

    @cached_property
    def walks(self) -> Walks:
        return Walks(self.walkable)

    def z(self, at: complex) -> float:
        return float(self.height[cell(at)]) * 32 / 255 - 16


class Mines:
    """The guest's income, by where its workers are."""

    def __init__(self) -> None:
        self._rates: dict[Field, float] = {}
        self._time = 0.0

    def work(self, miners: Iterable[Deposit], time: float) -> tuple[float, float]:
        """`miners` has a deposit for each worker from now on. Gives the rates of minerals and gas."""
        for field, rate in self._rates.items():
            field.dig(rate * (time - self._time) / 60)
        crews = Counter((deposit.field, deposit.is_gas) for deposit in miners)
        self._time, self._rates = time, {field: field.rate(crew) for (field, _), crew in crews.items()}
        minerals, gas = (
            sum(self._rates[field] for field, kind in crews if kind == gas) for gas in (False, True)
        )
        return minerals, gas


def shown(at: complex) -> dict[str, float]:
    return {"x": at.real + MARGIN, "y": at.imag + MARGIN}


def meant(point: Any) -> complex:
    return complex(point.x - MARGIN, point.y - MARGIN)


def image(grid: Array) -> dict[str, Any]:
    bits, whole = grid.dtype == bool, np.zeros((SHOWN_SIZE, SHOWN_SIZE), grid.dtype)
    whole[MARGIN:-MARGIN, MARGIN:-MARGIN] = grid
    data = (np.packbits(whole) if bits else whole).tobytes()
    return {"bits_per_pixel": 1 if bits else 8, "size": {"x": SHOWN_SIZE, "y": SHOWN_SIZE}, "data": data}
