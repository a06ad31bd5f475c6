"""Choose a model's milestones, and find which of them imply which: from the rules, or else from the games."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from mimicraft.errors import InputError
from mimicraft.openings.evidence import Items, Times
from mimicraft.records.builds import Build, milestone, parse_milestone
from mimicraft.rules import Rules

MOST_ITEMS = 80
PROOF_GAMES, EXCEPTIONS = 20, 0.005  # to take "always first" from games, with a few misread ones


def timing_table(builds: Sequence[Build], names: Sequence[str]) -> Times:
    return np.array([[build.timings.get(name, np.inf) for name in names] for build in builds], np.float32)


def choose_items(
    builds: Sequence[Build],
    horizon: float,
    rules: Rules | None,
    buildings: Collection[str] | None,
    aliases: Mapping[str, str],
) -> Items:
    """If there are too many, those that are most often started before the horizon are kept."""
    early = Counter(name for build in builds for name, time in build.timings.items() if time <= horizon)
    names = sorted({name for build in builds for name in build.timings}, key=lambda n: (-early[n], n))
    if not (names := names[:MOST_ITEMS]):
        raise InputError("these games have no timings")
    lead = _leads_in_rules(names, rules) if rules else _leads_in_games(timing_table(builds, names))
    np.fill_diagonal(lead, 0)
    earlier, later = np.nonzero(~np.isnan(lead.T))
    aliases = {alias: name for alias, name in aliases.items() if name in names}
    implies: dict[str, list[str]] = {}
    if rules:
        parts = [(name, rules.items[parse_milestone(name)[0]]) for name in names]
        buildings = [name for name, item in parts if item.kind == "building"]
        for name, item in parts:
            aliases |= {milestone(form, parse_milestone(name)[1]): name for form in (item.title, *item.forms)}
        for item in rules.of_race(parts[0][1].race):
            before = [name for name in names if name in rules.implied(item.name)]
            implies |= dict.fromkeys(
                () if item.name in names else (item.name, item.title, *item.forms), before
            )
    is_building = np.array([buildings is None or name in buildings for name in names])
    return Items(names, is_building, later.copy(), earlier.copy(), lead[later, earlier], aliases, implies)


def _leads_in_rules(names: Sequence[str], rules: Rules) -> Times:
    """(later, earlier): how long before the one the other must have started; NaN where it need not."""
    lead = np.full((len(names), len(names)), np.nan, np.float32)
    for i, (item, number) in enumerate(map(parse_milestone, names)):
        for j, (other, other_number) in enumerate(map(parse_milestone, names)):
            if other == item and other_number < number:
                lead[i, j] = 0
            elif other != item and other_number == 1 and other in rules.implied(item):
                lead[i, j] = rules.items[other].seconds * (rules.items[other].kind == "building")
    return lead


def _leads_in_games(times: Times) -> Times:
    lead = np.full((times.shape[1],) * 2, np.nan, np.float32)
    for i, column in enumerate(times.T):
        if len(rows := times[column < np.inf]) >= PROOF_GAMES:
            least = np.quantile(rows[:, [i]] - rows, EXCEPTIONS, axis=0, method="lower")
            lead[i] = np.where(least > 0, least, np.nan)
    return lead
