"""A python-sc2 bot against the arena, through the real client."""

from loguru import logger
from sc2.data import Race
from sc2.player import Bot

import mimicraft

RACES = {race.name[0]: race for race in (Race.Terran, Race.Protoss, Race.Zerg)}


def served(bot, matchup, seed=0, **options):
    logger.disable("sc2")
    return mimicraft.serve(bot=Bot(RACES[matchup[0]], bot), race=matchup[2], seed=seed, **options)
