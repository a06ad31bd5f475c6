"""`battle`: how often one controller beats another."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from mimicraft.adapters.smax import open_smax
from mimicraft.arena.armies import Army
from mimicraft.arena.recording import Recording
from mimicraft.contests.fights import (
    SCORING,
    Controller,
    Fight,
    check_engine,
    check_numbers,
    controller,
    fight_of,
)
from mimicraft.errors import InputError
from mimicraft.intervals import win_record
from mimicraft.micro.inference import Brain
from mimicraft.micro.outcome import Outcome, joined
from mimicraft.micro.tables import Tables, shipped_tables
from mimicraft.parallel import Jobs, Progress, no_progress, run_all, workers
from mimicraft.report import pages

UNITS_A_BATCH, EPISODES_A_BATCH = 2400, 256


def battle(
    red_army: Army | None = None,
    blue_army: Army | None = None,
    *,
    units: int | None = None,
    mixed: bool = False,
    game: str | None = None,
    terrain: str | None = None,
    red: str = "bayes",
    blue: str | None = None,
    tables: str | Path | Tables | None = None,
    blue_tables: str | Path | Tables | None = None,
    bravery: float = 0,
    cohesion: float = 0,
    spacing: float = 0,
    engine: str = "arena",
    scenario: str | None = None,
    games: int = 100,
    watch: str | Path | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """What `mimicraft battle --json` prints. `tables` and the sliders are red's."""
    sides = {"red_army": red_army, "blue_army": blue_army, "blue": blue, "blue_tables": blue_tables}
    check_engine(engine, scenario, **sides, units=units, mixed=mixed, game=game, terrain=terrain)
    check_numbers(games=games, seed=seed)
    if engine == "smax" and watch:
        raise InputError("only battles in the arena can be watched")
    if engine == "smax" and cluster:
        raise InputError("SMAX plays all its battles at once, on this machine; leave out the cluster")
    sliders = {"bravery": bravery, "cohesion": cohesion, "spacing": spacing}
    blue = blue or "focus"
    ours = controller(red, Tables.load(tables or tables_for(scenario)).tempered(**sliders))
    theirs = controller(blue, Tables.load(blue_tables or "default"))
    if isinstance(ours, str) and (scenario or tables or any(sliders.values())):
        raise InputError(f"{red} is a script; tables, sliders and SMAX need bayes or bayes-best as red")
    if isinstance(theirs, str) and blue_tables:
        raise InputError(f"{blue} is a script, and has no tables")
    if scenario and isinstance(ours, Brain):
        return tally(score_in_smax(scenario, ours, games, seed, progress)) | {"red": red, "blue": "SMAX"}

    fight = fight_of(red_army, blue_army, units, mixed, game, terrain or "open")
    if watch:
        pages.check_target(Path(watch), "battle.html")
    with workers(jobs, cluster) as crew:
        outcome = score_in_arena(fight, ours, theirs, games, seed, crew, progress)
    if watch:
        recording = Recording()
        result = fight.play(ours, theirs, (seed, SCORING), range(1), recording.add).result.item()
        pages.write(Path(watch), "battle.html", battle=recording.to_dict(red, blue, result))
    return tally(outcome) | {"red": red, "blue": blue, "game": fight.game, "watch": watch and str(watch)}


def tables_for(scenario: str | None) -> str:
    """The shipped tables that suit a scenario of SMAX, or the arena."""
    if not scenario:
        return "default"
    return f"smax-{scenario}" if f"smax-{scenario}" in shipped_tables() else "smax"


def score_in_arena(
    fight: Fight,
    red: Controller,
    blue: Controller,
    games: int,
    seed: int,
    jobs: Jobs,
    progress: Progress,
) -> Outcome:
    # The first game is a batch of its own, so that it goes just the same when it is played again to watch.
    edges = [0, *range(1, games, max(UNITS_A_BATCH // fight.size, 2)), games]
    batches = [range(*ends) for ends in pairwise(edges)]
    played = run_all(
        partial(fight.play, red, blue, (seed, SCORING)), batches, len(batches), jobs, per_worker=3
    )
    return _counted(played, games, progress)


def score_in_smax(scenario: str, brain: Brain, games: int, seed: int, progress: Progress) -> Outcome:
    smax, rng = open_smax(scenario), np.random.default_rng([seed, SCORING])
    size = min(games, EPISODES_A_BATCH)  # all alike, since JAX compiles for each size
    outcome = _counted((smax.play(brain, size, rng) for _ in range(0, games, size)), games, progress)
    return Outcome(*(figure[:games] for figure in outcome))


def _counted(batches: Iterator[Outcome], games: int, progress: Progress) -> Outcome:
    outcomes, done = [], 0
    progress("Battles", done, games)
    for outcome in batches:
        outcomes.append(outcome)
        done += len(outcome.result)
        progress("Battles", done, games)
    return joined(outcomes)


def tally(outcome: Outcome) -> dict[str, Any]:
    return win_record(outcome.result.ravel().tolist()) | {"seconds": float(outcome.seconds.mean())}
