"""Blizzard's self-describing encoding, in which the header, details and tracker events are written.

Each value starts with its type and each struct field with its tag, so no build needs a table of its own.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.errors import InputError
from mimicraft.kernel import kernel

ARRAY, BITS, BLOB, CHOICE, OPTIONAL, STRUCT, BYTE, WORD, LONG, INT = range(10)
ABSENT = -1  # the value of an optional that holds nothing
MAX_DEPTH = 16


class Tokens(NamedTuple):
    """Every value of a stream in reading order, containers before what they hold."""

    kind: NDArray[np.int8]
    depth: NDArray[np.int8]
    tag: NDArray[np.uint16]  # the field's tag, inside a struct
    value: NDArray[np.int64]  # a number, a container's length, or for bytes: start << 32 | end


def tokenise(data: bytes, part: str) -> Tokens:
    room = len(data) // 2 + 1  # no value is shorter than two bytes
    kind, depth = np.empty(room, np.int8), np.empty(room, np.int8)
    tag, value = np.empty(room, np.uint16), np.empty(room, np.int64)
    try:
        count = _scan(
            data, kind.data, depth.data, tag.data, value.data
        )  # quicker than arrays when interpreted
    except (IndexError, OverflowError):
        count = -1
    if count < 0:
        raise InputError(f"damaged replay: its {part} cannot be decoded")
    return Tokens(kind[:count], depth[:count], tag[:count], value[:count])


@kernel
def _scan(data: bytes, kinds: memoryview, depths: memoryview, tags: memoryview, values: memoryview) -> int:
    """Fill the arrays and count the tokens. Bad data gives -1 or runs into a bounds check."""

    def number(at: int) -> tuple[int, int]:
        byte = data[at]
        negative, value, shift = byte & 1, (byte & 0x7F) >> 1, 6
        while byte & 0x80:
            if shift > 55:
                raise OverflowError
            at += 1
            byte = data[at]
            value |= (byte & 0x7F) << shift
            shift += 7
        return -value if negative else value, at + 1

    left = [0] * MAX_DEPTH
    in_struct = [False] * MAX_DEPTH
    at = depth = count = tag = 0
    wrapped = False  # inside a choice or an optional, which add no level
    while at < len(data):
        if not wrapped:
            tag = 0
            if in_struct[depth] and data[at] < 0x80:  # nearly all tags are one byte
                tag, at = data[at] >> 1, at + 1
            elif in_struct[depth]:
                tag, at = number(at)
                tag &= 0xFFFF
        kind = data[at]
        at += 1
        if kind == INT:
            value, at = number(at)
        elif kind in (OPTIONAL, BYTE):
            value = data[at] + 0
            at += 1
        elif kind in (WORD, LONG):
            value = 4 if kind == WORD else 8
        elif kind < INT:
            value, at = number(at)
        else:
            return -1
        wrapped = kind == CHOICE or (kind == OPTIONAL and value != 0)
        if wrapped:
            continue
        if kind == OPTIONAL:
            value = ABSENT
        elif kind != INT and kind != BYTE:
            size = (value + 7) // 8 if kind == BITS else value
            if not 0 <= size <= len(data) - at:
                return -1
            if kind != ARRAY and kind != STRUCT:
                kind, value = BLOB, at << 32 | at + size
                at += size
        kinds[count], depths[count], tags[count], values[count] = kind, depth, tag, value
        count += 1
        left[depth] -= 1
        if kind in (ARRAY, STRUCT):
            depth += 1
            left[depth], in_struct[depth] = value, kind == STRUCT
        while depth > 0 and left[depth] == 0:
            depth -= 1
    return count if depth == 0 and at == len(data) and not wrapped else -1


def intern(data: bytes, spans: NDArray[np.int64]) -> tuple[NDArray[np.intp], list[str]]:
    """The distinct texts among blobs, and for each blob its index among them."""
    hashes = np.empty(len(spans), np.int64)
    _hash_blobs(data, spans.data, hashes.data)
    _, first, indices = np.unique(hashes, return_index=True, return_inverse=True)
    return indices, [blob(data, span).decode(errors="replace") for span in spans[first].tolist()]


@kernel
def _hash_blobs(data: bytes, spans: memoryview, hashes: memoryview) -> None:
    for i in range(len(spans)):
        value = 1
        for at in range(spans[i] >> 32, spans[i] & 0xFFFFFFFF):
            value = (value * 251 + data[at]) % ((1 << 55) - 55)  # a prime that leaves room for the product
        hashes[i] = value


def blob(data: bytes, value: int) -> bytes:
    return data[value >> 32 : value & 0xFFFFFFFF]


def decode(data: bytes, part: str) -> Any:
    """The first value of a small stream: structs as dicts by tag, arrays as lists."""
    roots: list[Any] = []
    parents: list[Any] = [roots]
    for kind, depth, tag, number in zip(*(column.tolist() for column in tokenise(data, part)), strict=True):
        value: Any = number
        if kind == BLOB:
            value = blob(data, number)
        elif kind == OPTIONAL:
            value = None
        elif kind in (ARRAY, STRUCT):
            value = [] if kind == ARRAY else {}
            parents[depth + 1 :] = [value]
        if isinstance(parents[depth], dict):
            parents[depth][tag] = value
        else:
            parents[depth].append(value)
    return roots[0]
