"""What each model adds, against a pool of `hard` and `expert`. Name match-ups to play only those."""

import sys
from tempfile import TemporaryDirectory

from rates import parts, show

import mimicraft

POOL, TAUGHT, GAMES, SEED = ["hard", "expert"], 372, 300, 2017


def ablate(matchup, store):
    mimicraft.play("expert", POOL, matchup=matchup, games=TAUGHT, record=store, seed=SEED)
    every, won = (mimicraft.learn(store, matchup, winners=winners) for winners in (False, True))
    rows = {
        "the teacher": ("expert", {}),
        "production, from all games": (every, {"openings": False}),
        "production, from won games": (won, {"openings": False}),
        "and openings": (won, {}),
        "and openings, micro none": (won, {"micro": "none"}),
        "and openings, micro bayes": (won, {"micro": "bayes"}),
    }
    for name, (player, options) in rows.items():
        result = mimicraft.play(player, POOL, matchup=matchup, games=GAMES, seed=SEED + 1, **options)
        show(f"{matchup}: {name}", result, parts(result["opponents"] + result["strategies"]))


if __name__ == "__main__":
    for matchup in sys.argv[1:] or ["PvT", "TvP"]:
        with TemporaryDirectory() as store:
            ablate(matchup, store)
