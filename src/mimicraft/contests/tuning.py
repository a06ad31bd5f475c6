"""`tune`: better tables for a fight, from battles."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from mimicraft.adapters.smax import SCENARIOS, Scenario, Troops, open_smax
from mimicraft.adapters.smax_sparring import spar
from mimicraft.arena.armies import Army
from mimicraft.contests.battles import score_in_arena, score_in_smax, tables_for, tally
from mimicraft.contests.fights import (
    TUNING,
    Controller,
    Fight,
    Key,
    check_engine,
    check_numbers,
    controller,
    fight_of,
)
from mimicraft.contests.journal import Journal
from mimicraft.micro.evolution import Evolution
from mimicraft.micro.inference import Brain
from mimicraft.micro.outcome import Outcome, joined
from mimicraft.micro.tables import Tables
from mimicraft.parallel import Jobs, Progress, no_progress, run_all, workers

# A batch of battles, each played once with each of a brain's sets of tables.
Bout = Callable[[Brain, Key], Outcome]

BATTLES_A_BOUT = 4
STARTS = 2048  # drawn from SMAX for each scenario
TIME_LIMIT = 70  # shorter than a battle's, so that no time goes on tables that only run away


def tune(
    output: str | Path,
    red_army: Army | None = None,
    blue_army: Army | None = None,
    *,
    units: int | None = None,
    mixed: bool = False,
    game: str | None = None,
    terrain: str | None = None,
    blue: str | None = None,
    engine: str = "arena",
    scenario: str | None = None,
    start: str | Path | Tables | None = None,
    generations: int = 40,
    population: int = 32,
    battles: int = 8,
    spread: float = 0.5,
    games: int = 200,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Write tuned tables to `output`, and return what `mimicraft tune --json` prints."""
    sides = {"red_army": red_army, "blue_army": blue_army, "blue": blue}
    check_engine(engine, scenario, **sides, units=units, mixed=mixed, game=game, terrain=terrain)
    check_numbers(
        games=games, seed=seed, generations=generations, population=population, battles=battles, spread=spread
    )
    before, blue = Tables.load(start or tables_for(scenario)), blue or "kite"
    if scenario:
        names = SCENARIOS if scenario == "all" else [scenario]
        bouts, task = smax_bouts(names, battles, seed), scenario

        def score(brain: Brain, crew: Jobs) -> Outcome:
            return joined([score_in_smax(name, brain, games, seed, progress) for name in names])

    else:
        fight = fight_of(red_army, blue_army, units, mixed, game, terrain or "open")
        enemy = controller(blue, Tables.load())
        bouts, task = arena_bouts(fight, enemy, battles), f"{fight} {blue}"

        def score(brain: Brain, crew: Jobs) -> Outcome:
            return score_in_arena(fight, brain, enemy, games, seed, crew, progress)

    with workers(jobs, cluster) as crew:
        journal = Journal(Path(output), f"{task} {before.to_dict()} {battles} {spread} {seed}", population)
        resumed = min(len(journal.scores), generations)
        journal.write_output(
            evolve(before, bouts, journal, generations, population, spread, seed, crew, progress)
        )
        after = tally(score(Brain([Tables.load(Path(output))]), crew))
        start_rate = tally(score(Brain([before]), crew))["win_rate"]
    return after | {
        "start_win_rate": start_rate,
        "generations": generations,
        "resumed": resumed,
        "tables": str(output),
    }


def arena_bouts(fight: Fight, enemy: Controller, battles: int) -> list[Bout]:
    return [
        partial(_arena_bout, replace(fight, time_limit=TIME_LIMIT), enemy, size) for size in _sizes(battles)
    ]


def smax_bouts(names: Sequence[str], battles: int, seed: int) -> list[Bout]:
    bouts: list[Bout] = []
    for smax in map(open_smax, names):
        starts = smax.troops(smax.reset(STARTS, np.random.default_rng([seed, TUNING])))
        bouts += [partial(_smax_bout, smax.scenario, starts, size) for size in _sizes(battles)]
    return bouts


def _sizes(battles: int) -> list[int]:
    return [min(BATTLES_A_BOUT, battles - done) for done in range(0, battles, BATTLES_A_BOUT)]


def _arena_bout(fight: Fight, enemy: Controller, size: int, brain: Brain, key: Key) -> Outcome:
    first = sum(key) % 2  # so that a bout of one changes ends too
    return fight.play(brain, enemy, key, range(first, first + size))


def _smax_bout(scenario: Scenario, starts: Troops, size: int, brain: Brain, key: Key) -> Outcome:
    rng = np.random.default_rng(key)
    chosen = rng.choice(STARTS, size, replace=False)
    return spar(scenario, Troops(*(field[chosen] for field in starts)), brain, rng)


def evolve(
    start: Tables,
    bouts: Sequence[Bout],
    journal: Journal,
    generations: int,
    population: int,
    spread: float,
    seed: int,
    jobs: Jobs,
    progress: Progress,
) -> Tables:
    """All of a generation play the same battles with the same dice, and each generation has new ones."""
    evolution = Evolution(start, population, spread, seed)
    for generation in range(generations):
        progress("Generations", generation, generations)
        candidates = evolution.ask()
        if generation >= len(journal.scores):
            numbered = [(bout, (seed, TUNING, generation, b)) for b, bout in enumerate(bouts)]
            outcome = joined(run_all(partial(_run, Brain(candidates)), numbered, len(bouts), jobs))
            journal.add(outcome.score.mean(axis=0).round(5).tolist())
        evolution.tell(journal.scores[generation])
    progress("Generations", generations, generations)
    return evolution.mean


def _run(brain: Brain, numbered: tuple[Bout, Key]) -> Outcome:
    bout, key = numbered
    return bout(brain, key)
