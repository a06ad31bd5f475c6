"""Time the reader beside its peers and beside bzip2 alone, on one core, and the command's start-up."""

import gc
import statistics
import subprocess
import sys
from pathlib import Path

import sc2reader
from corpus import PRO, replays
from spawningtool.parser import parse_replay
from stopwatch import seconds
from tables import table

import mimicraft
from mimicraft.readers.sc2.archive import Archive

TURNS = 4
READERS = {
    "mimicraft": mimicraft.read_replay,
    "bzip2 alone": lambda path: Archive(path.read_bytes()).read("replay.tracker.events"),
    "sc2reader, level 3": lambda path: sc2reader.load_replay(str(path), load_level=3),
    "spawningtool": lambda path: parse_replay(str(path)),
}


def compare_readers(paths):
    for read in READERS.values():
        read(paths[0])
    means = dict.fromkeys(READERS, 0.0)
    # Taking turns spreads the machine's noise evenly; collecting first makes each pay for its own garbage.
    for turn in range(TURNS):
        for name, read in READERS.items():
            gc.collect()
            means[name] += sum(seconds(read, path) for path in paths[turn::TURNS]) / len(paths)
    table(
        ["Reader", "A replay", "Times ours"],
        [[name, f"{mean * 1000:.1f} ms", f"{mean / means['mimicraft']:.2g}"] for name, mean in means.items()],
    )


def compare_start_up(paths):
    command = str(Path(sys.executable).with_name("mimicraft"))
    by_size = sorted(paths, key=lambda path: path.stat().st_size)
    runs = {
        "import numpy": [sys.executable, "-c", "import numpy"],
        "--help": [command, "--help"],
        "show, median file": [command, "show", by_size[len(by_size) // 2]],
        "show, 99th centile": [command, "show", by_size[len(by_size) * 99 // 100]],
        "show, largest file": [command, "show", by_size[-1]],
    }
    taken = [
        [seconds(subprocess.run, run, check=True, capture_output=True) for run in runs.values()]
        for _ in range(15)
    ]
    medians = [statistics.median(column) for column in zip(*taken, strict=True)]
    table(
        ["Command", "Times `import numpy`"],
        [[name, f"{median / medians[0]:.1f}"] for name, median in zip(runs, medians, strict=True)][1:],
    )


if __name__ == "__main__":
    compare_readers(replays(PRO)[::7])
    compare_start_up(replays(PRO))
