"""Armies: as users write them, and drawn at random."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache

import numpy as np

from mimicraft.errors import InputError
from mimicraft.micro.roster import Roster
from mimicraft.micro.view import MOST_UNITS
from mimicraft.rules import shipped_rules
from mimicraft.rules.combat import GAMES, CombatRules, Fighter, combat_rules

MOST_MIXED, BUDGETS = 36, (1000, 3000)
Army = str | Mapping[str, int]

# The default tables are tuned on the first of these and tested with the second.
USUAL = {
    "Terran": ("Marine", "Marauder", "Hellion", "SiegeTank", "Thor", "Banshee", "VikingFighter"),
    "Protoss": ("Zealot", "Stalker", "Sentry", "Colossus", "VoidRay", "DarkTemplar"),
    "Zerg": ("Zergling", "Baneling", "Roach", "Hydralisk", "Mutalisk"),
}
UNSEEN = {
    "Terran": ("Reaper", "Ghost", "HellionTank", "Cyclone"),
    "Protoss": ("Adept", "Immortal", "Archon"),
    "Zerg": ("Ravager", "Ultralisk", "Queen"),
}


def read_army(army: Army, rules: CombatRules) -> list[Fighter]:
    """`10 Marine, 2 Marauder, +Combat Shield`, or a dict of counts. A name after `+` is an upgrade."""
    counts, upgrades = _parts(army)
    if any(not isinstance(count, int | np.integer) or count < 0 for _, count in counts):
        raise InputError("an army's counts must be whole numbers, and not negative")
    if not 1 <= (size := sum(count for _, count in counts)) <= MOST_UNITS:
        raise InputError(f"an army has 1 to {MOST_UNITS:,} units, not {size:,}")
    for upgrade in upgrades:
        if all(rules.fighter(name, [upgrade]) == rules.fighter(name) for name, _ in counts):
            raise InputError(f"{upgrade} is for none of the army's units")
    for name, _ in counts:
        if rules.fighter(name).size:
            raise InputError(f"{name} is a building, and an army holds only units")
    return [fighter for name, count in counts for fighter in [rules.fighter(name, upgrades)] * count]


def game_of(armies: Sequence[Army]) -> str:
    """The one that has the units and upgrades; StarCraft II if both do."""
    names = [name for counts, upgrades in map(_parts, armies) for name in [*dict(counts), *upgrades]]
    homes = {name: [game for game in GAMES if combat_rules(game).knows(name)] for name in names}
    only = {games[0]: name for name, games in homes.items() if len(games) == 1}
    if len(only) > 1:
        raise InputError(" and ".join(f"{name} is of {game}" for game, name in only.items()) + "; choose one")
    # A misspelt name is then looked up among those of the game that has one like it.
    unknown = [name for name, games in homes.items() if not games]
    alike = [
        g
        for g in GAMES
        for name in unknown
        if get_close_matches(name.title(), combat_rules(g).fighters, 1, 0.75)
    ]
    return [*only, *alike, GAMES[0]][0]


def _parts(army: Army) -> tuple[list[tuple[str, int]], list[str]]:
    if isinstance(army, str):
        parts = re.split(r";|(?<!\d),|,(?!\d{3})|(?=\+\s*\D)", army)
        counts = [_counted(part.replace(",", "").strip()) for part in parts if part.strip()]
    elif isinstance(army, Mapping):
        counts = list(army.items())
    else:
        raise InputError("an army is text such as '3 Marine, 1 Marauder', or a dict of counts")
    upgrades = [name[1:].strip() for name, _ in counts if name.startswith("+")]
    return [(name, count) for name, count in counts if not name.startswith("+")], upgrades


def _counted(part: str) -> tuple[str, int]:
    if first := re.fullmatch(r"(-?\d{1,9})\s*(?:[x*]\s*)?([^\d.].*)", part):
        return first[2], int(first[1])
    if last := re.fullmatch(r"([^+]*?)\s*[:= ]\s*(-?\d{1,9})", part):
        return last[1], int(last[2])
    return part, 1


@cache
def mixed_fighters() -> tuple[Fighter, ...]:
    """Without stances or cloak, so that only micro decides."""
    names = [name for names in [*USUAL.values(), *UNSEEN.values()] for name in names]
    return tuple(replace(combat_rules("sc2").fighters[name], cloaked=False) for name in names)


def mixed_armies(roster: Roster, rng: np.random.Generator, unseen: bool, mirrored: bool) -> list[list[int]]:
    """Two armies of about one cost, in a roster of `mixed_fighters`. Each can attack all of the other."""
    cost = shipped_rules("sc2", "5.0.3").worth
    kind = {fighter.name: at for at, fighter in enumerate(roster.fighters)}

    def draw(budget: float) -> list[int]:
        race = rng.choice(list(USUAL))
        names = rng.choice(USUAL[race], rng.integers(2, 4) - unseen, replace=False).tolist()
        names += [rng.choice(UNSEEN[race])] * unseen
        shares = rng.dirichlet([3] * len(names))
        counts = [
            max(round(budget * share / cost(name)), 1) for name, share in zip(names, shares, strict=True)
        ]
        return [kind[name] for name, count in zip(names, counts, strict=True) for _ in range(count)]

    while True:
        budget = rng.uniform(*BUDGETS)
        red = draw(budget)
        blue = red if mirrored else draw(budget)
        answered = (roster.blow[np.ix_(*pair)].any(axis=0).all() for pair in ((red, blue), (blue, red)))
        if max(len(red), len(blue)) <= MOST_MIXED and all(answered):
            return [red, blue]
