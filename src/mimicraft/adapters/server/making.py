"""The guest's commands that produce something."""

from functools import partial
from typing import NamedTuple

import numpy as np

from mimicraft.adapters.sc2.ids import BESIDE, Catalog, is_powered, needs_power
from mimicraft.adapters.server.errands import Errands
from mimicraft.adapters.server.guest import Body, Guest, Task
from mimicraft.adapters.server.plots import Plots, size_of
from mimicraft.adapters.server.refusal import require
from mimicraft.arena.buildings import Job, Place
from mimicraft.rules import Item

LONGEST_QUEUE = 5
FROM_THE_EDGE = 1.5  # cells at which a worker can begin a building


class Aim(NamedTuple):
    at: complex | None = None  # of the point, or of the target
    tag: int = 0
    queue: bool = False


class Making:
    def __init__(self, guest: Guest, catalog: Catalog, plots: Plots, errands: Errands) -> None:
        self._guest, self._catalog, self._plots, self._errands = guest, catalog, plots, errands

    def check(self, item: Item, body: Body, costs: bool) -> None:
        guest, state, building = self._guest, self._guest.state, body.building
        index = state.tree.index[item.name]
        queued = sum(other.queue.count(item) for other in guest.bodies.values())
        allowed = state.standing[index] + state.working[index] + queued < state.tree.limit[index]
        require(allowed and not state.tree.lacking(item, state.standing), "TechRequirementsNotMet")
        if building:
            require(
                not needs_power(building.item)
                or is_powered(body.at, (one.at for one in self._plots.pylons())),
                "CantTrainTooFarFromTrainPowerSource",
            )
            lab = building.partner and building.partner.item.role == "techlab"
            require(lab or "TechLab" not in item.needs, "TechRequirementsNotMet")
            require(not (building.warps and building.jobs), "Cooldown")
            require(not (item.is_addon and building.partner), "CantBuildLocationInvalid")
            changing = any(
                job.work and state.tree.items[job.work.item].kind == "building" for job in building.jobs
            )
            waiting = len(building.jobs) + len(body.queue)
            require(
                not changing and waiting < (1 if item.kind == "building" else LONGEST_QUEUE), "QueueIsFull"
            )
        if costs:
            minerals, gas = guest.bank()
            require(item.minerals <= minerals, "NotEnoughMinerals")
            require(item.gas <= gas, "NotEnoughVespene")
            require(
                state.tree.supply[index] <= max(state.supply_left, 0) and not guest.crowded, "NotEnoughFood"
            )

    def make(self, item: Item, bodies: list[Body], aim: Aim) -> None:
        guest, body = self._guest, bodies[0]
        if item.larva:
            assert body.hall
            guest.wrap(self._order(item, Place(body.hall)), "Egg", body.at, [body])
        elif not (building := body.building):
            self._build(item, body, aim) if item.kind == "building" else self._morph(item, bodies)
        elif building.warps:
            self._plots.survey().check_warp_in(at := aim.at or 0j)
            guest.wrap(self._order(item, Place(building)), item.name, at)
        elif item.kind == "building" and not item.consumes:
            require(
                aim.at is None if item.is_addon else aim.at,
                "NotSupported" if item.is_addon else "CantBuildLocationInvalid",
            )
            at = self._plots.survey().check(item, aim.at or body.at + BESIDE)
            guest.found(self._order(item, Place(building)), item, at)
        else:
            body.queue.append(item)
            self._errands.start_queue(body)

    def _order(self, item: Item, place: Place | None = None, source: str | None = None) -> Job:
        require(not self._guest.economy.why_not(item.name, place), "TechRequirementsNotMet")
        return self._guest.economy.order(item.name, place, source)

    def _morph(self, item: Item, bodies: list[Body]) -> None:
        used = [body for body in bodies if body.name == bodies[0].name][: item.consumes]
        require(len(used) == item.consumes, "NotSupported")
        self._guest.wrap(self._order(item, source=used[0].name), item.cocoon or item.name, used[0].at, used)

    def _build(self, item: Item, worker: Body, aim: Aim) -> None:
        """It is paid for at once, and refunded if the worker never gets there."""
        require(aim.at, "CantBuildLocationInvalid")
        at = self._plots.survey().check(item, aim.at or 0)
        if not aim.queue:
            self._guest.call_off(worker)
        job = self._order(item)
        job.end = np.inf
        reach, target = size_of(item) / 2 + FROM_THE_EDGE, aim.tag * (item.role == "gas")
        found = partial(self._found, job, item, worker, at)
        self._errands.assign(
            [worker], Task(self._catalog.ability[item.name], "move", at, target, reach, found, job), aim.queue
        )

    def _found(self, job: Job, item: Item, worker: Body, at: complex) -> None:
        guest, now = self._guest, self._guest.state.time
        self._plots.survey().check(item, at)
        assert job.work
        job.work, job.start, job.end = guest.state.retime(job.work, now), now, now + item.seconds
        guest.found(job, item, at)
        if item.consumes:
            guest.discard(worker)
