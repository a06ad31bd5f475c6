"""The `mimicraft` command. Each command imports what it needs when it runs, so that the rest cost nothing."""

import io
import sys

import typer

from mimicraft.cli import bots, fights, games, models, openings, replays
from mimicraft.errors import InputError

app = typer.Typer(
    help="Learn from strategy games what to produce, what the enemy is opening with, and how to fight.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    games.demo,
    replays.show,
    replays.ingest,
    models.learn,
    models.advise,
    models.evaluate,
    openings.strategies,
    openings.report,
    openings.scout,
    models.plan,
    games.play,
    fights.battle,
    fights.tune,
    bots.pipe,
    bots.serve,
    bots.export,
):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Korean name must not stop a Western console
    try:
        app(prog_name="mimicraft")
    except (InputError, OSError) as error:
        from mimicraft.cli.output import printable

        sys.exit(f"Error: {printable(error)}")
