"""The shipped models against the script `hard`. Name match-ups to play only those."""

import sys

from rates import parts, show

import mimicraft

GAMES, SEED = 100, 2014

if __name__ == "__main__":
    for matchup in sys.argv[1:] or [f"{own}v{enemy}" for own in "TPZ" for enemy in "TPZ"]:
        result = mimicraft.play(f"pro-{matchup}", "hard", games=GAMES, seed=SEED)
        show(f"pro-{matchup}", result, parts(result["enemy_strategies"]))
