"""Commands that play whole games."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import mimicraft
from mimicraft.cli import options
from mimicraft.cli.output import emit, plural, progress_bar, table, win_lines, win_rate
from mimicraft.clock import clock

NEXT_STEPS = (
    (
        "mimicraft play pro-TvP --opponent expert --watch game.html",
        "a model of human pros against the expert",
    ),
    ("mimicraft plan pro-TvP", "a build order from that model"),
    ("mimicraft learn REPLAYS --matchup TvP -o my.model", "learn from your own replays"),
)


def play(
    model: Annotated[
        str,
        Argument(
            metavar="MODEL", help="A file that `learn` wrote, a shipped one (pro-TvP), or a script's name."
        ),
    ],
    opponent: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="easy, hard (the default), expert, or a model; in microRTS, a bot. Repeat it for a pool.",
        ),
    ] = None,
    games: Annotated[int, Option(metavar="N", help="Games to play.")] = 100,
    matchup: Annotated[
        str | None,
        Option("--matchup", "-m", metavar="TvP", help="For two scripts.  [default: the model's, or TvP]"),
    ] = None,
    strategy: options.Strategy = None,
    micro: Annotated[
        str, Option(metavar="NAME", help="How our side fights: script, bayes or none.")
    ] = "script",
    tables: Annotated[str | None, Option(metavar="FILE", help="For bayes, from `tune`.")] = None,
    openings: Annotated[bool, Option(help="Whether a model predicts the enemy's opening.")] = True,
    map: Annotated[
        str | None,
        Option(metavar="NAME", help="Crossroads, Citadel or 'Twin Lakes'; in microRTS, 16x16 or 24x24."),
    ] = None,
    until: Annotated[
        str | None, Option(metavar="M:SS", help="When a game is drawn.  [default: 25:00]")
    ] = None,
    engine: Annotated[str, Option(metavar="NAME", help="arena, or microrts.")] = "arena",
    watch: Annotated[Path | None, Option(metavar="FILE.html", help="Write the first game as a page.")] = None,
    record: Annotated[
        Path | None, Option(metavar="STORE", help="Add the games to a store, to learn from.")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Play whole games with a model or a script."""
    asked = {name: value for name, value in locals().items() if name != "as_json"}
    with progress_bar() as progress:
        result = mimicraft.play(**asked, progress=progress)
    emit(result, as_json, _describe_play)


def _describe_play(result: dict[str, Any]) -> Iterator[str]:
    against = ", ".join(opponent["name"] for opponent in result["opponents"])
    games = f"{plural(result['games'], 'game')} of {result['matchup']}"
    repeats = f" ({result['distinct']:,} distinct)" * (result["distinct"] < result["games"])
    length = f"{clock(result['seconds'])} long on average"
    yield f"{result['player']} against {against}, {games}{repeats}, {length}"
    yield from win_lines(result)
    for title, key in (
        ("Opponent", "opponents"),
        ("Strategy", "strategies"),
        ("Enemy's strategy", "enemy_strategies"),
    ):
        if len(result[key]) > 1:
            yield from ("", *_rates(title, [(part["name"], part) for part in result[key]]))
    if store := result["record"]:
        again = "; it had the others, so give another --seed" * (result["recorded"] < result["distinct"])
        yield f"{plural(result['recorded'], 'game')} added to {store}{again}"
        store = f'"{store}"' if " " in store else store
        yield f"Learn from them: mimicraft learn {store} --matchup {result['matchup']} -o my.model"


def demo(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.html", help="The report.")] = Path(
        "mimicraft-demo.html"
    ),
    quick: Annotated[bool, Option("--quick", help="A few games, to see that it runs.")] = False,
    learner: Annotated[str, Option(metavar="NAME", help="next, or the thesis's counts.")] = "next",
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Record a scripted expert, learn from it, play, and write a report. It needs no data."""
    with progress_bar(logs=True) as progress:
        result = mimicraft.demo(output, quick=quick, learner=learner, seed=seed, jobs=jobs, progress=progress)
    emit(result, as_json, _describe_demo)


def _describe_demo(result: dict[str, Any]) -> Iterator[str]:
    agents = {"The expert": "expert", "Learned from it": "learned", "A weak script": "weak"}
    yield from _rates("Terran against hard Protoss", [(name, result[key]) for name, key in agents.items()])
    shares = [(s["name"], f"{s['teacher']:6.0%}", f"{s['learned']:7.0%}") for s in result["strategies"]]
    yield from ("", *table([("Strategy", "Expert", "Learned"), *shares]))
    yield from ("", f"The figures, and a game to watch: {result['report']}", "", "What to try next:")
    yield from table((f"  {command}", f"# {why}") for command, why in NEXT_STEPS)


def _rates(title: str, parts: list[tuple[str, dict[str, Any]]]) -> list[str]:
    rows = [
        (name, f"{part['games']:5}", win_rate(part["win_rate"], part["interval"])) for name, part in parts
    ]
    return table([(title, "Games", "Wins (95% interval)"), *rows])
