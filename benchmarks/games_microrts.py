"""Learn production from microRTS's bots, and play beside them on fresh games."""

from collections import Counter
from tempfile import TemporaryDirectory

from tables import table

import mimicraft

TAUGHT, GAMES, SEED = 100, 210, 2019
LESSONS = {  # teachers, and the opponents and map of their games
    "in fog": (["POWorkerRush", "POLightRush", "PORangedRush"], ["POHeavyRush"], "16x16"),
    "mayari": (["mayari"], ["LightRush", "HeavyRush", "RangedRush"], "16x16"),
    "coac": (["coac"], ["LightRush", "HeavyRush", "RangedRush"], "24x24"),
}
FIGHTERS = {"Light", "Heavy", "Ranged"}


def series(player, pool, map, games, seed, store):
    result = mimicraft.play(player, pool, engine="microrts", map=map, games=games, seed=seed, record=store)
    return f"{result['win_rate']:.1%}"


def armies(store):
    """By what was ordered, and not by what the model meant to play."""

    def commonest(player):
        made = Counter(order.item for order in player.orders if order.item in FIGHTERS)
        return next(iter(made.most_common(1)), ["Worker"])[0]

    games, _ = mimicraft.read_games(store)
    return dict(Counter(commonest(one) for game in games for one in game.players if not one.computer))


if __name__ == "__main__":
    rows, mostly = [], {}
    for lesson, (teachers, pool, map) in LESSONS.items():
        with TemporaryDirectory() as folder:
            for teacher in teachers:
                series(teacher, pool, map, TAUGHT, SEED, f"{folder}/taught")
            theirs = [series(teacher, pool, map, GAMES, SEED + 1, None) for teacher in teachers]
            learned = series(
                mimicraft.learn(f"{folder}/taught", "MvM"), pool, map, GAMES, SEED + 1, f"{folder}/learned"
            )
            mostly[lesson] = armies(f"{folder}/learned")
        rows.append([", ".join(teachers), f"{', '.join(pool)}; {map}", ", ".join(theirs), learned])
    table(["Teachers", "Against", "Their wins", "Learned"], rows)
    counts = ", ".join(f"{unit} {games}" for unit, games in sorted(mostly["in fog"].items()))
    print(f"The first model's games, by its commonest unit: {counts}.")
