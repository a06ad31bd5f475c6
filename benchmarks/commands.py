"""Each command and each public function, on small and large inputs. Usage: commands.py TOURNAMENTS

The replays are those of the tournaments that nothing was tuned on. Cold is the first run after an install.
"""

import json
import os
import subprocess
import sys
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from corpus import BROODWAR, observed_builds, replays
from next_order import HELD_OUT
from stopwatch import seconds
from tables import table

import mimicraft

SEED = 2027


def run(folder, *args, cold=False):
    lines = "".join(a for a in args if isinstance(a, str) and a.startswith("{"))
    command = [sys.executable, "-m", "mimicraft", *(str(a) for a in args if a != lines)]
    with TemporaryDirectory(dir=folder) as fresh:
        env = os.environ | ({"NUMBA_CACHE_DIR": fresh} if cold else {})
        options = {"cwd": fresh, "env": env, "input": lines.encode(), "capture_output": True}
        return seconds(subprocess.run, command, check=True, **options)


def messages(count):
    have = {"CommandCenter": 1, "SCV": 14}
    return "".join(json.dumps({"time": t, "minerals": 50 * t, "have": have}) + "\n" for t in range(count))


def time_commands(folder, paths, store, few):
    sc2, bw = (sorted(own, key=lambda path: path.stat().st_size) for own in (paths, BROODWAR.rglob("*.rep")))
    tvp, seed = ("-m", "TvP"), ("--seed", SEED)
    cases = {  # small and large, and what the large one is
        "show, StarCraft II": (["show", sc2[len(sc2) // 2]], ["show", sc2[-1]], "the largest file"),
        "show, Brood War": (["show", bw[len(bw) // 2]], ["show", bw[-1]], "the largest file"),
        "ingest": (["ingest", *few, "-o", "x"], ["ingest", *paths, "-o", "x"], f"{len(paths)} replays"),
        "strategies": (["strategies", *few, *tvp], ["strategies", store, *tvp], "a store of those"),
        "learn": (["learn", *few, *tvp, "-o", "x"], ["learn", store, *tvp, "-o", "x"], "the same"),
        "evaluate": (["evaluate", "pro-TvP", *few], ["evaluate", "pro-TvP", store], "the same"),
        "report": (["report", *few, *tvp, "-o", "x"], ["report", store, *tvp, "-o", "x"], "the same"),
        "advise": (
            ["advise", "pro-TvP", few[0], "--at", 60],
            ["advise", "pro-TvP", few[0], "--at", 360],
            "at 6:00",
        ),
        "scout": (["scout", "pro-TvP", "Stargate@2:40"], ["scout", "pro-TvP", few[0]], "a replay"),
        "plan": (["plan", "pro-TvP", *seed], ["plan", "pro-TvP", "--count", 100, *seed], "100 plans"),
        "pipe": (["pipe", "pro-TvP", messages(1)], ["pipe", "pro-TvP", messages(1000)], "1,000 lines"),
        "battle": (["battle", "--games", 10, *seed], ["battle", "--games", 1000, *seed], "1,000 battles"),
        "tune": (
            ["tune", "-o", "x", "--generations", 1, "--games", 10],
            ["tune", "-o", "x", "--generations", 10],
            "10 generations",
        ),
        "play": (
            ["play", "pro-TvP", "--games", 1, *seed],
            ["play", "pro-TvP", "--games", 20, *seed],
            "20 games",
        ),
        "export": (
            ["export", "pro-TvP", "--to", "ladder", "-o", "x.zip"],
            ["export", "pro-TvP", "--to", "ares", "-o", "x"],
            "for ares",
        ),
    }
    rows = []
    for name, (small, large, what) in cases.items():
        cold, _, warm = (run(folder, *small, cold=cold) for cold in (True, False, False))
        rows.append([name, f"{cold:.1f} s", f"{warm:.1f} s", f"{run(folder, *large):.1f} s", what])
    table(["Command", "Small, cold", "Small, warm", "Large, warm", "Large is"], rows)


def time_functions(few):
    model, game, builds = (
        mimicraft.Model.load("pro-TvP"),
        mimicraft.read_replay(few[0]),
        observed_builds("weber", "TvZ"),
    )
    seen = next(player for player in game.players if player.race == "Terran").sightings
    hearth = Path(__file__).parents[1] / "examples" / "hearth" / "hearth.toml"
    calls = {
        "Model.load": lambda: mimicraft.Model.load("pro-TvP"),
        "read_rules": lambda: mimicraft.read_rules(hearth),
        "Game.to_dict": game.to_dict,
        "state_table": lambda: mimicraft.state_table(game),
        "advise": lambda: mimicraft.advise(model, game, 240),
        "scout": lambda: mimicraft.scout(model, [one for one in seen if one.time <= 300]),
        "OpeningModel.explain": lambda: model.openings.explain(seen, 300),
        "OpeningModel.forecast": lambda: model.openings.forecast(seen, 300),
        f"OpeningModel.fit, {len(builds)} games": lambda: mimicraft.OpeningModel.fit(
            [b.timings for b in builds], [b.labels for b in builds]
        ),
        "Economy.advance, ten minutes": lambda: mimicraft.Economy(model.state()).advance(600),
    }
    rows = []
    for name, call in calls.items():
        first = seconds(call)
        warm = np.min(timeit.repeat(call, number=1, repeat=int(np.clip(1 / first, 1, 50))))
        rows.append([name, f"{1000 * first:,.1f} ms", f"{1000 * warm:,.1f} ms"])
    table(["Function", "First call", "Later ones"], rows)


if __name__ == "__main__":
    paths = [path for name in HELD_OUT for path in replays(Path(sys.argv[1], name).absolute())]
    few = [
        path
        for path, game in zip(paths[:150], map(mimicraft.read_replay, paths), strict=False)
        if {player.race for player in game.players} == {"Terran", "Protoss"} and game.seconds > 360
    ][:10]
    with TemporaryDirectory() as folder:
        mimicraft.ingest(paths, store := Path(folder, "store"))
        time_commands(folder, paths, store, few)
    time_functions(few)
