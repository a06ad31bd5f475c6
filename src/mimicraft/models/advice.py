"""What a model would order from a moment of a real game, beside what the player did."""

from typing import Any

from mimicraft.clock import clock, parse_time
from mimicraft.errors import InputError, unknown_name
from mimicraft.models.model import Model
from mimicraft.readers.files import PathLike, read_replay
from mimicraft.records import Game, Order
from mimicraft.records.sides import KINDS, Side
from mimicraft.records.state import State, at_times

SECONDS_AHEAD = 30
LARVA_SECONDS = 11  # between two of a town hall's larvae; injects are not foreseen


def advise(
    model: Model, game: Game | PathLike, at: str | float, *, player: str | None = None, seed: int = 0
) -> dict[str, Any]:
    """The model's `orders` and the player's (`played`) in the 30 s from `at`, given only what came before."""
    game = game if isinstance(game, Game) else read_replay(game)
    side, start = _side(model, game, player), parse_time(at)
    if start > game.seconds:
        raise InputError(f"the game ended at {clock(game.seconds)}, before {clock(start)}")
    state = next(at_times(side.start(model.production.rules), side.player, [start]))
    advice = {"player": side.player.name, "time": start, "supply": state.supply}
    advice |= {"seen": list(dict.fromkeys(sighting.item for sighting in state.sightings))}
    if not state.mineral_rate:  # the game's rates take some seconds to get going
        state.mineral_rate = 55 * model.production.rules.workers * (start < 15)
    manager, orders = model.manager(seed), []
    for second in range(SECONDS_AHEAD):
        _foresee(state, start + second)
        for name in manager.step(state):
            orders.append(Order(state.time, name, float(state.supply)))
            state.order(name)
    played = [order for order in side.player.orders if start < order.time <= start + SECONDS_AHEAD]
    return advice | {
        "orders": [order.brief() for order in orders],
        "played": [order.brief() for order in played],
    }


def _foresee(state: State, time: float) -> None:
    """Carry a state forward as if income held and nothing was lost."""
    halls = sum(
        n for n, item in zip(state.standing, state.tree.items, strict=True) if item.role == "townhall"
    )
    state.larvae += state.tree.larva.any() * halls * (time - state.time) / LARVA_SECONDS
    state.advance(time)
    for work in [work for work in state.work if work.started + state.tree.seconds[work.item] <= time]:
        state.end(work)


def _side(model: Model, game: Game, name: str | None) -> Side:
    if game.kind != "1v1":
        raise InputError(f"advice needs a game of one against one ({KINDS[game.kind]})")
    sides = [Side(game, *pair) for pair in (game.players, game.players[::-1])]
    if name is not None:
        sides = [side for side in sides if side.player.name.casefold() == name.casefold()]
        if not sides:
            raise unknown_name("player", name, [player.name for player in game.players])
    side = next(
        (side for side in sides if (side.player.race, side.enemy.race) == model.production.matchup), None
    )
    if side is None:
        played = f"{sides[0].player.name} plays {sides[0].player.race} against {sides[0].enemy.race}"
        raise InputError(f"the model is for {model.production.matchup}, but {played}")
    if game.workers != model.production.rules.workers:
        raise InputError(
            f"the model is for games that start with {model.production.rules.workers} workers, and this one "
            f"starts with {game.workers}; learn one from such games with --workers {game.workers}"
        )
    return side
