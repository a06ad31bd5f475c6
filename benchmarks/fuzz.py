"""Mutated replays through both readers. Usage: fuzz.py [COUNT [SEED]]

Most are changed inside their packing and packed again, or checksums would turn nearly all of them away.
Each must give a sound record or an InputError, within a cap on time and memory.
A crash of a worker ends the run.
"""

import json
import math
import random
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import forge
import forge_broodwar
from corpus import BROODWAR, replays
from tables import table

from mimicraft.clock import MAX_SECONDS
from mimicraft.readers.broodwar.replay import is_replay
from mimicraft.readers.broodwar.sections import read_sections
from mimicraft.readers.files import try_reading
from mimicraft.readers.sc2.archive import Archive
from mimicraft.records import Game

EACH, MOST_SECONDS, MOST_BYTES = 250, 5, 3 << 30
EXTREMES = (0, 1, -1, 255, 2**16, 2**31 - 1, 2**31, 2**32, -(2**40), 2**61)


class Mutator:
    def __init__(self, data, seed):
        self.data, self.rng = data, random.Random(seed)
        if is_replay(data):
            self.parts = dict(zip(("header", "commands"), read_sections(data)[1:3], strict=True))
        else:
            archive = Archive(data)
            parts = {name: archive.read(name) or archive.read(f"{name}.backup") for name in forge.PARTS}
            self.parts = {"header": archive.header} | {name: part for name, part in parts.items() if part}

    def __call__(self):
        if self.rng.random() < 0.15:
            return self.changed(self.data)
        names = [name for name in self.parts if name != "replay.initData"]
        name = self.rng.choice(names + names[-1:] * len(names))
        parts = self.parts | {name: self.changed(self.parts[name])}
        if "commands" in parts:
            return forge_broodwar.pack(parts["header"], parts["commands"], "pre-1.18")
        return forge.pack(parts.pop("header"), parts, squeeze=bytes)

    def changed(self, original):
        data, rng = bytearray(original), self.rng
        for _ in range(rng.choice((1, 1, 2, 4, 16))):
            at, size, how = rng.randrange(len(data) + 1), rng.choice((1, 4, 30, 1000)), rng.random()
            if how < 0.45:  # the next of Blizzard's tagged numbers, which leaves the structure whole
                start = end = data.find(9, at) + 1
                while end < len(data) and data[end] & 0x80:
                    end += 1
                data[start : end + 1] = forge.number(rng.choice((*EXTREMES, *rng.choices(range(60), k=10))))
            elif how < 0.8:
                data[at : at + 1] = bytes([rng.choice((0, 1, 0x7F, 0x80, 0xFF, rng.randrange(256)))])
            elif how < 0.88:
                data[at : at + size] = rng.randbytes(size)
            elif how < 0.98:
                data[at : at + size] = data[rng.randrange(len(data) + 1) :][: size * rng.randrange(3)]
            else:
                del data[at:]
        return bytes(data)


def outcome(data):
    if not isinstance(game := try_reading(data), Game):
        return "refused"
    assert 0 <= game.seconds <= MAX_SECONDS, "length"
    json.dumps(
        [game.map, game.unknown, [player.name for player in game.players]], ensure_ascii=False
    ).encode()
    for player in game.players:
        assert all(abs(n or 0) < 2**31 for n in (player.team, *(o.producer_id for o in player.orders))), (
            "for a store"
        )
        assert all(
            0 <= order.time <= MAX_SECONDS and math.isfinite(order.supply) for order in player.orders
        ), "orders"
    return "record"


def run(task):
    import resource

    path, seed = task
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    if not isinstance(try_reading(data := path.read_bytes()), Game):
        return path.suffix, Counter(), 0, 0
    mutate, counts, slowest = Mutator(data, seed), Counter(), 0
    for number in range(EACH):
        mutant, start = mutate(), time.process_time()
        try:
            counts[outcome(mutant)] += 1
        except Exception:
            counts["fault"] += 1
            print(path.name, seed, number, *traceback.format_exc().splitlines()[-4:], file=sys.stderr)
        slowest = max(slowest, taken := time.process_time() - start)
        counts["slow"] += taken > MOST_SECONDS
    return path.suffix, counts, slowest, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


if __name__ == "__main__":
    count, seed = map(int, [*sys.argv[1:], *("100000", "2020")[len(sys.argv) - 1 :]])
    rng = random.Random(seed)
    sc2 = [path for path in replays() if isinstance(try_reading(path.read_bytes()), Game)]
    kinds = sorted(BROODWAR.rglob("*.rep")), [p for p in sc2 if "varied" in p.parts] * 10 + sc2
    tasks = [(rng.choice(kinds[n % 2]), rng.getrandbits(32)) for n in range(count // EACH)]
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(run, tasks, timeout=count))
    rows = []
    for suffix, name in ((".SC2Replay", "StarCraft II"), (".rep", "Brood War")):
        _, counts, slowest, memory = zip(*(result for result in results if result[0] == suffix), strict=True)
        total = sum(counts, Counter())
        figures = (f"{total[key]:,}" for key in ("record", "refused", "fault", "slow"))
        rows.append([name, *figures, f"{max(slowest):.2f} s", f"{max(memory)} MB"])
    table(
        ["", "Records", "Refused", "Other errors", f"Over {MOST_SECONDS} s", "Slowest", "Peak memory"], rows
    )
    sys.exit(any(counts["fault"] or counts["slow"] for _, counts, _, _ in results))
