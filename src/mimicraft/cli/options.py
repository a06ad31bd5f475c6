"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option

if TYPE_CHECKING:
    from mimicraft.records.sides import Filters

Paths = Annotated[
    list[Path], Argument(metavar="PATH...", help="Replays, folders, zips, stores, tables or logs.")
]
Replay = Annotated[Path, Argument(metavar="REPLAY", help="A replay file.")]
ModelName = Annotated[
    str, Argument(metavar="MODEL", help="A file that `learn` wrote, or a shipped one: pro-TvP.")
]
Matchup = Annotated[
    str | None, Option("--matchup", "-m", metavar="TvP", help="Your race, v, the enemy's race.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
Jobs = Annotated[int | None, Option("--jobs", "-j", min=1, help="Processes.  [default: up to one a core]")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")]
Strategy = Annotated[str | None, Option(metavar="NAME", help="Play this strategy; part of its name will do.")]
Clusters = Annotated[int | None, Option(min=1, help="Strategies to find.  [default: as many as stand apart]")]
Unit = Annotated[
    str | None,
    Option(metavar="NAME", help="Of a table's times: seconds, frames, loops; a log's: seconds, ticks."),
]
RulesFile = Annotated[
    Path | None, Option("--rules", metavar="FILE", help="Of your own game, whose logs the paths are.")
]
Saw = Annotated[
    list[str] | None,
    Option(
        metavar="ITEM@M:SS",
        help="A sighting, such as Stargate@2:30 or 2ndGateway@1:10; ITEM=M:SS gives its start.",
    ),
]
MoreSightings = Annotated[list[str] | None, Argument(metavar="[ITEM@M:SS]...", help="More sightings.")]

GameName = Annotated[
    str | None, Option("--game", metavar="NAME", help="sc2 or broodwar.  [default: the commoner]")
]
PlayerName = Annotated[str | None, Option("--player", metavar="NAME", help="Only this player's side.")]
Winners = Annotated[bool, Option("--winners", help="Only sides that won.")]
MinRating = Annotated[int | None, Option(metavar="MMR", help="Only sides rated at least this.")]
Patch = Annotated[str | None, Option(metavar="5.0.14", help="Only this patch, or all that start like it.")]
Since = Annotated[str | None, Option(metavar="YYYY-MM-DD", help="Only games from this day on.")]
Until = Annotated[str | None, Option(metavar="YYYY-MM-DD", help="Only games up to this day.")]
Workers = Annotated[int | None, Option(min=1, help="Starting workers.  [default: the commonest]")]
Computers = Annotated[bool, Option("--computers", help="Also sides played by the built-in AI.")]


def filters(arguments: dict[str, Any]) -> "Filters":
    """Those of a command's arguments that choose games."""
    from mimicraft.records.sides import Filters

    return cast(Filters, {name: arguments[name] for name in Filters.__annotations__})
