"""The whole bot through python-sc2 and `serve`, beside the same agent inside the arena."""

from live import served
from rates import show
from threadpoolctl import threadpool_limits

import mimicraft
from mimicraft.adapters.sc2 import MimicBot
from mimicraft.intervals import win_record
from mimicraft.parallel import run_all

MATCHUPS, SERVED, INSIDE, SEED = ("TvP", "PvT", "ZvT"), 20, 60, 2022


def game(task):
    matchup, seed = task
    with threadpool_limits(1):
        result = served(MimicBot(f"pro-{matchup}", data=None, seed=seed), matchup, seed)["result"]
    return {"win": 1, "tie": 0, "loss": -1}[result]


if __name__ == "__main__":
    live, inside = [], []
    for matchup in MATCHUPS:
        live += (own := list(run_all(game, [(matchup, SEED + n) for n in range(SERVED)], SERVED, None)))
        show(f"{matchup} through serve", win_record(own))
        show(
            f"{matchup} in the arena",
            arena := mimicraft.play(f"pro-{matchup}", micro="bayes", games=INSIDE, seed=SEED),
        )
        inside += [1] * arena["wins"] + [-1] * (INSIDE - arena["wins"])
    show("all through serve", win_record(live))
    show("all in the arena", win_record(inside))
