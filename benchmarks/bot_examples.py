"""python-sc2's own example bots, unmodified, against `easy`. Give the path of its repository."""

import random
import runpy
import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

from live import served
from sc2.bot_ai import BotAI

MEANT = {  # what each sets out to build
    "terran/proxy_rax": {"Barracks": 3, "Marine": 16},
    "terran/mass_reaper": {"Barracks": 3, "Reaper": 10},
    "terran/onebase_battlecruiser": {"FusionCore": 1, "Battlecruiser": 1},
    "terran/cyclone_push": {"Factory": 3, "Cyclone": 3},
    "protoss/warpgate_push": {"WarpGateResearch": 1, "Stalker": 4},
    "protoss/threebase_voidray": {"Nexus": 2, "VoidRay": 3},
    "protoss/cannon_rush": {"Forge": 1, "PhotonCannon": 2},
    "zerg/zerg_rush": {"zerglingmovementspeed": 1, "Zergling": 10},
    "zerg/hydralisk_push": {"Lair": 1, "Hydralisk": 10},
    "zerg/onebase_broodlord": {"GreaterSpire": 1, "BroodLord": 1},
}

if __name__ == "__main__":
    rows = []
    for name in sys.argv[2:] or MEANT:
        random.seed(0)
        with redirect_stdout(sys.stderr):  # python-sc2 binds its log to standard output as it is imported
            names = runpy.run_path(str(Path(sys.argv[1], "examples", f"{name}.py")))
            (bot,) = (one for one in names.values() if isinstance(one, type) and BotAI in one.__bases__)
            result = served(bot(), f"{name[0].upper()}vP", opponent="easy", until="15:00")
        built = Counter(order["item"] for order in result["orders"])
        rows.append(
            (name.split("/")[1], result["finished"], all(built[item] >= n for item, n in MEANT[name].items()))
        )
    short = ", ".join(f"`{name}`" for name, _, built in rows if not built) or "none"
    print(f"Of {len(rows)} bots, {sum(row[1] for row in rows)} play to the end.")
    print(f"Short of what they set out to build: {short}.")
