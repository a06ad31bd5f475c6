"""Game seconds in a CPU second on one core, and the time that the whole demo takes on all."""

import subprocess
import sys
import time
from tempfile import TemporaryDirectory

from tables import table

import mimicraft

GAMES, SEED, MATCHUPS = 12, 2021, ("TvP", "PvZ", "ZvT")
PLAYERS = {
    "Scripts": ("expert", {}),
    "A shipped model": ("pro-{}", {}),
    "And Bayesian micro": ("pro-{}", {"micro": "bayes"}),
}


def speed(player, matchup, **options):
    player = player.format(matchup)
    mimicraft.play(player, matchup=matchup, games=1, jobs=1, **options)
    began = time.process_time()
    result = mimicraft.play(player, matchup=matchup, games=GAMES, seed=SEED, jobs=1, **options)
    return GAMES * result["seconds"] / (time.process_time() - began)


if __name__ == "__main__":
    table(
        ["", *MATCHUPS],
        [
            [name, *(f"{speed(player, matchup, **options):,.0f}" for matchup in MATCHUPS)]
            for name, (player, options) in PLAYERS.items()
        ],
    )
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "mimicraft", "demo"], cwd=folder, check=True, stdout=sys.stderr)
        print(f"The whole `demo` takes {time.perf_counter() - began:.0f} s.")
