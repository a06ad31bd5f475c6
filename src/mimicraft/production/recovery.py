"""What to do in trouble that replays seldom show. The limits of what is usual come from the replays too."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights
from mimicraft.records.state import State
from mimicraft.rules.tree import Floats, Mask

SPAN = 30.0  # seconds that each entry of a habit is for
NOW = 1.0  # seconds: an order that must wait longer must not hold up the others
SUPPLY_MARGIN = 0.04
SPARE_SUPPLY = 30


@dataclass(frozen=True)
class Habits:
    few_workers: Floats  # for each span of the game: few players have fewer
    large_bank: Floats  # few have more minerals
    most: Floats  # for each item: hardly anyone has more at once

    def sensible(self, state: State) -> Mask:
        tree = state.tree
        sensible: Mask = ~tree.current | (state.made < self.most)
        sensible &= ~tree.roles["gas"] | state.free_geysers()
        cap = state.supply_cap + state.working @ tree.provides
        enough = cap >= state.rules.supply_cap or cap - state.supply > SPARE_SUPPLY
        return np.where(tree.roles["supply"], not enough, sensible)

    def urgent(self, state: State, wait: Weights, items: NDArray[np.intp], chances: Weights) -> Mask:
        """Of `items`, those of which one must be ordered without delay. None, if all is as usual."""
        tree, span = state.tree, min(int(state.time / SPAN), len(self.few_workers) - 1)
        soon, have = wait < NOW, state.standing + state.working
        cap = state.supply_cap + state.working @ tree.provides
        blocked = cap < state.rules.supply_cap and cap - state.supply < max(SUPPLY_MARGIN * state.supply, 1)
        needs = (
            (tree.roles["townhall"] * (not have @ tree.roles["townhall"]), True),
            (tree.roles["supply"] * (blocked and self.on_track(state)), True),
            (tree.roles["worker"] * (state.made @ tree.roles["worker"] < self.few_workers[span]), soon),
            (tree.missed(have, (state.last_ordered > -np.inf) & tree.current), True),
        )
        for need, when in needs:
            if (urgent := need[items] & when & (wait < 20)).any():
                return urgent
        return soon & (state.minerals > self.large_bank[span])

    def on_track(self, state: State) -> bool:
        return state.time > 60 or state.minerals > 200
