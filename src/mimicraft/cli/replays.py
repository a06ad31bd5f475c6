"""Commands that read replays."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import mimicraft
from mimicraft.cli import options
from mimicraft.cli.output import account_lines, emit, plural, progress_bar, side_by_side
from mimicraft.clock import clock
from mimicraft.kernel import interpreted

INTERPRETED_BYTES = 2 << 20  # past this, loading Numba pays


def show(replay: options.Replay, as_json: options.Json = False) -> None:
    """Print a replay's players and their build orders."""
    emit(read_one(replay).to_dict(), as_json, _describe_game)


def read_one(replay: Path) -> "mimicraft.Game":
    with interpreted(replay.is_file() and replay.stat().st_size < INTERPRETED_BYTES):
        return mimicraft.read_replay(replay)


def _describe_game(game: dict[str, Any]) -> Iterator[str]:
    facts = (
        game["map"],
        clock(game["seconds"]),
        game["kind"],
        f"patch {game['patch']}",
        (game["date"] or "")[:10],
    )
    yield ", ".join(filter(None, facts))
    if game["unknown"]:
        yield f"Not in the rules: {', '.join(game['unknown'])}"
    for first in range(0, len(game["players"]), 2):
        yield ""
        yield from side_by_side([(_title(p), p["orders"]) for p in game["players"][first : first + 2]])


def _title(player: dict[str, Any]) -> str:
    result = f"{player['result']}, inferred" if player["result_inferred"] else player["result"]
    facts = (player["race"], result, player["rating"] and f"{player['rating']} MMR")
    return f"{player['name']} ({', '.join(filter(None, facts))})"


def ingest(
    paths: options.Paths,
    store: Annotated[Path, Option("--output", "-o", metavar="STORE", help="The folder to create or add to.")],
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Add replays to a store of Parquet tables."""
    with progress_bar() as progress:
        tally = mimicraft.ingest(paths, store, jobs=jobs, cluster=cluster, progress=progress)
    result = vars(tally) | {"skipped": [entry._asdict() for entry in tally.skipped]}
    emit(
        result, as_json, lambda _: [f"Added {plural(tally.read, 'game')} to {store}", *account_lines(result)]
    )
