"""One player's build: what strategies and openings are learned from, be it a replay's or a table's row."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mimicraft.records.game import Order, Result, Sighting
from mimicraft.rules import Item, Rules

COUNTED = {"supply": 2, "defence": 1, "techlab": 1, "reactor": 1}  # by role; other buildings count up to four
COUNTED_BUILDINGS = 4


class Build(NamedTuple):
    id: str  # of its game
    orders: Sequence[Order]
    timings: Mapping[str, float]  # when each milestone was started
    seconds: float | None = None  # how long the game lasted
    result: Result | None = None
    scouted: Sequence[Sighting] | None = None  # what the other player saw of it
    labels: tuple[str, ...] | None = None


def timings_of(orders: Iterable[Order], start: Mapping[str, int], rules: Rules) -> dict[str, float]:
    """The milestones are the first of each item, and the first few of each building."""
    counts = Counter(
        {name: n for name, n in start.items() if name in rules.items and rules.items[name].kind == "building"}
    )
    timings = dict.fromkeys(counts, 0.0)
    for order in orders:
        counts[order.item] += 1
        if order.item in rules.items and counts[order.item] <= counted(rules.items[order.item]):
            timings[milestone(order.item, counts[order.item])] = order.time
    return timings


def all_milestones(rules: Rules, race: str) -> list[str]:
    return [milestone(item.name, n + 1) for item in rules.of_race(race) for n in range(counted(item))]


def counted(item: Item) -> int:
    return COUNTED.get(item.role, COUNTED_BUILDINGS) if item.kind == "building" else 1


def milestone(item: str, number: int) -> str:
    """`Gateway`, then `2nd Gateway`. The first expansion is the `2nd Nexus`."""
    return item if number <= 1 else f"{number}{ {2: 'nd', 3: 'rd'}.get(number, 'th') } {item}"


def parse_milestone(name: str) -> tuple[str, int]:
    numbered = re.fullmatch(r"(\d{1,2})(?:st|nd|rd|th)[ _]?(.+)", name, re.IGNORECASE | re.ASCII)
    return (numbered[2], int(numbered[1])) if numbered else (name, 1)
