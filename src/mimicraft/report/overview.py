"""`report`: one page about a match-up."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from threadpoolctl import threadpool_limits

from mimicraft.errors import InputError
from mimicraft.models import survey
from mimicraft.models.dataset import game_ids, gather
from mimicraft.models.evaluation import fresh_games, selection_for, timings_for
from mimicraft.models.learning import Recipe, provenance
from mimicraft.models.model import Model, opened
from mimicraft.models.sorting import refuse_filters
from mimicraft.models.tables import Timings, find_tables, gather_tables
from mimicraft.parallel import Progress, no_progress
from mimicraft.readers.batch import Paths
from mimicraft.readers.files import PathLike
from mimicraft.records.builds import Build
from mimicraft.records.sides import Filters, Matchup, Selection
from mimicraft.report import charts, pages
from mimicraft.rules import Rules
from mimicraft.rules.checking import read_rules
from mimicraft.strategies.centroids import Centroids
from mimicraft.strategies.clustering import twigs
from mimicraft.strategies.summary import Strategies, by_clusters

HOLDOUT = 0.2

Page = dict[str, Any]


def write_report(
    paths: Paths,
    output: PathLike,
    matchup: str | None = None,
    *,
    model: Model | PathLike | None = None,
    clusters: int | None = None,
    rules: Rules | PathLike | None = None,
    unit: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
    **filters: Unpack[Filters],
) -> dict[str, Any]:
    """Write the page, and return what `mimicraft report --json` prints."""
    pages.check_target(Path(output), "report.html")
    given = opened(model) if model else None
    recipe = Recipe(clusters=clusters, holdout=HOLDOUT, seed=seed, progress=progress)
    if given:
        timings = timings_for(given, paths, unit)
    elif not rules and (tables := find_tables(paths)):
        timings = gather_tables(tables, Matchup.parse(matchup) if matchup else None, unit, either=True)
    else:
        timings = None
    if timings:
        refuse_filters(filters)
        page = _of_timings(timings, given or recipe.from_timings(timings, None), recipe)
    else:
        own = read_rules(rules) if rules else None
        chosen = (
            _fitting(given, paths, matchup, filters, unit)
            if given
            else Selection.of(matchup, filters, own, unit)
        )
        page = _of_games(paths, chosen, given, recipe, jobs)
    page["model"] = model and ("your model" if isinstance(model, Model) else Path(model).name)
    page["filters"] = {name.replace("_", " "): value for name, value in filters.items() if value}
    pages.write(Path(output), "report.html", **page)
    return {"report": str(output)} | {
        key: page[key] for key in ("matchup", "games", "set_aside", "duplicates", "skipped")
    }


def _fitting(
    model: Model, paths: Paths, matchup: str | None, filters: Filters, unit: str | None
) -> Selection:
    needed = selection_for(model, paths, unit)
    chosen = Selection.of(matchup or str(needed.matchup), filters, needed.rules, unit)
    if chosen.matchup != needed.matchup:
        raise InputError(f"the model is for {needed.matchup}, not {chosen.matchup}")
    return replace(chosen, game=needed.game or chosen.game, workers=needed.workers or chosen.workers)


def _of_timings(timings: Timings, model: Model, recipe: Recipe) -> Page:
    """A table has one side of each game, so it is that side's opening that is predicted."""
    page, _ = _strategies(timings.builds, None, recipe)
    builds, account = fresh_games(model, timings.builds, {"set_aside": {}})
    page |= {"matchup": timings.played and str(timings.played), "games": len(timings.builds)}
    return _with_openings(page | timings.account(), model, builds, account["held_out"])


def _of_games(paths: Paths, chosen: Selection, model: Model | None, recipe: Recipe, jobs: int | None) -> Page:
    dataset = gather(paths, chosen, jobs, recipe.progress)
    sides, rules = dataset.sides, dataset.rules
    model, builds = model or recipe.from_games(dataset, chosen), [side.build(rules) for side in sides]
    page, strategies = _strategies(builds, rules, recipe)
    page |= provenance(sides, rules) | dataset.account() | {"matchup": str(chosen.matchup), "rules": rules}
    page["maps"] = survey.records_by((side.game.map for side in sides), builds)
    spelt = {side.player.name.casefold(): side.player.name for side in sides}
    page["players"] = survey.records_by((spelt[side.player.name.casefold()] for side in sides), builds)
    scored, account = fresh_games(model, sides, {"set_aside": {}})
    with threadpool_limits(1):
        if model.producer:
            page["errors"] = survey.errors_by_item(model, scored)
            curves = survey.plans_over_range(model, builds, recipe.seed, jobs, recipe.progress)
            page["plans"] = {name: charts.plans_over_range(curve) for name, curve in curves.items()}
        enemies = [side.other.build(rules) for side in sides]
        pairs = zip(strategies.labels(builds), model.enemy.labels(enemies), strict=True)
        page["meetings"] = survey.records_by(((own[0], theirs[0]) for own, theirs in pairs), builds)
        page["openings"] = [name for name, own in model.enemy.sort(enemies).items() if own]
        return _with_openings(page, model, [side.other.build(rules) for side in scored], account["held_out"])


def _strategies(builds: Sequence[Build], rules: Rules | None, recipe: Recipe) -> tuple[Page, Strategies]:
    with threadpool_limits(1):
        found = by_clusters(builds, rules, recipe.clusters, seed=recipe.seed)
        assert isinstance(found.sorter, Centroids)
        top = twigs(found.sorter, builds)
    figures = {"dendrogram": charts.dendrogram(top, found)} if top.links else {}
    groups = found.sort(builds)
    over_time = {item: charts.over_time(item, groups) for item in survey.telling_items(groups)}
    return {"listed": found.listed, "figures": figures, "over_time": over_time}, found


def _with_openings(page: Page, model: Model, enemies: Sequence[Build], held_out: bool) -> Page:
    if len(model.openings.prior) > 1:
        page["figures"]["sharpening"] = charts.sharpening(survey.sharpening(model, enemies))
    return page | {"scored": min(len(game_ids(enemies)), survey.MOST_SCORED), "held_out": held_out}
