"""Who played what, where and when: the replay's header."""

import codecs
import re
import struct
from datetime import UTC, datetime
from typing import NamedTuple

from mimicraft.readers.broodwar.sections import Sections
from mimicraft.records.game import Player

RACES = {0: "Zerg", 1: "Terran", 2: "Protoss"}
COMPUTER, HUMAN = 1, 2
USE_MAP_SETTINGS, TOP_VS_BOTTOM, SHARED_CONTROL = 0x0A, 0x0F, (0x0B, 0x0C, 0x0D)
RELEASED = datetime(1998, 1, 1, tzinfo=UTC)
_SEATS = slice(0xA1, 0xA1 + 8 * 36)


class Seat(NamedTuple):
    slot: int
    id: int  # in commands; computers give none
    player: Player


class Lobby(NamedTuple):
    frames: int
    seed: int
    date: str | None
    mode: int
    map: str
    seats: list[Seat]


def read_lobby(sections: Sections) -> Lobby:
    header, seats = sections.header, []
    frames, seed, mode, title = struct.unpack_from("<xI3xI48xH35x32s", header)
    for i, (slot, number, kind, race, team, name) in enumerate(
        struct.iter_unpack("<HxxB3x3B25s", header[_SEATS])
    ):
        if kind in (COMPUTER, HUMAN) or (name[0] and number < 8):
            name = _text(sections.names[96 * i :][:96]) or _text(name)
            seats.append(
                Seat(slot, number, Player(name, RACES.get(race), team=team, computer=kind == COMPUTER))
            )
    # The seed is the time of the start, unless a tool for bots chose it.
    played = datetime.fromtimestamp(seed, UTC)
    date = played.isoformat() if RELEASED < played <= datetime.now(UTC) else None
    return Lobby(frames, seed, date, mode, _text(title).strip(), seats)


def _text(field: bytes) -> str:
    """Nothing says whether it is UTF-8 or the Korean code page, which old maps keep even in Remastered."""
    raw = field.partition(b"\0")[0]
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(raw)  # the game may cut it within a letter
    except UnicodeDecodeError:
        text = raw.decode("cp949", errors="replace")
    return re.sub("[\x00-\x1f]", "", text)  # colour codes
