"""A model against the built-in AI. It needs StarCraft II, and the map in its Maps folder.

python examples/against_the_ai.py pro-TvP --map PylonAIE_v4
"""

import argparse

from sc2 import maps
from sc2.data import Difficulty, Race
from sc2.main import run_game
from sc2.player import Bot, Computer

import mimicraft
from mimicraft.adapters.sc2 import MimicBot

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play a model against the built-in AI.")
    parser.add_argument("model", help="a file that `mimicraft learn` wrote, or a shipped one: pro-TvP")
    parser.add_argument("--map", required=True)
    parser.add_argument("--difficulty", choices=list(Difficulty.__members__), default="Hard")
    parser.add_argument("--realtime", action="store_true")
    given = parser.parse_args()
    model = mimicraft.Model.load(given.model)
    bot, enemy = MimicBot(model), Race[model.production.matchup.enemy]
    bot.opponent_id = f"{given.difficulty} {enemy.name}"  # under which it keeps the opponent's habits
    players = [Bot(bot.model_race, bot), Computer(enemy, Difficulty[given.difficulty])]
    print(run_game(maps.get(given.map), players, realtime=given.realtime))
