"""Who played what, where and when: the replay's header, details and metadata."""

import html
import json
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from mimicraft.errors import InputError
from mimicraft.readers.sc2.archive import Archive
from mimicraft.readers.sc2.tagged import decode
from mimicraft.readers.sc2.tracker import PLAYER_SETUP, Tracker
from mimicraft.records.game import Player, Result

RESULTS: dict[int, Result] = {1: "win", 2: "loss", 3: "tie"}
RACES = {"Terr": "Terran", "Prot": "Protoss", "Zerg": "Zerg"}
MOST_TEAMS = 256
SPEEDS = (0.6, 0.8, 1.0, 1.2, 1.4)


class Header(NamedTuple):
    patch: str
    build: int
    loops: int
    real_time: bool  # whether the game's clock and rates ran in real time, as they have since 3.0


class Lobby(NamedTuple):
    map: str
    date: str | None
    speed: float
    online: bool
    shared: bool  # Archon mode: two people play one side
    players: dict[int, Player]  # by the tracker's player id


def read_header(archive: Archive) -> Header:
    header = decode(archive.header, "header")
    if not header[0].startswith(b"StarCraft II replay"):
        raise InputError("not a StarCraft II replay")
    version = [int(header[1][tag]) for tag in (1, 2, 3, 4)]
    return Header(".".join(map(str, version)), version[3], int(header[3]), bool(header.get(4)))


def read_lobby(archive: Archive, tracker: Tracker) -> Lobby:
    details = decode(archive.read("replay.details") or archive.read("replay.details.backup"), "details")
    metadata = json.loads(archive.read("replay.gamemetadata.json").decode(errors="replace") or "{}")
    extras = {entry["PlayerID"]: entry for entry in metadata.get("Players", [])}
    seats = details[0] or []
    setup = tracker.fields[(tracker.kind == PLAYER_SETUP) & (tracker.loop == 0)]
    ids = setup[(setup[:, 1] == 1) | (setup[:, 1] == 2), 0].tolist()  # people and computers, by seat
    if len(ids) != len(seats):
        ids = list(range(1, len(seats) + 1))

    players: dict[int, Player] = {}
    for number, seat in zip(ids, seats, strict=True):
        name = html.unescape(seat[0].decode(errors="replace").rpartition("<sp/>")[2])  # after the clan tag
        if seat[7]:  # a spectator or a referee
            continue
        if number in players:
            players[number].name += f" & {name}"
            continue
        extra = extras.get(number, {})
        players[number] = Player(
            name=name,
            race=RACES.get(extra.get("AssignedRace")),  # the details have it in the client's language
            result=RESULTS.get(seat[8]),
            team=range(MOST_TEAMS).index(seat[5]),
            rating=int(extra["MMR"]) if 0 < extra.get("MMR", 0) < 1 << 16 else None,
            computer=seat[4] == 3,
        )
    played = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=details[5] // 10**7)
    return Lobby(
        map=details[1].decode(errors="replace"),
        date=played.isoformat() if played.year >= 2010 else None,
        speed=SPEEDS[details[12]],
        online=any(seat[1].get(4) for seat in seats),
        shared=len(set(ids)) < len(ids),
        players=players,
    )
