"""Every shipped model's builds through ares-sc2's own parser. Give the path of a clone of AresSC2/ares-sc2.

The parser runs as it is. ares's compiled parts, and the bot that it is given, are stand-ins.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from unittest.mock import MagicMock

import yaml
from sc2.data import Race, race_gas, race_worker
from sc2.ids.unit_typeid import UnitTypeId
from tables import table

import mimicraft

if __name__ == "__main__":
    sys.modules["ares"] = package = ModuleType("ares")
    package.__path__ = [str(Path(sys.argv[1], "src", "ares"))]
    sys.modules |= dict.fromkeys(("cython_extensions", "map_analyzer"), MagicMock())
    from ares.build_runner.build_order_parser import BuildOrderParser

    rows = []
    for race, supply, hall in (
        ("Terran", "SUPPLYDEPOT", "COMMANDCENTER"),
        ("Protoss", "PYLON", "NEXUS"),
        ("Zerg", "OVERLORD", "HATCHERY"),
    ):
        with TemporaryDirectory() as folder:
            (file,) = mimicraft.export([f"pro-{race[0]}v{enemy}" for enemy in "TPZ"], "ares", folder)["files"]
            builds = yaml.safe_load(Path(file).read_text(encoding="utf-8"))["Builds"]
        bot = MagicMock(race=Race[race], worker_type=race_worker[Race[race]], gas_type=race_gas[Race[race]])
        bot.supply_type, bot.base_townhall_type = UnitTypeId[supply], UnitTypeId[hall]
        steps = [build["OpeningBuildOrder"] for build in builds.values()]
        parsed = [BuildOrderParser(bot).parse(own) for own in steps]
        rows.append([race, len(builds), sum(map(len, steps)), sum(map(len, parsed))])
    table(["", "Builds", "Steps", "Accepted"], rows)
