"""The client's seat. Where the arena's own players order items, it commands each unit and building."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from mimicraft.adapters.sc2.ids import BESIDE, type_id
from mimicraft.adapters.sc2.walks import cell
from mimicraft.adapters.server.scenery import Deposit
from mimicraft.arena.buildings import Building, Job
from mimicraft.arena.economy import Economy
from mimicraft.arena.games.battlefield import Battlefield
from mimicraft.arena.games.forces import Forces, Piece
from mimicraft.arena.games.maps import SIZE, Arena, turned
from mimicraft.records.game import Status
from mimicraft.records.state import State
from mimicraft.rules import Item

OWN_TAGS = 1 << 32
DOORS = np.exp(1j * np.pi / 4 * np.array([2, 6, 0, 4, 1, 3, 5, 7]))


@dataclass(eq=False)
class Task:
    """An order in a unit's queue. It goes to `at`, and once within `reach` does `then`."""

    ability: int
    action: str  # move, attack_move, attack, hold, gather or fly
    at: complex | None = None
    target: int = 0  # a tag
    reach: float = 0
    then: Callable[[], None] | None = None
    job: Job | None = None  # of the building that it is to put up, or to finish
    deposit: Deposit | None = None
    begun: bool = False
    mark: tuple[float, complex] = 0, 0j  # when and where its headway was last checked
    way: list[complex] = field(default_factory=list)  # round buildings


@dataclass(eq=False)
class Body:
    """Whatever has a tag. One with no piece, such as an egg, cannot be fought."""

    tag: int
    piece: Piece | None
    at: complex
    form: str = ""  # its type, where that is not its item's
    tasks: list[Task] = field(default_factory=list)
    queue: list[Item] = field(default_factory=list)  # paid for, and not yet begun
    rally: Task | None = None
    energy: tuple[float, float] | None = None  # for the economy's abilities, and when it was so much
    job: Job | None = None  # of which it is the egg, the cocoon or the warp-in
    hall: Building | None = None  # a larva's
    since: float = 0  # for a tumour, infinite once it has spread

    @property
    def building(self) -> Building | None:
        return self.piece.building if self.piece else None

    @property
    def name(self) -> str:
        if self.form or not self.piece:
            return self.form
        building = self.piece.building
        if building and building.item.is_addon:
            return (building.partner.item.name if building.partner else "") + building.item.counts_as[0]
        return "WarpGate" if building and building.warps else self.piece.item.name


class HandEconomy(Economy):
    """Its workers really walk, so income is told to it."""

    income = 0.0, 0.0

    def _income(self) -> tuple[float, float]:
        return self.income[0] + self.extra_rate, self.income[1]

    def _leave(self, seconds: float, workers: int = 1) -> None:
        pass


class Guest(Forces):
    kind = HandEconomy
    economy: HandEconomy

    def __init__(self, state: State, seat: int, arena: Arena, battlefield: Battlefield) -> None:
        self.bodies: dict[int, Body] = {}
        self.of_slot: dict[int, Body] = {}
        self.dead: list[int] = []  # tags, since the last observation
        self._tags, self._heir = count(OWN_TAGS + 1), 0  # the tag of the cocoon that is opening
        self._rally: Task | None = None  # of the unit that is coming out
        super().__init__(state, seat, arena, battlefield)
        self.economy.casters.leave_to_the_player()
        battlefield.battle["by_hand"][seat] = True
        battlefield.fight_by([seat != 0, seat != 1])
        self.state, self.field = state, battlefield
        for body in self.bodies.values():
            self._charge(body)

    @property
    def razed(self) -> bool:
        return not any(piece.item.kind == "building" for piece in self.pieces.values())

    def add(self, piece: Piece | None, at: complex, form: str = "", tag: int = 0) -> Body:
        body = Body(tag or next(self._tags), piece, at, form, since=self.economy.state.time)
        self.bodies[body.tag] = body
        if piece:
            self.of_slot[piece.slot] = body
        return body

    def of_building(self, building: Building | None) -> Body | None:
        piece = self._houses.get(building) if building else None
        return self.of_slot[piece.slot] if piece else None

    def site_of(self, job: Job | None) -> Body | None:
        piece = self._sites.get(job) if job else None
        return self.of_slot[piece.slot] if piece else None

    def type_of(self, body: Body) -> int:
        if body.piece and body.piece.item.kind == "unit":
            form = self.field.combat.roster.fighters[self.field.units["kind"][body.piece.slot]]
            return type_id(form.name) or type_id(body.name)
        return type_id(body.name)

    def energy(self, body: Body) -> float:
        if not body.energy:
            return 0
        (had, then), rules = body.energy, self.economy.rules
        return min(had + rules.energy_rate * (self.state.time - then), rules.most_energy)

    def bank(self) -> tuple[float, float]:
        """Less what has been paid into queues."""
        queued = [item for body in self.bodies.values() for item in body.queue]
        return self.state.minerals - sum(i.minerals for i in queued), self.state.gas - sum(
            i.gas for i in queued
        )

    def found(self, job: Job, item: Item, at: complex) -> None:
        self._sites[job] = site = self._erect(item, turned(at, self.seat), item.seconds)
        site.job = job
        for body in self.of_slot.values():  # whoever stands there steps aside
            if body.piece and body.piece.item.kind == "unit" and not self._fighters[body.name].flies:
                off = body.at - at
                if max(abs(off.real), abs(off.imag)) < self._fighters[item.name].size / 2:
                    self.put(body, self._outside(at, item))

    def put(self, body: Body, at: complex) -> None:
        assert body.piece
        unit, body.at = self._field.units[body.piece.slot], at
        unit["x"], unit["y"] = at.real, at.imag

    def wrap(self, job: Job, form: str, at: complex, used: Iterable[Body] = ()) -> None:
        """Units that turn into an egg, a cocoon or an Archon. The first one's tag lives on."""
        tags = [body.tag for body in used]
        for tag in tags:
            self.discard(self.bodies[tag])
        self.add(None, at, form, tags[0] if len(tags) == 1 else 0).job, self._cocoons[job] = job, at

    def discard(self, body: Body) -> None:
        """Without its dying."""
        if body.piece:
            self._remove(body.piece)
        else:
            del self.bodies[body.tag]

    def call_off(self, body: Body) -> None:
        tasks, body.tasks = body.tasks, []
        for task in tasks:
            if task.job and task.job.end == np.inf:
                self.economy.cancel(task.job)

    def lose(self, slot: int) -> None:
        self.call_off(body := self.of_slot[slot])
        self.dead.append(body.tag)
        super().lose(slot)

    def cancel(self, body: Body) -> None:
        assert body.piece and body.piece.job
        item = body.piece.item
        self.dead.append(body.tag)
        self.economy.cancel(body.piece.job)
        if item.consumes:
            self._muster(self.state.rules.items[item.made_by[0]], body.at)

    def take_off(self, body: Body, form: str) -> None:
        """For a building that lifts, or is lowered: units can pass."""
        assert body.piece and body.piece.spot is not None
        self._field.floor.clear(body.at)
        del self._placement.taken[body.piece.spot]
        body.form, body.piece.spot = form, None

    def set_down(self, body: Body) -> None:
        assert body.piece
        body.form, body.piece.spot = "", turned(body.at, self.seat)
        self._placement.taken[body.piece.spot] = body.piece.item
        self._field.floor.build(body.at, self._footprint(body.piece.item, 0))

    def beside(self, at: complex) -> Building | None:
        """The add-on of a building that stands at a place."""
        pieces = (body.piece for body in self.of_slot.values() if abs(body.at - at - BESIDE) < 0.1)
        return next((piece.building for piece in pieces if piece and piece.item.is_addon), None)

    def _charge(self, body: Body) -> None:
        for ability in self.economy.rules.abilities.values():
            if body.name == ability.caster and not body.energy:
                body.energy = ability.start, self.economy.state.time

    def _ended(self, job: Job, item: Item, status: Status) -> None:
        maker = self.of_building(job.maker)
        for body in [body for body in self.bodies.values() if body.job is job]:
            self.discard(body)
            self._heir = body.tag
        rally = maker.rally if maker and maker.name != "WarpGate" else None
        self._rally = rally if rally and (item.role == "worker" or not rally.deposit) else None
        super()._ended(job, item, status)
        self._rally, self._heir = None, 0
        if built := self.of_building(job.built):
            self._charge(built)

    def _door(self, job: Job) -> complex:
        if not (job.maker and (maker := self.of_building(job.maker))):
            return super()._door(job)
        return self._outside(maker.at, job.maker.item)

    def _outside(self, at: complex, building: Item) -> complex:
        doors = (at + DOORS * (self._fighters[building.name].size / 2 + 1.2)).tolist()
        room = self._field.floor.room[0]
        return complex(
            max(doors, key=lambda door: min(room[cell(door)], 1) if door.real < SIZE > door.imag else 0)
        )

    def _erect(self, item: Item, spot: complex, seconds: float) -> Piece:
        piece = super()._erect(item, spot, seconds)
        self.add(piece, turned(spot, self.seat))
        return piece

    def _footprint(self, item: Item, spot: complex) -> int:
        return self._fighters[item.name].size

    def _muster(self, item: Item, at: complex) -> Piece:
        self._charge(body := self.add(piece := super()._muster(item, at), at, tag=self._heir))
        body.tasks, self._heir = [replace(self._rally)] if self._rally else [], 0
        return piece

    def _remove(self, piece: Piece) -> None:
        self.call_off(body := self.of_slot.pop(piece.slot))
        del self.bodies[body.tag]
        super()._remove(piece)

    def _mine(self, tags: Iterable[int]) -> None:
        pass
