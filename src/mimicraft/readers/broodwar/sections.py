"""The sections of a replay: each a checksum and a run of packed chunks."""

import zlib
from typing import NamedTuple

from mimicraft.errors import InputError
from mimicraft.readers.broodwar.explode import explode

MAGICS = (b"reRS", b"seRS")
MAGIC_AT = slice(12, 16)
LEGACY, REMASTERED, LATEST = "pre-1.18", "1.18-1.20", "1.21+"
CHUNK, HEADER_BYTES, NAMES_BYTES = 0x2000, 0x279, 12 * 96
MAX_UNPACKED_BYTES = 64 << 20


class Sections(NamedTuple):
    format: str
    header: bytes
    commands: bytes
    names: bytes  # in full, where the header may have cut them; empty in a legacy file


def read_sections(data: bytes) -> Sections:
    latest = data[MAGIC_AT] == MAGICS[1]
    format_ = LATEST if latest else REMASTERED if data[28:29] == b"\x78" else LEGACY
    file = _File(data, MAGIC_AT.stop + 4 * latest, format_ == LEGACY)
    header = file.read("header", HEADER_BYTES)
    commands = file.read("commands", file.size("commands"))
    file.chunks(file.size("map"))  # nothing in the map is worth the time that unpacking it takes
    names = file.read("names", NAMES_BYTES) if format_ != LEGACY and file.left else b""
    return Sections(format_, header, commands, names)


class _File:
    def __init__(self, data: bytes, at: int, legacy: bool) -> None:
        self._data, self._at, self._legacy = data, at, legacy

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def size(self, name: str) -> int:
        """A section of no fixed size has one of four bytes before it."""
        if (size := int.from_bytes(self.read(name, 4), "little")) > MAX_UNPACKED_BYTES:
            raise InputError(f"too large: its {name} section unpacks to over {MAX_UNPACKED_BYTES >> 20} MB")
        return size

    def read(self, name: str, size: int) -> bytes:
        checksum, chunks = self.chunks(size)
        try:
            plain = b"".join(
                self._unpack(chunk, min(size - i * CHUNK, CHUNK)) for i, chunk in enumerate(chunks)
            )
        except (ValueError, zlib.error) as error:
            raise InputError(f"damaged replay: its {name} section does not unpack") from error
        if len(plain) != size or (size and zlib.crc32(plain) ^ 0xFFFFFFFF != checksum):
            raise InputError(f"damaged replay: its {name} section does not match its checksum")
        return plain

    def chunks(self, size: int) -> tuple[int, list[bytes]]:
        if not size:
            return 0, []
        checksum, count = self._number(), self._number()
        if count != -(-size // CHUNK):
            raise InputError("damaged replay: a section is not of its stated size")
        return checksum, [self._take(self._number()) for _ in range(count)]

    def _unpack(self, chunk: bytes, size: int) -> bytes:
        # Only its length tells that a chunk was stored as it is: it may well start like a packed one.
        if len(chunk) == size:
            return chunk
        return explode(chunk, size) if self._legacy else zlib.decompressobj().decompress(chunk, size + 1)

    def _number(self) -> int:
        return int.from_bytes(self._take(4), "little")

    def _take(self, size: int) -> bytes:
        if size > self.left:
            raise InputError(f"truncated replay: it ends after {len(self._data):,} bytes")
        self._at += size
        return self._data[self._at - size : self._at]
