"""What each item of a race is good for in an army."""

from functools import lru_cache

import numpy as np

from mimicraft.micro.view import Array
from mimicraft.rules import TechTree
from mimicraft.rules.combat import Fighter, combat_rules, combat_upgrades

MELEE = 1  # cells
SLOW = 1.5  # cells a second; such a unit stays at home
WORKER_MIGHT, DEFENCE_MIGHT = 0.6, 2  # times its cost
NOBODY = Fighter("", 1)


class Roles:
    """Arrays have an entry for each item of the tree."""

    def __init__(self, tree: TechTree) -> None:
        known = combat_rules(tree.rules.game).fighters
        fighters = [combat_rules(tree.rules.game).fighter(n) if n in known else NOBODY for n in tree.names]
        weapons = [[weapon for form in fighter.forms for weapon in form.weapons] for fighter in fighters]
        speed, worker = np.array([fighter.speed for fighter in fighters]), tree.roles["worker"]
        detects, mends = np.array([(f.detects > 0, f.mends is not None) for f in fighters]).T

        self.armed = np.array([bool(own) for own in weapons])
        self.speed, self.size = speed, np.array([fighter.size for fighter in fighters])
        self.flies = np.array([fighter.flies for fighter in fighters])
        self.reach = np.array([max((weapon.range for weapon in own), default=0) for own in weapons])
        self.marches = (
            (speed > SLOW) & ~worker & ((tree.provides == 0) | detects) & (self.armed | detects | mends)
        )
        self.guards = (speed > 0) & (speed <= SLOW) & self.armed
        self.idle = ~(self.marches | self.guards | self.armed | mends | _serves(tree))
        self.idle |= [fighter.caster for fighter in fighters]
        on_foot = np.array([any(weapon.targets != "air" for weapon in own) for own in weapons])
        self.rooted = np.array([bool(f.stance and f.stance.change) for f in fighters])
        soldiers = self.marches & on_foot & ~self.idle
        self.melee, self.ranged = soldiers & (self.reach < MELEE), soldiers & (self.reach >= MELEE)
        self.swarms = bool(self.melee @ np.array([item.count > 1 for item in tree.items]))  # as Zerglings do
        cheapest = tree.items[
            np.where(self.ranged, tree.minerals + tree.gas + 1e3 * self.flies, np.inf).argmin()
        ]
        self.first_ranged = np.isin(tree.names, cheapest.needs)  # what that unit needs
        self.needs_tech_for_range = bool(self.first_ranged.any())
        self.expands = tree.roles["townhall"] & ~tree.queued
        # As numbers, since a product with a mask converts it each time.
        self.workers_and_halls = np.column_stack([worker, tree.roles["townhall"]]).astype(float)
        self.marching_supply = (
            np.array([float(i.supply) for i in tree.items]) * (self.armed | mends) * self.marches
        )
        cost = np.array([tree.rules.worth(name) for name in tree.names]) * (self.armed | mends)
        cost = np.where(
            worker, WORKER_MIGHT * cost, np.where(speed, cost, DEFENCE_MIGHT * cost.clip(max=250))
        )
        self._might = cost / np.sqrt([fighter.health + fighter.shields for fighter in fighters])

    def might(self, units: Array) -> Array:
        """In minerals and gas. A hurt unit counts for more than its life, since it fires as a fresh one."""
        might: Array = self._might[units["item"]] * np.sqrt(np.abs(units["life"])) * units["ready"]
        return might


def _serves(tree: TechTree) -> Array:
    """What helps the economy, changes a fight, or leads to something else."""
    warp = tree.rules.economy.warp
    useful = {*combat_upgrades(tree), *(item.name for item in tree.speeding), warp and warp.research}
    useful |= {
        name for item in tree.items if item.kind != "building" for name in (*item.needs, *item.made_by)
    }
    return np.array(
        [
            item.role not in ("", "defence") or (item.kind != "unit" and not useful.isdisjoint(item.names))
            for item in tree.items
        ]
    )


roles = lru_cache(maxsize=64)(Roles)
