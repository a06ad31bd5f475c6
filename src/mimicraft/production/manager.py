"""Turn what a learner wants into orders that can be given: Listing A.4 of Gemine's thesis."""

import numpy as np

from mimicraft.errors import InputError
from mimicraft.production.learner import Intention, Policy
from mimicraft.records.sides import Matchup
from mimicraft.records.state import State


class OrderManager:
    """One for each game."""

    def __init__(
        self,
        policy: Policy,
        items: int,
        rng: np.random.Generator,
        strategy: str = "",
        matchup: Matchup | None = None,
    ) -> None:
        self.policy, self.strategy, self._matchup = policy, strategy, matchup
        # A fixed order would favour the same item in every game when money is short.
        self._turn = rng.permutation(items)
        self._agreed = np.zeros(items, int)

    @property
    def intention(self) -> Intention | None:
        """The order after those that `step` last gave, and its time: send its builder ahead."""
        return self.policy.intention

    @property
    def gas_share(self) -> float:
        """Of the places on gas, the share to fill."""
        return float(self.policy.gas_share)

    def step(self, state: State, most: int | None = None) -> list[str]:
        """The orders to give now; call it about once a second. `most` bounds them, and so its time.

        They stand until the next call only. Tell the state of each that was given; the others are stale,
        and come again only if the learner still wants them.
        """
        if self._matchup not in (None, played := Matchup(state.tree.race, state.enemy.race)):
            raise InputError(f"a model of {self._matchup} cannot play {played}")
        orders: list[str] = []
        planned, waiting = state, self._turn
        while True:
            wanted = self.policy.wanted(planned)
            if not wanted.any():
                self._agreed[waiting] = 0
                return orders
            wanted = wanted & planned.unlocked()
            agreed = np.where(wanted, self._agreed + 1, 0)
            due = ((agreed >= self.policy.agreement) & planned.possible())[waiting]
            passed = int(due.argmax()) if due.any() else len(waiting)
            self._agreed[waiting[:passed]] = agreed[waiting[:passed]]
            if passed == len(waiting):
                return orders
            # The order enters the state at once, so that the items after it are predicted in its light.
            item = waiting[passed]
            # Where predictions must agree, a second pass in one step would count as a second prediction.
            waiting = waiting[passed + 1 :] if self.policy.agreement > 1 else self._turn
            self._agreed[item] = 0
            orders.append(state.tree.names[item])
            if len(orders) == most:
                return orders
            planned = planned.copy()
            planned.order(orders[-1])
