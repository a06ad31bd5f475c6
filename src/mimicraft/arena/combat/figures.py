"""A roster as the records that combat runs on."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from mimicraft.arena.combat import layout
from mimicraft.kernel import Table
from mimicraft.micro.roster import Roster
from mimicraft.rules.combat import Fighter, Weapon

NO_WEAPON = Weapon(0, 0, 0, hits=0)


def kinds_of(roster: Roster) -> Table:
    """A unit can take its stance only if that form comes next in the roster."""
    fighters = roster.fighters
    kinds = np.frombuffer(b"".join(map(_kind, fighters)), layout.KIND).copy()
    for name in ("melee", "firepower", "longest"):
        kinds[name] = getattr(roster, name)
    for at, (fighter, following) in enumerate(pairwise(fighters)):
        if fighter.stance and fighter.stance.form == following:
            kinds["stance"][at : at + 2] = 1, -1
            for name in ("change", "lasts", "drain", "cost"):
                kinds[name][at : at + 2] = getattr(fighter.stance, name)
    kinds["harmless"] = (kinds["size"] > 0) & (kinds["firepower"] == 0) & (kinds["mend_rate"] == 0)
    kinds["unled"] = (kinds["speed"] == 0) | (kinds["firepower"] == 0) | (kinds["change"] > 0)
    return kinds


@lru_cache(maxsize=1024)
def _kind(fighter: Fighter) -> bytes:
    kind = np.zeros((), layout.KIND)
    for name in vars(fighter).keys() & {*(layout.KIND.names or ())} - {"stance"}:
        kind[name] = getattr(fighter, name)
    kind["biological"] = "Biological" in fighter.traits
    if mends := fighter.mends:
        kind["mend_rate"], kind["mend_range"], kind["per_energy"] = mends.rate, mends.range, mends.per_energy
        kind["mends_shields"] = mends.what == "shields"
    return kind.tobytes()


def duels_of(roster: Roster) -> Table:
    weapons = [NO_WEAPON, *(weapon for fighter in roster.fighters for weapon in fighter.weapons)]
    first = np.cumsum([1, *(len(fighter.weapons) for fighter in roster.fighters)])[:-1, None]
    strikes = roster.strikes
    rows = np.frombuffer(b"".join(map(_duel, weapons)), np.uint8).reshape(len(weapons), -1)
    duels = rows[(first + strikes["weapon"]) * (strikes["weapon"] >= 0)].view(layout.DUEL)[..., 0]
    duels["reach"], duels["blow"], duels["dps"] = roster.reach, roster.blow, roster.dps
    duels["damage"], duels["share"] = strikes["damage"], strikes["share"]
    duels["least"] += (roster.reach - strikes["range"]) * (duels["least"] > 0)
    return duels


@lru_cache(maxsize=1024)
def _duel(weapon: Weapon) -> bytes:
    duel = np.zeros((), layout.DUEL)
    for name in ("least", "cooldown", "windup", "missile", "hits", "friendly"):
        duel[name] = getattr(weapon, name)
    duel["shape"] = layout.SHAPES.index(weapon.shape)
    for ring, (radius, share) in enumerate(weapon.splash):
        duel["radii"][ring:], duel["shares"][ring] = radius, share
    return duel.tobytes()
