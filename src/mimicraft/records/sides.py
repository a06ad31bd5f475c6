"""Choose the games, and the side of each, to learn from or to score on."""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Self, TypedDict

import numpy as np

from mimicraft.errors import InputError, unknown_name
from mimicraft.records.builds import Build, timings_of
from mimicraft.records.game import Game, Player
from mimicraft.records.state import State, at_times
from mimicraft.rules import Rules, shipped_rules
from mimicraft.rules.files import shipped_games
from mimicraft.rules.tree import Floats
from mimicraft.spelling import plain

STEP = 5.0  # seconds between the state vectors of a game
RACES = {"T": "Terran", "P": "Protoss", "Z": "Zerg", "M": "MicroRTS"}
KINDS = {
    "team": "team game",
    "archon": "Archon game",
    "solo": "one player only",
    "custom": "co-op or arcade game",
}


class Matchup(NamedTuple):
    race: str
    enemy: str

    @classmethod
    def parse(cls, text: str, races: Sequence[str] = tuple(RACES.values())) -> "Matchup":
        """`TvP`, or with the races in full."""
        fitting = {
            cls(*pair)
            for pair in product(races, repeat=2)
            for words in product((pair[0], pair[0][0]), ("v", "vs"), (pair[1], pair[1][0]))
            if plain("".join(words)) == plain(text)
        }
        if len(fitting) != 1:
            usual = (
                "TvP, or give your own game's --rules" if "Terran" in races else f"'{races[0]} v {races[-1]}'"
            )
            raise InputError(
                f"{text!r} is not a match-up; write your race, v, and the enemy's, as in {usual}"
            )
        return fitting.pop()

    @property
    def other(self) -> "Matchup":
        return Matchup(self.enemy, self.race)

    def __str__(self) -> str:
        usual = set(self) <= set(RACES.values())
        return f"{self.race[0]}v{self.enemy[0]}" if usual else f"{self.race} v {self.enemy}"


class Side(NamedTuple):
    game: Game
    player: Player
    enemy: Player

    @property
    def id(self) -> str:
        return self.game.id

    @property
    def other(self) -> "Side":
        return Side(self.game, self.enemy, self.player)

    def build(self, rules: Rules) -> Build:
        orders = [order for order in self.player.orders if order.status != "cancelled"]
        timings = timings_of(orders, self.player.start, rules)
        scouted = self.enemy.sightings if self.enemy.sightings or self.player.sightings else None
        return Build(self.id, orders, timings, self.game.seconds, self.player.result, scouted)

    def start(self, rules: Rules) -> State:
        """The state before anything has happened."""
        return State(rules, self.player.race or "", self.enemy.race or "", self.player.start)


class Filters(TypedDict, total=False):
    game: str | None
    player: str | None
    winners: bool
    min_rating: int | None
    patch: str | None
    since: str | datetime.date | None
    until: str | datetime.date | None
    workers: int | None
    computers: bool


@dataclass(frozen=True)
class Selection:
    matchup: Matchup
    player: str | None = None
    winners: bool = False
    min_rating: int | None = None
    patch: str | None = None  # "5.0" takes in 5.0.14.93333
    since: datetime.date | None = None
    until: datetime.date | None = None
    workers: int | None = None
    computers: bool = False
    game: str | None = None
    rules: Rules | None = None  # of the user's own logs
    unit: str | None = None  # of their times

    @classmethod
    def of(
        cls, matchup: str | None, filters: Filters, rules: Rules | None = None, unit: str | None = None
    ) -> Self:
        if not matchup and rules and len(rules.races) == 1:
            matchup = " v ".join(rules.races * 2)
        if not matchup:
            usual = f"'{rules.races[0]} v {rules.races[-1]}'" if rules else "TvP"
            raise InputError(
                f"say which side of which match-up to take from the games, as in --matchup {usual}"
            )
        played = Matchup.parse(matchup, rules.races) if rules else Matchup.parse(matchup)
        if (game := filters.get("game")) and not rules and plain(game) not in shipped_games():
            raise unknown_name("game", game, shipped_games())
        days = {name: _day(filters.get(name)) for name in ("since", "until")}
        return cls(played, rules=rules, unit=unit, **{**filters, **days})  # type: ignore[arg-type]

    def sides(self, game: Game) -> list[Side]:
        return (
            []
            if self._against_game(game)
            else [s for s in self._in_matchup(game) if not self._against(s.player)]
        )

    def reason(self, game: Game) -> str | None:
        """Why a game is set aside, if it is."""
        if reason := self._against_game(game):
            return reason
        reasons = [self._against(side.player) for side in self._in_matchup(game)]
        return reasons[0] if all(reasons) else None

    def _in_matchup(self, game: Game) -> Iterator[Side]:
        for player, enemy in (game.players, game.players[::-1]):
            if (player.race, enemy.race) == self.matchup:
                yield Side(game, player, enemy)

    def _against_game(self, game: Game) -> str | None:
        day = datetime.date.fromisoformat(game.date[:10]) if game.date else None
        start = Start("", game.game, game.workers)
        if reason := start.unlike(start._replace(game=self.game or game.game)):
            return reason
        if game.kind != "1v1":
            return KINDS[game.kind]
        if not any(self._in_matchup(game)):
            return "another match-up"
        if game.seconds < (shortest := (self.rules or shipped_rules(game.game, game.rules)).shortest):
            return f"shorter than {shortest / 60:g} minutes"
        if self.patch and not f"{game.patch}.".startswith(f"{self.patch.rstrip('.')}."):
            return "another patch"
        if (self.since or self.until) and not (day and (self.since or day) <= day <= (self.until or day)):
            return "outside the dates"
        return start.unlike(start._replace(workers=self.workers or game.workers))

    def _against(self, player: Player) -> str | None:
        if not player.name and not len(player.economy):
            return "not logged"
        if self.player and self.player.casefold() != player.name.casefold():
            return "another player"
        if player.computer and not (self.computers or self.player):
            return "played by the built-in AI"
        if self.winners and player.result != "win":
            return "not won"
        if self.min_rating and (player.rating or 0) < self.min_rating:
            return "rated too low" if player.rating else "no rating"
        return None


def _day(day: object) -> datetime.date | None:
    try:
        return None if day is None else datetime.datetime.fromisoformat(str(day)).date()
    except ValueError as error:
        raise InputError(f"{day!r} is not a date; write it as 2025-06-30") from error


class Start(NamedTuple):
    """Games that differ in more than their date are never mixed."""

    date: str
    game: str
    workers: int | None

    def unlike(self, other: "Start") -> str | None:
        if plain(self.game) != plain(other.game):
            return f"another game ({self.game})"
        return (
            None
            if self.workers == other.workers
            else f"starts with {self.workers} workers, not {other.workers}"
        )


def usual_start(starts: Iterable[Start]) -> Start:
    """The commonest; of two as common, the more recent."""
    counts = Counter(
        start._replace(date="") for start in sorted(starts, key=lambda start: start[:2], reverse=True)
    )
    return next((start for start, _ in counts.most_common(1)), Start("", "", None))


def sampled(side: Side, rules: Rules) -> Iterator[State]:
    """The state every five seconds."""
    return at_times(
        side.start(rules), side.player, (np.arange(side.game.seconds // STEP + 1) * STEP).tolist()
    )


def state_vectors(side: Side, rules: Rules) -> Floats:
    return np.array([state.vector() for state in sampled(side, rules)])


def state_table(game: Game, player: int = 0) -> dict[str, Floats]:
    """The state vectors of `game.players[player]` by column, as pandas and Polars take them."""
    if game.kind not in ("1v1", "archon"):
        raise InputError(f"state vectors need a game of two sides ({KINDS[game.kind]})")
    if player not in (0, 1):
        raise InputError(f"player must be 0 or 1, not {player!r}")
    side = Side(game, game.players[player], game.players[1 - player])
    rules = shipped_rules(game.game, game.rules)
    return dict(zip(side.start(rules).vector_names(), state_vectors(side, rules).T, strict=True))
