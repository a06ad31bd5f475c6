"""Our share of a python-sc2 step from 185 supply on, for a bot that builds up to 200 and then attacks."""

import time

import numpy as np
from live import served
from threadpoolctl import threadpool_limits

from mimicraft.adapters.sc2 import MimicBot

NEARLY_FULL, GAMES = 185, 3


class Timed(MimicBot):
    async def on_start(self):
        await super().on_start()
        self.agent.tactics.triggers, self.steps = lambda *_: False, []

    async def on_step(self, iteration):
        began = time.perf_counter()
        await super().on_step(iteration)
        if self.supply_used >= NEARLY_FULL:
            self.steps.append(1000 * (time.perf_counter() - began))


if __name__ == "__main__":
    threadpool_limits(1)
    for matchup in ("TvZ", "PvT", "ZvP"):
        steps = []
        for seed in range(100, 100 + GAMES):
            served(bot := Timed(f"pro-{matchup}", data=None, seed=seed), matchup, seed)
            steps += bot.steps
        if steps:
            median, p99, most = np.percentile(steps, [50, 99, 100])
            print(f"{matchup}: {len(steps)} steps; median {median:.1f} ms, 99% {p99:.1f}, most {most:.1f}")
