"""From paths to the sides to work on, with an account of all that was set aside."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, TypeVar

from mimicraft.errors import InputError, unknown_name
from mimicraft.models.logs import read_logs
from mimicraft.parallel import Progress, no_progress
from mimicraft.readers.batch import Paths, read_games
from mimicraft.readers.files import Skipped
from mimicraft.records import Game
from mimicraft.records.builds import Build
from mimicraft.records.sides import KINDS, Matchup, Selection, Side, Start, usual_start
from mimicraft.rules import Rules, shipped_rules

MOST_GAMES = 4000  # more add nothing to a model or its score, and would take a megabyte for every four

Played = TypeVar("Played", Side, Build)


@dataclass(frozen=True)
class Dataset:
    sides: list[Side]
    set_aside: dict[str, int]  # games, by reason
    skipped: list[Skipped]
    duplicates: int
    rules: Rules  # those of the commonest patch

    def account(self) -> dict[str, Any]:
        skipped = [entry._asdict() for entry in self.skipped]
        return {"set_aside": self.set_aside, "duplicates": self.duplicates, "skipped": skipped}


def gather(
    paths: Paths,
    selection: Selection,
    jobs: int | None = None,
    progress: Progress = no_progress,
    most: int | None = MOST_GAMES,
    trim: Callable[[Game], None] = lambda _: None,
) -> Dataset:
    """Games with different numbers of starting workers are never mixed."""
    reasons: dict[str, str | None] = {}
    starts: dict[str, Start] = {}
    names: set[str] = set()

    def wanted(game: Game) -> bool:
        names.update(player.name for player in game.players)
        reasons[game.id] = selection.reason(game)
        starts[game.id] = Start(game.date or "", game.game, game.workers)
        return reasons[game.id] is None

    if selection.rules:
        games, tally = read_logs(paths, wanted, selection.rules, selection.matchup, selection.unit)
    else:
        games, tally = read_games(paths, wanted, most=most, trim=trim, jobs=jobs, progress=progress)
    fitting = {game: start for game, start in starts.items() if reasons[game] is None}
    usual, drawn = usual_start(fitting.values()), {game.id for game in games}
    for game, start in fitting.items():
        reasons[game] = start.unlike(usual) or (None if game in drawn else f"beyond a sample of {most:,}")
    set_aside = dict(Counter(filter(None, reasons.values())).most_common())
    sides = [side for game in games if reasons[game.id] is None for side in selection.sides(game)]
    if not sides:
        if selection.player and names and selection.player.casefold() not in map(str.casefold, names):
            raise unknown_name("player", selection.player, sorted(names))
        causes = [f"{count} set aside ({reason})" for reason, count in set_aside.items()]
        causes += [
            f"{len(tally.skipped)} skipped, such as {path}: {reason}" for path, reason in tally.skipped[:1]
        ]
        raise InputError(
            f"no {selection.matchup} games to use: {'; '.join(causes) or 'no replays were found'}"
        )
    rules = selection.rules or shipped_rules(
        *Counter((s.game.game, s.game.rules) for s in sides).most_common(1)[0][0]
    )
    return Dataset(sides, set_aside, tally.skipped, tally.duplicates, rules)


def side_in(game: Game, matchup: Matchup | None, title: str | None, name: str | None) -> Side:
    """The side that a model of a match-up plays; `title` is the game that the model is of, if known."""
    if title not in (None, game.game):
        raise InputError(f"the model is of {title}, and this replay of {game.game}")
    if game.kind != "1v1":
        raise InputError(f"this needs a game of one against one ({KINDS[game.kind]})")
    sides = [Side(game, *pair) for pair in (game.players, game.players[::-1])]
    if name is not None:
        sides = [side for side in sides if side.player.name.casefold() == name.casefold()]
        if not sides:
            raise unknown_name("player", name, [player.name for player in game.players])
    elif matchup is None:
        raise InputError("the model does not say its match-up; name your side with --player")
    for side in sides:
        if matchup in (None, (side.player.race, side.enemy.race)):
            return side
    played = f"{sides[0].player.name} plays {sides[0].player.race} against {sides[0].enemy.race}"
    raise InputError(f"the model is for {matchup}, but {played}")


def game_ids(sides: Sequence[Side] | Sequence[Build]) -> list[str]:
    return list(dict.fromkeys(side.id for side in sides))


def split(sides: Sequence[Played], share: float, seed: int) -> tuple[list[Played], list[Played]]:
    """(the rest, `share` of the games). Both sides of a mirror match-up stay together."""
    ids = sorted(game_ids(sides), key=lambda game: blake2b(f"{seed} {game}".encode()).digest())
    held = set(ids[: min(round(share * len(ids)), len(ids) - 1)])
    return [s for s in sides if s.id not in held], [s for s in sides if s.id in held]
