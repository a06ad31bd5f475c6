"""Learn production from microRTS's bots, and play beside them on fresh games."""

from collections import Counter
from tempfile import TemporaryDirectory

from rates import show

import mimicraft

TAUGHT, GAMES, SEED = 100, 210, 2019
LESSONS = {  # teachers, and the opponents and map of their games
    "in fog": (["POWorkerRush", "POLightRush", "PORangedRush"], ["POHeavyRush"], "16x16"),
    "mayari": (["mayari"], ["LightRush", "HeavyRush", "RangedRush"], "16x16"),
    "coac": (["coac"], ["LightRush", "HeavyRush", "RangedRush"], "24x24"),
}
FIGHTERS = {"Light", "Heavy", "Ranged"}


def series(name, player, pool, map, games, seed, store):
    result = mimicraft.play(player, pool, engine="microrts", map=map, games=games, seed=seed, record=store)
    if name:
        show(name, result, f"{result['distinct']} distinct; mostly {armies(store)}")


def armies(store):
    """By what was ordered, and not by what the model meant to play."""

    def commonest(player):
        made = Counter(order.item for order in player.orders if order.item in FIGHTERS)
        return next(iter(made.most_common(1)), ["Worker"])[0]

    games, _ = mimicraft.read_games(store)
    return dict(Counter(commonest(one) for game in games for one in game.players if not one.computer))


if __name__ == "__main__":
    for lesson, (teachers, pool, map) in LESSONS.items():
        with TemporaryDirectory() as folder:
            for teacher in teachers:
                series(None, teacher, pool, map, TAUGHT, SEED, f"{folder}/taught")
                series(teacher, teacher, pool, map, GAMES, SEED + 1, f"{folder}/{teacher}")
            model = mimicraft.learn(f"{folder}/taught", "MvM")
            series(f"learned, {lesson}", model, pool, map, GAMES, SEED + 1, f"{folder}/learned")
