"""What a script can pay for and start, in plain lists: it asks too little at a time for arrays to pay."""

import numpy as np

from mimicraft.records.state import State
from mimicraft.rules import TechTree

GAS_IN_SIGHT = 40  # with more than this missing, minerals are not held back for an item


class Prospects:
    """What follows from a state's items, worked out again only when those have changed."""

    def __init__(self, tree: TechTree) -> None:
        self._serves = np.array([[name in item.names for name in tree.names] for item in tree.items], float)
        # A Lair on its way is not one more Hatchery.
        morphs = np.array([[i.consumes > 0 and bool(i.counts_as)] for i in tree.items])
        self._begins = np.where(morphs, np.eye(len(morphs)), self._serves) * [[i.count] for i in tree.items]
        self.costs = list(zip(tree.minerals.tolist(), tree.gas.tolist(), tree.supply.tolist(), strict=True))
        self.lines = [
            "larva" if item.larva else line for item, line in zip(tree.items, tree.line, strict=True)
        ]
        self._key = b""

    def update(self, state: State) -> bool:
        standing = state.standing.tobytes()
        key = standing + state.working.tobytes() + state.known.tobytes() + state.suspected.tobytes()
        if key == self._key:
            return False
        self._key, tree = key, state.tree
        self.have: list[float] = (state.standing.dot(self._serves) + state.working.dot(self._begins)).tolist()
        self.unlocked: list[bool] = state.unlocked().tolist()
        self.slots = dict(
            zip(tree.line, tree.free_slots(state.standing, state.working).tolist(), strict=True)
        )
        self.supply_coming = state.supply_coming
        return True


class Budget:
    """One step's spending. What cannot be paid for yet is saved for, so it comes before all that follows."""

    def __init__(self, state: State, prospects: Prospects) -> None:
        self.minerals, self._gas, self._supply = state.minerals, state.gas, state.supply_left
        self._prospects, self._slots = prospects, prospects.slots | {"larva": state.larvae, None: np.inf}
        self.bought: list[int] = []

    def has_maker(self, item: int) -> bool:
        return self._prospects.unlocked[item] and self._slots[self._prospects.lines[item]] >= 1

    def buy(self, item: int) -> bool:
        minerals, gas, supply = self._prospects.costs[item]
        if not self.has_maker(item) or supply > max(self._supply, 0):
            return False
        paid: bool = minerals <= self.minerals and gas <= max(self._gas, 0)
        if gas <= max(self._gas, 0) + GAS_IN_SIGHT:
            self.minerals -= minerals
            self._slots[self._prospects.lines[item]] -= 1
        self._gas -= gas
        if paid:
            self._supply -= supply
            self.bought.append(item)
        return paid
