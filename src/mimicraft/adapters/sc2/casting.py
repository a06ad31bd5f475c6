"""What a live bot spends its economy's energy on: MULEs, scans, Chrono Boost, injects and creep."""

import numpy as np
from s2clientprotocol import raw_pb2

from mimicraft.adapters.sc2.chart import chart_of
from mimicraft.adapters.sc2.frame import Frame, Thing, nearest
from mimicraft.adapters.sc2.ids import BOOSTED, INJECTED, Catalog, ability_id
from mimicraft.adapters.sc2.mining import BY_A_HALL
from mimicraft.adapters.sc2.walks import cell
from mimicraft.agent.roles import roles
from mimicraft.agent.upkeep import boost_worth
from mimicraft.records.state import State

INJECT, PLANT = ability_id("EFFECT_INJECTLARVA"), ability_id("BUILD_CREEPTUMOR_QUEEN")
SCAN_SECONDS, CAN_ANSWER = 9, 10  # the last in cells
TUMOUR_REACH, TUMOURS_APART, TUMOUR_RIPE, MOST_TUMOURS = 9, 7, 28, 40
CLOAKS = ("DarkShrine", "Banshee", "WidowMine", "LurkerMP")
RING = np.exp(2j * np.pi * np.arange(16) / 16)


class Casting:
    def __init__(self, catalog: Catalog, state: State) -> None:
        self._catalog, self._state, self._abilities = catalog, state, state.rules.economy.abilities
        self._scanned, marches = -np.inf, roles(state.tree).marches
        self._army = {
            number
            for number, item in catalog.items.items()
            if item.race == state.tree.race and marches[state.tree.index[item.name]]
        }
        self._planted: dict[int, float] = {}  # when each tumour was first seen; infinite once it has spread
        self.injectors = set[int]()

    def step(self, frame: Frame) -> None:
        {"Terran": self._terran, "Protoss": self._protoss, "Zerg": self._zerg}[self._state.tree.race](frame)

    def _casters(self, ability: str, frame: Frame, spare: float = 0) -> list[Thing]:
        known = self._abilities[ability]
        return [one for one in frame.named(known.caster) if one.raw.energy >= known.energy + spare]

    def _terran(self, frame: Frame) -> None:
        state, orbitals = self._state, self._casters("MULE", frame)
        if orbitals and frame.time > self._scanned + SCAN_SECONDS:
            for hidden in (one for one in frame.enemies if one.raw.cloak == raw_pb2.Cloaked):
                if (
                    sum(abs(one.at - hidden.at) < CAN_ANSWER for one in frame.own if one.type in self._army)
                    > 1
                ):
                    frame.command(orbitals[0], ability_id("SCANNERSWEEP_SCAN"), hidden.at)
                    self._scanned = frame.time
                    return
        wary = any(state.known[state.enemy.index[name]] for name in CLOAKS if name in state.enemy.index)
        if wary and len(orbitals) == 1:
            orbitals = self._casters("MULE", frame, orbitals[0].raw.energy_max / 4)
        patches = (
            [p for p in frame.minerals if any(abs(p.at - hall.at) < BY_A_HALL for hall in frame.halls)]
            if orbitals
            else []
        )
        if patches:
            richest = max(patches, key=lambda patch: patch.raw.mineral_contents)
            frame.command(orbitals[-1], ability_id("CALLDOWNMULE_CALLDOWNMULE"), richest)

    def _protoss(self, frame: Frame) -> None:
        state = self._state

        def worth(building: Thing) -> float:
            item = self._catalog.made.get(building.doing)
            if not item or item.kind == "building" or BOOSTED in building.raw.buff_ids:
                return 0
            return boost_worth(item, (1 - building.raw.orders[0].progress) * item.seconds, state)

        if (nexuses := self._casters("ChronoBoost", frame)) and worth(best := max(frame.own, key=worth)):
            frame.command(nexuses[0], ability_id("EFFECT_CHRONOBOOSTENERGYCOST"), best)
        warp = state.rules.economy.warp
        if warp and state.standing[state.tree.index[warp.research]]:
            for gateway in frame.named(warp.building):
                if not gateway.doing and frame.is_free(gateway):
                    frame.command(gateway, ability_id("MORPH_WARPGATE"))

    def _zerg(self, frame: Frame) -> None:
        """Each town hall keeps the nearest Queen; the others' energy goes on creep."""
        queens, charged = frame.named("Queen"), self._casters("SpawnLarva", frame)
        charged = [queen for queen in charged if queen.doing not in (INJECT, PLANT) and frame.is_free(queen)]
        self.injectors = set()
        for hall in frame.halls:
            if queen := nearest([one for one in queens if one.tag not in self.injectors], hall.at):
                self.injectors.add(queen.tag)
                if queen in charged and INJECTED not in hall.raw.buff_ids:
                    frame.command(queen, INJECT, hall)
        tumours = [
            *frame.named("CreepTumorBurrowed"),
            *frame.named("CreepTumor"),
            *frame.named("CreepTumorQueen"),
        ]
        if len(tumours) >= MOST_TUMOURS:
            return
        ripe = (
            one for one in tumours if self._planted.setdefault(one.tag, frame.time) < frame.time - TUMOUR_RIPE
        )
        if tumour := next(ripe, None):
            self._planted[tumour.tag] = np.inf
            self._spread(tumour, ability_id("BUILD_CREEPTUMOR_TUMOR"), tumours, frame)
        elif queen := next((one for one in charged if one.tag not in self.injectors), None):
            self._spread(queen, PLANT, tumours, frame)

    def _spread(self, planter: Thing, ability: int, tumours: list[Thing], frame: Frame) -> None:
        """Towards the enemy, and clear of the bases."""
        known, creep = chart_of(frame.bot).map, frame.source.creep.data_numpy
        grid = frame.bot.game_info.pathing_grid.data_numpy
        spots = np.floor((planter.at + np.outer([TUMOUR_REACH, 6], RING)).ravel().view(float)).view(
            complex
        ) + (0.5 + 0.5j)
        others = np.array([*known.bases, *(tumour.at for tumour in tumours)])
        spots = spots[(np.abs(spots[:, None] - others) > TUMOURS_APART).all(axis=1)]
        for at in spots[np.abs(spots - known.enemy_bases[0]).argsort()].tolist():
            if 0 < at.imag < len(grid) and 0 < at.real < grid.shape[1] and creep[cell(at)] and grid[cell(at)]:
                return frame.command(planter, ability, at)
