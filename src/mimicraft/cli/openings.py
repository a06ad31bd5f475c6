"""Commands about strategies and openings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import mimicraft
from mimicraft.cli import options
from mimicraft.cli.output import (
    account_lines,
    builds_abreast,
    emit,
    plural,
    progress_bar,
    strategy_table,
    table,
)
from mimicraft.cli.replays import read_one
from mimicraft.clock import clock


def strategies(
    paths: options.Paths,
    matchup: options.Matchup = None,
    method: Annotated[str | None, Option(metavar="NAME", help="clusters (the default), or openings.")] = None,
    clusters: options.Clusters = None,
    openings: Annotated[Path | None, Option(metavar="FILE", help="Your own definitions of openings.")] = None,
    first: Annotated[str, Option(metavar="M:SS", help="How much of each game is the early game.")] = "5:00",
    builds: Annotated[bool, Option("--builds", help="Print each strategy's typical build.")] = False,
    rules: options.RulesFile = None,
    unit: options.Unit = None,
    game: options.GameName = None,
    player: options.PlayerName = None,
    winners: options.Winners = False,
    min_rating: options.MinRating = None,
    patch: options.Patch = None,
    since: options.Since = None,
    until: options.Until = None,
    workers: options.Workers = None,
    computers: options.Computers = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Find and name the strategies of both sides of a match-up."""
    with progress_bar() as progress:
        found = mimicraft.find_strategies(
            paths,
            matchup,
            method=method,
            clusters=clusters,
            openings=openings,
            first=first,
            rules=rules,
            unit=unit,
            seed=seed,
            jobs=jobs,
            progress=progress,
            **options.filters(locals()),
        )
    emit(found, as_json, lambda _: _describe_strategies(found, builds))


def _describe_strategies(found: dict[str, Any], builds: bool) -> Iterator[str]:
    yield f"{found['matchup'] or 'Table'}: {plural(found['games'], 'game')}"
    yield from account_lines(found)
    for title, side in (("Strategy", found), ("Enemy's strategy", found["enemy"])):
        if not side:
            continue
        yield from ("", *strategy_table(title, side["strategies"]))
        if side["dendrogram"] and "branches" in side["dendrogram"]:
            yield from ("", *_dendrogram(side["dendrogram"]))
        if builds:
            yield from builds_abreast(
                [(strategy["name"], strategy["build"]) for strategy in side["strategies"]]
            )


def _dendrogram(node: dict[str, Any]) -> list[str]:
    if "name" in node:
        return [f" {node['name']}"]
    upper, lower = map(_dendrogram, node["branches"])
    return [
        f"+-{upper[0]}",
        *(f"| {line}" for line in upper[1:]),
        f"`-{lower[0]}",
        *(f"  {line}" for line in lower[1:]),
    ]


def report(
    paths: options.Paths,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.html", help="The page to write.")],
    matchup: options.Matchup = None,
    model: Annotated[
        str | None,
        Option("--model", metavar="MODEL", help="To score.  [default: one learned from 80% of the games]"),
    ] = None,
    clusters: options.Clusters = None,
    rules: options.RulesFile = None,
    unit: options.Unit = None,
    game: options.GameName = None,
    player: options.PlayerName = None,
    winners: options.Winners = False,
    min_rating: options.MinRating = None,
    patch: options.Patch = None,
    since: options.Since = None,
    until: options.Until = None,
    workers: options.Workers = None,
    computers: options.Computers = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Write a page about a match-up: its strategies, its openings, and how well a model learns them."""
    asked = {name: value for name, value in locals().items() if name != "as_json"}
    with progress_bar() as progress:
        result = mimicraft.write_report(**asked, progress=progress)
    emit(
        result,
        as_json,
        lambda _: [f"Wrote {output} from {plural(result['games'], 'game')}", *account_lines(result)],
    )


def scout(
    model: options.ModelName,
    more: Annotated[
        list[str] | None,
        Argument(metavar="[ITEM@M:SS | REPLAY]...", help="More sightings, or a replay to take them from."),
    ] = None,
    saw: options.Saw = None,
    at: Annotated[
        str | None, Option(metavar="M:SS", help="Now.  [default: the last sighting; in a replay, 5:00]")
    ] = None,
    coverage: Annotated[
        float | None, Option(metavar="SHARE", help="The chance that something built has been seen.")
    ] = None,
    will: Annotated[list[str] | None, Option(metavar="ITEM@M:SS", help="Will it be started by then?")] = None,
    player: options.PlayerName = None,
    opponent: Annotated[str | None, Option(metavar="NAME", help="Use this opponent's past openings.")] = None,
    history: Annotated[Path | None, Option(metavar="FILE", help="Where past openings are kept.")] = None,
    remember: Annotated[bool, Option("--remember", help="Add this game to the history.")] = False,
    as_json: options.Json = False,
) -> None:
    """Predict the enemy's opening from what you have seen."""
    past = mimicraft.Opponents(history) if history else None
    if remember and not past:
        raise mimicraft.InputError("--remember needs --opponent and --history")
    files = [word for word in more or () if word.lower().endswith((".rep", ".sc2replay"))]
    if len(files) > 1:
        raise mimicraft.InputError("give one replay; evaluate scores a model on many")
    seen, replay = (
        [*(saw or ()), *(word for word in more or () if word not in files)],
        read_one(Path(files[0])) if files else None,
    )
    loaded = mimicraft.Model.load(model)
    report = mimicraft.scout(
        loaded,
        seen,
        at,
        replay=replay,
        player=player,
        coverage=coverage,
        will=will or (),
        opponent=opponent,
        history=past,
    )
    if remember and past and opponent:
        past.remember(opponent, report["openings"])
    emit(report, as_json, _describe_scouting)


def _describe_scouting(report: dict[str, Any]) -> Iterator[str]:
    def listed(chances: dict[str, float]) -> str:
        return ", ".join(f"{name} {chance:.0%}" for name, chance in chances.items()) or "nothing"

    likeliest = next(iter(report["openings"]))
    yield f"At {clock(report['time'])}:"
    yield from table((f"  {chance:4.0%}", name) for name, chance in report["openings"].items())
    if report["played"]:
        yield f"The enemy went on to play: {report['played']}"
    if report["because"]:
        shifts = (f"{seen} {round(100 * shift[likeliest]):+}" for seen, shift in report["because"].items())
        yield f"Points for {likeliest}: {', '.join(shifts)}"
    yield f"Likely started: {listed(report['tree'])}"
    yield f"Next building: {listed(report['next'])}"
    for question in report["will"]:
        yield f"{question['item']} started by {clock(question['by'])}: {question['chance']:.0%}"
    if report["ignored"]:
        yield f"Not known to the model, so ignored: {', '.join(report['ignored'])}"
