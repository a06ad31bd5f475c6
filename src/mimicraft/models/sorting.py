"""Sort a match-up's builds into strategies, as the user asked."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from threadpoolctl import threadpool_limits

from mimicraft.clock import parse_time
from mimicraft.errors import InputError, unknown_name
from mimicraft.models.dataset import gather
from mimicraft.models.tables import Timings, find_tables, gather_tables
from mimicraft.parallel import Progress, no_progress
from mimicraft.readers.batch import Paths
from mimicraft.readers.files import PathLike
from mimicraft.records.builds import COUNTED_BUILDINGS, Build, all_milestones
from mimicraft.records.game import Game
from mimicraft.records.sides import Filters, Matchup, Selection
from mimicraft.rules import Rules
from mimicraft.rules.checking import read_rules
from mimicraft.strategies.definitions import Definition, read_definitions, shipped_file
from mimicraft.strategies.labels import OTHER
from mimicraft.strategies.summary import EARLY_SECONDS, Strategies, by_clusters, by_labels, by_openings

LEAST_SECONDS = 30
METHODS = ("clusters", "openings")
MOSTLY, NEARLY_ALL = 0.6, 0.85


def find_strategies(
    paths: Paths,
    matchup: str | None = None,
    *,
    method: str | None = None,
    clusters: int | None = None,
    openings: PathLike | None = None,
    first: str | float = EARLY_SECONDS,
    rules: Rules | PathLike | None = None,
    unit: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
    **filters: Unpack[Filters],
) -> dict[str, Any]:
    """The `strategies` of one side of a match-up and, from replays, those of its `enemy`."""
    method, until = method or ("openings" if openings else "clusters"), parse_time(first)
    if until < LEAST_SECONDS:
        raise InputError(f"strategies need at least the first {LEAST_SECONDS} s of a game, not {until:g}")
    if method not in METHODS:
        raise unknown_name("method", method, METHODS)
    if (clusters is not None and method != "clusters") or (openings and method != "openings"):
        raise InputError("give a number of clusters or openings to label, not both")

    def sort(builds: Sequence[Build], race: str | None, source: Rules | Timings) -> Strategies:
        if method == "openings":
            return by_openings(builds, _definitions(openings, race, source), until, seed)
        return by_clusters(builds, source if isinstance(source, Rules) else None, clusters, until, seed)

    with threadpool_limits(1):
        if not rules and (tables := find_tables(paths)):
            refuse_filters(filters)
            timings = gather_tables(tables, Matchup.parse(matchup) if matchup else None, unit, either=True)
            own, enemy = sort(timings.builds, timings.tables[0].race, timings), None
            about = {"matchup": timings.played and str(timings.played), "games": len(timings.builds)}
            about |= timings.account()
        else:
            chosen = Selection.of(matchup, filters, read_rules(rules) if rules else None, unit)
            dataset = gather(paths, chosen, jobs, progress, None, partial(_trim, until, method == "openings"))
            own = sort(
                [side.build(dataset.rules) for side in dataset.sides], chosen.matchup.race, dataset.rules
            )
            enemy = sort(
                [side.other.build(dataset.rules) for side in dataset.sides],
                chosen.matchup.enemy,
                dataset.rules,
            )
            about = {"matchup": str(chosen.matchup), "games": len({s.game.id for s in dataset.sides})}
            about |= dataset.account()
    theirs = enemy and {"strategies": enemy.listed, "dendrogram": enemy.dendrogram}
    return about | {"method": method, "strategies": own.listed, "dendrogram": own.dendrogram, "enemy": theirs}


def _trim(until: float, milestones: bool, game: Game) -> None:
    """Every game counts towards shares and win rates, so each keeps only its early game and later firsts."""
    for player in game.players:
        counts, kept = Counter[str](), []
        for order in player.orders:
            if order.time > until and not milestones:
                break
            counts[order.item] += order.status != "cancelled"
            if order.time <= until or counts[order.item] <= COUNTED_BUILDINGS:
                kept.append(order)
        player.orders, player.losses, player.sightings, player.economy = (
            kept,
            [],
            [],
            player.economy[:1].copy(),
        )


def enemy_openings(
    builds: Sequence[Build], race: str | None, source: Rules | Timings, openings: PathLike | None, seed: int
) -> Strategies:
    """What `learn` predicts: a table's own labels, else the openings of a file, else clusters."""
    if openings is None and all(build.labels is not None for build in builds):
        return by_labels(builds)
    if openings != "clusters" and (openings or shipped_file(_game(source))):
        found = by_openings(builds, _definitions(openings, race, source), EARLY_SECONDS, seed)
        # The shipped openings do not fit every era or level of play.
        if openings or not any(
            s["share"] > (MOSTLY if s["name"] == OTHER else NEARLY_ALL) for s in found.listed
        ):
            return found
    return by_clusters(builds, source if isinstance(source, Rules) else None, None, EARLY_SECONDS, seed)


def refuse_filters(filters: Filters) -> None:
    for name in (name for name, value in filters.items() if value):
        raise InputError(f"a table of timings cannot be filtered by {name.replace('_', ' ')}")


def _game(source: Rules | Timings) -> str | None:
    return source.game if isinstance(source, Rules) else source.tables[0].game


def _definitions(file: PathLike | None, race: str | None, source: Rules | Timings) -> list[Definition]:
    if not (path := Path(file) if file else shipped_file(_game(source))):
        raise InputError("no openings are shipped for this game; give a file of them with --openings")
    known = (
        {name: name for name in all_milestones(source, race or "")}
        if isinstance(source, Rules)
        else source.columns
    )
    return read_definitions(path, race, known, strict=bool(file))
