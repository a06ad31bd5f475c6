"""What a model makes of a few sightings."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

from mimicraft.clock import clock, parse_time
from mimicraft.errors import InputError, unknown_name
from mimicraft.models.model import Model, opened
from mimicraft.openings.opponents import Opponents
from mimicraft.readers.files import PathLike
from mimicraft.records.builds import milestone, parse_milestone
from mimicraft.records.game import Sighting
from mimicraft.rules import tech_tree
from mimicraft.spelling import plain

LISTED_NEXT = 5


def scout(
    model: Model | PathLike,
    saw: Iterable[str | Sighting],
    at: str | float | None = None,
    *,
    coverage: float | None = None,
    will: Iterable[str] = (),
    opponent: str | None = None,
    history: Opponents | None = None,
) -> dict[str, Any]:
    """Sightings and `will` questions are written `Stargate@2:30`. `at` is by default the last sighting."""
    if (opponent is None) != (history is None):
        raise InputError("an opponent's name and a file of past games go together")
    model = opened(model)
    seen, openings = parse_sightings(model, saw), model.openings
    time = max((sighting.time for sighting in seen), default=0.0) if at is None else parse_time(at)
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
        "because": {
            k: v for k, v in openings.explain(seen, time, coverage, prior).items() if k not in ignored
        },
        "tree": forecast.tree,
        "next": dict(list(forecast.next.items())[:LISTED_NEXT]),
        "will": [{"item": item, "by": by, "chance": forecast.chance(item, by)} for item, by in asked],
        "ignored": ignored,
    }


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
        get_close_matches(plain(name), list(map(plain, known)), 1, 0.8)
        or any(plain(name) in plain(k) for k in known)
    ) and not (model.rules and plain(name) in map(plain, model.rules.by_form)):
        raise unknown_name("item", name, known)
