"""The commands that bear on production, each with the units that were selected for it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mimicraft.clock import MAX_SECONDS
from mimicraft.errors import InputError
from mimicraft.kernel import kernel

FRAME = 0.042  # seconds, at Fastest
BUILD, TRAIN, MORPH, MORPH_BUILDING, TECH, UPGRADE = 0x0C, 0x1F, 0x23, 0x35, 0x30, 0x32
MERGE_ARCHON, MERGE_DARK_ARCHON, FIGHTER = 0x2A, 0x5A, 0x27
CANCEL_BUILD, CANCEL_MORPH, CANCEL_TRAIN = 0x18, 0x19, 0x20
CANCEL_TECH, CANCEL_UPGRADE, CANCEL_ADDON = 0x31, 0x33, 0x34
ALLIANCE, LEAVE, CHAT = 0x0E, 0x57, 0x5C
LAND = 0x100  # a BUILD with this order:
_LANDING = 0x47
_SELECT, _WIDE_SELECT, _HOTKEY, _SAVE, _LOAD = 0x09, 0x63, 0x13, 0x06, 0x07  # after each select: add, remove
_MOVES = (0x14, 0x15, 0x60, 0x61)  # right clicks and targeted orders
_KEPT = bytes(
    [
        *(BUILD, TRAIN, MORPH, MORPH_BUILDING, TECH, UPGRADE, MERGE_ARCHON, MERGE_DARK_ARCHON, FIGHTER),
        *(CANCEL_BUILD, CANCEL_MORPH, CANCEL_TRAIN, CANCEL_TECH, CANCEL_UPGRADE, CANCEL_ADDON),
        *(ALLIANCE, LEAVE, CHAT),
    ]
)
_TYPES_BY_SIZE = {
    0: "05 08 10 11 18 19 1b 1c 1d 27 2a 2e 31 33 34 36 38 39 3c 54 5a 5b",
    1: "09 0a 0b 0f 1a 1e 21 22 25 26 28 2b 2c 2d 30 32 3a 3b 3d 42 43 55 57 63 64 65",
    2: "0d 13 1f 20 23 29 35 41 44 45",
    4: "06 07 0e 12 2f 58 62",
    5: "3e",
    6: "37",
    7: "0c 3f",
    9: "14 56",
    10: "15",
    11: "60",
    12: "48 61",
    17: "40",
    81: "5c",
}
_UNKNOWN = 255
_SIZE_OF = {kind: size for size, kinds in _TYPES_BY_SIZE.items() for kind in bytes.fromhex(kinds)}
_SIZES = bytes(_SIZE_OF.get(kind, _UNKNOWN) for kind in range(256)) + bytes(k in _KEPT for k in range(256))

PLAYERS, GROUPS, SELECTED = 8, 10, 12
MOST_COMMANDS = 200_000  # of those that are kept; the longest games have 5,000
MOST_FRAMES, LONGEST_GAP = int(MAX_SECONDS / FRAME), int(3600 / FRAME)
_ROW = 6 + 1 + SELECTED


class Commands(NamedTuple):
    # frame, player, type, what it names, the tile's x and y; then a selection: its size, and its tags
    rows: NDArray[np.int32]
    # frame, player, tag, and the pixel that this unit was sent to, for the first of those selected
    moves: NDArray[np.int32]
    last_frame: int


def read_commands(data: bytes) -> Commands:
    rows = np.empty((min(len(data) // 2, MOST_COMMANDS), _ROW), np.int32)
    moves = np.empty((len(data) // 11 + 1, 5), np.int32)
    try:
        kept, moved, last = _walk(data, _SIZES, rows.reshape(-1).data, moves.reshape(-1).data)
    except IndexError as error:
        raise InputError("damaged replay: its commands cannot be decoded") from error
    if kept < 0:
        raise InputError(f"too large: a replay may have up to {MOST_COMMANDS:,} production commands")
    return Commands(rows[:kept], moves[:moved], last)


@kernel
def _walk(data: bytes, sizes: bytes, rows: memoryview, moves: memoryview) -> tuple[int, int, int]:
    def word(at: int) -> int:
        return data[at] + 256 * data[at + 1]

    width = 1 + SELECTED  # a group is its size, then its tags; after a player's hotkeys comes the selection
    groups = [0] * (PLAYERS * (GROUPS + 1) * width)

    def include(group: int, tag: int, wanted: bool) -> None:
        last = group + groups[group]
        for place in range(group + 1, last + 1):
            if groups[place] == tag:
                if not wanted:
                    groups[place], groups[group] = groups[last], groups[group] - 1
                return
        if wanted and groups[group] < SELECTED:
            groups[last + 1], groups[group] = tag, groups[group] + 1

    at = kept = moved = last = 0
    while at + 5 <= len(data):
        frame, end = word(at) + (word(at + 2) << 16), at + 5 + data[at + 4]
        if not last <= frame <= min(last + LONGEST_GAP, MOST_FRAMES) or end > len(data):
            at = end  # a block of rubbish, as a crash leaves, must not cost the rest of the game
            continue
        at, last = at + 5, frame
        while at + 2 <= end:
            player, kind = data[at] + 0, data[at + 1] + 0
            at, size = at + 2, sizes[kind] + 0
            if size == _UNKNOWN or at + size > end:
                break
            step = 2 if _SELECT <= kind < _SELECT + 3 else 4 if _WIDE_SELECT <= kind < _WIDE_SELECT + 3 else 0
            if step:
                size += step * data[at]
            elif kind in (_SAVE, _LOAD):
                size = end - at
            own = ((player % PLAYERS) * (GROUPS + 1) + GROUPS) * width
            if player >= PLAYERS and kind != CHAT:  # an observer
                pass
            elif step and at + size <= end:
                how = kind - (_SELECT if step == 2 else _WIDE_SELECT)
                groups[own] *= how > 0
                for place in range(at + 1, at + size, step):
                    include(own, word(place), how < 2)
            elif kind == _HOTKEY and data[at + 1] < GROUPS and data[at] < 3:  # assign, recall or add
                hotkey = own - (GROUPS - data[at + 1]) * width
                source, target = (hotkey, own) if data[at] == 1 else (own, hotkey)
                if data[at] == 2:
                    for place in range(own + 1, own + 1 + groups[own]):
                        include(hotkey, groups[place], True)
                elif groups[source]:
                    for place in range(groups[source] + 1):
                        groups[target + place] = groups[source + place]
            elif kind in _MOVES and groups[own]:
                for column, value in enumerate((frame, player, groups[own + 1], word(at), word(at + 2))):
                    moves[5 * moved + column] = value
                moved += 1
            elif sizes[256 + kind]:
                if kept == MOST_COMMANDS:
                    return -1, 0, 0
                what, x, y = word(at) if size > 1 else data[at] + 0 if size else 0, 0, 0
                if kind == BUILD:
                    what, x, y = word(at + 5), word(at + 1), word(at + 3)
                    kind = LAND if data[at] == _LANDING else BUILD
                for column, value in enumerate((frame, player, kind, what, x, y)):
                    rows[_ROW * kept + column] = value
                for place in range(width):
                    rows[_ROW * kept + 6 + place] = groups[own + place]
                kept += 1
            at += size
        at = end
    return kept, moved, last
