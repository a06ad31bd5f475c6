"""Commands about micro."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import mimicraft
from mimicraft.cli import options
from mimicraft.cli.output import emit, plural, progress_bar, win_lines, win_rate

CONTROLLERS = "closest, focus, kite, stand, bayes-best or bayes"
TERRAINS = "open, choke, ramp, rocks, ridge, hill, bridges, valley, lake"
RedArmy = Annotated[
    str | None, Option(metavar="ARMY", help='Such as "10 Marine, 2 Marauder, +Combat Shield".')
]
BlueArmy = Annotated[str | None, Option(metavar="ARMY", help="[default: the same as red's]")]
Units = Annotated[int | None, Option(metavar="N", help="N Dragoons on each side.  [default: 12]")]
Mixed = Annotated[bool, Option("--mixed", help="Random StarCraft II armies, the same on each side.")]
Game = Annotated[str | None, Option(metavar="NAME", help="sc2, or broodwar.  [default: by the units]")]
Terrain = Annotated[str | None, Option(metavar="NAME", help=f"{TERRAINS}, or any.  [default: open]")]
Engine = Annotated[str, Option(metavar="NAME", help="arena, or smax.")]
Scenario = Annotated[str | None, Option(metavar="NAME", help="Of SMAX, such as 3m.")]


def battle(
    red_army: RedArmy = None,
    blue_army: BlueArmy = None,
    units: Units = None,
    mixed: Mixed = False,
    game: Game = None,
    terrain: Terrain = None,
    red: Annotated[str, Option(metavar="NAME", help=f"{CONTROLLERS}.")] = "bayes",
    blue: Annotated[str | None, Option(metavar="NAME", help="The same.  [default: focus]")] = None,
    tables: Annotated[str | None, Option(metavar="FILE", help="Red's, from `tune` or shipped.")] = None,
    blue_tables: Annotated[str | None, Option(metavar="FILE", help="Blue's.")] = None,
    bravery: Annotated[float, Option(metavar="-1..1", help="How little red minds being shot at.")] = 0,
    cohesion: Annotated[float, Option(metavar="-1..1", help="How closely red keeps to its group.")] = 0,
    spacing: Annotated[float, Option(metavar="-1..1", help="How much room red gives its neighbours.")] = 0,
    engine: Engine = "arena",
    scenario: Scenario = None,
    games: Annotated[int, Option(metavar="N", help="Battles to play.")] = 100,
    watch: Annotated[Path | None, Option(metavar="FILE.html", help="Write the first as a page.")] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Set two armies and their controllers against each other."""
    asked = {name: value for name, value in locals().items() if name != "as_json"}
    with progress_bar() as progress:
        result = mimicraft.battle(**asked, progress=progress)
    emit(result, as_json, _describe_battle)


def _describe_battle(result: dict[str, Any]) -> Iterator[str]:
    yield f"{result['red']} (red) against {result['blue']} (blue), {plural(result['games'], 'battle')}"
    yield from win_lines(result)


def tune(
    output: Annotated[Path, Option("--output", "-o", metavar="PARAMETERS", help="The tables to write.")],
    red_army: RedArmy = None,
    blue_army: BlueArmy = None,
    units: Units = None,
    mixed: Mixed = False,
    game: Game = None,
    terrain: Terrain = None,
    blue: Annotated[str | None, Option(metavar="NAME", help=f"{CONTROLLERS}.  [default: kite]")] = None,
    engine: Engine = "arena",
    scenario: Scenario = None,
    start: Annotated[str | None, Option(metavar="FILE", help="Tables.  [default: the shipped ones]")] = None,
    generations: Annotated[int, Option(metavar="N", help="Run it again with more to go on.")] = 40,
    population: Annotated[int, Option(metavar="N", help="Sets of tables in a generation.")] = 32,
    battles: Annotated[int, Option(metavar="N", help="For each of them.")] = 8,
    spread: Annotated[float, Option(metavar="LOGODDS", help="How far the first ones stray.")] = 0.5,
    games: Annotated[int, Option(metavar="N", help="Fresh battles to score the result on.")] = 200,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Tune the Bayesian unit's tables for a fight. After a stop, the same command goes on."""
    asked = {name: value for name, value in locals().items() if name != "as_json"}
    with progress_bar() as progress:
        result = mimicraft.tune(**asked, progress=progress)
    emit(result, as_json, _describe_tuning)


def _describe_tuning(result: dict[str, Any]) -> Iterator[str]:
    resumed = f", {result['resumed']:,} of them from an earlier run" * bool(result["resumed"])
    yield f"Wrote {result['tables']} after {plural(result['generations'], 'generation')}{resumed}"
    rate = win_rate(result["win_rate"], result["interval"]).strip()
    yield f"In {plural(result['games'], 'fresh battle')} they win {rate}"
    yield f"The tables that tuning began with win {result['start_win_rate']:.0%}"
