"""A Brood War replay as a game record."""

from collections import Counter
from hashlib import blake2b
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mimicraft.errors import InputError
from mimicraft.readers.books.keeping import keep_books
from mimicraft.readers.broodwar import commands as kinds
from mimicraft.readers.broodwar.attempts import find_entries
from mimicraft.readers.broodwar.commands import FRAME, Commands, read_commands
from mimicraft.readers.broodwar.hindsight import Attempt
from mimicraft.readers.broodwar.lobby import (
    SHARED_CONTROL,
    TOP_VS_BOTTOM,
    USE_MAP_SETTINGS,
    Lobby,
    Seat,
    read_lobby,
)
from mimicraft.readers.broodwar.sections import LEGACY, MAGIC_AT, MAGICS, read_sections
from mimicraft.readers.broodwar.vision import sightings, whereabouts
from mimicraft.records.game import Game, Player
from mimicraft.rules import Rules, shipped_rules

Rows = NDArray[np.int32]

RULES = "1.08"
WORKERS = {7: "Terran", 64: "Protoss", 41: "Zerg"}
LONGEST_SILENCE = int(600 / FRAME)  # after the last command; a header that claims more is wrong
IDENTITY_FRAMES = ALLIED_BY = int(120 / FRAME)
IDLE_COMMANDS = 5
DROPPED = 6  # as a reason for leaving


def is_replay(data: bytes) -> bool:
    return data[MAGIC_AT] in MAGICS


def parse_replay(data: bytes) -> Game:
    sections, rules = read_sections(data), shipped_rules("broodwar", RULES)
    lobby, commands = read_lobby(sections), read_commands(sections.commands)
    sound = commands.last_frame <= lobby.frames <= commands.last_frame + LONGEST_SILENCE
    seconds = round((lobby.frames if sound else commands.last_frame) * FRAME, 3)
    given = {seat.slot: commands.rows[commands.rows[:, 1] == seat.id] for seat in lobby.seats}
    seats = _playing(lobby, given, sections.format == LEGACY)
    _team_up(seats, given)
    _infer_results(seats, commands.rows)
    attempts = [_recover(seat.player, given[seat.slot], rules, seconds) for seat in seats]
    if (kind := _kind(seats, lobby, given)) == "1v1":
        moves = [commands.moves[commands.moves[:, 1] == seat.id] for seat in seats]
        for own, enemy in ((0, 1), (1, 0)):
            if len(moves[enemy]):  # the first click of a game is on the minerals at home
                places, home = whereabouts(moves[own], attempts[own]), moves[enemy][0, 3:].tolist()
                seats[own].player.sightings = sightings(places, seats[enemy].player, home, attempts[enemy])
    return Game(
        id=_identity(lobby, commands),
        game="broodwar",
        patch=sections.format,
        rules=RULES,
        map=lobby.map,
        seconds=seconds,
        date=lobby.date,
        kind=kind,
        workers=None if kind == "custom" else rules.workers,
        players=[seat.player for seat in seats],
    )


def _recover(player: Player, rows: Rows, rules: Rules, seconds: float) -> list[Attempt]:
    # A map's triggers can hand a player another race than the lobby's.
    trained = rows[(rows[:, 2] == kinds.TRAIN) | (rows[:, 2] == kinds.MORPH), 3].tolist()
    player.race = next(filter(None, map(WORKERS.get, trained)), player.race)
    if not player.race:
        return []
    player.start = rules.start(player.race)
    entries, attempts = find_entries(rows, rules, player.race)
    keep_books(player, entries, rules, seconds)
    return attempts


def _playing(lobby: Lobby, given: dict[int, Rows], legacy: bool) -> list[Seat]:
    """Observers may take players' seats. They make next to nothing, while at least two others play."""
    if not lobby.seats or len(given) < len(lobby.seats):
        raise InputError("damaged replay: its header does not list its players")
    if len(given) < 3 or (lobby.mode == TOP_VS_BOTTOM and not legacy):  # Remastered has seats for them
        return lobby.seats
    made = {
        slot: np.isin(rows[:, 2], (kinds.BUILD, kinds.TRAIN, kinds.MORPH)).sum()
        for slot, rows in given.items()
    }
    if not (second := sorted(made.values())[-2]):
        return lobby.seats
    # One who is knocked out of a long game has made little too, but more than an idle hand does.
    builders = [seat for seat in lobby.seats if made[seat.slot] > min(IDLE_COMMANDS, second / 5)]
    # On a map made for observers, a computer runs the triggers.
    computers = [seat for seat in lobby.seats if seat.player.computer and lobby.mode != USE_MAP_SETTINGS]
    return [seat for seat in lobby.seats if seat in builders or seat in computers]


def _team_up(seats: list[Seat], given: dict[int, Rows]) -> None:
    """Where the lobby has no teams, those who ally with each other early on are one."""
    teams = [seat.player.team for seat in seats]
    if len(set(teams)) == 1 or len(seats) == 2:
        allies = {}
        for seat in seats:
            rows = given[seat.slot]
            masks = rows[(rows[:, 2] == kinds.ALLIANCE) & (rows[:, 0] < ALLIED_BY), 3].tolist()
            mask = masks[-1] * (len(seats) > 2) if masks else 0
            allies[seat.slot] = {slot for slot in given if mask >> 2 * slot & 3} | {seat.slot}
        teams = [min(s for s in allies[seat.slot] if seat.slot in allies.get(s, ())) for seat in seats]
    for seat, team in zip(seats, teams, strict=True):
        seat.player.team = sorted(set(teams)).index(team)


def _infer_results(seats: list[Seat], rows: Rows) -> None:
    """The team that stays longest has won. A replay ends as its saver leaves, and holds that one's chat."""
    by_id = {seat.id: seat.player for seat in seats if not seat.player.computer}
    staying = Counter(seat.player.team for seat in seats)
    leaving = rows[rows[:, 2] == kinds.LEAVE][:, [1, 3]].tolist()
    leaving += [[saver, 0] for saver in rows[rows[:, 2] == kinds.CHAT, 1][:1].tolist()]
    for number, reason in leaving:
        if player := by_id.pop(number, None):
            staying[player.team] -= 1
            if len(+staying) == 1 < len(staying):
                # A lost connection says nothing of the game, and nor does leaving one against the computer.
                if reason != DROPPED and any(one.team in +staying for one in by_id.values()):
                    for one in (seat.player for seat in seats):
                        one.result, one.result_inferred = "win" if staying[one.team] else "loss", True
                return


def _kind(
    seats: list[Seat], lobby: Lobby, given: dict[int, Rows]
) -> Literal["1v1", "team", "solo", "custom"]:
    if len(seats) == 1:
        return "solo"
    trains = (np.isin(given[seat.slot][:, 3], list(WORKERS)).any() for seat in seats)
    if lobby.mode in SHARED_CONTROL or (lobby.mode == USE_MAP_SETTINGS and not all(trains)):
        return "custom"
    return "team" if len(seats) > 2 else "1v1"


def _identity(lobby: Lobby, commands: Commands) -> str:
    """Each player's copy has the seed and the same commands, but for the chat."""
    early = commands.rows[
        (commands.rows[:, 0] < IDENTITY_FRAMES) & np.isin(commands.rows[:, 2], (kinds.TRAIN, kinds.MORPH))
    ]
    about = str((lobby.seed, [seat[:2] for seat in lobby.seats])).encode()
    return blake2b(about + early[:, :4].astype("<i4").tobytes(), digest_size=10).hexdigest()
