"""The builds that a model plays when it is left to run an economy."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mimicraft.arena.economy import Economy
from mimicraft.arena.planning import produce
from mimicraft.clock import clock, parse_time
from mimicraft.errors import InputError, unknown_name
from mimicraft.models.model import Model, opened
from mimicraft.models.scouting import parse_sightings
from mimicraft.parallel import Progress, no_progress, run_all
from mimicraft.readers.files import PathLike
from mimicraft.records.game import Player, Sighting

LONGEST_SECONDS, MOST_PLANS = 3600, 10_000
PLANS_PER_TASK = 10


class Plan(NamedTuple):
    strategy: str
    player: Player


def plan(
    model: Model | PathLike,
    until: str | float = "6:00",
    *,
    count: int = 1,
    strategy: str | None = None,
    saw: Iterable[str | Sighting] = (),
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """`plans`, each with its `strategy` and its `orders`. Sightings are written `DarkShrine@3:30`."""
    model = opened(model)
    seconds, seen = parse_time(until), parse_sightings(model, saw)
    enemy = model.state().enemy
    for sighting in seen:
        if enemy.find(sighting.item) is None:
            raise unknown_name(f"{enemy.race} item", sighting.item, enemy.names)
        if sighting.time > seconds:
            raise InputError(f"{sighting.item} is seen at {clock(sighting.time)}, after the plan ends")
    plans = [
        {"strategy": name, "orders": [order._asdict() | order.brief() for order in player.orders]}
        for name, player in play_plans(model, seconds, count, strategy, seen, seed, jobs, progress)
    ]
    about = {key: model.about[key] for key in ("games", "workers", "patches", "dates", "source")}
    return {"matchup": str(model.matchup), "until": seconds, "learned_from": about, "plans": plans}


def play_plans(
    model: Model,
    until: float,
    count: int,
    strategy: str | None = None,
    sightings: Sequence[Sighting] = (),
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Iterator[Plan]:
    if not 0 < until <= LONGEST_SECONDS:
        raise InputError(f"a plan must end after 0:00 and by {clock(LONGEST_SECONDS)}, not at {clock(until)}")
    if not 1 <= count <= MOST_PLANS:
        raise InputError(f"the number of plans must be from 1 to {MOST_PLANS:,}, not {count}")
    strategies = model.production.strategies
    names = (
        [strategies.find(strategy)] * count
        if strategy
        else strategies.draw(count, np.random.default_rng(seed))
    )
    games = list(zip(names, np.random.SeedSequence(seed).spawn(count), strict=True))
    tasks = [games[first : first + PLANS_PER_TASK] for first in range(0, count, PLANS_PER_TASK)]
    for done, plans in enumerate(
        run_all(partial(_play, model, until, sightings), tasks, len(tasks), jobs), 1
    ):
        yield from plans
        progress("Planning", done, len(tasks))


def _play(
    model: Model,
    until: float,
    sightings: Sequence[Sighting],
    games: Sequence[tuple[str, np.random.SeedSequence]],
) -> list[Plan]:
    plans = []
    for strategy, seed in games:
        economy = Economy(model.state())
        produce(economy, model.manager(np.random.default_rng(seed), strategy), until, sightings)
        plans.append(Plan(strategy, economy.record()))
    return plans
