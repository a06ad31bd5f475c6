"""What players spend energy on to help their economy: MULEs, injects and Chrono Boost."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from mimicraft.agent.upkeep import boost_worth
from mimicraft.arena.buildings import Building, Job
from mimicraft.rules import Item
from mimicraft.rules.economy import Ability

if TYPE_CHECKING:
    from mimicraft.arena.economy import Economy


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

    def leave_to_the_player(self) -> None:
        """From now on nobody casts unasked."""
        self._abilities, self._casters = {}, []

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
                caster.energy -= caster.ability.energy
                self.mine(caster.ability)
            elif caster.ability.larvae:
                now = self._economy.state.time
                if hall := next((h for h in self._economy.hatcheries() if h.injected_until <= now), None):
                    caster.energy -= caster.ability.energy
                    self.inject(caster.ability, hall)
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
        self.hasten(caster.ability, building)
        return True

    def _most_worth_boosting(self) -> Job | None:
        state = self._economy.state

        def worth(job: Job) -> float:
            if not (job.work and job.building) or job.building.boosted_until > state.time:
                return 0
            return boost_worth(state.tree.items[job.work.item], job.end - state.time, state)

        best = max(self._economy.jobs, key=worth, default=None)
        return best if best and worth(best) else None

    def mine(self, ability: Ability) -> None:
        def add(rate: float) -> None:
            self._economy.extra_rate += rate

        trip = self._economy.rules.first_trip
        rate = 60 * ability.minerals / (ability.seconds - trip)
        self._economy.after(trip, partial(add, rate))
        self._economy.after(ability.seconds, partial(add, -rate))

    def inject(self, ability: Ability, hall: Building) -> None:
        economy = self._economy

        def spawn() -> None:
            hall.larvae = min(hall.larvae + ability.larvae, economy.rules.most_larvae)

        hall.injected_until = max(hall.injected_until, economy.state.time) + ability.seconds
        economy.after(hall.injected_until - economy.state.time, spawn)

    def hasten(self, ability: Ability, building: Building) -> None:
        now = self._economy.state.time
        left = max(building.boosted_until - now, 0)
        building.boosted_until = now + ability.seconds
        for job in building.jobs:
            job.end = now + self.hurried(
                building, job.end - now + (self._boost - 1) * min(left, job.end - now)
            )
