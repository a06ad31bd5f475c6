"""Write small StarCraft II replays, to test each rule of the reader on a game that shows it alone."""

import bz2
import json
import struct
from functools import lru_cache

from mimicraft.readers.sc2.archive import _cipher, _hash

PARTS = ("replay.details", "replay.initData", "replay.gamemetadata.json", "replay.tracker.events")
STARTS = {"Terran": ("CommandCenter", "SCV"), "Protoss": ("Nexus", "Probe"), "Zerg": ("Hatchery", "Drone")}


def number(value):
    rest, out = abs(value) << 1 | (value < 0), b""
    while rest > 0x7F:
        out += bytes([rest & 0x7F | 0x80])
        rest >>= 7
    return out + bytes([rest])


def encode(value):
    """Dicts and tuples are structs, lists are arrays."""
    if value is None:
        return b"\x04\x00"
    if isinstance(value, int):
        return b"\x09" + number(value)
    if isinstance(value, str | bytes):
        text = value.encode() if isinstance(value, str) else value
        return b"\x02" + number(len(text)) + text
    if isinstance(value, list):
        return b"\x00" + number(len(value)) + b"".join(map(encode, value))
    fields = value.items() if isinstance(value, dict) else list(enumerate(value))
    return b"\x05" + number(len(fields)) + b"".join(number(tag) + encode(field) for tag, field in fields)


def _encrypt(words, name):
    key, seed, out = _hash(name, 3), 0xEEEEEEEE, b""
    for word in words:
        seed += _cipher()[0x400 + (key & 0xFF)]
        out += struct.pack("<I", (word ^ (key + seed)) & 0xFFFFFFFF)
        key = (((~key << 21) + 0x11111111) | (key >> 11)) & 0xFFFFFFFF
        seed = (word + seed * 33 + 3) & 0xFFFFFFFF
    return out


@lru_cache(maxsize=8)
def squeezed(plain):
    return min(plain, b"\x10" + bz2.compress(plain), key=len)


def pack(header, parts, claimed_size=None, squeeze=squeezed):
    body, hashes, blocks = b"", [], []
    for i, (name, plain) in enumerate(parts.items()):
        packed = squeeze(plain)
        hashes += [_hash(name, 1), _hash(name, 2), 0, i]
        blocks += [32 + len(body), len(packed), claimed_size or len(plain), 0x81000200]
        body += packed
    tables = 32 + len(body)
    places = struct.pack("<4s10xH4I", b"MPQ\x1a", 5, tables, tables + 16 * len(parts), len(parts), len(parts))
    front = (b"MPQ\x1b" + struct.pack("<3I", 512, 1024, len(header)) + header).ljust(1024, b"\0")
    return front + places + body + _encrypt(hashes, "(hash table)") + _encrypt(blocks, "(block table)")


def loop(seconds):
    return round(seconds * 22.4)


class Forge:
    """A game in the making. Times are seconds; units are known by the index that they are given."""

    def __init__(self, *races, workers=12, build=80188, seed=0, seconds=400):
        self.build, self.seed, self.seconds = build, seed, seconds
        self.events, self.seats, self.halls, self.workers, self._next = [], [], {}, {}, 0
        for race in races or ("Terran", "Protoss"):
            owner = self.seat(f"Player {len(self.seats) + 1}")
            hall, worker = STARTS[race]
            self.halls[owner] = self.born(0, hall, owner)
            self.workers[owner] = [self.born(0, worker, owner) for _ in range(workers)]
            if race == "Zerg":
                self.born(0, "Overlord", owner)

    def seat(self, name, observes=0):
        owner = len(self.seats) + 1
        self.seats.append([name, {4: owner}, "?", None, 2, owner - 1, 100, observes, min(owner, 2)])
        self.event(0, 9, owner, 1, owner - 1, owner - 1)
        return owner

    def event(self, time, kind, *fields):
        self.events.append((loop(time), kind, fields))

    def _new(self, time, kind, name, owner, at, *more):
        self._next += 1
        self.event(time, kind, self._next, 1, name, owner, owner, *(at or (owner * 100 - 80,) * 2), *more)
        return self._next

    def born(self, time, name, owner=1, by=None, ability="Train", at=None):
        return self._new(time, 1, name, owner, at, *((by, 1, ability) if by else ()))

    def built(self, start, end, name, owner=1, at=None):
        unit = self._new(start, 6, name, owner, at)
        if end:
            self.event(end, 7, unit, 1)
        return unit

    def change(self, time, unit, name):
        self.event(time, 4, unit, 1, name)

    def die(self, time, unit, killer=None, by=None, at=(0, 0)):
        self.event(time, 2, unit, 1, killer, *at, by, by and 1)

    def hatch(self, start, end, name, owner=1, count=1):
        larva = self.born(start - 1, "Larva", owner)
        self.change(start, larva, "Egg")
        units = [self.born(end, name, owner, by=larva) for _ in range(count)]
        self.change(end, larva, "Larva")
        self.die(end, larva)
        return units

    def upgrade(self, time, name, owner=1):
        self.event(time, 5, owner, name, 1)

    def score(self, time, owner=1, bank=(0, 0), rates=(0, 0), in_progress=(0, 0), supply=12, cap=200):
        stats = {0: bank[0], 1: bank[1], 2: rates[0], 3: rates[1], 5: in_progress[0], 8: in_progress[1]}
        self.event(time, 0, owner, stats | {29: supply * 4096, 30: cap * 4096})

    def data(self, **options):
        tracker, last = b"", 0
        for at, kind, fields in sorted(self.events, key=lambda event: event[0]):
            if at <= loop(self.seconds):
                tracker += b"\x03\x00" + encode(at - last) + encode(kind) + encode(fields)
                last = at
        header = (
            "StarCraft II replay\x1b11",
            (1, 4, 12, 0, self.build, self.build),
            2,
            loop(self.seconds),
            1,
        )
        played = 132374639580888137 + self.seed * 864_000_000_000  # 24 June 2020, and a day for each seed
        ratings = [{"PlayerID": owner, "MMR": 4000 + self.seed} for owner in self.halls]
        parts = {
            "replay.details": encode({0: [tuple(seat) for seat in self.seats], 1: "Plain", 5: played, 12: 4}),
            "replay.gamemetadata.json": json.dumps({"Players": ratings}).encode(),
            "replay.initData": b"seed %d" % self.seed,
            "replay.tracker.events": tracker,
        }
        return pack(encode(header), parts, **options)

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.data())
        return path


def simple_game(seed, **options):
    """A short Terran build against a Protoss one, its times a little different for each seed."""
    game, late = Forge(seed=seed, **options), seed % 5
    for owner, worker in ((1, "SCV"), (2, "Probe")):
        for i in range(20):
            game.born(13 + 12.2 * i, worker, owner, by=game.halls[owner])
        for time in range(1, 400, 7):
            game.score(time, owner, (200, 100), (600 + time, time // 2), supply=12 + time // 12)
    game.built(17 + late, 39 + late, "SupplyDepot")
    barracks = game.built(44 + late, 90 + late, "Barracks")
    for i in range(10):
        game.born(115 + 18 * i, "Marine", by=barracks)
    game.built(18, 36, "Pylon", 2)
    game.built(38 + late, 84 + late, "Gateway", 2)
    game.built(90, 126, "CyberneticsCore", 2)
    game.built(130 + late, 170 + late, "Stargate" if seed % 2 else "TwilightCouncil", 2)
    game.die(200, game.workers[1][0], killer=2, at=(120, 120))
    return game
