"""Hold the reader to s2protocol and sc2reader on every replay of the test data."""

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from corpus import replays
from oracles import blizzard_events, impossible_orders, start_errors, tracker_differences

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
            if reason:
                refused += 1
                print("refused:", reason)
            different += differences
            for race, (wrong, total) in impossible.items():
                bad[race] += wrong
                orders[race] += total
            for race, kind, ours, naive in timed:
                errors[race, kind].append((ours, naive))
    print(f"{len(paths) - refused} read, {refused} refused; {different} events differ from s2protocol's\n")
    for race in sorted(orders):
        print(f"{race}: {bad[race]} of {orders[race]} orders impossible ({bad[race] / orders[race]:.3%})")
    print(
        "\n| Race | Kind | Commands | Median error | Mean | Over 2 s | End less build time: median | Mean |"
    )
    for (race, kind), pairs in sorted(errors.items()):
        ours, naive = np.abs(pairs).T
        print(
            f"| {race} | {kind} | {len(ours)} | {np.median(ours):.2f} | {ours.mean():.2f} "
            f"| {(ours > 2).mean():.1%} | {np.median(naive):.2f} | {naive.mean():.2f} |"
        )
