"""Name a group of builds by what sets it apart from the others, as a player would."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mimicraft.clock import clock
from mimicraft.records.builds import milestone, parse_milestone
from mimicraft.rules import Item, Rules
from mimicraft.rules.tree import Floats, Mask

MOST_MILESTONES = 60
ROUND_SECONDS = 10
SECOND_TRAIT_GAIN = 0.04
# Of traits that fit about as well, the plainest is taken, and players name builds after tech.
ORDERED, TIMED, LACKING = 0.98, 0.96, 0.85
ROLE_APPEAL = {"worker": 0, "supply": 0, "gas": 0.92, "techlab": 0.88, "reactor": 0.88}


class Trait(NamedTuple):
    words: str
    about: tuple[str, ...]  # milestones
    holds: Mask  # for each build
    appeal: float


def name_groups(
    timings: Sequence[Mapping[str, float]], groups: Sequence[Mask], until: float, rules: Rules | None
) -> list[str]:
    """A different name for each group; a group is a mask over `timings`."""
    traits = [trait for trait in _traits(timings, until, rules) if 0 < trait.holds.mean() < 0.95]
    if len(groups) == 1 or not traits:
        return ["Standard", *(f"Standard, variant {n}" for n in range(2, len(groups) + 1))]
    holds, appeal = np.array([t.holds for t in traits]), np.array([t.appeal for t in traits])
    names: list[str] = []
    for group in groups:
        fit = _fit(holds, group) * appeal
        first = traits[fit.argmax()]
        name = _tech_behind(first, traits, group, rules) + first.words
        refined = _fit(holds & first.holds, group) * first.appeal * np.sqrt(appeal)
        refined[[not set(first.about).isdisjoint(trait.about) for trait in traits]] = 0
        longer = (f"{name}, {traits[i].words}" for i in np.argsort(-refined, kind="stable") if refined[i])
        if name in names or refined.max() > fit.max() + SECOND_TRAIT_GAIN:
            name = next((n for n in longer if n not in names), f"{name}, variant {len(names) + 1}")
        names.append(name)
    return [name[0].upper() + name[1:] for name in names]


def _fit(holds: Mask, group: Mask) -> Floats:
    """F1 of each trait as a test for the group."""
    fit: Floats = 2 * holds[:, group].sum(axis=1) / (holds.sum(axis=1) + group.sum())
    return fit


def _tech_behind(first: Trait, traits: Sequence[Trait], group: Mask, rules: Rules | None) -> str:
    """An Oracle opening is a Stargate opening, if most others come to their Stargate later or never."""
    item = _item(first.about[0], rules)
    if rules and item and item.kind == "unit" and (maker := rules.items.get(next(iter(item.made_by), ""))):
        own = (t.holds for t in traits if t.about == (maker.name,))
        if maker.gas and any(holds[group].mean() > 0.8 and holds[~group].mean() < 0.3 for holds in own):
            return f"{maker.title}, "
    return ""


def _item(name: str, rules: Rules | None) -> Item | None:
    return rules.items.get(parse_milestone(name)[0]) if rules else None


def _traits(timings: Sequence[Mapping[str, float]], until: float, rules: Rules | None) -> Iterator[Trait]:
    used = Counter(name for game in timings for name, time in game.items() if 0 < time <= until)
    times: dict[str, Floats] = {}
    titles, appeal = {}, {}
    for name in sorted(used, key=lambda name: (-used[name], name)):
        item = _item(name, rules)
        appeal[name] = ROLE_APPEAL.get(item.role, 1) if item else 1
        if appeal[name] and len(times) < MOST_MILESTONES:
            titles[name] = milestone(item.title, parse_milestone(name)[1]) if item else name
            time = np.array([game.get(name, np.inf) for game in timings])
            times[name] = np.where(time <= until, time, np.inf)
    usual = {name: np.median(time[time < np.inf]) for name, time in times.items()}
    for name, time in times.items():
        # What comes first decides the rest, so an early milestone makes the better name.
        title, early = titles[name], appeal[name] * (1 - 0.1 * usual[name] / until)
        yield Trait(title, (name,), time < np.inf, early)
        yield Trait(f"no {title} by {clock(until)}", (name,), time == np.inf, LACKING * early)
        cuts = np.quantile(time[time < np.inf], np.linspace(0.05, 0.95, 13))
        for by in np.unique(np.ceil(cuts / ROUND_SECONDS)) * ROUND_SECONDS:
            soon = TIMED * appeal[name] * (1 - 0.1 * by / until)
            yield Trait(f"{title} by {clock(by)}", (name,), time <= by, soon)
        for other, later in times.items():
            # Only a choice between two things is worth telling.
            if (later < time).mean() > 0.15 and abs(usual[name] - usual[other]) < until / 4:
                words = f"{title} before {titles[other]}"
                yield Trait(words, (name, other), time < later, ORDERED * early * appeal[other])
