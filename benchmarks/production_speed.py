"""`learn` from raw replays beside spawningtool's reading of them, and the time of a decision and a plan."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import spawningtool.parser
from corpus import folder_of, replays
from stopwatch import seconds
from threadpoolctl import threadpool_limits

import mimicraft
from mimicraft.arena.planning import produce

SAMPLED = 20  # replays that spawningtool reads


def command(*args):
    return seconds(
        subprocess.run, [sys.executable, "-m", "mimicraft", *map(str, args)], capture_output=True, check=True
    )


def read(path):
    try:
        spawningtool.parser.parse_replay(str(path))
    except Exception as error:  # it fails on some patches, and that only shortens its time
        print(f"spawningtool: {path.name}: {error!r}", file=sys.stderr)


if __name__ == "__main__":
    for matchup in ("TvP", "ZvT", "ZvZ", "PvP"):
        files = replays(folder_of(matchup))
        theirs = np.mean([seconds(read, path) for path in files[:: len(files) // SAMPLED]]) * len(files)
        with tempfile.TemporaryDirectory() as folder:
            ours = command(
                "learn", folder_of(matchup), "-m", matchup, "-o", Path(folder, "model"), "--jobs", 1
            )
        print(
            f"- `learn` {matchup} from {len(files)} replays: {ours / theirs:.2f} of spawningtool's reading."
        )

    model = mimicraft.Model.load("pro-TvP")
    with threadpool_limits(1):
        economy = mimicraft.Economy(model.state())
        whole = seconds(produce, economy, model.manager(0), 480)
        decisions = [seconds(model.manager(seed).policy.wanted, economy.state) for seed in range(300)]
    print(f"- A decision takes {1000 * np.median(decisions):.1f} ms, and a plan to 8:00 {whole:.2f} s.")
