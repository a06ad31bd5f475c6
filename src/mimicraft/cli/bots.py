"""Commands for real bots."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import mimicraft
from mimicraft.cli import options
from mimicraft.cli.output import emit
from mimicraft.clock import clock

HINTS = {
    "ladder": "Upload it to AI Arena as a Python bot.",
    "ares": "Put it in the root folder of your ares-sc2 bot.",
    "galaxy": "Import both into a map, and call MimicPlay(player, enemy) from a trigger.",
}


def serve(
    port: Annotated[int, Option(metavar="N", help="On 127.0.0.1; with 0, any that is free.")] = 5000,
    opponent: Annotated[str, Option(metavar="NAME", help="easy, hard, expert, or a model.")] = "hard",
    race: Annotated[
        str | None, Option(metavar="NAME", help="The opponent's, or Random.  [default: drawn]")
    ] = None,
    map: Annotated[str | None, Option(metavar="NAME", help="Crossroads, Citadel or 'Twin Lakes'.")] = None,
    until: Annotated[
        str | None, Option(metavar="M:SS", help="When the game is drawn.  [default: 25:00]")
    ] = None,
    patch: Annotated[
        str | None, Option(metavar="5.0.16", help="Whose economy it has.  [default: 5.0.3]")
    ] = None,
    watch: Annotated[Path | None, Option(metavar="FILE.html", help="Write the game as a page.")] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Offer the arena over StarCraft II's API, for one game of a python-sc2 bot."""
    asked = {name: value for name, value in locals().items() if name != "as_json"}
    emit(mimicraft.serve(**asked, ready=_announce), as_json, _describe_serve)


def _announce(address: str) -> None:
    host, _, port = address.split("/")[2].partition(":")
    print(
        f"Waiting at {address}. Start a bot with: --LadderServer {host} --GamePort {port}",
        file=sys.stderr,
        flush=True,
    )


def _describe_serve(result: dict[str, Any]) -> Iterator[str]:
    ending = {"win": "won", "loss": "lost", "tie": "drew"}[result["result"]] if result["finished"] else "left"
    yield (
        f"The bot {ending} at {clock(result['seconds'])}: {result['matchup']} on {result['map']} "
        f"against {result['opponent']} ({result['enemy_strategy']})"
    )
    if result["unsupported"]:
        yield f"It asked for what the arena does not have: {', '.join(result['unsupported'])}"


def pipe(
    model: options.ModelName,
    strategy: options.Strategy = None,
    seed: options.Seed = 0,
    _json: options.Json = False,
) -> None:
    """Answer a bot in any language: a line of JSON in, with sightings and state; opening and orders out."""
    mimicraft.Pipe(model, strategy=strategy, seed=seed).run(sys.stdin.buffer, sys.stdout.buffer)


def export(
    models: Annotated[
        list[str],
        Argument(
            metavar="MODEL...", help="A file or a shipped model; for ladder and ares, one for each match-up."
        ),
    ],
    to: Annotated[
        str, Option(metavar="NAME", help="ladder (AI Arena), ares (ares-sc2) or galaxy (the map editor).")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="PATH", help="A zip for ladder; else a folder.")
    ],
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Write a model as a ladder bot, as ares-sc2 builds, or for the map editor."""
    result = mimicraft.export(models, to, output, seed=seed)
    emit(result, as_json, lambda done: [*(f"Wrote {file}" for file in done["files"]), HINTS[done["to"]]])
