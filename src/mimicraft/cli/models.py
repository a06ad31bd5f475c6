"""Commands that learn a model and put questions to it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import mimicraft
from mimicraft.cli import options
from mimicraft.cli.output import account_lines, emit, plural, progress_bar, side_by_side
from mimicraft.cli.replays import read_one
from mimicraft.clock import clock


def learn(
    paths: options.Paths,
    matchup: options.Matchup,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")],
    learner: Annotated[
        str, Option(metavar="NAME", help="counts: a network for each item's count.")
    ] = "counts",
    optimiser: Annotated[
        str, Option(metavar="NAME", help="For counts: adam, or the thesis's lm (slow).")
    ] = "adam",
    player: options.PlayerName = None,
    winners: options.Winners = False,
    min_rating: options.MinRating = None,
    patch: options.Patch = None,
    since: options.Since = None,
    until: options.Until = None,
    workers: options.Workers = None,
    computers: options.Computers = False,
    holdout: Annotated[float, Option(metavar="SHARE", help="Games kept back to score the model on.")] = 0.1,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Learn one side of a match-up from replays."""
    from mimicraft.models.file import check_target

    check_target(output)
    with progress_bar() as progress:
        model = mimicraft.learn(
            paths,
            matchup,
            learner=learner,
            optimiser=optimiser,
            player=player,
            winners=winners,
            min_rating=min_rating,
            patch=patch,
            since=since,
            until=until,
            workers=workers,
            computers=computers,
            holdout=holdout,
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    model.save(output)
    result = {"model": str(output), "matchup": str(model.matchup), "learner": learner, "strategies": []}
    emit(result | model.about, as_json, _describe_learning)


def _describe_learning(result: dict[str, Any]) -> Iterator[str]:
    held = result["held_out"]["games"] if result["held_out"] else 0
    games = f"{plural(result['games'] - held, 'game')} with {result['workers']} starting workers"
    yield f"Learned {result['matchup']} from {games}, and wrote {result['model']}"
    yield from account_lines(result)
    if result["unknown"]:
        yield f"Not in the rules, so not learned: {', '.join(result['unknown'])}"
    if result["held_out"]:
        yield from _score_lines(result["held_out"], "held out")


def _score_lines(scores: dict[str, Any], which: str) -> Iterator[str]:
    production = scores["production"]
    yield f"On {plural(scores['games'], 'game')} {which}:"
    if production["orders"]:
        errors = f"top-1 error {production['top1_error']:.3f}, top-3 error {production['top3_error']:.3f}"
        yield f"  next order: {errors} ({plural(production['orders'], 'order')})"


def advise(
    model: options.ModelName,
    replay: options.Replay,
    at: Annotated[str, Option(metavar="M:SS", help="The moment of the game.")],
    player: options.PlayerName = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Print a model's next orders beside the player's."""
    advice = mimicraft.advise(mimicraft.Model.load(model), read_one(replay), at, player=player, seed=seed)
    emit(advice, as_json, _describe_advice)


def _describe_advice(advice: dict[str, Any]) -> Iterator[str]:
    yield f"At {clock(advice['time'])}, having seen: {', '.join(advice['seen']) or 'nothing'}"
    yield ""
    yield from side_by_side(
        [("The model would order", advice["orders"]), (advice["player"], advice["played"])]
    )


def evaluate(
    model: options.ModelName, paths: options.Paths, jobs: options.Jobs = None, as_json: options.Json = False
) -> None:
    """Score a model on games that it did not learn from."""
    with progress_bar() as progress:
        scores = mimicraft.evaluate(mimicraft.Model.load(model), paths, jobs=jobs, progress=progress)
    which = (
        "that it did not learn from"
        if scores["held_out"]
        else "that it LEARNED FROM, so expect worse on others"
    )
    emit(scores, as_json, lambda _: [*account_lines(scores), *_score_lines(scores, which)])
