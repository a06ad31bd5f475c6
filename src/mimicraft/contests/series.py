"""A series of whole games, any of which any process can play."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import ClassVar, NamedTuple, Self

import numpy as np

from mimicraft.arena.games.game import TIME_LIMIT
from mimicraft.contests.players import Contender
from mimicraft.errors import InputError, unknown_name
from mimicraft.records.game import Game, Player
from mimicraft.records.sides import Matchup, Side
from mimicraft.rules import Rules, shipped_rules
from mimicraft.spelling import plain


class Pairing(NamedTuple):
    number: int
    strategy: str
    opponent: int  # in the pool
    enemy_strategy: str

    @property
    def seat(self) -> int:
        return self.number % 2


class Ending(NamedTuple):
    winner: int | None  # a seat
    seconds: float
    map: str
    players: list[Player]  # by seat


class Played(NamedTuple):
    pairing: Pairing
    result: int  # 1 for a win, -1 for a loss
    seconds: float
    id: str  # by what happened, so that a game that is played twice counts once
    side: Side | None  # where the record was asked for


@dataclass(frozen=True)
class Series(ABC):
    """There is a subclass for each engine."""

    scripts: ClassVar[Collection[str]]
    maps: ClassVar[Collection[str]]
    usual_opponent: ClassVar[str]
    usual_matchup: ClassVar[str]
    usual_rules: ClassVar[tuple[str, str]]

    ours: Contender
    pool: Sequence[Contender]
    matchup: Matchup
    rules: Rules
    seed: int
    map: str | None
    limit: float

    @classmethod
    def of(
        cls,
        ours: Contender,
        pool: Sequence[Contender],
        matchup: str | None = None,
        seed: int = 0,
        map: str | None = None,
        limit: float = TIME_LIMIT,
    ) -> Self:
        """Models decide the match-up and the rules, and must agree on them."""
        models = [(one.name, one.model.production, one is not ours) for one in (ours, *pool) if one.model]
        needs = [own.matchup.other if opposes else own.matchup for _, own, opposes in models]
        wanted = Matchup.parse(matchup) if matchup else next(iter(needs), Matchup.parse(cls.usual_matchup))
        rules = models[0][1].rules if models else shipped_rules(*cls.usual_rules)
        for (name, own, opposes), need in zip(models, needs, strict=True):
            if own.rules.game != cls.usual_rules[0]:
                raise InputError(
                    f"{name} is a model of {own.rules.game}, and this engine plays {cls.usual_rules[0]}"
                )
            if need != wanted:
                raise InputError(f"{name} plays {own.matchup}, not {wanted.other if opposes else wanted}")
            if (own.rules.workers, list(own.rules.items)) != (rules.workers, list(rules.items)):
                raise InputError(f"{name} and {models[0][0]} were learned on patches that do not match")
        if not set(wanted) <= set(rules.races):
            raise InputError(f"{wanted} is not a match-up of {rules.game}")
        return cls(ours, pool, wanted, rules, seed, map_named(map, cls.maps), limit)

    def pairings(self, games: int, strategy: str | None = None) -> list[Pairing]:
        """Each opponent in turn, for a game from each seat."""
        own, theirs = np.random.default_rng(self.seed).spawn(2)
        strategies = self.ours.strategies(self.matchup.race, games, own, strategy)
        against = (np.arange(games) // 2 % len(self.pool)).tolist()
        answers = [
            one.strategies(self.matchup.enemy, against.count(at), theirs) for at, one in enumerate(self.pool)
        ]
        return [Pairing(n, strategies[n], at, answers[at].pop()) for n, at in enumerate(against)]

    def seats(self, pairing: Pairing) -> list[tuple[Contender, str, np.random.Generator]]:
        """Each has dice of its own, so that two players can be compared on the same opponents."""
        own, theirs = np.random.default_rng([self.seed, pairing.number, 1]).spawn(2)
        seats = [
            (self.ours, pairing.strategy, own),
            (self.pool[pairing.opponent], pairing.enemy_strategy, theirs),
        ]
        return seats[:: 1 - 2 * pairing.seat]

    def dice(self, pairing: Pairing) -> np.random.Generator:
        return np.random.default_rng([self.seed, pairing.number, 2])

    @abstractmethod
    def run(self, pairing: Pairing) -> Ending: ...

    def play(self, pairing: Pairing, record: bool = False) -> Played:
        """In the record the opponent counts as the built-in AI, so that `learn` takes our side alone."""
        winner, seconds, map_name, players = self.run(pairing)
        for seat, (player, (contender, _, _)) in enumerate(zip(players, self.seats(pairing), strict=True)):
            player.name, player.team, player.computer = contender.name, seat + 1, seat != pairing.seat
            player.result = "tie" if winner is None else "win" if winner == seat else "loss"
        course = [(player.name, player.orders, player.losses) for player in players]
        game_id = blake2b(repr((map_name, seconds, course)).encode(), digest_size=10).hexdigest()
        rules = self.rules
        game = Game(
            game_id,
            rules.game,
            rules.patch,
            rules.patch,
            map_name,
            seconds,
            None,
            "1v1",
            rules.workers,
            players,
        )
        side = Side(game, players[pairing.seat], players[1 - pairing.seat])
        result = 0 if winner is None else 1 if winner == pairing.seat else -1
        return Played(pairing, result, seconds, game_id, side if record else None)


def map_named(name: str | None, maps: Collection[str]) -> str | None:
    spelled = {plain(one): one for one in maps}
    if name is not None and plain(name) not in spelled:
        raise unknown_name("map", name, maps)
    return name and spelled[plain(name)]
