"""Brood War: the recovered builds beside Weber and Mateas's table, the shipped models on them, and speed."""

from collections import Counter, defaultdict

import numpy as np
from corpus import BROODWAR, MATCHUPS, OPENINGS, PRO, broodwar, replays
from stopwatch import seconds
from tables import table

import mimicraft
from mimicraft.clock import clock
from mimicraft.models.tables import gather_tables
from mimicraft.records.sides import Matchup, Selection

FIRSTS = {
    "Terran": ("Supply Depot", "Barracks", "Factory", "2nd Command Center"),
    "Protoss": (
        "Pylon",
        "Gateway",
        "Cybernetics Core",
        "2nd Nexus",
    ),
    "Zerg": ("Overlord", "Spawning Pool", "2nd Hatchery", "Lair"),
}


def timings(games):
    """For each item: its starts in the replays, and in the table."""
    rules, found = mimicraft.read_rules("broodwar"), defaultdict(lambda: ([], []))
    for played in map(Matchup.parse, MATCHUPS):
        ours = [side.build(rules) for game in games for side in Selection(played).sides(game)]
        name = f"*{'v'.join(sorted(str(played).split('v')))}_{played.race}_*.arff"
        theirs = gather_tables(sorted((OPENINGS / "weber").glob(name)), played, None, False).builds
        for item in FIRSTS[played.race]:
            # The table's games are drawn in the replays' mix of match-ups.
            drawn = np.random.default_rng(0).integers(len(theirs), size=10 * len(ours))
            for times, builds in zip(found[item], (ours, [theirs[i] for i in drawn]), strict=True):
                times += [build.timings[item] for build in builds if item in build.timings]
    return found


def compare_timings(games):
    rows = []
    for item, (ours, theirs) in timings(games).items():
        low, high = np.percentile(theirs, [5, 95])
        within = np.mean([low <= time <= high for time in ours])
        rows.append(
            [
                item,
                f"{np.median(ours):.0f}",
                f"{np.median(theirs):.0f} ({low:.0f} to {high:.0f})",
                f"{within:.0%}",
            ]
        )
    table(["Median start, s", "Replays", "Table (5th to 95th centile)", "Replays within that"], rows)


def score_models():
    totals, keys = defaultdict(Counter), ("accuracy", "prior_accuracy", "log_loss", "prior_log_loss")
    for matchup in MATCHUPS:
        for at in mimicraft.evaluate(f"broodwar-{matchup}", BROODWAR, jobs=1)["openings"]["by_time"]:
            seen = "as scouted" if at["coverage"] is None else f"{at['coverage']:.0%} seen"
            totals[f"At {clock(at['time'])}, {seen}"].update(
                {key: at[key] * at["games"] for key in keys}, games=at["games"]
            )
    table(
        ["The shipped models", "Sides", "Accuracy", "The prior's", "Log loss", "The prior's"],
        [
            [name, own["games"], *(f"{own[key] / own['games']:.2f}" for key in keys)]
            for name, own in totals.items()
        ],
    )


def count_workers(games):
    at_three = [
        p.economy["workers"][26] for g in games if g.seconds > 182 for p in g.players if not p.computer
    ]
    print(
        f"- At 3:00, players have {np.median(at_three):.0f} workers at the median, up to {max(at_three):.0f}."
    )


def compare_speed(paths):
    """Each game is paired with the StarCraft II game nearest to it in length."""
    others = {path: mimicraft.read_replay(path).seconds for path in replays(PRO)}
    pairs = [
        (path, min(others, key=lambda other: abs(others[other] - game.seconds)))
        for path, game in paths.items()
        if game.seconds > 120
    ]
    taken = np.min(
        [[[seconds(mimicraft.read_replay, p) for p in pair] for pair in pairs] for _ in range(3)], axis=0
    )
    (ours, theirs), ratios = taken.mean(axis=0), taken[:, 0] / taken[:, 1]
    print(
        f"- A replay takes {ours * 1000:.1f} ms: {ours / theirs:.2f} of the time",
        "for a StarCraft II game of the same length,",
        end=" ",
    )
    print(f"and {ratios.max():.1f} times at worst.")


if __name__ == "__main__":
    read = {path: mimicraft.read_replay(path) for path in broodwar()}
    count_workers(read.values())
    compare_speed(read)
    compare_timings(read.values())
    score_models()
