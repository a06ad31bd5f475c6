"""Where a live bot's buildings go. Each keeps a lane all round it, so that none shuts a unit in."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from mimicraft.adapters.sc2.chart import Chart
from mimicraft.adapters.sc2.eyes import ROOTED
from mimicraft.adapters.sc2.frame import Frame, Thing
from mimicraft.adapters.sc2.ids import BESIDE, POWER, Catalog, needs_creep, needs_power, type_id
from mimicraft.adapters.sc2.walks import cell
from mimicraft.micro.ground import square
from mimicraft.micro.view import Array
from mimicraft.rules import Item
from mimicraft.rules.combat import combat_rules

AROUND, DETOUR, BY_A_HALL = 26, 45, 12  # cells from a base: straight, on foot, and of its deposits
LANE = 2  # round a large building; a small one has one cell
TRIED = 20  # seconds for which a site is not used again, in case the game has refused it
PYLONS_APART, ELSEWHERE = 9, 100
IN_THE_WAY = ROOTED - {type_id("LiberatorAG")} | {
    type_id(f"CreepTumor{form}") for form in ("", "Queen", "Burrowed")
}


class Plot(NamedTuple):
    at: complex
    size: int
    addon: bool = False  # it needs room for one


class Sites:
    def __init__(self, frame: Frame, chart: Chart, catalog: Catalog) -> None:
        self._chart, self._catalog = chart, catalog
        self._sizes = {name: fighter.size for name, fighter in combat_rules("sc2").fighters.items()}
        self._tried: dict[Plot, float] = {}
        self._ground = chart.placeable & chart.walkable
        deposits = np.array([thing.at for thing in (*frame.minerals, *frame.geysers)])
        for base in {*chart.map.bases, *chart.map.enemy_bases}:
            self._ground[square(base, 5 + 2 * LANE)] = False
            for at in deposits[np.abs(deposits - base) < BY_A_HALL].tolist():
                for share in (0.5, 0.75, 1):  # the workers' way
                    self._ground[square(base + share * (at - base), 4)] = False
        for plate in frame.bot.destructables:  # which the grids do not show
            self._ground[square(complex(*plate.position), 2 * ceil(plate.radius))] = False
        for rally in chart.map.rallies:
            self._ground[square(rally, 7)] = False
        for at in chart.road:
            self._ground[square(at, 3)] = False

    def plot(self, item: Item, at: complex) -> Plot:
        return Plot(at, self._sizes.get(item.name, 3), item.name in self._catalog.rules.with_reactor)

    def take(self, item: Item, at: complex, time: float) -> None:
        self._tried = {plot: when for plot, when in self._tried.items() if when > time - TRIED}
        self._tried[self.plot(item, at)] = time

    def find(self, item: Item, frame: Frame) -> Thing | complex | None:
        """For a gas building, its geyser."""
        taken = list(self._taken(frame))
        if item.role == "gas":
            halls = [
                complex(*hall.position)
                for hall in sorted(frame.bot.townhalls, key=lambda h: -h.build_progress)
            ]
            geysers = (one for hall in halls for one in frame.geysers if abs(one.at - hall) < BY_A_HALL)
            return next((one for one in geysers if all(abs(one.at - plot.at) > 1 for plot in taken)), None)
        if item.role == "townhall":
            for base in self._chart.map.bases:
                free = all(abs(base - plot.at) > 3 + plot.size / 2 for plot in taken)
                if free and any(abs(patch.at - base) < BY_A_HALL for patch in frame.minerals):
                    return base
        built, lanes = np.zeros((2, *self._ground.shape), bool)
        for plot in taken:
            for at, size in [plot[:2], *[(plot.at + BESIDE, 2)] * plot.addon]:
                built[square(at, size)] = lanes[square(at, size + 2 * LANE * (plot.size > 2))] = True
        free = self._ground & ~lanes
        if "Zerg" in (item.race, frame.bot.enemy_race.name):
            creep = frame.source.creep.data_numpy.astype(bool)
            free &= creep if needs_creep(item) else ~creep | (item.race == "Zerg")
        poor = None  # off a base's level
        for base in dict.fromkeys([*self._bases(item, frame), *self._chart.map.bases[:3]]):
            if (spot := self._near(base, item, frame, free, ~built)) and spot[0]:
                return spot[1]
            poor = poor or spot
        return poor[1] if poor else None

    def has_room_beside(self, host: Thing, frame: Frame) -> bool:
        at = host.at + BESIDE
        gaps = ((plot.at - at, plot.size / 2 + 1) for plot in self._taken(frame))
        clear = all(max(abs(gap.real), abs(gap.imag)) >= least for gap, least in gaps)
        return clear and bool(self._chart.placeable[square(at, 2)].all())

    def _taken(self, frame: Frame) -> Iterator[Plot]:
        catalog = self._catalog
        for thing in frame.by_tag.values():
            if thing.type in IN_THE_WAY:
                yield Plot(thing.at, 2)
            elif item := catalog.items.get(thing.type):
                if item.kind == "building" and not thing.raw.is_flying:
                    yield self.plot(item, thing.at)
                elif item.role == "worker":
                    for order in thing.raw.orders:
                        if (made := catalog.made.get(order.ability_id)) and (at := frame.aim_of(order)):
                            yield self.plot(made, at)
            elif thing.type in (type_id("TechLab"), type_id("Reactor")):
                # A loose add-on keeps room for a building to land beside it.
                yield self.plot(catalog.rules.items["Barracks"], thing.at - BESIDE)
        yield from (plot for plot, when in self._tried.items() if when > frame.time - TRIED)

    def _bases(self, item: Item, frame: Frame) -> list[complex]:
        """Defence goes to the natural first, and a base with no Pylon gets the third."""
        bases = sorted((hall.at for hall in frame.halls), key=lambda at: self._chart.from_home[cell(at)])
        if item.role == "defence":
            same = [thing.at for thing in frame.by_type[type_id(item.name)]]
            bases[:2] = bases[1::-1]
        else:
            same = [thing.at for thing in frame.by_type[type_id("Pylon")] if item.name == "Pylon"]
            same *= len(same) > 1
        bases.sort(
            key=lambda base: min(sum(abs(at - base) < 15 for at in same), 1 + 9 * (item.role == "defence"))
        )
        return bases

    def _near(
        self, base: complex, item: Item, frame: Frame, free: Array, clear: Array
    ) -> tuple[bool, complex] | None:
        """The best site by one base, and whether it is on its level."""
        chart, plot = self._chart, self.plot(item, base)
        rows, columns = window = square(base, 2 * AROUND + 1)
        wide, lane = plot.size + 2 * plot.addon, LANE if plot.size > 2 else 1
        fits = _all(free[window][lane:-lane, lane:-lane], plot.size, wide)
        fits &= _all(clear[window], plot.size + 2 * lane, wide + 2 * lane)
        edge = slice(lane - 1, 1 - lane or None)  # a cell will do along a cliff
        row, column = (fits & _all(chart.walkable[window][edge, edge], plot.size + 2, wide + 2)).nonzero()
        row, column = row + rows.start + lane, column + columns.start + lane
        at = column + 1j * row + plot.size / 2 * (1 + 1j)
        ok = chart.from_home[row, column] < chart.from_home[cell(base)] + DETOUR
        pylons = np.array([thing.at for thing in frame.by_type[type_id("Pylon")]])
        if needs_power(item):
            sources = np.array([thing.at for thing in frame.named("Pylon")])
            not_below = [chart.level[cell(source)] for source in sources] >= chart.level[row, column, None]
            ok &= ((np.abs(at[:, None] - sources) < POWER) & not_below).any(axis=1)
        if not ok.any():
            return None
        rally = min(chart.map.rallies, key=lambda rally: abs(rally - base))
        front = base + 7 * (rally - base) / max(abs(rally - base), 1)
        bad = np.abs(at - front) + ELSEWHERE * (chart.level[row, column] != chart.level[cell(base)])
        if item.name == "Pylon":  # spread out, to power more ground
            bad -= 2 * np.abs(at[:, None] - pylons).min(axis=1, initial=PYLONS_APART)
        elif item.role == "supply":  # out of the way
            bad += 0.6 * np.abs(at - base) - np.abs(at - front) - 0.5 * np.abs(at - rally)
        best = np.where(ok, bad, np.inf).argmin()
        return bool(bad[best] < ELSEWHERE / 2), complex(at[best])


def _all(cells: Array, high: int, wide: int) -> Array:
    """For each corner, whether a rectangle from there is true throughout."""
    sums = np.zeros((cells.shape[0] + 1, cells.shape[1] + 1), np.int32)
    sums[1:, 1:] = cells.cumsum(0, np.int32).cumsum(1)
    whole: Array = sums[high:, wide:] - sums[high:, :-wide] - sums[:-high, wide:] + sums[:-high, :-wide]
    return np.equal(whole, high * wide)
