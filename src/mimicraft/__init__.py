"""Learn from real-time strategy replays what to produce, what the enemy is opening with, and how to fight."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mimicraft.adapters.exports import export as export
    from mimicraft.adapters.lines import Pipe as Pipe
    from mimicraft.agent.lookout import Lookout as Lookout
    from mimicraft.agent.observation import Command as Command
    from mimicraft.agent.observation import Observation as Observation
    from mimicraft.agent.observation import Orders as Orders
    from mimicraft.agent.player import Agent as Agent
    from mimicraft.agent.scouting import Scouting as Scouting
    from mimicraft.agent.scripts import Script as Script
    from mimicraft.agent.skirmish import Skirmish as Skirmish
    from mimicraft.agent.tactics import Tactics as Tactics
    from mimicraft.agent.triggers import Triggers as Triggers
    from mimicraft.arena.economy import Economy as Economy
    from mimicraft.contests.battles import battle as battle
    from mimicraft.contests.demo import demo as demo
    from mimicraft.contests.games import play as play
    from mimicraft.contests.serving import serve as serve
    from mimicraft.contests.tuning import tune as tune
    from mimicraft.errors import InputError as InputError
    from mimicraft.micro.squad import Micro as Micro
    from mimicraft.micro.squad import Unit as Unit
    from mimicraft.micro.tables import Tables as Tables
    from mimicraft.models.advice import advise as advise
    from mimicraft.models.evaluation import evaluate as evaluate
    from mimicraft.models.learning import learn as learn
    from mimicraft.models.model import Model as Model
    from mimicraft.models.plans import plan as plan
    from mimicraft.models.scouting import scout as scout
    from mimicraft.models.sorting import find_strategies as find_strategies
    from mimicraft.openings.model import OpeningModel as OpeningModel
    from mimicraft.openings.opponents import Opponents as Opponents
    from mimicraft.readers.batch import ingest as ingest
    from mimicraft.readers.batch import read_games as read_games
    from mimicraft.readers.files import read_replay as read_replay
    from mimicraft.records.game import Game as Game
    from mimicraft.records.game import Order as Order
    from mimicraft.records.game import Player as Player
    from mimicraft.records.game import Score as Score
    from mimicraft.records.game import Sighting as Sighting
    from mimicraft.records.sides import state_table as state_table
    from mimicraft.records.state import State as State
    from mimicraft.report.overview import write_report as write_report
    from mimicraft.rules.checking import read_rules as read_rules
    from mimicraft.rules.combat import Fighter as Fighter
    from mimicraft.rules.combat import Weapon as Weapon
    from mimicraft.rules.combat import combat_rules as combat_rules

# Loaded on first use: the command starts quickly, and a bot needs none of what training does.
_HOMES = {
    "adapters.exports": ["export"],
    "adapters.lines": ["Pipe"],
    "agent.lookout": ["Lookout"],
    "agent.observation": ["Command", "Observation", "Orders"],
    "agent.player": ["Agent"],
    "agent.scouting": ["Scouting"],
    "agent.scripts": ["Script"],
    "agent.skirmish": ["Skirmish"],
    "agent.tactics": ["Tactics"],
    "agent.triggers": ["Triggers"],
    "arena.economy": ["Economy"],
    "contests.battles": ["battle"],
    "contests.demo": ["demo"],
    "contests.games": ["play"],
    "contests.serving": ["serve"],
    "contests.tuning": ["tune"],
    "errors": ["InputError"],
    "micro.squad": ["Micro", "Unit"],
    "micro.tables": ["Tables"],
    "models.advice": ["advise"],
    "models.evaluation": ["evaluate"],
    "models.learning": ["learn"],
    "models.model": ["Model"],
    "models.plans": ["plan"],
    "models.scouting": ["scout"],
    "models.sorting": ["find_strategies"],
    "openings.model": ["OpeningModel"],
    "openings.opponents": ["Opponents"],
    "readers.batch": ["ingest", "read_games"],
    "readers.files": ["read_replay"],
    "records.game": ["Game", "Order", "Player", "Score", "Sighting"],
    "records.sides": ["state_table"],
    "records.state": ["State"],
    "report.overview": ["write_report"],
    "rules.checking": ["read_rules"],
    "rules.combat": ["Fighter", "Weapon", "combat_rules"],
}

if not TYPE_CHECKING:
    __all__ = [name for names in _HOMES.values() for name in names if name != "serve"]  # it needs an extra

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"mimicraft.{home}"), name)
        raise AttributeError(f"module 'mimicraft' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
