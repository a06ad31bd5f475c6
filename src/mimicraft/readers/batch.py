"""Read many games, from any mix of files, folders, zips and stores. One bad file never stops the rest."""

import os
from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mimicraft.errors import InputError
from mimicraft.parallel import Jobs, Progress, no_progress, run_all, workers
from mimicraft.readers.files import PathLike, Skipped, Source, contents, find_sources, try_reading
from mimicraft.records import Game

Paths = PathLike | Iterable[PathLike]

REPLAYS_PER_WORKER = 150
PART_GAMES = 250


@dataclass
class Tally:
    """What became of the files."""

    read: int = 0
    duplicates: int = 0
    skipped: list[Skipped] = field(default_factory=list)


def as_paths(paths: Paths) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def read_games(
    paths: Paths,
    wanted: Callable[[Game], bool] = lambda _: True,
    *,
    most: int | None = None,
    trim: Callable[[Game], None] = lambda _: None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> tuple[list[Game], Tally]:
    """Each wanted game once, in order of id. Of two copies of a game, the longer is kept.

    To bound memory, `most` keeps a fair sample for each game and number of starting workers, and
    `trim` may drop parts of each game as it comes.
    """
    tally, games, lengths = Tally(), dict[str, Game](), dict[str, float]()
    # Ids in order. They are digests, so the lowest are a sample that no order of the files changes.
    samples = defaultdict[tuple[str, int | None], list[str]](list)

    def new_and_wanted(game: Game) -> bool:
        tally.duplicates += game.id in lengths
        if game.seconds <= lengths.get(game.id, -1):
            return False
        lengths[game.id] = game.seconds
        kept = samples[game.game, game.workers]
        return wanted(game) and (len(kept) != most or game.id <= kept[-1])

    for _, game in _stream(as_paths(paths), tally, new_and_wanted, (), jobs, progress):
        trim(game)
        kept = samples[game.game, game.workers]
        if game.id not in games:
            insort(kept, game.id)
        games[game.id] = game
        if most and len(kept) > most:
            del games[kept.pop()]
    tally.read = len(lengths)
    return [games[game_id] for game_id in sorted(games)], tally


def ingest(
    paths: Paths,
    store: PathLike,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> Tally:
    """Add to a store the games that it does not have. Whatever stops this, running it again finishes it."""
    from mimicraft.records.store import File, Store

    paths, tally = as_paths(paths), Tally()
    require(paths)
    with workers(jobs, cluster) as crew, Store.writing(Path(store)) as tables:
        stored = tables.index()
        known = {(file.path, file.stamp) for file in tables.files()}
        games: dict[str, Game] = {}
        files: list[File] = []

        def flush() -> None:
            number = tables.add(list(games.values()), files)
            stored.update({game.id: (number, game.seconds) for game in games.values()})
            games.clear()
            files.clear()

        for source, game in _stream(paths, tally, lambda _: True, known, crew, progress, tables.folder):
            is_new = game.id not in stored and game.id not in games
            tally.read += is_new
            tally.duplicates += not is_new
            # A game that crashed and was resumed leaves two replays, of which one has the end.
            if game.id in stored:
                number, seconds = stored[game.id]
                if game.seconds > seconds:
                    tables.replace(number, game)
                    stored[game.id] = number, game.seconds
            elif is_new or game.seconds > games[game.id].seconds:
                games[game.id] = game
            if source:
                files.append(File(*source.key(), game.id))
            if len(games) >= PART_GAMES:
                flush()
        if games or files or not tables.parts():
            flush()
    return tally


def require(paths: list[Path]) -> None:
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")


def _stream(
    paths: list[Path],
    tally: Tally,
    wanted: Callable[[Game], bool],
    known: Container[tuple[str, str]],
    jobs: Jobs,
    progress: Progress,
    target: Path | None = None,
) -> Iterator[tuple[Source | None, Game]]:
    require(paths)
    sources = []
    for found in find_sources(paths):
        if isinstance(found, Skipped):
            tally.skipped.append(found)
        elif isinstance(found, Path):
            from mimicraft.records.store import Store

            if not (target and found.samefile(target)):
                yield from ((None, game) for game in Store(found).games(wanted))
        elif known and found.key() in known:
            tally.duplicates += 1
        else:
            sources.append(found)
    results = run_all(try_reading, contents(sources), len(sources), jobs, REPLAYS_PER_WORKER)
    for done, result in enumerate(results):
        progress("Reading replays", done + 1, len(sources))
        if isinstance(result, InputError):
            tally.skipped.append(Skipped(str(sources[done]), str(result)))
        elif wanted(result):
            yield sources[done], result
