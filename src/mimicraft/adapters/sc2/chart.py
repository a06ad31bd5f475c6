"""A live game's map as the agent wants it: the ground, the order of the bases, and where to gather."""

from typing import Any

import numpy as np

from mimicraft.adapters.sc2.walks import Walks, cell
from mimicraft.agent.observation import Map
from mimicraft.micro.ground import Ground, square

LEVEL = 16  # of the game's heights, from one cliff level to the next
SHY = 0.4  # how much a base's distance from the enemy counts for it
BEHIND_THE_RAMP, BEFORE_THE_NATURAL, OUT_IN_FRONT = 5, 12, 28  # cells


class Chart:
    def __init__(self, bot: Any) -> None:
        info = bot.game_info
        main = complex(*bot.start_location)
        starts = [complex(*place) for place in bot.enemy_start_locations]
        self.placeable = info.placement_grid.data_numpy.astype(bool)
        self.walkable = walkable = info.pathing_grid.data_numpy.astype(bool)
        for start in (main, *starts):
            walkable[square(start, 5)] = True
        for deposit in bot.resources:  # the first grid may lack those in the fog
            walkable[square(complex(*deposit.position), 3 if deposit.is_vespene_geyser else 1)] = False
        self.level = np.round(info.terrain_height.data_numpy / LEVEL)
        walks, enemy = Walks(walkable), starts[0]
        self.from_home = walks.field(main)
        places = [complex(*place) for place in bot.expansion_locations_list]
        places = [at for at in places if min(abs(at - start) for start in (main, *starts)) > 5]

        def in_order(home: complex, other: complex) -> list[complex]:
            """Islands come last."""
            near, far = (np.minimum([walks.distance(end, at) for at in places], 1e3) for end in (home, other))
            return [places[at] for at in np.argsort(near - SHY * far)]

        bases = [main, *(at for at in in_order(main, enemy) if walks.distance(main, at) < np.inf)]
        down, out = (walks.way(base, enemy) for base in (main, bases[:2][-1]))
        edge = next((n for n, at in enumerate(down) if self.level[cell(at)] != self.level[cell(main)]), 20)
        natural, front = (out[: far + 1][-1] for far in (BEFORE_THE_NATURAL, OUT_IN_FRONT))
        rallies = [down[: max(edge - BEHIND_THE_RAMP, 1)][-1], natural, natural, front]
        self.road = [*down[max(edge - BEHIND_THE_RAMP, 0) : edge + OUT_IN_FRONT], *out[:OUT_IN_FRONT]]
        ground = Ground.of(walkable, self.level, None)
        self.map = Map(ground, bases, [*starts, *in_order(enemy, main)], rallies)


def chart_of(bot: Any) -> Chart:
    if not hasattr(bot, "_mimicraft_chart"):
        bot._mimicraft_chart = Chart(bot)
    chart: Chart = bot._mimicraft_chart
    return chart
