"""Keep a state in step with a bot that tells only how many of each item it has and is making."""

from typing import Any

import numpy as np

from mimicraft.readers.books.layout import incomes
from mimicraft.records.game import Score
from mimicraft.records.state import State
from mimicraft.rules.tree import Floats
from mimicraft.spelling import without_race

NEARLY = 0.9  # of its time, after which an order that is gone was done, whatever became of it


class Stock:
    def __init__(self, state: State) -> None:
        self.state = state

    def is_enemy_building(self, name: str) -> bool:
        i = self.state.enemy.find(name)
        return i is not None and self.state.enemy.items[i].kind == "building"

    def take(self, time: float, told: dict[str, Any]) -> list[str]:
        """Gives the names that the rules lack."""
        state, ignored = self.state, list[str]()
        have, making = (self._counts(told.get(key, {}), ignored) for key in ("have", "making"))
        self._as_levels(have, making)
        state.advance(time)
        for i, item in enumerate(state.tree.items):  # a Hatchery goes on working until it is a Lair
            if (
                item.consumes
                and state.tree.items[source := state.tree.index[item.made_by[0]]].kind == "building"
            ):
                have[source] += making[i]
        for i in np.flatnonzero(state.working + making).tolist():
            self._follow(i, have[i], making[i])
        # The rest was lost, or came by some other way.
        gained = have - state.standing
        state.made += np.where(state.tree.current, gained, gained.clip(0))
        state.standing += gained
        state.score(self._score(told))
        return ignored

    def _counts(self, told: dict[str, float], ignored: list[str]) -> Floats:
        tree = self.state.tree
        counts = np.zeros(len(tree.items))
        for name, count in told.items():
            if (i := tree.find(without_race(name, lambda rest: tree.find(rest) is not None))) is None:
                ignored.append(name)
            else:
                counts[i] += int(count)
        return counts

    def _as_levels(self, have: Floats, making: Floats) -> None:
        """An upgrade that is had twice is its first two levels, and one that is being made is the next."""
        items = self.state.tree.items
        for i in np.flatnonzero(have + making).tolist():
            if items[i].kind == "upgrade" and have[i] + making[i] > 1:
                levels = (
                    [j for j in range(i, len(items)) if items[j].code == items[i].code]
                    if items[i].code
                    else [i]
                )
                steps, done, going = np.arange(len(levels)), have[i], making[i]
                have[levels], making[levels] = steps < done, (steps == done) * bool(going)

    def _follow(self, i: int, have: float, making: float) -> None:
        state, item = self.state, self.state.tree.items[i]
        running = [work for work in state.work if work.item == i]
        while running:
            share = (state.time - running[0].started) / item.seconds
            more, fewer = have > state.standing[i], len(running) > making
            if (more and (fewer or share > 0.5)) or (fewer and share > NEARLY):
                state.end(running.pop(0))
            elif fewer:
                state.end(running.pop(), "cancelled")
            else:
                break
        for _ in range(int(making) - len(running)):
            state.order(item.name)

    def _score(self, told: dict[str, Any]) -> Score:
        """What the bot leaves out is worked out as it was for the games that the model learned from."""
        state, tree = self.state, self.state.tree
        workers, halls, geysers = (
            int(state.standing @ tree.roles[role]) for role in ("worker", "townhall", "gas")
        )
        table = incomes(state.rules)
        rates = table[tuple(np.minimum((workers, halls, geysers), np.subtract(table.shape[:3], 1)))].tolist()
        each = np.array([(item.supply, item.provides, item.count) for item in tree.items])
        guessed = {
            "gas": 0,
            "mineral_rate": rates[0],
            "gas_rate": rates[1],
            "supply": state.standing @ each[:, 0] + state.working @ (each[:, 0] * each[:, 2]),
            "supply_cap": state.standing @ each[:, 1],
            "larvae": halls * tree.larva.any(),
        }
        return Score(
            state.time,
            workers=workers,
            **{key: float(told.get(key, own)) for key, own in guessed.items()},
            minerals=float(told["minerals"]),
        )
