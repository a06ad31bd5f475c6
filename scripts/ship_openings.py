"""Learn the nine `broodwar-*` models that ship in the package.

Usage: ship_openings.py FOLDER, where FOLDER holds the ARFF files of Weber and Mateas's table.
"""

import re
import sys
from pathlib import Path

from joblib import Parallel, delayed

import mimicraft
from mimicraft.models.model import SHIPPED
from mimicraft.strategies.definitions import shipped_file

SOURCE = "Ben Weber and Michael Mateas's table (A Data Mining Approach to Strategy Prediction, CIG 2009)"


def ship(tables, matchup):
    model = mimicraft.learn(tables, matchup, openings=shipped_file("broodwar"), holdout=0)
    model.about.update(source=SOURCE, set_aside={}, duplicates=0)
    # Nobody would type the table's headings, such as ProtossObservory.
    for heading in [
        name for name in model.openings.items.aliases if re.match(rf"{model.matchup.enemy}\w", name)
    ]:
        del model.openings.items.aliases[heading]
    model.save(path := SHIPPED / f"broodwar-{matchup}.model")
    return f"{path.name}: {model.about['games']} games, {path.stat().st_size / 1e6:.2f} MB"


if __name__ == "__main__":
    tables = sorted(Path(sys.argv[1]).glob("*.arff"))
    print(*Parallel(-1)(delayed(ship)(tables, f"{a}v{b}") for a in "ZPT" for b in "ZPT"), sep="\n")
