"""One player's economy. Its ledger is the same `State` that replays and bots give to a model."""

from collections.abc import Callable

import numpy as np

from mimicraft.arena.buildings import Building, Buildings, Job, Place, join
from mimicraft.arena.energy import Casters
from mimicraft.arena.mining import Field
from mimicraft.clock import parse_time
from mimicraft.errors import InputError
from mimicraft.records.game import ECONOMY, Loss, Order, Player, Score, Status
from mimicraft.records.state import State, Work
from mimicraft.rules import Item

CHORE_SECONDS, SCORE_SECONDS = 1.0, 7.0


class Economy:
    """Goes on from `state`, which may be the start of a game or any moment of one, and keeps it up to date.

    Builders are taken to have been sent ahead: work starts with the order, and their walk costs mining.
    """

    def __init__(self, state: State) -> None:
        self.state, self.rules, self._tree = state, state.rules.economy, state.tree
        if not self.rules.mineral_rates:
            raise InputError(f"the rules of {state.rules.game} {state.rules.patch} have no [economy]")
        self.orders: list[Order] = []
        self.losses: list[Loss] = []
        self.on_end: Callable[[Job, Item, Status], None] | None = None
        self.idle = 0  # workers that scout or fight
        self.gas_workers: int | None = None  # None fills every geyser
        self.patches, self.geysers = Field(self.rules.mineral_rates), Field(self.rules.gas_rates)
        self.buildings, self.casters = Buildings(state.rules), Casters(self)
        self.jobs: list[Job] = []
        self.extra_rate = 0.0  # of minerals, by what is not a worker
        self._began = {name: int(n) for name, n in zip(self._tree.names, state.standing, strict=True) if n}
        self._mines: object = None  # all that the rates depend on, as it was when they were worked out
        self._rates = 0.0, 0.0
        self._logged: dict[Job, int] = {}
        self._away, self._built, self._halls, self._chores_at = 0, 0, 0, state.time
        self._worker = next(i for i, item in enumerate(self._tree.items) if item.role == "worker")
        for item, count in zip(self._tree.items, state.standing.tolist(), strict=True):
            for _ in range(int(count)):
                self._arrive(item, None)
        self._hatcheries = {name for item in self._tree.items if item.larva for name in item.made_by}
        for hall in (halls := self.hatcheries()):
            hall.larvae = state.larvae / len(halls)
        for work in state.work:
            self._resume(work)
        if state.time == 0:
            self._leave(self.rules.first_trip, int(state.standing[self._worker]))
        self._settle()
        self._scores = [self._score()]

    def why_not(self, name: str, place: Place | None = None) -> str | None:
        """Why an order is not possible now, or None if it is."""
        return self._check(self.item(name), place)[0]

    def order(self, name: str, place: Place | None = None, source: str | None = None) -> Job:
        """By default in the best place, and from what there is most of."""
        item, state = self.item(name), self.state
        reason, place = self._check(item, place)
        if reason:
            raise InputError(f"{item.name}: {reason}")
        supply, work = float(state.supply), state.order(item.name, source)
        job = self._start(item, work, None if item.larva else place)
        if item.larva:
            job.maker = place.building if place else max(self.hatcheries(), key=lambda hall: hall.larvae)
            job.maker.larvae -= 1
        producer = job.maker.item.name if job.maker else item.made_by[0]
        if work and work.source is not None:
            producer = self._tree.names[work.source]
        number = job.building.number if job.building else None
        order = Order(state.time, item.name, supply, producer=producer, producer_id=number)
        if self._tree.names[self._worker] in item.made_by:
            walk = self.rules.far_walk if item.role == "townhall" else self.rules.walk
            stays = item.made_by[0] in self.rules.stay
            self._leave(walk if item.consumes else 2 * walk + stays * item.seconds)
        self._logged[job] = len(self.orders)
        self.orders.append(order)
        self._settle()
        return job

    def cancel(self, job: Job, status: Status = "cancelled") -> None:
        """Stop an order. One that is `destroyed` gives nothing back."""
        if job.work and job in self.jobs:
            item = self._tree.items[job.work.item]
            self._end(job, status)
            kept = (1 - self.rules.refund) * (
                status == "cancelled" and item.kind == "building" and job.end < np.inf
            )
            self.state.minerals -= kept * item.minerals
            self.state.gas -= kept * item.gas
            self._settle()

    def lose(self, name: str, building: Building | None = None) -> None:
        """Of buildings, by default the newest."""
        item = self.item(name)
        if self.state.standing[self._tree.index[item.name]] < 1:
            raise InputError(f"there is no {item.name} to lose")
        self.state.lose(item.name)
        self.losses.append(Loss(self.state.time, item.name))
        self.casters.remove(item)
        if item.kind == "building":
            building = building or next(b for b in reversed(self.buildings) if b.item is item)
            for job in [job for job in self.jobs if building in (job.building, job.addon)]:
                self._end(job, "destroyed")
            join(building, None)
            self.buildings.remove(building)
            self.patches.close(building)
            self.geysers.close(building)
            self._halls -= item.role == "townhall"
        self._settle()

    def advance(self, time: str | float) -> None:
        until = parse_time(time)
        while self.state.time < until:
            self.step(until)

    def step(self, latest: float) -> None:
        """Go on until something ends, but for a second at most, and no further than `latest`."""
        self._settle()
        soonest = min([job.end for job in self.jobs], default=np.inf)
        stop = min(latest, self._chores_at, soonest)
        self._flow(stop - self.state.time)
        self.state.advance(stop)
        for job in [job for job in self.jobs if job.end <= stop] if soonest <= stop else ():
            self._end(job, "done")
        if stop >= self._chores_at:
            self._chores_at += CHORE_SECONDS
            self.casters.charge(CHORE_SECONDS)
            self._open_warp_gates()
            if stop >= self._scores[-1].time + SCORE_SECONDS:
                self._scores.append(self._score())
        self._count_larvae()

    def record(self, name: str = "") -> Player:
        """The game so far, as a replay would give it."""
        return Player(
            name,
            self._tree.race,
            start=self._began,
            orders=[*self.orders],
            losses=[*self.losses],
            sightings=[*self.state.sightings],
            economy=np.array(self._scores, ECONOMY),
        )

    def after(self, seconds: float, then: Callable[[], None]) -> None:
        self.jobs.append(Job(self.state.time, self.state.time + seconds, then=then))

    def hatcheries(self) -> list[Building]:
        return [building for name in self._hatcheries for building in self.buildings.named(name)]

    def _score(self) -> Score:
        state = self.state
        bank = (state.minerals, state.gas, state.mineral_rate, state.gas_rate)
        return Score(
            state.time, *bank, state.standing[self._worker], state.supply, state.supply_cap, state.larvae
        )

    def item(self, name: str) -> Item:
        return self._tree.item(name)

    def _check(self, item: Item, place: Place | None) -> tuple[str | None, Place | None]:
        state, i = self.state, self._tree.index[item.name]
        if not state.unlocked()[i] and (lacking := self._tree.lacking(item, state.standing)):
            return f"needs {' and '.join(lacking)}", None
        if (
            item.consumes > 1
            and max(state.standing[self._tree.index[n]] for n in item.made_by) < item.consumes
        ):
            return f"needs {item.consumes} of {' or of '.join(item.made_by)}", None
        if state.standing[i] + state.working[i] >= self._tree.limit[i]:
            return "a player may have no more", None
        if item.role == "gas" and not state.free_geysers():
            return "needs a free geyser", None
        place = place or (self.buildings.place(item, state.time) if self._tree.queued[i] else None)
        if self._tree.queued[i] and not place:
            return f"needs a free {' or '.join(item.made_by)}", None
        if self._tree.supply[i] > max(state.supply_left, 0):
            return "needs more supply", None
        if item.larva and state.larvae < 1:
            return "needs a larva", None
        for cost, bank, resource in (
            (item.gas, state.gas, "gas"),
            (item.minerals, state.minerals, "minerals"),
        ):
            if cost > max(bank, 0):
                return f"needs {-int((bank - cost) // 1)} more {resource}", None
        return None, place

    def _start(self, item: Item, work: Work | None, place: Place | None) -> Job:
        now, warp = self.state.time, self.rules.warp
        self.jobs.append(job := Job(now, now + item.seconds, work))
        if place is None:
            return job
        building, partner = place
        job.maker = building
        if building.warps and warp:
            job.end = now + warp.seconds
            self._occupy(building, warp.cooldowns.get(item.name, item.seconds))
            return job
        seconds = item.seconds
        for upgrade in self._tree.speeding:
            if self.state.standing[self._tree.index[upgrade.name]]:
                seconds *= upgrade.speeds_up.get(building.item.name, 1)
        if partner and building.partner is not partner:
            seconds += max(building.used_until + self.rules.swap - now, 0) * (not building.jobs)
        if partner or item.is_addon:
            join(building, partner)
        job.addon = building if building.item.is_addon else partner
        job.pairs = item.kind == "unit" and not (partner and partner.item.role == "techlab")
        self._occupy(building, seconds, job)
        return job

    def _occupy(self, building: Building, seconds: float, job: Job | None = None) -> None:
        now = self.state.time
        if job is None:
            self.jobs.append(job := Job(now, now))
        job.building, job.end = building, now + self.casters.hurried(building, seconds)
        building.jobs.append(job)
        if job.addon:
            job.addon.used_until = max(job.addon.used_until, job.end)

    def _resume(self, work: Work) -> None:
        item, now = self._tree.items[work.item], self.state.time
        place = self.buildings.place(item, now) if self._tree.queued[work.item] else None
        job = self._start(item, work, place)
        job.end = max(job.end - (now - work.started), now)

    def _end(self, job: Job, status: Status) -> None:
        self.jobs.remove(job)
        if job.building:
            job.building.jobs.remove(job)
            job.building.used_until = self.state.time
        if job.then:
            job.then()
        if job.work is None:
            return
        self.state.end(job.work, status)
        if (line := self._logged.pop(job, None)) is not None:
            self.orders[line] = self.orders[line]._replace(end=self.state.time, status=status)
        item = self._tree.items[job.work.item]
        if status == "done":
            if item.role == "townhall" and not job.building:
                crowded = int(self.state.standing[self._worker]) - self.geysers.room - 2 * len(self.patches)
                self._leave(self.rules.far_walk, min(crowded, 2 * len(self.rules.patches)))
            self._leave(self.rules.first_trip, item.role == "worker")
            job.built = self._arrive(item, job.building)
        if self.on_end:
            self.on_end(job, item, status)

    def _arrive(self, item: Item, maker: Building | None) -> Building | None:
        self.casters.add(item)
        if item.kind != "building":
            return None
        if item.consumes and maker:
            maker.item = item
            return maker
        self._built += 1
        self.buildings.append(building := Building(item, self._built, larvae=1))
        if item.is_addon:
            bare = (b for b in self.buildings.named(item.made_by[0]) if not b.partner)
            join(building, maker or next(bare, None))
        elif item.role == "gas":
            self.geysers.open(self.rules.geysers[:1], building)
        elif item.role == "townhall":
            self._halls += 1
            self.patches.open(self.rules.patches if self._halls <= self.rules.bases else (), building)
        return building

    def _leave(self, seconds: float, workers: int = 1) -> None:
        def come_back() -> None:
            self._away -= workers

        if workers > 0:
            self._away += workers
            self.after(seconds, come_back)

    def _open_warp_gates(self) -> None:
        warp = self.rules.warp
        if (
            warp
            and warp.research in self._tree.index
            and self.state.standing[self._tree.index[warp.research]]
        ):
            for gateway in self.buildings.named(warp.building):
                if not (gateway.warps or gateway.jobs):
                    gateway.warps = True
                    self._occupy(gateway, warp.transform)

    def _flow(self, seconds: float) -> None:
        self.patches.dig(self.state.mineral_rate * seconds / 60)
        self.geysers.dig(self.state.gas_rate * seconds / 60)
        for hall in self.hatcheries() if self._hatcheries else ():
            hall.larvae = max(
                hall.larvae, min(hall.larvae + seconds / self.rules.larva_seconds, self.rules.larvae)
            )

    def _settle(self) -> None:
        """Work out the income and the larvae afresh, after anything has changed."""
        self.state.mineral_rate, self.state.gas_rate = self._income()
        self._count_larvae()

    def _income(self) -> tuple[float, float]:
        workers = max(int(self.state.standing.item(self._worker)) - self._away - self.idle, 0)
        mines = workers, self._halls, self.gas_workers, self.extra_rate, len(self.patches), len(self.geysers)
        if mines != self._mines:
            self._mines, self._rates = mines, self._mined_by(workers)
        return self._rates

    def _mined_by(self, workers: int) -> tuple[float, float]:
        served = self._halls * len(self.rules.geysers) * len(self.rules.gas_rates)
        wanted = workers if self.gas_workers is None else max(self.gas_workers, 0)
        # Gas buys no workers, so a player who has few keeps most of them on minerals.
        on_gas = min(self.geysers.room, served, workers // 2, wanted)
        minerals = self.patches.rate(workers - on_gas) + self.extra_rate * bool(self.patches)
        return minerals, self.geysers.rate(on_gas)

    def _count_larvae(self) -> None:
        self.state.larvae = sum([int(hall.larvae) for hall in self.hatcheries()]) if self._hatcheries else 0
