"""The store: game records as Parquet tables, in numbered parts that each appear whole or not at all."""

import json
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from filelock import FileLock

from mimicraft.errors import InputError
from mimicraft.records.columns import records
from mimicraft.records.game import ECONOMY, STORE_MARKER, Game, Loss, Order, Player, Score, Sighting

FORMAT = 1
SEAL = b"crc32="

_TEXT, _REAL, _WHOLE = pl.String(), pl.Float64(), pl.Int32()
_SIDE: dict[str, pl.DataType] = {"game_id": _TEXT, "player": _WHOLE}
_EVENT = _SIDE | {"time": _REAL, "item": _TEXT}
SCHEMAS: dict[str, dict[str, pl.DataType]] = {
    "players": _SIDE
    | {
        "name": _TEXT,
        "race": _TEXT,
        "result": _TEXT,
        "team": _WHOLE,
        "rating": _WHOLE,
        "computer": pl.Boolean(),
        "result_inferred": pl.Boolean(),
    },
    "starts": _SIDE | {"item": _TEXT, "count": _WHOLE},
    "orders": _EVENT
    | {"supply": _REAL, "end": _REAL, "status": _TEXT, "producer": _TEXT, "producer_id": _WHOLE},
    "losses": _EVENT,
    "sightings": _EVENT | {"started": _REAL, "number": _WHOLE},
    "economy": _SIDE | dict.fromkeys(Score._fields, _REAL),
    "files": {"path": _TEXT, "stamp": _TEXT, "game_id": _TEXT},
    # Written last: a part counts once its games are there.
    "games": dict.fromkeys(("game_id", "game", "patch", "rules", "map"), _TEXT)
    | {"seconds": _REAL, "date": _TEXT, "kind": _TEXT, "workers": _WHOLE, "unknown": pl.List(_TEXT)},
}


class Part(NamedTuple):
    number: int
    version: int  # rises when a part is written again with a longer copy of one of its games

    @property
    def file(self) -> str:
        return f"part-{self.number:06}-{self.version}.parquet"


class File(NamedTuple):
    """A file that has been read, so that it need not be read again."""

    path: str
    stamp: str
    game_id: str


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            version = json.loads((folder / STORE_MARKER).read_bytes())["format"]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"{folder}: not a store, or its {STORE_MARKER} is damaged") from error
        if version != FORMAT:
            raise InputError(f"{folder}: a store of format {version}, which needs a newer mimicraft")

    @classmethod
    @contextmanager
    def writing(cls, folder: Path) -> Iterator["Store"]:
        """Open or create a store. A second writer waits for the first."""
        held = {entry.name for entry in folder.iterdir()} if folder.is_dir() else set()
        if folder.is_file() or (held - {".lock", ".incoming"} and STORE_MARKER not in held):
            raise InputError(f"{folder}: exists and is not a store; name a new or empty folder")
        (folder / ".incoming").mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            if not (folder / STORE_MARKER).exists():
                (folder / ".incoming" / STORE_MARKER).write_text(
                    json.dumps({"format": FORMAT}), encoding="utf-8"
                )
                (folder / ".incoming" / STORE_MARKER).replace(folder / STORE_MARKER)
            store = cls(folder)
            store._sweep()
            yield store

    def parts(self) -> list[Part]:
        # Looked at in the order in which a writer changes them, since one may be at work.
        begun = {part.number for table in SCHEMAS for part in self._held(table)}
        unfinished = (self.folder / ".incoming" / "games").exists()
        whole = {part.number: part for part in self._held("games")}
        if lost := begun - set(whole) - ({max(whole, default=0) + 1} if unfinished else set()):
            raise InputError(f"{self.folder}: part {min(lost)} of the store's games table is missing")
        return list(whole.values())

    def index(self) -> dict[str, tuple[int, float]]:
        """For each game, its part's number and its length."""
        return {
            game_id: (part.number, seconds)
            for part in self.parts()
            for game_id, seconds in self._read("games", part).select("game_id", "seconds").iter_rows()
        }

    def files(self) -> list[File]:
        return [File(*row) for part in self.parts() for row in self._read("files", part).iter_rows()]

    def games(self, wanted: Callable[[Game], bool] = lambda _: True) -> Iterator[Game]:
        """The games that are wanted, which is asked before their orders and other events are loaded."""
        for part in self.parts():
            yield from self._load(part, wanted)

    def add(self, games: Sequence[Game], files: Sequence[File]) -> int:
        """Write a new part, and give its number."""
        number = max((part.number for part in self.parts()), default=0) + 1
        self._write(Part(number, 0), games, files)
        return number

    def replace(self, number: int, game: Game) -> None:
        """Put another copy of a game in place of the one in a part."""
        part = next(part for part in self.parts() if part.number == number)
        games = [game if old.id == game.id else old for old in self._load(part, lambda _: True)]
        files = [File(*row) for row in self._read("files", part).iter_rows()]
        self._write(Part(number, part.version + 1), games, files)
        self._sweep()

    def _held(self, table: str) -> list[Part]:
        names = (
            re.fullmatch(r"part-(\d{6})-(\d+)\.parquet", f.name) for f in (self.folder / table).glob("*")
        )
        return sorted(Part(int(name[1]), int(name[2])) for name in names if name)

    def _sweep(self) -> None:
        """Remove parts that have been replaced, and what a killed writer left."""
        current = set(self.parts())
        for table in reversed(SCHEMAS):
            for part in set(self._held(table)) - current:
                (self.folder / table / part.file).unlink()
        (self.folder / ".incoming" / "games").unlink(missing_ok=True)

    def _read(self, table: str, part: Part) -> pl.DataFrame:
        path = self.folder / table / part.file
        try:
            packed = path.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: this table of the store is missing or damaged") from error
        if packed != _sealed(packed, table):
            raise InputError(f"{path}: this table of the store is damaged, or another program has changed it")
        return pl.read_parquet(packed)

    def _write(self, part: Part, games: Sequence[Game], files: Sequence[File]) -> None:
        for table, frame in _tables(games, files).items():
            (self.folder / table).mkdir(exist_ok=True)
            with (self.folder / ".incoming" / table).open("wb") as file:
                # Through memory, so that a full disk is the system's own error and not one of Polars.
                frame.write_parquet(packed := BytesIO(), metadata={"mimicraft": SEAL.decode() + "0" * 8})
                file.write(_sealed(packed.getvalue(), table))
                file.flush()
                os.fsync(file.fileno())
        for table in SCHEMAS:
            (self.folder / ".incoming" / table).replace(self.folder / table / part.file)

    def _load(self, part: Part, wanted: Callable[[Game], bool]) -> list[Game]:
        players = defaultdict(list)
        for game_id, _, *fields in self._read("players", part).iter_rows():
            players[game_id].append(Player(*fields))
        listed = (
            Game(row.pop("game_id"), **row, players=[])
            for row in self._read("games", part).iter_rows(named=True)
        )
        games = []
        for game in listed:
            game.players = players[game.id]
            if wanted(game):
                games.append(game)

        def sides(table: str) -> tuple[pl.DataFrame, list[tuple[Player, slice]]]:
            """The wanted games' rows, and where each player's are."""
            frame = self._read(table, part).filter(pl.col("game_id").is_in([game.id for game in games]))
            runs = frame.group_by(*_SIDE, maintain_order=True).len().iter_rows()
            places, first = [], 0
            for game_id, number, count in runs:
                places.append((players[game_id][number], slice(first, first := first + count)))
            return frame.drop(*_SIDE), places

        if games:
            frame, places = sides("starts")
            for player, rows in places:
                player.start = dict(frame[rows].iter_rows())
            frame, places = sides("economy")
            economy = np.ascontiguousarray(frame.to_numpy()).view(ECONOMY)[:, 0]
            for player, rows in places:
                player.economy = economy[rows].copy()
            for table, record in (("orders", Order), ("losses", Loss), ("sightings", Sighting)):
                frame, places = sides(table)
                events = records(record, *map(_values, frame))
                for player, rows in places:
                    setattr(player, table, events[rows])
        return games


def _sealed(packed: bytes, table: str) -> bytes:
    """With the checksum of all the rest in its footer, since Polars reads most flipped bits as data."""
    before, _, after = packed.rpartition(SEAL)
    checksum = zlib.crc32(after[8:], zlib.crc32(before, zlib.crc32(table.encode())))
    return b"%s%s%08x%s" % (before, SEAL, checksum, after[8:])


def _values(column: pl.Series) -> list[Any]:
    """Equal names share one string, which halves what a game takes."""
    values, shared = column.to_list(), dict[str, str]()
    return list(map(shared.setdefault, values, values)) if column.dtype == _TEXT else values


def _tables(games: Sequence[Game], files: Sequence[File]) -> dict[str, pl.DataFrame]:
    sides = [(game.id, number, player) for game in games for number, player in enumerate(game.players)]
    keys = pl.DataFrame([side[:2] for side in sides], _SIDE, orient="row")
    players = [player for *_, player in sides]

    def columns(table: str, rows: Sequence[Sequence[Any]], skip: int = 0) -> pl.DataFrame:
        schema = dict(list(SCHEMAS[table].items())[skip:])
        return pl.DataFrame(list(zip(*rows, strict=True)), schema, orient="col")

    def keyed(frame: pl.DataFrame, lengths: list[int]) -> pl.DataFrame:
        return keys[np.repeat(np.arange(len(keys)), lengths)].hstack(frame)

    def by_side(table: str, rows: Sequence[Sequence[Any]]) -> pl.DataFrame:
        return keyed(
            columns(table, [row for own in rows for row in own], len(_SIDE)), [len(own) for own in rows]
        )

    about = attrgetter(*list(SCHEMAS["players"])[len(_SIDE) :])
    economy = np.concatenate([np.empty(0, ECONOMY), *(player.economy for player in players)])
    return {
        "players": by_side("players", [[about(player)] for player in players]),
        "starts": by_side("starts", [list(player.start.items()) for player in players]),
        **{
            table: by_side(table, [getattr(p, table) for p in players])
            for table in ("orders", "losses", "sightings")
        },
        "economy": keyed(pl.DataFrame(economy), [len(player.economy) for player in players]),
        "files": columns("files", files),
        "games": columns(
            "games",
            [
                (g.id, g.game, g.patch, g.rules, g.map, g.seconds, g.date, g.kind, g.workers, g.unknown)
                for g in games
            ],
        ),
    }
