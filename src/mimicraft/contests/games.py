"""`play`: how often one player beats another in whole games."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from mimicraft.arena.games.game import TIME_LIMIT
from mimicraft.clock import parse_time
from mimicraft.contests.engines import ENGINES, InArena
from mimicraft.contests.fights import check_numbers
from mimicraft.contests.players import Contender, Entrant
from mimicraft.contests.series import Pairing, Played, Series
from mimicraft.errors import InputError, unknown_name
from mimicraft.intervals import win_record
from mimicraft.micro.tables import Tables
from mimicraft.parallel import Jobs, Progress, no_progress, run_all, workers
from mimicraft.readers.batch import PART_GAMES
from mimicraft.readers.files import PathLike
from mimicraft.records.game import Game
from mimicraft.report import pages

GAMES_A_TASK, LONGEST_GAME, MOST_GAMES = 10, 7200, 1_000_000


def play(
    model: Entrant,
    opponent: Entrant | Sequence[Entrant] | None = None,
    *,
    games: int = 100,
    matchup: str | None = None,
    strategy: str | None = None,
    micro: str = "script",
    tables: PathLike | Tables | None = None,
    openings: bool = True,
    map: str | None = None,
    until: str | float | None = None,
    engine: str = "arena",
    watch: PathLike | None = None,
    record: PathLike | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """What `mimicraft play --json` prints. Several opponents take turns."""
    check_numbers(games=games, seed=seed)
    if games > MOST_GAMES:
        raise InputError(f"a series has up to {MOST_GAMES:,} games, not {games:,}")
    if (engine := engine.lower()) not in ENGINES:
        raise unknown_name("engine", engine, ENGINES)
    limit = time_limit(until)
    given = [opponent] if isinstance(opponent, str) or not isinstance(opponent, Sequence) else opponent
    entrants = [one for one in given if one is not None]
    kind = ENGINES[engine]
    ours = Contender.of(model, kind.scripts, micro, openings, tables)
    pool = [Contender.of(one, kind.scripts) for one in entrants or [kind.usual_opponent]]
    series = kind.of(ours, pool, matchup, seed, map, limit)
    pairings = series.pairings(games, strategy)
    if watch:
        if not isinstance(series, InArena):
            raise InputError("only games in the arena can be watched")
        pages.check_target(Path(watch), "game.html")
    new = set[str]()
    with workers(jobs, cluster) as crew:
        played = list(recorded(play_all(series, pairings, bool(record), crew, progress), record, new))
    if watch and isinstance(series, InArena):
        pages.write(Path(watch), "game.html", game=filmed(series, pairings[0]))
    names = [one.name for one in series.pool]
    names = [f"{name} ({at + 1})" if names.count(name) > 1 else name for at, name in enumerate(names)]
    about: dict[str, Any] = {"player": ours.name, "matchup": str(series.matchup), "engine": engine}
    about |= {"distinct": len({one.id for one in played}), "recorded": len(new)}
    files = {"watch": watch and str(watch), "record": record and str(record)}
    return (
        tally(played)
        | about
        | files
        | {
            "opponents": _split(played, lambda pairing: names[pairing.opponent]),
            "strategies": _split(played, lambda pairing: pairing.strategy),
            "enemy_strategies": _split(played, lambda pairing: pairing.enemy_strategy),
        }
    )


def time_limit(until: str | float | None) -> float:
    if not 0 < (limit := TIME_LIMIT if until is None else parse_time(until)) <= LONGEST_GAME:
        raise InputError(f"a game's time limit must be above 0 and at most {LONGEST_GAME // 60} minutes")
    return limit


def play_all(
    series: Series,
    pairings: Sequence[Pairing],
    record: bool,
    jobs: Jobs,
    progress: Progress,
    what: str = "Games",
) -> Iterator[Played]:
    each = 1 if jobs == 1 else GAMES_A_TASK
    tasks = [pairings[first : first + each] for first in range(0, len(pairings), each)]
    progress(what, 0, len(pairings))
    for done, batch in enumerate(run_all(partial(_play_some, series, record), tasks, len(tasks), jobs)):
        yield from batch
        progress(what, done * each + len(batch), len(pairings))


def _play_some(series: Series, record: bool, pairings: Sequence[Pairing]) -> list[Played]:
    with threadpool_limits(1):  # the same sums in any process
        return [series.play(pairing, record) for pairing in pairings]


def filmed(series: InArena, pairing: Pairing) -> dict[str, Any]:
    with threadpool_limits(1):
        return series.film(pairing)


def recorded(played: Iterable[Played], store: PathLike | None, new: set[str]) -> Iterator[Played]:
    """Add the games to a store as they come, and pass on their results alone. `new` gets those it lacked."""
    if not store:
        yield from played
        return
    from mimicraft.records.store import Store

    with ExitStack() as stack:
        tables, games = stack.enter_context(Store.writing(Path(store))), list[Game]()
        stored = set(tables.index())
        stack.callback(lambda: games and tables.add(games, []))
        for one in played:
            if one.side and one.side.id not in stored:
                stored.add(one.side.id)
                new.add(one.side.id)
                games.append(one.side.game)
            if len(games) == PART_GAMES:
                tables.add(games, [])
                games.clear()
            yield one._replace(side=None)


def tally(played: Sequence[Played]) -> dict[str, Any]:
    return win_record([one.result for one in played]) | {
        "seconds": sum(one.seconds for one in played) / len(played)
    }


def _split(played: Sequence[Played], name_of: Callable[[Pairing], str]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for one in played:
        groups[name_of(one.pairing)].append(one)
    return [{"name": name} | tally(group) for name, group in sorted(groups.items()) if name]
