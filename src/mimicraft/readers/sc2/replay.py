"""A StarCraft II replay as a game record."""

from collections import Counter
from hashlib import blake2b
from typing import Literal

import numpy as np

from mimicraft.errors import InputError
from mimicraft.readers.sc2.archive import Archive
from mimicraft.readers.sc2.lobby import SPEEDS, Header, Lobby, read_header, read_lobby
from mimicraft.readers.sc2.players import economy, record_production, seconds, sightings
from mimicraft.readers.sc2.starts import date_jobs
from mimicraft.readers.sc2.tracker import BORN, DIED, INIT, STATS, Tracker, decode_tracker
from mimicraft.readers.sc2.units import LOOPS_PER_SECOND, Census, count_larvae
from mimicraft.readers.sc2.vision import first_seen
from mimicraft.records.game import Game, Player
from mimicraft.rules import Rules, rules_for_build, shipped_rules

FIRST_TRACKED_BUILD = 25604  # 2.0.8
FIRST_FINE_POSITIONS_BUILD = 27950  # before 2.0.12, positions are a quarter of the map's
LADDER_BUILD, LADDER_RULES = 75689, "5.0.14"  # AI Arena runs 4.10 on maps that carry a later balance
IDENTITY_LOOPS = 120 * LOOPS_PER_SECOND
WORKER_NAMES = ("SCV", "Probe", "Drone")


def parse_replay(data: bytes) -> Game:
    try:
        return _parse(Archive(data))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        # The encoding was sound, but a field is missing, of another type or out of range.
        raise InputError(f"damaged replay: its contents make no sense ({error!r})") from error


def _parse(archive: Archive) -> Game:
    header = read_header(archive)
    tracker = _read_tracker(archive, header)
    lobby = read_lobby(archive, tracker)
    rules = _rules(header, lobby, tracker)
    census = Census(tracker, rules)
    # Tournament mods seat observers as players; they start with nothing. So do co-op commanders.
    players = {number: player for number, player in lobby.players.items() if census.sides[number].start}
    if all(player.computer for player in players.values()):
        players = lobby.players
    sides = {number: census.sides[number] for number in players}

    is_score = tracker.kind == STATS
    per_minute = SPEEDS[-1] / (lobby.speed if header.real_time else 1)
    for number, player in players.items():
        own = tracker.fields[is_score, 0] == number
        # A player who leaves gets a last score, at times in the same loop as a regular one.
        loops, first = np.unique(tracker.loop[is_score][own], return_index=True)
        scores = tracker.scores[own][first]
        date_jobs(sides[number], rules, loops, scores)
        player.economy = economy(loops, scores, per_minute, count_larvae(tracker, number, loops))
        record_production(player, sides[number], rules)

    units = [unit for side in sides.values() for unit in side.units]
    seen = first_seen(tracker, units, {number: player.team for number, player in players.items()})
    for player in players.values():
        player.sightings = sightings(seen[player.team])

    workers = {sum(unit.item.role == "worker" for unit in side.start) for side in sides.values()}
    melee = len(workers) == 1 and all(any(u.item.role == "townhall" for u in s.start) for s in sides.values())
    return Game(
        id=_identity(archive, lobby, tracker),
        game="sc2",
        patch=header.patch,
        rules=rules.patch,
        map=lobby.map,
        seconds=seconds([header.loops])[0],
        date=lobby.date,
        kind=_kind(list(players.values()), melee, lobby.shared),
        workers=workers.pop() if melee else None,
        players=list(players.values()),
        unknown=sorted(census.unknown),
    )


def _read_tracker(archive: Archive, header: Header) -> Tracker:
    events = archive.read("replay.tracker.events")
    if not events and header.build < FIRST_TRACKED_BUILD:
        raise InputError(f"too old: patch {header.patch} came before tracker events, which began in 2.0.8")
    if not events:
        raise InputError("anonymised replay: its tracker events have been removed")
    tracker = decode_tracker(events)
    if header.build < FIRST_FINE_POSITIONS_BUILD:
        tracker.fields[(tracker.kind == BORN) | (tracker.kind == INIT), 5:7] *= 4
        tracker.fields[tracker.kind == DIED, 3:5] *= 4
        tracker.positions[:, 2:] *= 4
    return tracker


def _rules(header: Header, lobby: Lobby, tracker: Tracker) -> Rules:
    if header.build == LADDER_BUILD and "AIE" in lobby.map:
        return shipped_rules("sc2", LADDER_RULES)
    at_start = tracker.fields[(tracker.kind == BORN) & (tracker.loop == 0)]
    owners = at_start[
        np.isin(at_start[:, 2], [i for i, n in enumerate(tracker.names) if n in WORKER_NAMES]), 3
    ]
    return rules_for_build("sc2", header.build, workers=max(Counter(owners.tolist()).values(), default=0))


def _kind(
    players: list[Player], melee: bool, shared: bool
) -> Literal["1v1", "team", "archon", "solo", "custom"]:
    if len(players) == 1:
        return "solo"
    if not melee or len({player.team for player in players}) == 1:
        return "custom"
    if len(players) > 2:
        return "team"
    return "archon" if shared else "1v1"


def _identity(archive: Archive, lobby: Lobby, tracker: Tracker) -> str:
    """The lobby's state holds the random seed and is the same in every copy, a resumed game's too."""
    digest = blake2b(
        archive.read("replay.initData") or archive.read("replay.initData.backup"), digest_size=10
    )
    if not lobby.online:  # bots can be started twice with one seed
        digest.update(tracker.fields[tracker.loop < IDENTITY_LOOPS].tobytes())
    return digest.hexdigest()
