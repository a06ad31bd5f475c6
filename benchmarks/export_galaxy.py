"""The Galaxy export of `counts` models of the pros, run in fixed point on the games that they held out."""

import lzma
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus import DATA
from galaxy_reader import agreement

import mimicraft
from mimicraft.records.sides import Selection

if __name__ == "__main__":
    with TemporaryDirectory() as name:
        mimicraft.ingest(DATA / "sc2" / "pro", store := Path(name, "store"))
        games, _ = mimicraft.read_games(store)
        for matchup in ("TvP", "PvZ", "ZvT"):
            model, folder = mimicraft.learn(store, matchup, learner="counts"), Path(name, matchup)
            data, script = (
                Path(file).read_bytes() for file in mimicraft.export(model, "galaxy", folder)["files"]
            )
            unseen = [
                game for game in games if game.id not in model.games and game.workers == model.rules.workers
            ]
            same = agreement(
                model, folder, [side for game in unseen for side in Selection(model.matchup).sides(game)]
            )
            print(f"{matchup}: {same.mean():.3%} of predictions agree", end="; ")
            print(f"all {same.shape[1]} in {same.all(axis=1).mean():.2%} of {len(same):,} states", end="; ")
            print(f"script {len(script) / 1e3:.0f} kB, data {len(lzma.compress(data)) / 1e6:.2f} MB packed")
