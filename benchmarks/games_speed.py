"""Game seconds in a CPU second on one core, and the time that the whole demo takes on all."""

import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import mimicraft

GAMES, SEED = 12, 2021
PLAYERS = {
    "expert": ("expert", {}),
    "pro model": ("pro-{}", {}),
    "pro model and Bayesian micro": ("pro-{}", {"micro": "bayes"}),
}


def speed(player, matchup, **options):
    player = player.format(matchup)
    mimicraft.play(player, matchup=matchup, games=1, jobs=1, **options)
    began = time.process_time()
    result = mimicraft.play(player, matchup=matchup, games=GAMES, seed=SEED, jobs=1, **options)
    return GAMES * result["seconds"] / (time.process_time() - began)


if __name__ == "__main__":
    for name, (player, options) in PLAYERS.items():
        speeds = (f"{matchup} {speed(player, matchup, **options):,.0f}" for matchup in ("TvP", "PvZ", "ZvT"))
        print(f"{name:32}", ", ".join(speeds), flush=True)
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "mimicraft", "demo"], cwd=folder, check=True)
        print(f"demo: {time.perf_counter() - began:.0f} s")
