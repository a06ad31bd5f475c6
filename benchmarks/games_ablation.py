"""What each model adds, against a pool of `hard` and `expert`."""

from tempfile import TemporaryDirectory

from rates import parts, show

import mimicraft

POOL, TAUGHT, GAMES, SEED = ["hard", "expert"], 372, 300, 2017


def ablate(matchup, micros, store):
    mimicraft.play("expert", POOL, matchup=matchup, games=TAUGHT, record=store, seed=SEED)
    every, won = (mimicraft.learn(store, matchup, winners=winners) for winners in (False, True))
    rows = {
        "the teacher": ("expert", {}),
        "production, from all games": (every, {"openings": False}),
        "production, from won games": (won, {"openings": False}),
        "and openings": (won, {}),
    }
    rows |= {f"and openings, micro {micro}": (won, {"micro": micro}) for micro in micros}
    for name, (player, options) in rows.items():
        result = mimicraft.play(player, POOL, matchup=matchup, games=GAMES, seed=SEED + 1, **options)
        show(f"{matchup}: {name}", result, parts(result["opponents"] + result["strategies"]))


if __name__ == "__main__":
    for matchup, micros in (("PvT", ("none", "bayes")), ("TvP", ("none",))):
        with TemporaryDirectory() as store:
            ablate(matchup, micros, store)
