"""How time and memory grow with the games: copies of the real PvT replays, each with its own identity."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import forge
import psutil
from corpus import folder_of, replays
from tables import table

from mimicraft.readers.sc2.archive import Archive

SIZES = 2_000, 20_000


def write_copies(folder):
    originals = replays(folder_of("PvT"))
    for first, original in enumerate(originals):
        archive = Archive(original.read_bytes())
        parts = {name: archive.read(name) for name in forge.PARTS}
        for number in range(first, SIZES[-1], len(originals)):
            path = folder / ("first" if number < SIZES[0] else "rest") / f"{number}.SC2Replay"
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(forge.pack(archive.header, parts | {"replay.initData": b"%d" % number}))


def measure(*args):
    """Seconds, and the most megabytes that the command and its workers held together."""

    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", "mimicraft", *map(os.fspath, args)], stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(True))))
        time.sleep(0.1)
    assert not process.returncode
    return time.perf_counter() - start, peak >> 20


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        (folder := Path(name, "replays")).mkdir()
        write_copies(folder)
        measure("ingest", *replays(folder_of("ZvZ")), "-o", Path(name, "warm"))
        found = {}
        for size, source in zip(SIZES, (folder / "first", folder), strict=True):
            store = Path(name, str(size))
            for label, args in {
                "`ingest`": ("ingest", source, "-o", store),
                "`strategies`": ("strategies", store, "-m", "TvP"),
                "`learn`": ("learn", store, "-m", "TvP", "-o", Path(name, "model")),
            }.items():
                found.setdefault(label, []).append(measure(*args))
    table(
        ["", *(f"{size:,} games" for size in SIZES), "Growth", "Peak memory"],
        [
            [label, f"{few:.0f} s", f"{many:.0f} s", f"{many / few:.1f} times", f"{peak:,} MB"]
            for label, ((few, _), (many, peak)) in found.items()
        ],
    )
