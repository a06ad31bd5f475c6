"""What players spend energy on to help their economy: MULEs, injects and Chrono Boost."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from mimicraft.arena.buildings import Building, Job
from mimicraft.rules import Item
from mimicraft.rules.economy import Ability

if TYPE_CHECKING:
    from mimicraft.arena.economy import Economy

WORTH_BOOSTING = 10  # seconds left
SUPPLY_FOR_BOOST = 3  # a boost is wasted on a building that is about to be blocked


@dataclass
class Caster:
    item: Item
    ability: Ability
    energy: float
    kept: float = 0  # the energy that does not go on its ability


class Casters:
    """Each casts as soon as it can. With `auto_boost` off, Chrono Boost waits to be asked for."""

    def __init__(self, economy: "Economy") -> None:
        self._economy, self.auto_boost = economy, True
        self._abilities = {ability.caster: ability for ability in economy.rules.abilities.values()}
        self._casters: list[Caster] = []
        self._boost = max(item.boost for item in economy.state.tree.items)

    def add(self, item: Item) -> None:
        if ability := self._abilities.get(item.name):
            self._casters.append(Caster(item, ability, ability.start))

    def remove(self, item: Item) -> None:
        if lost := next((caster for caster in self._casters if caster.item is item), None):
            self._casters.remove(lost)

    def charge(self, seconds: float) -> None:
        rules = self._economy.rules
        for caster in self._casters:
            gained = rules.energy_rate * caster.ability.share * seconds
            caster.energy = min(caster.energy + gained, rules.most_energy)
            caster.kept = min(caster.kept + rules.energy_rate * seconds - gained, rules.most_energy)
            if caster.energy < caster.ability.energy:
                continue
            if caster.ability.minerals:
                self._mine(caster)
            elif caster.ability.larvae:
                self._inject(caster)
            elif self.auto_boost and (job := self._most_worth_boosting()):
                self.boost(job)

    def scan(self) -> bool:
        """Pay for one, if a caster that keeps energy for scans has enough."""
        for caster in self._casters:
            short = caster.ability.energy - caster.kept
            if caster.ability.share < 1 and short <= caster.energy:
                caster.energy, caster.kept = caster.energy - max(short, 0), max(-short, 0)
                return True
        return False

    def hurried(self, building: Building, seconds: float) -> float:
        """How long so much work takes there from now."""
        boosted = max(building.boosted_until - self._economy.state.time, 0)
        return max(seconds / self._boost, seconds - (self._boost - 1) * boosted)

    def boost(self, job: Job) -> bool:
        """Cast on a job's building, if there is the energy and it is not boosted already."""
        now, building = self._economy.state.time, job.building
        able = (c for c in self._casters if c.item.boost > 1 and c.energy >= c.ability.energy)
        if not building or building.boosted_until > now or not (caster := next(able, None)):
            return False
        caster.energy -= caster.ability.energy
        building.boosted_until = now + caster.ability.seconds
        job.end = now + self.hurried(building, job.end - now)
        return True

    def _most_worth_boosting(self) -> Job | None:
        """Research and costly units first, then workers."""
        state = self._economy.state

        def worth(job: Job) -> float:
            if not (job.work and job.building) or job.building.boosted_until > state.time:
                return 0
            item, left = state.tree.items[job.work.item], job.end - state.time
            if item.role == "worker":
                return left * (left > WORTH_BOOSTING and state.supply_left >= SUPPLY_FOR_BOOST)
            return (item.minerals + 2 * item.gas) * (left > 2 * WORTH_BOOSTING)

        best = max(self._economy.jobs, key=worth, default=None)
        return best if best and worth(best) else None

    def _mine(self, caster: Caster) -> None:
        def add(rate: float) -> None:
            self._economy.extra_rate += rate

        ability, trip = caster.ability, self._economy.rules.first_trip
        rate = 60 * ability.minerals / (ability.seconds - trip)
        caster.energy -= ability.energy
        self._economy.after(trip, partial(add, rate))
        self._economy.after(ability.seconds, partial(add, -rate))

    def _inject(self, caster: Caster) -> None:
        economy, ability = self._economy, caster.ability
        hall = next((h for h in economy.hatcheries() if h.injected_until <= economy.state.time), None)
        if hall:

            def spawn() -> None:
                hall.larvae = min(hall.larvae + ability.larvae, economy.rules.most_larvae)

            caster.energy -= ability.energy
            hall.injected_until = economy.state.time + ability.seconds
            economy.after(ability.seconds, spawn)
