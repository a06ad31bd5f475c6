"""Commands that learn a model and put questions to it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import mimicraft
from mimicraft.cli import options
from mimicraft.cli.output import (
    account_lines,
    builds_abreast,
    emit,
    plural,
    progress_bar,
    side_by_side,
    strategy_table,
)
from mimicraft.cli.replays import read_one
from mimicraft.clock import clock


def learn(
    paths: options.Paths,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")],
    matchup: options.Matchup = None,
    learner: Annotated[str, Option(metavar="NAME", help="next, or the thesis's counts.")] = "next",
    optimiser: Annotated[
        str, Option(metavar="NAME", help="For counts: adam, or the thesis's lm (slow).")
    ] = "adam",
    clusters: options.Clusters = None,
    openings: Annotated[
        str | None, Option(metavar="FILE", help="Definitions of the enemy's openings, or the word clusters.")
    ] = None,
    predictor: Annotated[
        str, Option(metavar="NAME", help="Of openings: fog, or Synnaeve's build-tree.")
    ] = "fog",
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
    win_weight: Annotated[float, Option(metavar="TIMES", help="How much more a won game counts.")] = 1,
    rating_weight: Annotated[float, Option(metavar="TIMES", help="The same, for each 1,000 MMR.")] = 1,
    holdout: Annotated[float, Option(metavar="SHARE", help="Games kept back to score the model on.")] = 0.1,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Learn one side of a match-up from replays, or the enemy's openings from a table."""
    from mimicraft.model_file import check_target

    check_target(output)
    with progress_bar() as progress:
        model = mimicraft.learn(
            paths,
            matchup,
            learner=learner,
            optimiser=optimiser,
            clusters=clusters,
            openings=openings,
            predictor=predictor,
            rules=rules,
            unit=unit,
            win_weight=win_weight,
            rating_weight=rating_weight,
            holdout=holdout,
            seed=seed,
            jobs=jobs,
            progress=progress,
            **options.filters(locals()),
        )
    model.save(output)
    result = {
        "model": str(output),
        "matchup": model.matchup and str(model.matchup),
        "learner": model.producer and learner,
        "strategies": (model.producer.strategies if model.producer else model.enemy).listed,
        "openings": model.enemy.listed,
    }
    emit(result | model.about, as_json, _describe_learning)


def _describe_learning(result: dict[str, Any]) -> Iterator[str]:
    games = plural(result["games"] - (result["held_out"]["games"] if result["held_out"] else 0), "game")
    if result["learner"]:
        learned = f"{result['matchup']} from {games} with {result['workers']} starting workers"
    else:
        learned = f"the enemy's openings in {result['matchup'] or 'a match-up'} from {games}"
    yield f"Learned {learned}, and wrote {result['model']}"
    yield from account_lines(result)
    if result.get("unknown"):
        yield f"Not in the rules, so not learned: {', '.join(result['unknown'])}"
    if result["learner"]:
        yield from ("", *strategy_table("Strategy", result["strategies"]))
    if len(result["openings"]) > 1:
        yield from ("", *strategy_table("Enemy's opening", result["openings"]))
    else:
        yield from ("", "These games show no openings of the enemy's to tell apart")
    if result["held_out"]:
        yield from ("", *_score_lines(result["held_out"], "held out"))


def _score_lines(scores: dict[str, Any], which: str) -> Iterator[str]:
    production = scores["production"]
    yield f"On {plural(scores['games'], 'game')} {which}:"
    if production and production["orders"]:
        errors = f"top-1 error {production['top1_error']:.3f}, top-3 error {production['top3_error']:.3f}"
        yield f"  next order: {errors} ({plural(production['orders'], 'order')})"
    for at in scores["openings"]["by_time"] if scores["openings"] else ():
        seen = "" if at["coverage"] is None else f", {at['coverage']:.0%} seen"
        right = f"{at['accuracy']:.0%} right, log loss {at['log_loss']:.2f}"
        prior = f"prior: {at['prior_accuracy']:.0%}, {at['prior_log_loss']:.2f}"
        yield f"  opening at {clock(at['time'])}{seen}: {right} ({prior})"


def advise(
    model: options.ModelName,
    replay: options.Replay,
    at: Annotated[str, Option(metavar="M:SS", help="The moment of the game.")],
    player: options.PlayerName = None,
    strategy: options.Strategy = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Print a model's next orders beside the player's."""
    loaded = mimicraft.Model.load(model)
    advice = mimicraft.advise(loaded, read_one(replay), at, player=player, strategy=strategy, seed=seed)
    emit(advice, as_json, _describe_advice)


def _describe_advice(advice: dict[str, Any]) -> Iterator[str]:
    yield f"At {clock(advice['time'])}, having seen: {', '.join(advice['seen']) or 'nothing'}"
    yield f"Strategy: {advice['strategy']}"
    yield ""
    yield from side_by_side(
        [("The model would order", advice["orders"]), (advice["player"], advice["played"])]
    )


def evaluate(
    model: options.ModelName,
    paths: options.Paths,
    unit: options.Unit = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Score a model on games that it did not learn from."""
    with progress_bar() as progress:
        scores = mimicraft.evaluate(
            mimicraft.Model.load(model), paths, unit=unit, jobs=jobs, progress=progress
        )
    which = (
        "that it did not learn from"
        if scores["held_out"]
        else "that it LEARNED FROM, so expect worse on others"
    )
    emit(scores, as_json, lambda _: [*account_lines(scores), *_score_lines(scores, which)])


def plan(
    model: options.ModelName,
    more: options.MoreSightings = None,
    until: Annotated[str, Option(metavar="M:SS", help="Where the plans end.")] = "6:00",
    count: Annotated[int, Option(min=1, help="How many plans.")] = 1,
    strategy: options.Strategy = None,
    saw: options.Saw = None,
    workers: Annotated[bool, Option("--workers", help="Also print the orders for workers.")] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Print the build that a model plays: supply, time, item."""
    loaded, seen = mimicraft.Model.load(model), [*(saw or ()), *(more or ())]
    with progress_bar() as progress:
        result = mimicraft.plan(
            loaded, until, count=count, strategy=strategy, saw=seen, seed=seed, jobs=jobs, progress=progress
        )
    emit(result, as_json, lambda _: _describe_plans(result, loaded, workers))


def _describe_plans(result: dict[str, Any], model: "mimicraft.Model", workers: bool) -> Iterator[str]:
    about, items = result["learned_from"], model.production.rules.items
    patches = sorted(about["patches"], key=lambda patch: [int(n) for n in re.findall(r"\d+", patch)])
    span = " to ".join(dict.fromkeys(patches[:1] + patches[-1:]))
    games = f"{plural(about['games'], 'game')} of {span}"
    yield f"{result['matchup']} with {about['workers']} starting workers, from {games}"
    if about["source"]:
        yield f"Games: {about['source']}"
    yield f"Strategies: {'; '.join(model.production.strategies.names)}"
    yield from builds_abreast(
        [
            (own["strategy"], [o for o in own["orders"] if workers or items[o["item"]].role != "worker"])
            for own in result["plans"]
        ]
    )
