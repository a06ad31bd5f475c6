"""One seat: its economy's orders become things on the battlefield, and their deaths come back as losses."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from mimicraft.agent.observation import Orders
from mimicraft.arena.buildings import Building, Job
from mimicraft.arena.combat.layout import MINE
from mimicraft.arena.economy import Economy
from mimicraft.arena.games.battlefield import SLOTS, Battlefield
from mimicraft.arena.games.maps import Arena, turned
from mimicraft.arena.games.placement import Placement
from mimicraft.records.game import Status
from mimicraft.records.state import State
from mimicraft.rules import Item
from mimicraft.rules.combat import combat_rules

BY_A_BASE = 20  # workers


@dataclass(eq=False)
class Piece:
    """A unit or a building. `spot` is a building's place as `Placement` has it."""

    item: Item
    slot: int
    tag: int
    spot: complex | None = None
    job: Job | None = None  # while it is being built
    building: Building | None = None
    untold: list[tuple[str, float]] = field(default_factory=list)  # what it has been since the enemy saw it


class Forces:
    kind = Economy

    def __init__(self, state: State, seat: int, arena: Arena, battlefield: Battlefield) -> None:
        self.economy, self.seat, self._arena, self._field = self.kind(state), seat, arena, battlefield
        self.economy.on_end = self._ended
        self.pieces: dict[int, Piece] = {}  # by slot
        self._fighters, self._placement = combat_rules(state.rules.game).fighters, Placement(arena)
        self._houses: dict[Building, Piece] = {}
        self._sites: dict[Job, Piece] = {}
        self._cocoons: dict[Job, complex] = {}
        self._miners: dict[int, None] = {}  # tags, in order
        self._off_work: set[int] = set()
        for building in self.economy.buildings:
            hall = self._erect(building.item, arena.bases[0].at, 0)
            hall.building, self._houses[building] = building, hall
        for item, count in zip(state.tree.items, state.standing.tolist(), strict=True):
            for number in range(int(count) * (item.kind == "unit")):
                self._muster(item, turned(arena.bases[0].mineral_line[number % BY_A_BASE], seat))

    @property
    def razed(self) -> bool:
        return not self._placement.taken

    @property
    def crowded(self) -> bool:
        """Whether all that is on its way would fill the battlefield's slots."""
        return len(self.pieces) + 2 * len(self.economy.state.work) >= SLOTS - 2

    def obey(self, orders: Orders) -> None:
        economy = self.economy
        for name in orders.produce:
            self._produce(name)
        economy.gas_workers = round(orders.gas_share * economy.geysers.room)
        for command in orders.commands:
            tags = np.ravel(command.units).tolist()
            if command.action == "mine":
                self._mine([tag for tag in tags if tag in self._off_work])
                continue
            self._field.command(self.seat, command)
            for tag in self._miners.keys() & tags:
                del self._miners[tag]
                self._off_work.add(tag)
        economy.idle = len(self._off_work)

    def lose(self, slot: int) -> None:
        piece = self.pieces[slot]
        if piece.job:
            self.economy.cancel(piece.job, "destroyed")
        else:
            self.economy.lose(piece.item.name, piece.building)
            self._remove(piece)

    def _produce(self, name: str) -> None:
        economy = self.economy
        if economy.why_not(name) or self.crowded:
            return
        item = economy.item(name)
        erects = item.kind == "building" and not (
            item.consumes and economy.state.tree.queued[economy.state.tree.index[item.name]]
        )
        spot = self._placement.find(item, self._fighters[item.name].size, None) if erects else None
        if erects and spot is None:
            return
        job = economy.order(name)
        assert job.work
        if (
            job.work.source is not None
            and (source := economy.state.tree.items[job.work.source]).kind == "unit"
        ):
            for _ in range(item.consumes):
                used = next(piece for piece in reversed(self.pieces.values()) if piece.item is source)
                self._cocoons[job] = self._field.place_of(used.slot)
                self._remove(used)
        if spot is not None:
            if item.is_addon and job.building:
                spot = self._placement.find(item, 2, self._houses[job.building].spot) or spot
            self._sites[job] = site = self._erect(item, spot, item.seconds)
            site.job = job

    def _ended(self, job: Job, item: Item, status: Status) -> None:
        site, cocoon = self._sites.pop(job, None), self._cocoons.pop(job, None)
        if status != "done":
            if site:
                self._remove(site)
        elif site:
            assert job.built
            site.job, site.building, self._houses[job.built] = None, job.built, site
            if item.role == "townhall":
                self._mine([*self._miners])
        elif item.kind == "upgrade":
            self._field.upgrade(self.seat, item.name)
        elif item.kind == "building":
            assert job.built
            piece = self._houses[job.built]
            piece.item = item
            piece.untold.append((item.name, job.start))
            self._field.turn(piece.slot, item.name)
        elif item.name in self._fighters:
            for number in range(item.count):
                self._muster(item, (cocoon or self._door(job)) + 0.1 * number)

    def _door(self, job: Job) -> complex:
        """In the lane north of its maker; where that has gone meanwhile, at the main."""
        maker = self._houses.get(job.maker) if job.maker else None
        if maker is None or maker.spot is None:
            return turned(self._arena.bases[0].at + 3.5j, self.seat)
        return turned(maker.spot + (self._fighters[maker.item.name].size / 2 + 1) * 1j, self.seat)

    def _erect(self, item: Item, spot: complex, seconds: float) -> Piece:
        at = turned(spot, self.seat)
        piece = Piece(item, *self._field.add(self.seat, item.name, at, seconds), spot)
        piece.untold.append((item.name, self.economy.state.time))
        self.pieces[piece.slot], self._placement.taken[spot] = piece, item
        self._field.floor.build(at, self._footprint(item, spot))
        return piece

    def _footprint(self, item: Item, spot: complex) -> int:
        """A town hall for which there is no base takes a lot like any other building."""
        size = self._fighters[item.name].size
        return size if any(base.at == spot for base in self._arena.bases) else min(size, 3)

    def _muster(self, item: Item, at: complex) -> Piece:
        piece = Piece(item, *self._field.add(self.seat, item.name, at))
        self.pieces[piece.slot] = piece
        if item.role == "worker":
            self._mine([piece.tag])
        return piece

    def _remove(self, piece: Piece) -> None:
        del self.pieces[piece.slot]
        self._field.remove(piece.slot)
        self._miners.pop(piece.tag, None)
        self._off_work.discard(piece.tag)
        self.economy.idle = len(self._off_work)
        if piece.building:
            del self._houses[piece.building]
        if piece.spot is not None:
            del self._placement.taken[piece.spot]
            self._field.floor.clear(turned(piece.spot, self.seat))
            if piece.item.role == "townhall":
                self._mine([*self._miners])

    def _mine(self, tags: Iterable[int]) -> None:
        """Workers are dealt out over the finished bases."""
        if not (tags := list(tags)):
            return
        halls = {piece.spot for piece in self._houses.values()}
        bases = [base for base in self._arena.bases if base.at in halls] or self._arena.bases[:1]
        for tag in tags:
            self._miners.pop(tag, None)
        turns = range(len(self._miners), len(self._miners) + len(tags))
        lines = [(bases[turn % len(bases)].mineral_line, turn // len(bases)) for turn in turns]
        to = np.array([turned(line[at % len(line)], self.seat) for line, at in lines])
        self._miners |= dict.fromkeys(tags)
        self._off_work -= set(tags)
        self._field.send(self.seat, MINE, np.array(tags, np.int64), to)
