"""One side of a game of microRTS, as a state and as a record."""

from collections import Counter, deque
from typing import NamedTuple

import numpy as np

from mimicraft.records.game import ECONOMY, Loss, Order, Player, Score, Sighting, Status
from mimicraft.records.state import State, Work
from mimicraft.rules import Rules

MINERALS = 20  # for a resource
INCOME_SECONDS = 30


class Making(NamedTuple):
    work: Work | None
    line: int  # in the record


class Ledger:
    """Units go by the engine's ids."""

    def __init__(self, rules: Rules) -> None:
        (race,) = rules.races
        self.state = State(rules, race, race)
        self.player = Player("", race, start=rules.start(race))
        self.making: dict[int, Making] = {}  # by maker
        self._scores: list[Score] = []
        self._spent, self._mined = 0.0, deque[float](maxlen=INCOME_SECONDS + 1)
        self._met, self._counts = set[int](), Counter[str]()

    def order(self, maker: int, name: str) -> None:
        self.making[maker] = Making(self.state.order(name), len(self.player.orders))
        self.player.orders.append(Order(self.state.time, name, 0, producer_id=maker))

    def end(self, maker: int, status: Status) -> None:
        work, line = self.making.pop(maker)
        self.state.end(work, status)
        order = self.player.orders[line] = self.player.orders[line]._replace(
            end=self.state.time, status=status
        )
        self._spent += self.state.rules.items[order.item].minerals * (status == "done")

    def lose(self, name: str) -> None:
        self.state.lose(name)
        self.player.losses.append(Loss(self.state.time, name))

    def see(self, unit: int, name: str) -> None:
        if unit not in self._met:
            self._met.add(unit)
            self._counts[name] += 1
            if self._counts[name] == 1 or self.state.rules.items[name].kind == "building":
                self.state.see(Sighting(self.state.time, name, None, self._counts[name]))

    def bank(self, resources: int) -> None:
        """The engine takes the price when the work is done; a state, when it starts."""
        state = self.state
        state.minerals = MINERALS * resources - float(state.working @ state.tree.minerals)

    def score(self, resources: int) -> None:
        """Once a second."""
        state = self.state
        self.bank(resources)
        self._mined.append(MINERALS * resources + self._spent)
        rate = (self._mined[-1] - self._mined[0]) * 60 / INCOME_SECONDS
        workers = float(state.standing @ state.tree.roles["worker"])
        self._scores.append(Score(state.time, state.minerals, 0, rate, 0, workers, 0, 0, 0))
        state.score(self._scores[-1])

    def record(self) -> Player:
        self.player.sightings, self.player.economy = self.state.sightings, np.array(self._scores, ECONOMY)
        return self.player
