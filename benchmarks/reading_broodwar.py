"""Brood War: the recovered builds beside Weber and Mateas's table, the shipped models on them, and speed."""

from collections import Counter, defaultdict

import numpy as np
from corpus import BROODWAR, MATCHUPS, OPENINGS, PRO, broodwar, replays
from stopwatch import seconds

import mimicraft
from mimicraft.models.tables import gather_tables
from mimicraft.records.sides import Matchup, Selection

FIRSTS = {
    "Terran": ("Supply Depot", "Barracks", "Refinery", "Factory", "2nd Command Center", "Siege Tank"),
    "Protoss": ("Pylon", "Gateway", "Assimilator", "Cybernetics Core", "2nd Nexus", "Robotics Facility"),
    "Zerg": ("Overlord", "Spawning Pool", "Extractor", "2nd Hatchery", "Lair", "Spire"),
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
    print("Item: median of the replays, of the table; the table's 5th to 95th centile; replays within that")
    for item, (ours, theirs) in timings(games).items():
        low, high = np.percentile(theirs, [5, 95])
        within = np.mean([low <= time <= high for time in ours])
        medians = f"{np.median(ours):4.0f} {np.median(theirs):4.0f}"
        print(f"  {item:20} {medians}  {low:4.0f} {high:4.0f}  {within:.0%}")


def score_models():
    totals = defaultdict(Counter)
    for matchup in MATCHUPS:
        for at in mimicraft.evaluate(f"broodwar-{matchup}", BROODWAR, jobs=1)["openings"]["by_time"]:
            totals[at["time"], at["coverage"]].update(
                {
                    key: at[key] * at["games"]
                    for key in ("accuracy", "prior_accuracy", "log_loss", "prior_log_loss")
                },
                games=at["games"],
            )
    for question, total in totals.items():
        sides = total.pop("games")
        print(question, f"{sides} sides", {key: round(value / sides, 3) for key, value in total.items()})


def count_presses(games, expected):
    pressed = sum(
        command[2] in ("Train", "Unit Morph", "Build") for one in expected for command in one["cmds"] or ()
    )
    orders = sum(len(player.orders) for game in games for player in game.players)
    print(f"{pressed:,} commands to train, morph or build; {orders:,} orders")
    at_three = [
        p.economy["workers"][26] for g in games if g.seconds > 182 for p in g.players if not p.computer
    ]
    print("Workers at 3:00, centiles 5, 50, 95, 100:", np.percentile(at_three, [5, 50, 95, 100]))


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
        f"{ours * 1000:.1f} ms a replay, {ours / theirs:.2f} x StarCraft II's; the worst {ratios.max():.2f} x"
    )


if __name__ == "__main__":
    expected = broodwar()
    read = {path: mimicraft.read_replay(path) for path in expected}
    count_presses(read.values(), expected.values())
    compare_timings(read.values())
    score_models()
    compare_speed(read)
