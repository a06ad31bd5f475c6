"""python-sc2's own example bots, unmodified, against `easy`. Give the path of its repository."""

import random
import runpy
import sys
from collections import Counter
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
    for name in sys.argv[2:] or MEANT:
        random.seed(0)
        names = runpy.run_path(str(Path(sys.argv[1], "examples", f"{name}.py")))
        (bot,) = (one for one in names.values() if isinstance(one, type) and BotAI in one.__bases__)
        result = served(bot(), f"{name[0].upper()}vP", opponent="easy", until="15:00")
        built = Counter(order["item"] for order in result["orders"])
        short = {item for item, count in MEANT[name].items() if built[item] < count}
        made = ", ".join(f"{built[item]} {item}" for item in MEANT[name])
        ending = f"{result['result'] if result['finished'] else 'left'} at {result['seconds']:.0f} s"
        print(f"{name:30}{'SHORT' if short else 'ok':6}{made}; {ending}", *result["unsupported"], flush=True)
