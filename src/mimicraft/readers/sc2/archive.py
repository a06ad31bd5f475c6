"""The MPQ archive that a StarCraft II replay is packed in."""

import bz2
import struct
import zlib
from functools import cache

from mimicraft.errors import InputError

MAGIC = b"MPQ\x1b"
MAX_UNPACKED_BYTES = 64 << 20
MAX_TABLE_ENTRIES = 1024  # replays have 32

_WORD = 0xFFFFFFFF
_COMPRESSED, _ENCRYPTED, _SINGLE_UNIT, _EXISTS = 0x200, 0x10000, 0x1000000, 0x80000000


class Archive:
    """Named parts of a replay, unpacked on demand."""

    def __init__(self, data: bytes) -> None:
        if not data.startswith(MAGIC):
            raise InputError(
                "not a StarCraft II replay, nor a Brood War one" if data else "the file is empty"
            )
        self._data = data
        self._base, header_size = struct.unpack("<2I", self._slice(8, 8))
        self.header = self._slice(16, header_size)
        magic, shift, *tables = struct.unpack("<4s10xH4I", self._slice(self._base, 32))
        hashes_at, blocks_at, hash_count, block_count = tables
        if magic != b"MPQ\x1a" or shift > 16 or max(hash_count, block_count) > MAX_TABLE_ENTRIES:
            raise InputError("damaged replay: its archive header is not valid")
        self._sector_size = 512 << shift
        blocks = self._table(blocks_at, block_count, "(block table)")
        self._parts = {
            (first, second): blocks[index]
            for first, second, _locale, index in self._table(hashes_at, hash_count, "(hash table)")
            if index < block_count and blocks[index][3] & _EXISTS
        }

    def read(self, name: str) -> bytes:
        """The part's bytes; empty where the archive has no such part."""
        block = self._parts.get((_hash(name, 1), _hash(name, 2)))
        if block is None:
            return b""
        offset, packed_size, size, flags = block
        if size > MAX_UNPACKED_BYTES:
            raise InputError(f"too large: {name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB")
        if flags & _ENCRYPTED:
            raise InputError(f"damaged replay: {name} is encrypted")
        packed = self._slice(self._base + offset, packed_size)
        try:
            if flags & _SINGLE_UNIT or not flags & _COMPRESSED:
                return _unpack(packed, size)
            # Tools that rewrite replays pack a part in sectors, behind a table of their offsets.
            starts = range(0, size, self._sector_size)
            edges = struct.unpack_from(f"<{len(starts) + 1}I", packed)
            return b"".join(
                _unpack(packed[edges[i] : edges[i + 1]], min(self._sector_size, size - start))
                for i, start in enumerate(starts)
            )
        except (OSError, ValueError, struct.error, zlib.error) as error:
            raise InputError(f"damaged replay: {name} does not unpack") from error

    def _slice(self, start: int, size: int) -> bytes:
        if start + size > len(self._data):
            raise InputError(f"truncated replay: it ends after {len(self._data):,} bytes")
        return self._data[start : start + size]

    def _table(self, offset: int, count: int, name: str) -> list[tuple[int, ...]]:
        words = struct.unpack(f"<{4 * count}I", self._slice(self._base + offset, 16 * count))
        cipher, key, seed = _cipher(), _hash(name, 3), 0xEEEEEEEE
        plain = []
        for word in words:
            seed += cipher[0x400 + (key & 0xFF)]
            word = (word ^ (key + seed)) & _WORD
            key = (((~key << 21) + 0x11111111) | (key >> 11)) & _WORD
            seed = (word + seed * 33 + 3) & _WORD
            plain.append(word)
        return [tuple(plain[i : i + 4]) for i in range(0, len(plain), 4)]


def _unpack(packed: bytes, size: int) -> bytes:
    if len(packed) == size:  # stored as it is where packing gains nothing
        return packed
    unpacker = bz2.BZ2Decompressor() if packed[:1] == b"\x10" else zlib.decompressobj()
    plain = unpacker.decompress(packed[1:], size + 1)
    if len(plain) != size or not unpacker.eof:
        raise ValueError("not the stated size")
    return plain


@cache
def _cipher() -> list[int]:
    table, seed = [0] * 0x500, 0x100001
    for column in range(0x100):
        for index in range(column, 0x500, 0x100):
            for _half in range(2):
                seed = (seed * 125 + 3) % 0x2AAAAB
                table[index] = table[index] << 16 | seed & 0xFFFF
    return table


@cache
def _hash(name: str, purpose: int) -> int:
    cipher, value, seed = _cipher(), 0x7FED7FED, 0xEEEEEEEE
    for letter in name.upper().encode():
        value = (cipher[(purpose << 8) + letter] ^ (value + seed)) & _WORD
        seed = (letter + value + seed * 33 + 3) & _WORD
    return value
