"""A series of whole games in the arena, any of which any process can play."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from mimicraft.arena.games.footage import Footage
from mimicraft.arena.games.game import TIME_LIMIT, Match
from mimicraft.arena.games.maps import NAMES
from mimicraft.contests.players import Contender
from mimicraft.errors import InputError
from mimicraft.records.game import Game
from mimicraft.records.sides import Matchup, Side
from mimicraft.rules import Rules, shipped_rules

USUAL_MATCHUP, USUAL_RULES = "TvP", ("sc2", "5.0.3")


class Pairing(NamedTuple):
    number: int
    strategy: str
    opponent: int  # in the pool
    enemy_strategy: str = ""


class Played(NamedTuple):
    pairing: Pairing
    result: int  # 1 for a win, -1 for a loss
    seconds: float
    side: Side | None  # where the record was asked for


@dataclass(frozen=True)
class Series:
    ours: Contender
    pool: Sequence[Contender]
    matchup: Matchup
    rules: Rules
    seed: int
    limit: float = TIME_LIMIT

    @classmethod
    def of(
        cls,
        ours: Contender,
        pool: Sequence[Contender],
        matchup: str | None,
        seed: int,
        limit: float = TIME_LIMIT,
    ) -> "Series":
        """Models decide the match-up and the rules, and must agree on them."""
        models = [(one.name, one.model.production, one is not ours) for one in (ours, *pool) if one.model]
        needs = [own.matchup.other if opposes else own.matchup for _, own, opposes in models]
        wanted = Matchup.parse(matchup) if matchup else next(iter(needs), Matchup.parse(USUAL_MATCHUP))
        rules = models[0][1].rules if models else shipped_rules(*USUAL_RULES)
        for (name, own, opposes), need in zip(models, needs, strict=True):
            if own.rules.game != USUAL_RULES[0]:
                raise InputError(f"{name} is a model of {own.rules.game}, and the arena plays StarCraft II")
            if need != wanted:
                raise InputError(f"{name} plays {own.matchup}, not {wanted.other if opposes else wanted}")
            if (own.rules.workers, list(own.rules.items)) != (rules.workers, list(rules.items)):
                raise InputError(f"{name} and {models[0][0]} were learned on patches that do not match")
        return cls(ours, pool, wanted, rules, seed, limit)

    def pairings(self, games: int, strategy: str | None = None) -> list[Pairing]:
        """Each opponent in turn, for a game from each seat."""
        own, theirs = np.random.default_rng(self.seed).spawn(2)
        strategies = self.ours.strategies(self.matchup.race, games, own, strategy)
        against = (np.arange(games) // 2 % len(self.pool)).tolist()
        answers = [
            one.strategies(self.matchup.enemy, against.count(at), theirs) for at, one in enumerate(self.pool)
        ]
        return [Pairing(n, strategies[n], at, answers[at].pop()) for n, at in enumerate(against)]

    def play(self, pairing: Pairing, record: bool = False, footage: Footage | None = None) -> Played:
        seat, opponent = pairing.number % 2, self.pool[pairing.opponent]
        dice, own, theirs = np.random.default_rng([self.seed, pairing.number]).spawn(3)
        turn = slice(None, None, 1 - 2 * seat)
        match = Match(
            self.rules, self.matchup[turn], NAMES[dice.integers(len(NAMES))], int(dice.integers(2**48))
        )
        players = [
            self.ours.player(match.states[seat], own, pairing.strategy),
            opponent.player(match.states[1 - seat], theirs, pairing.enemy_strategy),
        ]
        if footage:
            footage.follow(match, seat, players[0])
        winner = match.play(players[turn], self.limit, footage and footage.add)
        side = None
        if record:
            names = self.ours.name, opponent.name + " (opponent)" * (opponent.name == self.ours.name)
            game = named(match.record(names[turn], winner))
            side = Side(game, *game.players[turn])
        return Played(pairing, 0 if winner is None else 1 if winner == seat else -1, match.time, side)


def named(game: Game) -> Game:
    """With an id by what happened, so that a store holds a game once however often it is played."""
    course = repr([(game.map, player.name, player.orders, player.losses) for player in game.players])
    game.id = blake2b(course.encode(), digest_size=10).hexdigest()
    return game
