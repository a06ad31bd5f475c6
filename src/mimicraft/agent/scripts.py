"""Scripted production, as bot authors write it: a build by supply, then a mix of units."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mimicraft.agent.budget import Budget, Prospects
from mimicraft.errors import unknown_name
from mimicraft.records.state import State
from mimicraft.rules import TechTree
from mimicraft.rules.files import read_rules_file
from mimicraft.strategies.summary import draw_evenly, find_strategy

SCRIPTS = ("easy", "hard", "expert")
SHIPPED = Path(__file__).parent / "data"
TIMING, MIX, WORKERS = 0.06, 0.3, 0.06  # how much each varies between games, as a share
BY_HALL, BY_GEYSER, SAFE_WORKERS = 17, 3, 22
SUPPLY_AHEAD = 0.13  # of the supply in use
IN_ORDER = 19  # supply up to which a step waits for the one before
RICH = 600  # minerals with which the build's next step is brought forward
OVER_SHARE = 1.5  # times its share that a unit may reach while others cannot be made


class Step(NamedTuple):
    supply: float
    item: int
    total: int  # of the item, with this one


class Script:
    """One for each game. It goes by the state alone, so it knows only what it has seen."""

    def __init__(
        self, name: str, tree: TechTree, rng: np.random.Generator, strategy: str | None = None
    ) -> None:
        table, shares = _table(name, tree.race), script_strategies(name, tree.race)
        self.strategy = find_strategy(strategy, list(shares)) if strategy else draw_evenly(shares, 1, rng)[0]
        table = table | table["strategies"][self.strategy]
        self.reaction: float = table["reaction"]
        self.caution: float = table.get("caution", 1)
        self.gas_share = 1.0
        self._workers = table["workers"] * rng.normal(1, WORKERS)
        self._guard = table.get("guard", 0)
        self._build = _steps(f"{table['build']}, {table.get('then', '')}", tree, rng)
        self._answers = {seen: _steps(text, tree, rng) for seen, text in table.get("answers", {}).items()}
        self._mix = {tree.index[unit]: share * rng.lognormal(0, MIX) for unit, share in table["army"].items()}
        self._filler = next(iter(self._mix))
        self._worker, self._supply, self._hall, self._gas = (
            int(tree.roles[role].argmax()) for role in ("worker", "supply", "townhall", "gas")
        )
        self._prospects, self._peak, self._known = Prospects(tree), 0.0, -1.0
        self._steps: list[Step] = []

    def step(self, state: State) -> list[str]:
        self._peak = max(self._peak, state.supply)
        if state.minerals < 50:
            return []
        changed = self._prospects.update(state)
        have = self._prospects.have
        if changed:
            self._steps = [step for step in self._agenda(state) if have[step.item] < step.total]
        budget = Budget(state, self._prospects)
        coming = self._prospects.supply_coming
        if coming < min(state.supply + max(SUPPLY_AHEAD * state.supply, 1.5), state.rules.supply_cap):
            budget.buy(self._supply)
        workers = have[self._worker]
        wanted = min(self._workers, BY_HALL * have[self._hall] + BY_GEYSER * have[self._gas])
        steps = [step for step in self._steps if step.supply <= self._peak]
        for step in steps:
            if state.tree.roles["townhall"][step.item] and state.tree.queued[step.item]:
                self._take(step, budget)  # or workers would keep the town hall busy for ever
        if state.alarmed:
            self._train(budget, np.inf)
        elif state.supply - workers < self._guard * (workers - SAFE_WORKERS):
            self._train(budget, 1)
        while workers < wanted and budget.buy(self._worker):
            workers += 1
        for step in steps:
            if not (state.tree.roles["townhall"][step.item] and state.tree.queued[step.item]):
                self._take(step, budget)
                if (
                    self._peak < IN_ORDER
                    and step.item not in budget.bought
                    and state.tree.minerals[step.item] > budget.minerals
                ):
                    break
        self._train(budget, np.inf)
        if budget.minerals > RICH:
            self._peak += 1
        return [state.tree.names[item] for item in budget.bought]

    def _take(self, step: Step, budget: Budget) -> None:
        if self._prospects.have[step.item] + budget.bought.count(step.item) < step.total:
            budget.buy(step.item)

    def _agenda(self, state: State) -> Iterable[Step]:
        for seen, steps in self._answers.items():
            at = state.enemy.index.get(seen)
            if at is not None and (state.known[at] or state.suspected[at]):
                yield from steps
        yield from self._build

    def _train(self, budget: Budget, most: float) -> None:
        """What is farthest behind its share comes first."""
        if budget.minerals < 25:
            return
        have, mix = self._prospects.have, self._mix
        counts = {item: have[item] for item in mix if budget.has_maker(item)}
        each = OVER_SHARE * sum(have[item] for item in mix) / sum(mix.values())
        while counts and most > 0:
            item = min(counts, key=lambda item: (counts[item] + 1) / mix[item])
            if (item == self._filler or counts[item] <= each * mix[item]) and budget.buy(item):
                counts[item] += 1
                most -= 1
            else:
                del counts[item]


def script_strategies(name: str, race: str) -> dict[str, float]:
    """With their shares."""
    shares = {strategy: own.get("share", 1) for strategy, own in _table(name, race)["strategies"].items()}
    return {strategy: share / sum(shares.values()) for strategy, share in shares.items()}


def _table(name: str, race: str) -> dict[str, Any]:
    if name not in SCRIPTS:
        raise unknown_name("script", name, SCRIPTS)
    table: dict[str, Any] = read_rules_file(SHIPPED / f"{race}.toml")[name]
    return table


def _steps(text: str, tree: TechTree, rng: np.random.Generator) -> list[Step]:
    """`16 Barracks` is one more Barracks from 16 supply on. A step with `?` is played half the time."""
    counts, steps = Counter(tree.rules.start(tree.race)), []
    for part in filter(str.strip, text.split(",")):
        supply, name = part.split()
        if not name.endswith("?") or rng.random() < 0.5:
            counts[name := name.rstrip("?")] += 1
            steps.append(Step(int(supply) * rng.normal(1, TIMING), tree.index[name], counts[name]))
    return steps
