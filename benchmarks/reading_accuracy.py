"""Hold the reader to s2protocol and sc2reader on every replay of the test data."""

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from corpus import replays
from oracles import blizzard_events, impossible_orders, start_errors, tracker_differences
from tables import table

import mimicraft


def check(path):
    try:
        game = mimicraft.read_replay(path)
    except mimicraft.InputError as error:
        return str(error), 0, {}, []
    if game.kind != "1v1" or game.unknown:
        return None, tracker_differences(path), {}, []
    errors = start_errors(game, path) if "pro" in path.parts else []
    return None, tracker_differences(path), impossible_orders(game, blizzard_events(path)), errors


if __name__ == "__main__":
    paths = replays()
    bad, orders, errors, different, refused = Counter(), Counter(), defaultdict(list), 0, 0
    with ProcessPoolExecutor() as pool:
        for reason, differences, impossible, timed in pool.map(check, paths, chunksize=8):
            refused += bool(reason)
            different += differences
            for race, (wrong, total) in impossible.items():
                bad[race] += wrong
                orders[race] += total
            for race, kind, ours, naive in timed:
                errors[race, kind].append((ours, naive))
    print(
        f"{len(paths) - refused} files are read, and {refused} refused.",
        f"{different} decoded events differ from s2protocol's.",
    )
    rows = []
    for race in sorted(orders):
        (units, naive_units), (upgrades, naive_upgrades) = (
            np.abs(errors[race, kind]).T for kind in ("unit", "upgrade")
        )
        ours = (f"{np.median(own):.2f} / {own.mean():.2f} s" for own in (units, upgrades))
        rows.append(
            [
                race,
                f"{bad[race]} of {orders[race]:,}",
                *ours,
                f"{naive_units.mean():.2f} s, {naive_upgrades.mean():.2f} s",
            ]
        )
    table(
        [
            "Race",
            "Impossible orders",
            "Start error of units, median / mean",
            "Of upgrades",
            "End less build time, mean: units, upgrades",
        ],
        rows,
    )
