"""The talk's table of controllers, and the default tables against `kite`, on fresh seeds."""

from itertools import product

import mimicraft
from mimicraft.arena.terrain import UNSEEN_TERRAINS
from mimicraft.contests.battles import score_in_arena, tally
from mimicraft.contests.fights import Fight, controller
from mimicraft.intervals import wilson
from mimicraft.parallel import no_progress

GAMES, MIXED_GAMES, SEED = 400, 1000, 2011
NAMES = {"closest": "OAI", "focus": "HOAI", "bayes-best": "BAIPB", "bayes": "BAIS"}
# Row against column. The talk has 12 units below the diagonal, and 36 above it.
PUBLISHED = [[50, 64, 9, 3], [59, 50, 11, 6], [93, 97, 50, 3], [93, 95, 76, 50]]


def published(units, row, column):
    given = row == column or (row > column) == (units == 12)
    return PUBLISHED[row][column] if given else 100 - PUBLISHED[column][row]


def rate(result):
    return "{:.1%} ({:.1%} to {:.1%}), {} draws".format(
        result["win_rate"], *result["interval"], result["draws"]
    )


def table(units):
    print(f"\n{units} Dragoons, {GAMES} battles a cell: row's wins against column in %, ours (published)")
    print(" " * 20 + "".join(f"{name:>14}" for name in [*NAMES, "kite"]))
    own = {}
    for row, red in enumerate(NAMES):
        cells = []
        for column, blue in enumerate([*NAMES, "kite"]):
            seed = SEED + 10 * row + column
            result = mimicraft.battle(units=units, red=red, blue=blue, games=GAMES, seed=seed)
            cells.append(
                f"{100 * result['win_rate']:.1f}"
                + f" ({published(units, row, column % 4)})" * (blue in NAMES)
            )
            if red == blue:
                own[red] = result
        print(f"{f'{red} ({NAMES[red]})':20}" + "".join(f"{cell:>14}" for cell in cells), flush=True)
    own["kite"] = mimicraft.battle(units=units, red="kite", blue="kite", games=GAMES, seed=SEED)
    for name, result in own.items():
        low, high = wilson(result["wins"] + result["draws"] / 2, GAMES)
        verdict = "holds" if low <= 0.5 <= high else "MISSES"
        print(
            f"{name} against itself: {low:.1%} to {high:.1%} {verdict} 50%; {result['draws']} draws as halves"
        )


def mixed():
    print(f"\nMixed armies, with a unit and on terrain that tuning never saw; {MIXED_GAMES} battles")
    pairs = [
        ("bayes", "kite"),
        ("bayes-best", "kite"),
        ("kite", "kite"),
        ("bayes", "focus"),
        ("bayes", "closest"),
    ]
    for mirrored, names in product((True, False), pairs):
        fight = Fight("sc2", terrains=UNSEEN_TERRAINS, unseen=True, mirrored=mirrored)
        red, blue = (controller(name, mimicraft.Tables.load()) for name in names)
        result = tally(score_in_arena(fight, red, blue, MIXED_GAMES, SEED, None, no_progress))
        print(
            "mirrors" if mirrored else "equal cost, swapped",
            "{} against {}:".format(*names),
            rate(result),
            flush=True,
        )
    for terrain in UNSEEN_TERRAINS:
        fight = Fight("sc2", terrains=[terrain], unseen=True)
        red = controller("bayes", mimicraft.Tables.load())
        result = tally(score_in_arena(fight, red, "kite", GAMES, SEED + 1, None, no_progress))
        print(f"mirrors on {terrain}, {GAMES} battles, bayes against kite:", rate(result), flush=True)


if __name__ == "__main__":
    table(12)
    table(36)
    mixed()
