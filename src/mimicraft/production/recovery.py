"""What to do in trouble that replays seldom show. The limits of what is usual come from the replays too."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights
from mimicraft.records.state import State
from mimicraft.rules.tree import Floats, Mask

SPAN = 30.0  # seconds that each entry of a habit is for
LONGEST_WAIT, ALARM_WAIT = 20.0, 4.0
BIG_ARMY, BIG_ARMY_MARGIN, EARLY_SUPPLY, LARVA_MARGIN = 65, 0.12, 24, 3  # in supply
OF_PLANNED = 0.8
NOW = 1.0  # seconds: an order that must wait longer must not hold up the others
SPARE_SUPPLY, SPARE_WORKERS, IDLE_BANK = 30, 14, 200


@dataclass(frozen=True)
class Habits:
    few_workers: Floats  # for each span of the game: few players have fewer
    few_halls: Floats
    little_supply: Floats  # few have less to spare, with what is on its way
    large_bank: Floats  # few have more minerals
    most: Floats  # for each item: hardly anyone has more at once

    def sensible(self, state: State) -> Mask:
        tree = state.tree
        sensible: Mask = (state.at_once() < self.most) & ~state.barred
        sensible &= ~tree.roles["gas"] | state.free_geysers()
        if state.alarmed and state.standing @ tree.roles["worker"] >= SPARE_WORKERS:
            sensible &= ~(tree.roles["worker"] | tree.roles["townhall"] & ~tree.queued)
        cap = state.supply_coming
        enough = cap >= state.rules.supply_cap or cap > state.supply + SPARE_SUPPLY
        return np.where(tree.roles["supply"], not enough, sensible)

    def urgent(self, state: State, wait: Weights, items: NDArray[np.intp], planned: Floats | None) -> Mask:
        """Of `items`, those of which one must be ordered without delay. None, if all is as usual.

        A build may mean to have few workers and bases, so while there is one, its `planned` counts decide.
        """
        tree, span = state.tree, min(int(state.time / SPAN), len(self.few_workers) - 1)
        workers, halls = self.few_workers[span], self.few_halls[span]
        if planned is not None:
            workers, halls = min(workers, OF_PLANNED * planned @ tree.roles["worker"][items]), 1
        soon, have = wait < NOW, state.standing + state.working
        room = state.supply_coming - state.supply
        # Unlike the players, a large army may not be losing units; and supply from larvae waits for one.
        margin = BIG_ARMY_MARGIN * max(state.supply - BIG_ARMY, 0)
        margin += LARVA_MARGIN * (state.supply > EARLY_SUPPLY and tree.larva[tree.roles["supply"]].any())
        blocked = room < self.little_supply[span] + margin or (room < 1 and state.minerals > IDLE_BANK)
        needs = (
            (tree.roles["townhall"] * (not have @ tree.roles["townhall"]), True),
            (tree.roles["supply"] * blocked, True),
            (state.pressing, True),
            (tree.soldiers * state.alarmed, wait < ALARM_WAIT),
            (tree.roles["worker"] * (state.made @ tree.roles["worker"] < workers), soon),
            (tree.missed(have, (state.last_ordered > -np.inf) & tree.current), True),
            (tree.roles["townhall"] * ~tree.queued * (state.made @ tree.roles["townhall"] < halls), True),
        )
        for need, when in needs:
            if (urgent := need[items] & when & (wait < LONGEST_WAIT)).any():
                return urgent
        spend: Mask = soon & (state.minerals > self.large_bank[span])
        spend |= soon & state.floating & (tree.units | (state.made > 0))[items]  # more of the same
        return spend
