"""The whole bot through python-sc2 and `serve`, beside the same agent inside the arena."""

from itertools import chain

from live import served
from tables import rate, table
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
        live.append(list(run_all(game, [(matchup, SEED + n) for n in range(SERVED)], SERVED, None)))
        wins = mimicraft.play(f"pro-{matchup}", micro="bayes", games=INSIDE, seed=SEED)["wins"]
        inside.append([1] * wins + [-1] * (INSIDE - wins))
    rows = {
        f"`MimicBot` through `serve`, {SERVED} games each": live,
        f"The agent in the arena, {INSIDE} each": inside,
    }
    table(
        ["Wins", *MATCHUPS, "All"],
        [
            [
                name,
                *(f"{win_record(own)['win_rate']:.0%}" for own in results),
                rate(win_record([*chain(*results)])),
            ]
            for name, results in rows.items()
        ],
    )
