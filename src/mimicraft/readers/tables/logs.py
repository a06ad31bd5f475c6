"""The logs of a user's own game, as game records: tables of orders, and the thesis's state vectors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np

from mimicraft.readers.books import layout
from mimicraft.readers.books.keeping import keep_books, score_times
from mimicraft.records.game import Game, Loss, Order, Player, Result, Sighting
from mimicraft.rules import Rules, tech_tree
from mimicraft.rules.tree import Floats

ORDERED, LOST, SEEN = "ordered", "lost", "saw"
OPPOSITES: dict[Result | None, Result] = {"win": "loss", "loss": "win", "tie": "tie"}


@dataclass
class Logged:
    """One player of one game."""

    name: str
    race: str
    result: Result | None = None
    events: list[tuple[float, str, str]] = field(default_factory=list)  # time, what happened, item
    figures: Floats | None = None  # rows of time, supply, and the rates of minerals and gas


def game_of(name: str, sides: Sequence[Logged], enemy: str, rules: Rules) -> Game:
    """Where only one player is logged, the other is of the `enemy` race, and built what that one saw."""
    times = [time for side in sides for time, _, _ in side.events]
    seconds = max([*times, *(side.figures[-1, 0] for side in sides if side.figures is not None)])
    players = [_player(side, team, rules, float(seconds)) for team, side in enumerate(sides)]
    if len(players) == 1:
        start = rules.start(enemy)
        seen = [
            Order(one.time, one.item, 0)
            for one in players[0].sightings
            if one.number > start.get(one.item, 0)
        ]
        players.append(Player("", enemy, team=1, start=start, orders=seen))
    if len(players) == 2:
        for player, other in (players, players[::-1]):
            player.result = player.result or OPPOSITES.get(other.result)
    orders = [[(round(order.time, 2), order.item) for order in player.orders] for player in players]
    return Game(
        id=blake2b(str((name, orders)).encode(), digest_size=10).hexdigest(),
        game=rules.game,
        patch=rules.patch,
        rules=rules.patch,
        map="",
        seconds=float(seconds),
        date=None,
        kind="1v1" if len(players) == 2 else "team",
        workers=rules.workers,
        players=players,
    )


def _player(side: Logged, team: int, rules: Rules, seconds: float) -> Player:
    player = Player(side.name, side.race, side.result, team, start=rules.start(side.race))
    events, index = sorted(side.events, key=lambda event: event[0]), tech_tree(rules, side.race).index
    own = [event for event in events if event[1] != SEEN]
    entries = layout.entries(len(own))
    entries["time"], entries["item"] = [event[0] for event in own], [index[event[2]] for event in own]
    entries["kind"] = [layout.LOST if event[1] == LOST else layout.LOGGED for event in own]
    told = None
    if side.figures is not None:
        times, *columns = side.figures.T
        told = np.column_stack([np.interp(score_times(seconds), times, column) for column in columns])
    keep_books(player, entries, rules, seconds, None if told is None else told[:, 1:])
    if told is not None:  # the log's supply knows of lost units
        player.economy["supply"] = np.where(told[:, 0] < 0, player.economy["supply"], told[:, 0].round())
    player.losses = [Loss(time, item) for time, what, item in events if what == LOST]
    player.sightings = list(_sightings([(time, item) for time, what, item in events if what == SEEN], rules))
    return player


def _sightings(seen: list[tuple[float, str]], rules: Rules) -> Iterator[Sighting]:
    """Each building counts, and the first of each other item."""
    counts = Counter[str]()
    for time, item in seen:
        counts[item] += 1
        if counts[item] == 1 or rules.items[item].kind == "building":
            yield Sighting(time, item, None, counts[item])
