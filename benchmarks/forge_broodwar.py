"""Small Brood War replays, written command by command."""

import struct
import zlib

RACES = {"Zerg": 0, "Terran": 1, "Protoss": 2}
SCV, MARINE, DRONE, ZERGLING, DEPOT, BARRACKS, REFINERY, POOL, HATCHERY = (
    7,
    0,
    41,
    37,
    109,
    111,
    110,
    142,
    131,
)


class Rep:
    def __init__(self, *players, seconds=300, title=b"Python", seed=1_500_000_000):
        """Players are (name, race); their ids count from 0."""
        self.players = players or ((b"Ann", "Terran"), (b"Bob", "Zerg"))
        self.frames, self.title, self.seed, self.blocks = round(seconds / 0.042), title, seed, []

    def give(self, time, player, tags, command):
        select = bytes([player, 0x09, len(tags)]) + struct.pack(f"<{len(tags)}H", *tags) if tags else b""
        self.blocks.append((round(time / 0.042), select + bytes([player]) + command))
        return self

    def train(self, time, unit, at, player=0):
        return self.give(time, player, [at], struct.pack("<BH", 0x1F, unit))

    def morph(self, time, unit, larvae, player=1):
        return self.give(time, player, larvae, struct.pack("<BH", 0x23, unit))

    def build(self, time, unit, worker, x, y=10, player=0):
        return self.give(time, player, [worker], struct.pack("<BBHHH", 0x0C, 0x1E, x, y, unit))

    def click(self, time, tag, x, y, player=0):
        return self.give(time, player, [tag], struct.pack("<BHHHHB", 0x14, 32 * x, 32 * y, 0, 0, 0))

    def leave(self, time, player, reason=1):
        return self.give(time, player, [], bytes([0x57, reason]))

    def header(self):
        seats = b"".join(
            struct.pack("<HxxB3x3B25s", i, i, 2, RACES[race], 0, name)
            for i, (name, race) in enumerate(self.players)
        )
        start = struct.pack("<BI3xI48xH35x32s", 1, self.frames & 0xFFFFFFFF, self.seed, 2, self.title)
        return (start.ljust(0xA1, b"\0") + seats).ljust(0x279, b"\0")

    def commands(self):
        blocks = sorted(self.blocks, key=lambda block: block[0])
        return b"".join(struct.pack("<IB", frame, len(block)) + block for frame, block in blocks)

    def save(self, path, format_="1.21+"):
        path.write_bytes(pack(self.header(), self.commands(), format_))
        return path


def pack(header, commands, format_="1.21+"):
    def section(plain):
        chunks = [plain[at : at + 0x2000] for at in range(0, len(plain), 0x2000)]
        if format_ != "pre-1.18":
            chunks = [min(chunk, zlib.compress(chunk, 1), key=len) for chunk in chunks]
        start = struct.pack("<2I", zlib.crc32(plain) ^ 0xFFFFFFFF, len(chunks)) if plain else b""
        return start + b"".join(struct.pack("<I", len(chunk)) + chunk for chunk in chunks)

    def sized(plain):
        return section(struct.pack("<I", len(plain))) + section(plain)

    magic = section(b"seRS") + bytes(4) if format_ == "1.21+" else section(b"reRS")
    return magic + section(header) + sized(commands) + sized(bytes(100))
