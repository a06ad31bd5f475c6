"""What a model would order from a moment of a real game, beside what the player did."""

from typing import Any

from mimicraft.arena.economy import Economy
from mimicraft.arena.planning import produce
from mimicraft.clock import clock, parse_time
from mimicraft.errors import InputError
from mimicraft.models.dataset import side_in
from mimicraft.models.model import Model, opened
from mimicraft.readers.files import PathLike, read_replay
from mimicraft.records import Game
from mimicraft.records.sides import Side
from mimicraft.records.state import at_times

SECONDS_AHEAD = 30


def advise(
    model: Model | PathLike,
    game: Game | PathLike,
    at: str | float,
    *,
    player: str | None = None,
    strategy: str | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """The model's `orders` and the player's (`played`) in the 30 s from `at`, given only what came before.

    Unless one is named, the strategy is the nearest to the player's build so far.
    """
    model = opened(model)
    game = game if isinstance(game, Game) else read_replay(game)
    side, start = _side(model, game, player), parse_time(at)
    if start > game.seconds:
        raise InputError(f"the game ended at {clock(game.seconds)}, before {clock(start)}")
    state = next(at_times(side.start(model.production.rules), side.player, [start]))
    advice = {"player": side.player.name, "time": start, "supply": state.supply}
    advice |= {"seen": list(dict.fromkeys(sighting.item for sighting in state.sightings))}
    own = model.production
    so_far = side.build(own.rules)._replace(seconds=max(start, 1e-3))
    manager = model.manager(seed, strategy or own.strategies.labels([so_far])[0][0])
    economy = Economy(state)
    produce(economy, manager, start + SECONDS_AHEAD)
    played = [order for order in side.player.orders if start < order.time <= start + SECONDS_AHEAD]
    return advice | {
        "strategy": manager.strategy,
        "orders": [order.brief() for order in economy.orders],
        "played": [order.brief() for order in played],
    }


def _side(model: Model, game: Game, name: str | None) -> Side:
    side = side_in(game, model.production.matchup, model.game, name)
    if game.workers != model.production.rules.workers:
        raise InputError(
            f"the model is for games that start with {model.production.rules.workers} workers, and this one "
            f"starts with {game.workers}; learn one from such games with --workers {game.workers}"
        )
    return side
