"""The guest's units and buildings going through their orders."""

from collections import Counter
from dataclasses import replace

import numpy as np

from mimicraft.adapters.sc2.ids import ability_id
from mimicraft.adapters.sc2.walks import cell
from mimicraft.adapters.server.detours import Detours
from mimicraft.adapters.server.guest import Body, Guest, Task
from mimicraft.adapters.server.plots import Plots
from mimicraft.adapters.server.refusal import Refused
from mimicraft.adapters.server.scenery import Deposit, Mines, Scenery
from mimicraft.arena.buildings import Job, Place
from mimicraft.arena.combat import layout
from mimicraft.arena.games.battlefield import SLOTS, TASKS
from mimicraft.arena.games.forces import Piece
from mimicraft.rules import Item

AT_WORK, BY_A_HALL = 9, 10  # cells from its base
FLIES = 1.31  # cells a second, for a building
LIFTS = 3.0  # seconds to take off and to land
THERE = 0.4  # cells


class Errands:
    def __init__(self, guest: Guest, scenery: Scenery, plots: Plots, enemies: dict[int, Piece]) -> None:
        self._guest, self._scenery, self._enemies, self._mines = guest, scenery, enemies, Mines()
        self.failed: list[
            tuple[int, int, int]
        ] = []  # tags, abilities and results, since the last observation
        self.crews = Counter[int]()  # workers by the tag of their town hall or gas building
        self.wells: dict[complex, Body] = {}
        self._time, self._detours = 0.0, Detours(guest, plots)
        (hall,) = (body for body in guest.bodies.values() if body.building)
        patches = self.patches(hall.at)
        workers = [body for body in guest.bodies.values() if body.piece and body.piece.item.role == "worker"]
        for number, worker in enumerate(workers):
            worker.tasks = [self.gathering(patches[number % len(patches)])]
        hall.rally = self.gathering(patches[len(patches) // 2])
        self.run()

    def patches(self, near: complex) -> list[Deposit]:
        deposits = self._scenery.deposits.values()
        return [one for one in deposits if abs(one.at - near) < BY_A_HALL and not one.is_gas and one.left]

    def gathering(self, deposit: Deposit, target: int = 0) -> Task:
        worker = next(item.name for item in self._guest.state.tree.items if item.role == "worker")
        at = deposit.at + (2.6 if deposit.is_gas else 1.4) * (deposit.base - deposit.at) / abs(
            deposit.base - deposit.at
        )
        return Task(
            ability_id(f"HARVEST_GATHER_{worker}"), "gather", at, target or deposit.tag, deposit=deposit
        )

    def assign(self, bodies: list[Body], task: Task, queue: bool) -> None:
        """A group that is sent to one place spreads out round it."""
        for body in bodies:
            if not queue:
                self._guest.call_off(body)
            elif body.tasks and body.tasks[-1].action in ("gather", "hold"):  # which would never end
                body.tasks.pop()
            body.tasks.append(replace(task))
        if starting := [body for body in bodies if len(body.tasks) == 1]:
            self._begin(starting)

    def stop(self, body: Body) -> None:
        self._guest.call_off(body)
        self._stand(body)

    def _stand(self, body: Body) -> None:
        if body.piece and body.piece.item.kind == "unit":
            self._send([body], layout.CHARGE, body.at)

    def _send(self, bodies: list[Body], task: int, to: complex, target: int = -1) -> None:
        pieces = [body.piece for body in bodies if body.piece]
        field, tags = self._guest.field, np.array([piece.tag for piece in pieces])
        field.send(self._guest.seat, task, tags, np.array([to]), np.array([target]))
        if task == layout.GO and len(pieces) == 1 and field.floor.room[0][cell(to)]:
            field.units["slack"][pieces[0].slot] = 0  # or it would stop well short, beside a building

    def _begin(self, bodies: list[Body]) -> None:
        for body in bodies:
            body.tasks[0].begun = True
        task, guest = bodies[0].tasks[0], self._guest
        if task.action == "attack":
            if victim := self._enemies.get(task.target):
                self._send(bodies, layout.HUNT, 0j, guest.field.units["tags"][victim.slot, guest.seat])
        elif task.action != "fly":
            self._send(bodies, layout.MINE if task.deposit else TASKS[task.action], task.at or 0j)

    def run(self) -> None:
        """After each step of the battlefield."""
        guest = self._guest
        seconds, self._time = guest.state.time - self._time, guest.state.time
        first = guest.seat * SLOTS
        units = guest.field.units[first : first + guest.field.battle["used"][guest.seat]]
        places = (units["x"] + 1j * units["y"]).tolist()
        # One that has just been sent has not been given its first step yet.
        rests = ((units["order"] == layout.HOLD) & (units["target"] < 0) & ~units["stirred"]).tolist()
        walks = ((units["order"] == layout.MOVE) & ~units["flies"] & (units["nearest"] < 0)).tolist()
        houses = [body for body in guest.of_slot.values() if body.building]
        self.wells = {body.at: body for body in houses if body.piece and body.piece.item.role == "gas"}
        halls = [
            body for body in houses if body.piece and body.piece.item.role == "townhall" and not body.form
        ]
        miners: list[tuple[Body, Deposit]] = []
        tended = set()
        for slot, body in list(guest.of_slot.items()):
            body.at = places[slot - first] if slot - first < len(places) else body.at
            if body.queue:
                self.start_queue(body)
            if not body.tasks or body.tag not in guest.bodies:
                continue
            task = body.tasks[0]
            if not task.begun:
                self._begin([body])
            elif (task.way or walks[slot - first]) and task.at and (to := self._detours.steer(body, task)):
                self._send([body], layout.GO, to) if task.way else self._begin([body])
            elif self._over(body, task, rests[slot - first] and not task.way, seconds) and task in body.tasks:
                body.tasks.remove(task)
                self._begin([body]) if body.tasks else self._stand(body)
            elif task.job and not task.then and abs(body.at - (task.at or 0)) < task.reach + 1:
                tended.add(task.job)
            if task.deposit and task in body.tasks:
                miners.append((body, task.deposit))
        self._mine(miners, halls)
        self._stall(tended, seconds)
        self.hatch()

    def _over(self, body: Body, task: Task, rests: bool, seconds: float) -> bool:
        guest = self._guest
        if deposit := task.deposit:
            if deposit.is_gas:
                return not (deposit.left and deposit.at in self.wells)
            if not deposit.left and (others := self.patches(deposit.base)):
                body.tasks[0] = self.gathering(others[body.tag % len(others)])
            return not deposit.left
        if task.action == "attack":
            assert body.piece
            return bool(guest.field.units["task"][body.piece.slot] != layout.HUNT)
        if task.action == "hold" or task.at is None:
            return False
        if task.action == "fly":
            if not self._flown(body, task, seconds):
                return False
        elif not (task.then or task.job):
            return rests or abs(body.at - task.at) < THERE
        elif abs(body.at - task.at) > task.reach and not (rests and abs(body.at - task.at) < task.reach + 3):
            return False
        if then := task.then:
            task.then, task.reach = None, max(task.reach, abs(body.at - task.at))
            try:
                then()
            except Refused as refusal:
                self.failed.append((body.tag, task.ability, refusal.result))
                if task.job:
                    guest.economy.cancel(task.job)
            task.way = []
            if body.tag in guest.bodies and task.action != "fly":
                self._send([body], layout.GO, body.at)
        stays = body.name in guest.economy.rules.stay
        return not (stays and task.job and task.job in guest.economy.jobs)

    def _flown(self, body: Body, task: Task, seconds: float) -> bool:
        assert task.at is not None
        way = task.at - body.at
        self._guest.put(
            body, task.at if abs(way) <= FLIES * seconds else body.at + way / abs(way) * FLIES * seconds
        )
        task.reach += seconds * (way == 0)
        return body.at == task.at and (not task.then or task.reach >= LIFTS)

    def _mine(self, miners: list[tuple[Body, Deposit]], halls: list[Body]) -> None:
        """A worker mines once it is at its base, if a town hall stands there."""
        self.crews.clear()
        working = []
        served = {
            base: next((h for h in halls if abs(h.at - base) < BY_A_HALL / 2), None)
            for base in {d.base for _, d in miners}
        }
        for body, deposit in miners:
            hall = served[deposit.base]
            if host := self.wells.get(deposit.at) if deposit.is_gas else hall:
                self.crews[host.tag] += 1
            if hall and abs(body.at - deposit.base) < AT_WORK:
                working.append(deposit)
        self._guest.economy.income = self._mines.work(working, self._time)

    def _stall(self, tended: set[Job], seconds: float) -> None:
        """A building whose worker must stay with it waits for one."""
        guest = self._guest
        for body in guest.of_slot.values():
            piece = body.piece
            if (
                piece
                and (job := piece.job)
                and job not in tended
                and piece.item.made_by[0] in guest.economy.rules.stay
            ):
                job.start, job.end = job.start + seconds, job.end + seconds
                guest.field.units["unbuilt"][piece.slot] += seconds

    def has_room(self, body: Body, item: Item) -> bool:
        assert body.building
        jobs, partner = body.building.jobs, body.building.partner
        paired = (
            item.kind == "unit" and partner and partner.item.role == "reactor" and all(j.pairs for j in jobs)
        )
        return len(jobs) < 1 + bool(paired)

    def start_queue(self, body: Body) -> None:
        economy, building = self._guest.economy, body.building
        assert building
        if building.warps:
            body.queue.clear()
        while body.queue and self.has_room(body, item := body.queue[0]):
            place = Place(building)
            if economy.why_not(item.name, place) or self._guest.crowded:
                return
            economy.order(body.queue.pop(0).name, place)

    def hatch(self) -> None:
        """As many larvae as the economy has."""
        guest = self._guest
        if not guest.state.tree.larva.any():
            return
        wanted = {hall: int(hall.larvae) for hall in guest.economy.hatcheries()}
        for larva in [body for body in guest.bodies.values() if body.hall]:
            assert larva.hall
            wanted[larva.hall] = wanted.get(larva.hall, 0) - 1
            if wanted[larva.hall] < 0:
                guest.discard(larva)
        for hall, missing in wanted.items():
            if missing > 0 and (home := guest.of_building(hall)):
                for _ in range(missing):
                    larva = guest.add(None, home.at, "Larva")
                    larva.hall, larva.at = hall, home.at + 3.2 * np.exp(1j * (larva.tag % 9 * 0.25 - 2.6))
