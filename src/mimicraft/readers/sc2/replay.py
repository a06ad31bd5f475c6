"""A StarCraft II replay as a game record."""

from collections import Counter
from hashlib import blake2b
from typing import Literal

import numpy as np

from mimicraft.clock import MAX_SECONDS
from mimicraft.errors import InputError
from mimicraft.readers.sc2.archive import Archive
from mimicraft.readers.sc2.catalog import LOOPS_PER_SECOND, catalog_of
from mimicraft.readers.sc2.lobby import SPEEDS, Header, Lobby, read_header, read_lobby
from mimicraft.readers.sc2.players import economy, record_production, seconds, sightings
from mimicraft.readers.sc2.starts import dated_jobs
from mimicraft.readers.sc2.tracker import BORN, DIED, INIT, STATS, Tracker, decode_tracker
from mimicraft.readers.sc2.units import count_larvae, take_census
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
    census = take_census(tracker, catalog_of(rules))
    items = census.catalog.table
    present = census.units.compress((census.units["since"] == 0) & census.units["real"])
    starts = {number: present.compress(present["owner"] == number) for number in lobby.players}
    # Tournament mods seat observers as players; they start with nothing. So do co-op commanders.
    players = {number: player for number, player in lobby.players.items() if len(starts[number])}
    if all(player.computer for player in players.values()):
        players = lobby.players

    is_score = np.flatnonzero(tracker.kind == STATS)
    per_minute = SPEEDS[-1] / (lobby.speed if header.real_time else 1)
    for number, player in players.items():
        own = np.flatnonzero(tracker.fields[is_score, 0] == number)
        # A player who leaves gets a last score, at times in the same loop as a regular one.
        own = own[np.diff(tracker.loop[is_score[own]], prepend=-1) > 0]
        loops, scores = tracker.loop[is_score[own]], tracker.scores[own]
        player.economy = economy(loops, scores, per_minute, count_larvae(tracker, number, loops))
        record_production(player, census, starts[number], number, dated_jobs(census, number, loops, scores))
    seen = first_seen(tracker, census, {number: player.team for number, player in players.items()})
    for player in players.values():
        enemy = next((other.start for other in players.values() if other.team != player.team), {})
        player.sightings = sightings(census, *seen[player.team], enemy)

    workers = {int(items["worker"][starts[number]["item"]].sum()) for number in players}
    melee = len(workers) == 1 and all(items["townhall"][starts[number]["item"]].any() for number in players)
    return Game(
        id=_identity(archive, lobby, tracker),
        game="sc2",
        patch=header.patch,
        rules=rules.patch,
        map=lobby.map,
        seconds=float(seconds(header.loops)),
        date=lobby.date,
        kind=_kind(list(players.values()), melee, lobby.shared),
        workers=workers.pop() if melee else None,
        players=list(players.values()),
        unknown=census.unknown,
    )


def _read_tracker(archive: Archive, header: Header) -> Tracker:
    events = archive.read("replay.tracker.events")
    if not events and header.build < FIRST_TRACKED_BUILD:
        raise InputError(f"too old: patch {header.patch} came before tracker events, which began in 2.0.8")
    if not events:
        raise InputError("anonymised replay: its tracker events have been removed")
    tracker = decode_tracker(events)
    if header.loops < 0 or tracker.loop.max(initial=header.loops) > MAX_SECONDS * LOOPS_PER_SECOND:
        raise InputError(f"damaged replay: by its clock it lasts over {MAX_SECONDS // 3600} hours")
    if header.build < FIRST_FINE_POSITIONS_BUILD:
        tracker.fields[(tracker.kind == BORN) | (tracker.kind == INIT), 5:7] *= 4
        tracker.fields[tracker.kind == DIED, 3:5] *= 4
        tracker.positions[:, 2:] *= 4
    return tracker


def _rules(header: Header, lobby: Lobby, tracker: Tracker) -> Rules:
    if header.build == LADDER_BUILD and "AIE" in lobby.map:
        return shipped_rules("sc2", LADDER_RULES)
    at_start = tracker.fields[(tracker.kind == BORN) & (tracker.loop == 0), 2:4].tolist()
    workers = Counter(owner for name, owner in at_start if tracker.names[name] in WORKER_NAMES)
    return rules_for_build("sc2", header.build, max(workers.values(), default=0))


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
