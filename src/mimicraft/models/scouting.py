"""What a model makes of a few sightings."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np

from mimicraft.clock import clock, parse_time
from mimicraft.errors import InputError, unknown_name
from mimicraft.models.dataset import side_in
from mimicraft.models.model import Model, opened
from mimicraft.openings.opponents import Opponents
from mimicraft.openings.scoring import glimpse
from mimicraft.readers.files import PathLike, read_replay
from mimicraft.records.builds import milestone, parse_milestone
from mimicraft.records.game import Game, Sighting
from mimicraft.records.sides import Side
from mimicraft.rules import shipped_rules, tech_tree
from mimicraft.spelling import plain
from mimicraft.strategies.summary import EARLY_SECONDS

LISTED_NEXT = 5


def scout(
    model: Model | PathLike,
    saw: Iterable[str | Sighting] = (),
    at: str | float | None = None,
    *,
    replay: Game | PathLike | None = None,
    player: str | None = None,
    coverage: float | None = None,
    will: Iterable[str] = (),
    opponent: str | None = None,
    history: Opponents | None = None,
) -> dict[str, Any]:
    """Sightings and `will` questions are written `Stargate@2:30`. `at` is by default the last sighting.

    A `replay` adds what its player had seen by then or, with a `coverage`, that share of the enemy's build.
    """
    if (opponent is None) != (history is None):
        raise InputError("an opponent's name and a file of past games go together")
    model = opened(model)
    seen, openings = parse_sightings(model, saw), model.openings
    time = max((sighting.time for sighting in seen), default=0.0) if at is None else parse_time(at)
    played = None
    if replay is not None:
        game = replay if isinstance(replay, Game) else read_replay(replay)
        time = min(EARLY_SECONDS, game.seconds) if at is None else time
        more, played = _from_replay(model, side_in(game, model.matchup, model.game, player), time, coverage)
        seen += more
    for sighting in seen:
        if sighting.time > time:
            raise InputError(f"{sighting.item} was seen at {clock(sighting.time)}, after {clock(time)}")
    prior = history.prior(opponent, openings.prior) if history and opponent else None
    belief, forecast = openings.predict(seen, time, coverage, prior), openings.forecast(seen, time, coverage)
    ignored = [name for s in seen if not openings.items.knows(name := milestone(s.item, s.number))]
    asked = [(milestone(s.item, s.number), s.time) for s in parse_sightings(model, will)]
    return {
        "time": time,
        "openings": belief,
        "played": played,
        "because": {
            k: v for k, v in openings.explain(seen, time, coverage, prior).items() if k not in ignored
        },
        "tree": forecast.tree,
        "next": dict(list(forecast.next.items())[:LISTED_NEXT]),
        "will": [{"item": item, "by": by, "chance": forecast.chance(item, by)} for item, by in asked],
        "ignored": ignored,
    }


def _from_replay(
    model: Model, side: Side, time: float, coverage: float | None
) -> tuple[list[Sighting], str | None]:
    """With the opening that the enemy went on to play, if the model can tell."""
    if time > side.game.seconds:
        raise InputError(f"the game ended at {clock(side.game.seconds)}, before {clock(time)}")
    build = side.other.build(shipped_rules(side.game.game, side.game.rules))
    seen = []
    for clue in glimpse(build, time, coverage, np.random.default_rng(0)):
        item, number = parse_milestone(clue.name)
        seen += [Sighting(clue.by, item, clue.by if clue.exact else None, number)] * bool(clue.by)
    return seen, model.enemy.labels([build])[0][0] if model.enemy.sorter else None


def parse_sightings(model: Model, saw: Iterable[str | Sighting]) -> list[Sighting]:
    return [
        seen if isinstance(seen, Sighting) else _parse(model, seen)
        for seen in ([saw] if isinstance(saw, str) else saw)
    ]


def _parse(model: Model, text: str) -> Sighting:
    """`Gateway@1:10`: seen then. `Gateway=0:40`: known to have been started then."""
    name, mark, when = text.rpartition("@" if "@" in text else "=")
    if not name.strip():
        raise InputError(f"{text!r} is not a sighting; write it as Gateway@0:40")
    items, time = model.openings.items, parse_time(when)
    item, number = parse_milestone(name.strip())
    if model.rules and model.matchup and not items.knows(item):
        for race in set(model.rules.races) - {model.matchup.enemy}:
            if tech_tree(model.rules, race).find(item) is not None:
                raise InputError(f"{item} is {race}; in {model.matchup} the enemy is {model.matchup.enemy}")
    if not items.knows(milestone(item, number)) and not items.knows(milestone(item, 2)):
        _refuse_misspelling(model, item, [*items.names, *items.aliases, *items.implies])
    # Nobody reports the main base: a town hall that is worth telling is an expansion.
    first, second = items.find(item), items.find(milestone(item, 2))
    if (
        number == 1
        and time
        and second is not None
        and (first is None or _at_start(model, items.names[first]))
    ):
        number = 2
    return Sighting(time, item, time if mark == "=" else None, number)


def _at_start(model: Model, name: str) -> bool:
    return bool(model.rules and model.matchup and name in model.rules.start(model.matchup.enemy))


def _refuse_misspelling(model: Model, name: str, known: Sequence[str]) -> None:
    """What is like nothing that the model knows is let through: it may be from another patch."""
    if (
        get_close_matches(plain(name), [plain(part) for k in known for part in (k, *k.split())], 1, 0.8)
        or any(plain(name) in plain(k) for k in known)
    ) and not (model.rules and plain(name) in map(plain, model.rules.by_form)):
        raise unknown_name("item", name, known)
