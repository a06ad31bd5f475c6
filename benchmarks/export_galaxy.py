"""The Galaxy export of `counts` models of the pros, run in fixed point on the games that they held out."""

import lzma
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus import DATA
from galaxy_reader import agreement
from tables import table

import mimicraft
from mimicraft.records.sides import Selection

if __name__ == "__main__":
    rows = []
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
            sizes = f"{len(script) / 1e3:.0f} kB", f"{len(lzma.compress(data)) / 1e6:.2f} MB"
            rows.append([matchup, same.shape[1], f"{same.all(axis=1).mean():.1%} of {len(same):,}", *sizes])
    table(["", "Predictions", "States where all agree", "Script", "Data, packed"], rows)
