"""PKWARE's Data Compression Library format, which replays had before patch 1.18.

No library for it installs on today's Pythons without a compiler.
"""

import numpy as np

from mimicraft.kernel import kernel

_END = 519  # the length that ends a stream
_LENGTHS = (3, 2, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 40, 72, 136, 264)


def _symbols(codes_by_width: dict[int, int]) -> bytes:
    """For each byte that a stream may go on with, the symbol that it starts with and that symbol's width."""
    table, symbol, code = bytearray(512), 0, 0
    for width in range(1, 9):
        code <<= 1
        for _ in range(codes_by_width.get(width, 0)):
            stored = int(f"{code:0{width}b}"[::-1], 2) ^ ((1 << width) - 1)  # backwards, and inverted
            for byte in range(stored, 256, 1 << width):
                table[2 * byte : 2 * byte + 2] = symbol, width
            symbol, code = symbol + 1, code + 1
    return bytes(table)


_LENGTH_CODES = _symbols({2: 1, 3: 3, 4: 3, 5: 4, 6: 3, 7: 2})
_DISTANCE_CODES = _symbols({2: 1, 4: 2, 5: 4, 6: 15, 7: 26, 8: 16})


def explode(packed: bytes, most: int) -> bytes:
    """Raises ValueError unless it unpacks to at most so many bytes."""
    if len(packed) < 4 or packed[0] != 0 or not 4 <= packed[1] <= 6:  # the game never packs as text
        raise ValueError("not imploded")
    plain = np.empty(most, np.uint8)
    try:
        size = _explode(packed + bytes(4), plain.data, _LENGTH_CODES, _DISTANCE_CODES)
    except IndexError as error:
        raise ValueError("longer than stated, or cut short") from error
    return plain[:size].tobytes()


@kernel
def _explode(packed: bytes, plain: memoryview, lengths: bytes, distances: bytes) -> int:
    window, at, size = packed[1] + 0, 2, 0
    bits = held = 0
    while True:
        while held < 30:  # the longest copy takes as many
            bits |= (packed[at] + 0) << held
            at, held = at + 1, held + 8
        if not bits & 1:
            plain[size] = bits >> 1 & 0xFF
            size, bits, held = size + 1, bits >> 9, held - 9
            continue
        code = 2 * (bits >> 1 & 0xFF)
        used, extra = 1 + lengths[code + 1], max(lengths[code] - 7, 0)
        length = _LENGTHS[lengths[code]] + (bits >> used & ((1 << extra) - 1))
        if length == _END:
            return size
        used += extra
        code, low = 2 * (bits >> used & 0xFF), 2 if length == 2 else window
        used += distances[code + 1]
        back = 1 + ((distances[code] + 0) << low | bits >> used & ((1 << low) - 1))
        if back > size:
            raise IndexError
        for i in range(size, size + length):
            plain[i] = plain[i - back]
        size, bits, held = size + length, bits >> (used + low), held - used - low
