"""A python-sc2 bot in the middle of a real observation, with no game behind it."""

import lzma
from types import SimpleNamespace

from corpus import DATA
from s2clientprotocol import sc2api_pb2
from sc2.bot_ai import BotAI
from sc2.game_data import GameData
from sc2.game_info import GameInfo
from sc2.game_state import GameState

MAPS = [
    "AltitudeAIE",
    "SiteDelta513AIE",
    *(f"{name}AIE_v4" for name in ("Incorporeal", "Persephone", "Pylon", "Torches")),
]
KINDS = {
    "data": sc2api_pb2.ResponseData,
    "game_info": sc2api_pb2.ResponseGameInfo,
    "observation": sc2api_pb2.ResponseObservation,
}


def messages(name):
    files = {kind: DATA / "sc2-api" / name / f"{kind}.pb.xz" for kind in KINDS}
    return [KINDS[kind].FromString(lzma.decompress(file.read_bytes())) for kind, file in files.items()]


def begun(data, info, observation, bot=None):
    bot = bot or BotAI()
    bot._initialize_variables()
    bot._prepare_start(SimpleNamespace(game_step=4), 1, GameInfo(info), GameData(data), base_build=90000)
    show(bot, observation, 0)
    bot._prepare_first_step()
    return bot


def show(bot, observation, loops=12):
    """The same observation, as the test has changed it, so many loops later."""
    observation.observation.game_loop += loops
    bot.actions.clear()
    bot.unit_tags_received_action.clear()
    copy = sc2api_pb2.ResponseObservation.FromString(observation.SerializeToString())
    bot._prepare_step(GameState(copy), SimpleNamespace(game_info=bot.game_info._proto))
