"""Our share of a python-sc2 step from 185 supply on, for a bot that attacks a full army at 200."""

import time

import numpy as np
from live import served
from tables import table
from threadpoolctl import threadpool_limits

from mimicraft import Agent, Script, Tactics
from mimicraft.adapters.sc2 import MimicBot

NEARLY_FULL, GAMES = 185, 2


class Patient(Tactics):
    def __init__(self, supply):
        super().__init__()
        self.supply = supply

    def _ready(self, seen):
        return seen.state.supply >= self.supply


class Timed(MimicBot):
    async def on_start(self):
        await super().on_start()
        self.agent.tactics, self.steps = Patient(197), []

    async def on_step(self, iteration):
        began = time.perf_counter()
        await super().on_step(iteration)
        if self.supply_used >= NEARLY_FULL:
            self.steps.append(1000 * (time.perf_counter() - began))


def patient(state, rng):
    return Agent(Script("expert", state.tree, rng), tactics=Patient(np.inf))


if __name__ == "__main__":
    threadpool_limits(1)
    rows = []
    for matchup in ("TvZ", "PvT", "ZvP"):
        steps = []
        for seed in range(100, 100 + GAMES):
            bot = Timed(f"pro-{matchup}", data=None, seed=seed)
            served(bot, matchup, seed, opponent=patient, until="14:00")
            steps += bot.steps
        rows.append(
            [matchup, len(steps), *(f"{ms:.1f} ms" for ms in np.percentile(steps or [np.nan], [50, 99]))]
        )
    table(["", "Steps", "Median", "99th centile"], rows)
