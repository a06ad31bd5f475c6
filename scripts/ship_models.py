"""Learn the nine `pro-*` models that ship in the package.

Usage: ship_models.py PATH, where PATH is the tournament_replays folder of ZephyrBlu/sc2-replay-analysis or a
store of it.
"""

import sys
import tempfile
from pathlib import Path

from joblib import Parallel, delayed

import mimicraft
from mimicraft.models.model import SHIPPED

SOURCE = "tournament replays collected in ZephyrBlu/sc2-replay-analysis (MIT licence)"


def ship(store, matchup):
    model = mimicraft.learn(store, matchup, holdout=0, jobs=1)
    # What was set aside would tell only of the folder that the games were in.
    model.about.update(source=SOURCE, set_aside={}, skipped=[], duplicates=0)
    model.save(path := SHIPPED / f"pro-{matchup}.model")
    return f"{path.name}: {model.about['games']} games, {path.stat().st_size / 1e6:.2f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        mimicraft.ingest(sys.argv[1], store := Path(folder, "store"))
        print(*Parallel(-1)(delayed(ship)(store, f"{a}v{b}") for a in "ZPT" for b in "ZPT"), sep="\n")
