"""What each model adds, against a pool of `hard` and `expert`."""

from tempfile import TemporaryDirectory

from tables import table

import mimicraft

POOL, TAUGHT, GAMES, SEED = ["hard", "expert"], 372, 300, 2017


def ablate(matchup, micros, store):
    mimicraft.play("expert", POOL, matchup=matchup, games=TAUGHT, record=store, seed=SEED)
    every, won = (mimicraft.learn(store, matchup, winners=winners) for winners in (False, True))
    rows = {
        "The teacher": ("expert", {}),
        "Production, from all games": (every, {"openings": False}),
        "Production, from won games": (won, {"openings": False}),
        "And opening prediction": (won, {}),
    }
    rows |= {f"That, with `--micro {micro}`": (won, {"micro": micro}) for micro in micros}
    asked = {"matchup": matchup, "games": GAMES, "seed": SEED + 1}
    return {
        name: f"{mimicraft.play(player, POOL, **asked, **options)['win_rate']:.1%}"
        for name, (player, options) in rows.items()
    }


if __name__ == "__main__":
    columns = {}
    for matchup, micros in (("PvT", ("none", "bayes")), ("TvP", ("none",))):
        with TemporaryDirectory() as store:
            columns[matchup] = ablate(matchup, micros, store)
    table(
        ["", *columns], [[name, *(own.get(name, "") for own in columns.values())] for name in columns["PvT"]]
    )
