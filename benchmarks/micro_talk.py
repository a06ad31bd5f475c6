"""The talk's table of controllers, and the default tables against `kite`, on fresh seeds."""

from tables import table

import mimicraft
from mimicraft.arena.terrain import UNSEEN_TERRAINS
from mimicraft.contests.battles import score_in_arena, tally
from mimicraft.contests.fights import Fight, controller
from mimicraft.parallel import no_progress

GAMES, MIXED_GAMES, SEED = 400, 1000, 2011
NAMES = ("closest", "focus", "bayes-best", "bayes")  # the talk's OAI, HOAI, BAIPB and BAIS
SCRIPTS, UNITS = ("closest", "focus", "kite"), (12, 36)
# Row against column. The talk has 12 units below the diagonal, and 36 above it.
PUBLISHED = [[50, 64, 9, 3], [59, 50, 11, 6], [93, 97, 50, 3], [93, 95, 76, 50]]


def published(units, row, column):
    given = row == column or (row > column) == (units == 12)
    return PUBLISHED[row][column] if given else 100 - PUBLISHED[column][row]


def cell(row, red, column, blue):
    results = [
        mimicraft.battle(units=n, red=red, blue=blue, games=GAMES, seed=SEED + 10 * row + column)
        for n in UNITS
    ]
    ours = " / ".join(f"{round(100 * result['win_rate'], 1):g}" for result in results)
    if blue == red or blue not in NAMES:
        return ours
    return f"{ours} ({' / '.join(str(published(units, row, column)) for units in UNITS)})"


def mixed(blue, games=MIXED_GAMES, seed=SEED, **options):
    fight = Fight("sc2", unseen=True, **{"terrains": UNSEEN_TERRAINS} | options)
    red = controller("bayes", mimicraft.Tables.load())
    return f"{tally(score_in_arena(fight, red, blue, games, seed, None, no_progress))['win_rate']:.1%}"


if __name__ == "__main__":
    table(
        ["", *(f"`{name}`" for name in (*NAMES, "kite"))],
        [
            [f"`{red}`", *(cell(row, red, *blue) for blue in enumerate((*NAMES, "kite")))]
            for row, red in enumerate(NAMES)
        ],
    )
    table(
        ["Mixed armies: `bayes` against", *(f"`{name}`" for name in SCRIPTS)],
        [
            [name, *(mixed(blue, mirrored=mirrored) for blue in SCRIPTS)]
            for name, mirrored in (
                ("The same army", True),
                ("Another of the same cost, and then swapped", False),
            )
        ],
    )
    each = (
        f"`{terrain}` {mixed('kite', GAMES, SEED + 1, terrains=[terrain])}" for terrain in UNSEEN_TERRAINS
    )
    print(f"Against `kite` in {GAMES} mirrors each: {', '.join(each)}.")
