"""Joining a game that somebody else hosts, as AI Arena and `mimicraft serve` do."""

import argparse
import asyncio
from typing import Any

from sc2.player import Bot
from sc2.portconfig import Portconfig


def join(bot: Any, race: Any) -> Any:
    """By the command line's arguments. Gives python-sc2's result."""
    from sc2.main import play_from_websocket  # here, since importing it resets the program's logging

    parser = argparse.ArgumentParser(description="Join a StarCraft II game, with AI Arena's arguments.")
    parser.add_argument("--GamePort", type=int, required=True)
    parser.add_argument("--LadderServer", default="127.0.0.1")
    parser.add_argument("--StartPort", type=int)
    parser.add_argument("--OpponentId")
    parser.add_argument("--RealTime", action="store_true")
    given, _ = parser.parse_known_args()
    bot.opponent_id, first = given.OpponentId, given.StartPort
    ports = first and Portconfig(server_ports=[first + 2, first + 3], player_ports=[[first + 4, first + 5]])
    address = f"ws://{given.LadderServer}:{given.GamePort}/sc2api"
    return asyncio.run(play_from_websocket(address, Bot(race, bot), given.RealTime, ports))
