"""Tune the tables that ship with the package: `ship_tables.py WORK_FOLDER default|smax|SCENARIO...`.

The work folder keeps the progress, so a run can be stopped and started again.
"""

import shutil
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import mimicraft
from mimicraft.adapters.smax import SCENARIOS
from mimicraft.arena.terrain import TERRAINS, UNSEEN_TERRAINS
from mimicraft.contests.fights import Fight, fight_of
from mimicraft.contests.journal import Journal
from mimicraft.contests.tuning import arena_bouts, evolve
from mimicraft.micro.inference import Brain
from mimicraft.micro.tables import SHIPPED, Tables

MIXED = Fight("sc2", terrains=[terrain for terrain in TERRAINS if terrain not in UNSEEN_TERRAINS])


def mirror(army, terrains=("open",)):
    return replace(fight_of(army, None, None, False, "broodwar", "open"), terrains=terrains)


def in_turn(bouts, brain, key):
    generation = key[2]
    return bouts[generation % len(bouts)](brain, key)


def default(output):
    """Mixed armies against `kite` in every generation, and one of the other fights in turn.

    A second, wider search adds Dragoons and a ridge to every generation; the first settles too early.
    """
    untuned = Tables.load("untuned")
    others = [
        (mirror("12 Dragoon"), "kite", 2),
        (replace(MIXED, mirrored=False), "kite", 2),
        (MIXED, "focus", 2),
        (mirror("36 Dragoon"), "kite", 1),
        (replace(MIXED, mirrored=False), "stand", 2),
        (mirror("3 Dragoon", MIXED.terrains), "kite", 2),
        (mirror("12 Dragoon"), "focus", 2),
        (replace(MIXED, mirrored=False), "closest", 2),
        (mirror("4 Dragoon, 4 Zealot, 4 Hydralisk, 2 Vulture", MIXED.terrains), "kite", 2),
        (mirror("24 Dragoon"), "kite", 1),
        (MIXED, Brain([untuned]), 2),
        (mirror("12 Dragoon"), "kite", 2),
    ]
    bouts = [*arena_bouts(MIXED, "kite", 3), partial(in_turn, [arena_bouts(*other)[0] for other in others])]
    first = output.with_stem("first")
    if not first.exists():
        journal = Journal(first, "first", 128)
        journal.write_output(evolve(untuned, bouts, journal, 500, 128, 0.6, 0, 1, report))
    bouts += arena_bouts(mirror("12 Dragoon"), "kite", 1)
    bouts += arena_bouts(replace(MIXED, terrains=["ridge"]), "kite", 1)
    journal = Journal(output, "second", 128)
    journal.write_output(evolve(Tables.load(first), bouts, journal, 160, 128, 1.2, 1, 1, report))


def report(what, done, total):
    if done % 20 == 0:
        print(what, done, "of", total, flush=True)


def main(work, *names):
    for name in names:
        output = Path(work) / (f"smax-{name}.json" if name in SCENARIOS else f"{name}.json")
        smax = partial(mimicraft.tune, output, engine="smax", population=64, spread=0.7, games=128, jobs=1)
        if name == "default":
            default(output)
        elif name == "smax":
            print(smax(scenario="all", start="untuned", generations=250, battles=1), flush=True)
        else:
            # From the tables for all, 5m_vs_6m settles on a straight fight and wins half.
            start, generations = ("untuned", 300) if name == "5m_vs_6m" else ("smax", 120)
            print(smax(scenario=name, start=start, generations=generations, battles=8), flush=True)
        shutil.copy(output, SHIPPED)


if __name__ == "__main__":
    main(*sys.argv[1:])
