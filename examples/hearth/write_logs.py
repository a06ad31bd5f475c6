"""Stands in for your game: scripted players of Hearth, logged in both of the forms that mimicraft reads."""

import random
import sys
from pathlib import Path

import mimicraft

GAMES, SECONDS = 16, 360
BUILDS = (
    ["Cottage", "Barracks", "Barracks", "Cottage", "Barracks"],
    ["Cottage", "Barracks", "Mine", "Smithy", "Stable", "Plate Armour"],
)


def play(rules, build, rng):
    """Gives the player's orders, and a state vector every five seconds."""
    economy = mimicraft.Economy(state := mimicraft.State(rules, "Village", "Village"))
    to_come, vectors = list(build), []
    for second in range(SECONDS):
        if second % 5 == 0:
            vectors.append(state.vector())
        crowded = state.supply + 4 > state.supply_coming and "Cottage" not in to_come
        wishes = ["Peasant", *(["Cottage"] if crowded else []), *(to_come[:1] or ["Knight", "Spearman"])]
        for item in wishes:
            if rng.random() < 0.6 and not economy.why_not(item):
                economy.order(item)
                to_come = to_come[to_come[:1] == [item] :]
        economy.advance(second + 1.0)
    return economy.orders, vectors


def main(folder):
    rules, rng = mimicraft.read_rules(Path(__file__).with_name("hearth.toml")), random.Random(0)
    (folder / "states").mkdir(parents=True, exist_ok=True)
    rows = ["game,player,time,item"]
    for game in range(GAMES):
        for player in ("Ann", "Bob"):
            orders, vectors = play(rules, rng.choice(BUILDS), rng)
            rows += [f"{game},{player},{order.time:g},{order.item}" for order in orders]
            lines = (" ".join(f"{figure:g}" for figure in vector) + "\n" for vector in vectors)
            (folder / "states" / f"{game}-{player}.txt").write_text("".join(lines), encoding="utf-8")
    (folder / "orders.csv").write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
