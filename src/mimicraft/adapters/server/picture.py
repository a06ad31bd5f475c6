"""The answer to `observation`: what the guest has, and what it sees."""

from typing import Any

import numpy as np
from s2clientprotocol import raw_pb2, sc2api_pb2

from mimicraft.adapters.sc2.ids import (
    BOOSTED,
    INJECTED,
    LOOPS,
    POWER,
    STIMMED,
    Catalog,
    is_powered,
    needs_power,
    type_id,
)
from mimicraft.adapters.sc2.walks import cell
from mimicraft.adapters.server.errands import Errands
from mimicraft.adapters.server.guest import Body, Guest, Task
from mimicraft.adapters.server.plots import Plots, discs
from mimicraft.adapters.server.scenery import MARGIN, Deposit, Scenery, image, shown
from mimicraft.arena.buildings import Job
from mimicraft.arena.combat.sight import SCAN_RADIUS, SITE_SIGHT
from mimicraft.arena.games.battlefield import SLOTS
from mimicraft.arena.games.forces import Piece
from mimicraft.arena.games.game import Match
from mimicraft.arena.games.maps import SIZE

GUEST, ENEMY, NEUTRAL = 1, 2, 16  # players' ids
ENEMY_TAGS = 2 << 32
IN_THE_REFINERY = 1.4  # seconds
COLUMNS = ["kind", "x", "y", "health", "shields", "energy", "cooldown", "victim", "seen"]
PLAIN = {"facing": 0, "is_on_screen": False, "is_blip": False}
ALIVE = {"is_selected": False, "is_hallucination": False, "armor_upgrade_level": 0, "shield_upgrade_level": 0}


class Picture:
    def __init__(
        self,
        match: Match,
        guest: Guest,
        scenery: Scenery,
        plots: Plots,
        errands: Errands,
        enemies: dict[int, Piece],
    ) -> None:
        self._match, self._guest, self._scenery, self._plots = match, guest, scenery, plots
        self._errands, self._enemies, self._catalog = errands, enemies, Catalog(guest.state.rules)
        self._snapshots: dict[int, Any] = {}
        self._explored = np.zeros((SIZE, SIZE), bool)
        self._deposits: dict[int, tuple[int, bytes]] = {}  # as last written, with what was left
        self._blanks: dict[tuple[str, int], Any] = {}

    @property
    def known(self) -> set[Piece]:
        return {self._enemies[tag] for tag in self._snapshots}

    def observe(self, loop: int) -> Any:
        answer, guest, state = sc2api_pb2.ResponseObservation(), self._guest, self._guest.state
        observation, raw = answer.observation, answer.observation.raw_data
        observation.game_loop = loop
        used = [seat * SLOTS + np.arange(count) for seat, count in enumerate(guest.field.battle["used"])]
        rows = dict(
            zip(
                (slots := np.concatenate(used)).tolist(),
                guest.field.units[COLUMNS][slots].tolist(),
                strict=True,
            )
        )
        self._own(raw, rows)
        self._theirs(raw, rows)
        visible = self._sight(rows)
        raw.MergeFromString(b"".join(self._deposit(one, visible) for one in self._scenery.deposits.values()))
        raw.map_state.MergeFrom(
            raw_pb2.MapState(
                visibility=image(visible.astype(np.uint8) + self._explored),
                creep=image(self._plots.creep(self.known)),
            )
        )
        upgrades = self._catalog.upgrades.items()
        raw.player.upgrade_ids.extend(
            n
            for n, up in upgrades
            if up.race == state.tree.race and state.standing[state.tree.index[up.name]]
        )
        raw.player.camera.x, raw.player.camera.y = shown(self._match.arena.maps[guest.seat].bases[0]).values()
        for pylon in self._plots.pylons():
            raw.player.power_sources.add(pos=shown(pylon.at), radius=POWER, tag=pylon.tag)
        raw.event.dead_units.extend(guest.dead)
        for tag, ability, result in self._errands.failed:
            answer.action_errors.add(unit_tag=tag, ability_id=ability, result=result)
        guest.dead.clear()
        self._errands.failed.clear()
        self._score(observation)
        return answer

    def _score(self, observation: Any) -> None:
        guest, state = self._guest, self._guest.state
        units = [body for body in guest.of_slot.values() if body.piece and body.piece.item.kind == "unit"]
        workers = [body for body in units if body.piece and body.piece.item.role == "worker"]
        # A Drone on its way to a site has left the state, but not yet the game.
        walking = [job.work.item for job in guest.economy.jobs if job.work and job.end == np.inf]
        supply, (minerals, gas) = state.supply - state.tree.supply[walking].sum(), guest.bank()
        observation.player_common.MergeFrom(
            sc2api_pb2.PlayerCommon(
                player_id=GUEST,
                minerals=max(int(minerals), 0),
                vespene=max(int(gas), 0),
                food_cap=int(min(state.supply_cap, state.rules.supply_cap)),
                food_used=int(supply),
                food_army=int(sum(body.piece.item.supply for body in units if body.piece) - len(workers)),
                food_workers=len(workers),
                idle_worker_count=sum(not worker.tasks for worker in workers),
                army_count=sum(bool(body.piece and body.piece.item.supply) for body in units) - len(workers),
                warp_gate_count=sum(building.warps for building in guest.economy.buildings),
                larva_count=int(state.larvae),
            )
        )
        score = observation.score
        score.score_type, score.score = (
            "Melee",
            int(minerals + gas + state.standing @ (state.tree.minerals + state.tree.gas)),
        )
        score.score_details.collection_rate_minerals = state.mineral_rate
        score.score_details.collection_rate_vespene = state.gas_rate

    def _blank(self, name: str, kind: int, own: bool) -> Any:
        """What is the same for all of a type. `kind` is the battlefield's, or -1."""
        if not (blank := self._blanks.get((name, kind))):
            blank = raw_pb2.Unit(
                display_type="Visible", unit_type=type_id(name), build_progress=1, **PLAIN, **ALIVE
            )
            blank.alliance, blank.owner = (raw_pb2.Self, GUEST) if own else (raw_pb2.Enemy, ENEMY)
            blank.cloak, blank.is_flying, blank.is_burrowed = (
                raw_pb2.NotCloaked,
                "Flying" in name,
                "Burrowed" in name,
            )
            blank.radius, blank.health, blank.health_max, blank.shield_max, blank.energy_max = (
                0.25,
                25,
                25,
                0,
                0,
            )
            blank.shield, blank.energy, blank.is_active = 0, 0, False
            if kind >= 0:
                fighter = self._guest.field.combat.roster.fighters[kind]
                blank.radius, blank.shield_max = fighter.radius, fighter.shields
                blank.is_flying |= fighter.flies
                blank.energy_max = fighter.most_energy * bool(fighter.energy)
                if type_id(fighter.name) and not fighter.size:
                    blank.unit_type, blank.is_burrowed = type_id(fighter.name), "Burrowed" in fighter.name
                if "Stimmed" in fighter.name:
                    blank.buff_ids.append(STIMMED[name])
                if fighter.cloaked:
                    blank.cloak = raw_pb2.CloakedAllied if own else raw_pb2.CloakedDetected
                if fighter.detects:
                    blank.detect_range = fighter.detects
                if fighter.size:
                    blank.is_powered = False
                elif own:
                    blank.assigned_harvesters = blank.ideal_harvesters = 0
                if fighter.weapons:
                    blank.attack_upgrade_level = 0
            self._blanks[name, kind] = blank
        return blank

    def _add(self, raw: Any, tag: int, name: str, own: bool, at: complex, row: tuple[Any, ...] | None) -> Any:
        unit = raw.units.add()
        unit.CopyFrom(self._blank(name, row[0] if row else -1, own))
        unit.tag, place = tag, unit.pos
        place.x, place.y, place.z = at.real + MARGIN, at.imag + MARGIN, self._scenery.z(at)
        if row:
            unit.health, unit.shield, unit.energy = row[3:6]
            unit.health_max = self._guest.field.combat.roster.fighters[row[0]].health
        return unit

    def _progress(self, job: Job) -> float:
        return min((self._guest.state.time - job.start) / max(job.end - job.start, 1e-6), 0.9999)

    def _own(self, raw: Any, rows: dict[int, tuple[Any, ...]]) -> None:
        guest, inside = self._guest, self._in_refineries()
        pylons = [pylon.at for pylon in self._plots.pylons()]
        tags = {piece.slot: tag for tag, piece in self._enemies.items()}
        for body in guest.bodies.values():
            if body in inside:
                continue
            piece = body.piece
            unit = self._add(
                raw, body.tag, body.name, True, body.at, row := rows[piece.slot] if piece else None
            )
            for task in body.tasks:
                self._order(unit, task, raw)
            if body.energy:
                unit.energy, unit.energy_max = guest.energy(body), guest.economy.rules.most_energy
            if piece and row and piece.item.kind == "unit":
                if unit.HasField("attack_upgrade_level"):
                    unit.weapon_cooldown = max(row[6], 0) * LOOPS
                if row[6] > 0 and row[7] in tags:
                    unit.engaged_target_tag = tags[row[7]]
            elif piece:
                unit.is_powered = needs_power(piece.item) and is_powered(body.at, pylons)
                self._building(unit, body, piece)
            elif body.job and body.job.work:
                item = guest.state.tree.items[body.job.work.item]
                if body.form == item.name:
                    unit.build_progress = self._progress(body.job)
                else:
                    unit.orders.add(
                        ability_id=self._catalog.ability[item.name], progress=self._progress(body.job)
                    )
            if body.tasks or unit.orders:
                unit.is_active = True

    def _in_refineries(self) -> set[Body]:
        """Each gas building's workers take turns to be inside it, and so out of the observation."""
        crews: dict[Deposit, list[Body]] = {}
        for body in self._guest.of_slot.values():
            if (
                body.tasks
                and (deposit := body.tasks[0].deposit)
                and deposit.is_gas
                and abs(body.at - deposit.at) < 4
            ):
                crews.setdefault(deposit, []).append(body)
        turn = int(self._guest.state.time / IN_THE_REFINERY) % 3
        return {crew[turn] for crew in crews.values() if turn < len(crew)}

    def _order(self, unit: Any, task: Task, raw: Any) -> None:
        order = unit.orders.add(ability_id=task.ability)
        if task.target:
            order.target_unit_tag = task.target
        elif task.at:
            order.target_world_space_pos.x, order.target_world_space_pos.y = shown(task.at).values()
        if task.at and task.job and task.job.end == np.inf:
            kind = type_id(self._catalog.made[task.ability].name)
            raw.units.add(
                display_type="Placeholder", alliance="Self", owner=GUEST, unit_type=kind, pos=shown(task.at)
            )

    def _building(self, unit: Any, body: Body, piece: Piece) -> None:
        guest, building, tree = self._guest, piece.building, self._guest.state.tree
        if piece.item.role == "gas":
            unit.vespene_contents = next(d.left for d in self._scenery.deposits.values() if d.at == body.at)
            unit.ideal_harvesters = 3 * bool(building and unit.vespene_contents)
        elif piece.item.role == "townhall":
            unit.ideal_harvesters = 2 * len(self._errands.patches(body.at)) * bool(building)
        if unit.HasField("ideal_harvesters"):
            unit.assigned_harvesters = self._errands.crews[body.tag]
        if not building:
            unit.build_progress = self._progress(piece.job) if piece.job else 1
            return
        for job in building.jobs:
            if job.work:
                unit.orders.add(
                    ability_id=self._catalog.ability[tree.names[job.work.item]], progress=self._progress(job)
                )
        for item in body.queue:
            unit.orders.add(ability_id=self._catalog.ability[item.name], progress=0)
        sites = (
            guest.site_of(job) for job in building.jobs if job.work and tree.items[job.work.item].is_addon
        )
        if not piece.item.is_addon and (addon := guest.of_building(building.partner) or next(sites, None)):
            unit.add_on_tag = addon.tag
        now = guest.state.time
        unit.buff_ids.extend(
            [BOOSTED] * (building.boosted_until > now) + [INJECTED] * (building.injected_until > now)
        )
        if (rally := body.rally) and rally.at:
            point = shown(rally.deposit.at if rally.deposit else rally.at)
            unit.rally_targets.add(point=point, tag=rally.target or None)

    def _theirs(self, raw: Any, rows: dict[int, tuple[Any, ...]]) -> None:
        """A cloaked unit that attacks is shown as the game shows one: hidden, but there."""
        guest, match = self._guest, self._match
        pieces, haunting = match.forces[1 - guest.seat].pieces, guest.field.battle["haunted"][guest.seat] - 1
        for tag, piece in list(self._enemies.items()):
            if pieces.get(piece.slot) is not piece:
                guest.dead.append(tag)
                del self._enemies[tag]
                self._snapshots.pop(tag, None)
            elif tag not in self._snapshots:
                del self._enemies[tag]
        for slot, piece in pieces.items():
            row, tag = rows[slot], ENEMY_TAGS + piece.tag
            if row[8] or slot == haunting:
                self._enemies[tag] = piece
                match.tell(guest.seat, piece, guest.field.roles["item"][row[0]])
                unit = self._add(raw, tag, piece.item.name, False, complex(row[1], row[2]), row)
                if piece.job:
                    unit.build_progress = self._progress(piece.job)
                if not row[8]:
                    unit.display_type, unit.cloak, unit.health, unit.shield = (
                        raw_pb2.Hidden,
                        raw_pb2.Cloaked,
                        0,
                        0,
                    )
                elif piece.item.kind == "building":
                    self._snapshots[tag] = _snapshot(unit)
            elif tag in self._snapshots:
                raw.units.append(self._snapshots[tag])

    def _sight(self, rows: dict[int, tuple[Any, ...]]) -> Any:
        guest, battle = self._guest, self._guest.field.battle
        sight = guest.field.combat.kinds["sight"].tolist()
        # Units in one square of two cells see much the same.
        marks = {
            (complex(row[1] // 2, row[2] // 2) * 2 + (1 + 1j), SITE_SIGHT if piece.job else sight[row[0]])
            for slot, piece in guest.pieces.items()
            if (row := rows[slot])
        }
        if battle["time"] < battle["scan_until"][guest.seat]:
            marks.add((complex(battle["scan_x"][guest.seat], battle["scan_y"][guest.seat]), SCAN_RADIUS))
        self._explored |= (visible := discs(tuple(marks)))
        return visible

    def _deposit(self, deposit: Deposit, visible: Any) -> bytes:
        """As a part of the raw data, since most of them are the same from step to step."""
        left = deposit.left if visible[cell(deposit.at)] or not deposit.left else -1
        if self._deposits.get(deposit.tag, (None,))[0] != left:
            raw = raw_pb2.ObservationRaw()
            name = (
                "VespeneGeyser"
                if deposit.is_gas
                else "MineralField"
                if deposit.amount > 1000
                else "MineralField750"
            )
            unit = self._add(raw, deposit.tag, name, False, deposit.at, None)
            unit.alliance, unit.owner, unit.radius = (
                raw_pb2.Neutral,
                NEUTRAL,
                1.5 if deposit.is_gas else 1.125,
            )
            unit.health = unit.health_max = 500
            unit.is_powered = False
            if left < 0:
                unit.CopyFrom(_snapshot(unit))
            else:
                setattr(unit, "vespene_contents" if deposit.is_gas else "mineral_contents", left)
            self._deposits[deposit.tag] = left, raw.SerializeToString() * bool(left or deposit.is_gas)
        return self._deposits[deposit.tag][1]


def _snapshot(unit: Any) -> Any:
    kept = {name: getattr(unit, name) for name in ("alliance", "tag", "unit_type", "owner", "pos", "radius")}
    return raw_pb2.Unit(
        display_type="Snapshot",
        cloak="CloakedUnknown",
        build_progress=unit.build_progress,
        is_powered=False,
        **kept,
        **PLAIN,
    )
