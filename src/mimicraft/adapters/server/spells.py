"""The guest's abilities other than walking and producing: energy, stances, lifting and lowering."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from mimicraft.adapters.sc2.ids import ability_id
from mimicraft.adapters.server.errands import Errands
from mimicraft.adapters.server.guest import Body, Guest, Task
from mimicraft.adapters.server.making import Aim
from mimicraft.adapters.server.plots import TUMOUR_CREEP, Plots
from mimicraft.adapters.server.refusal import require
from mimicraft.arena.buildings import join
from mimicraft.arena.games.game import SCAN_SECONDS

TUMOUR_ENERGY, TUMOUR_GROWS, TUMOUR_RIPE = 25, 11, 22  # the last two in seconds
BY_THE_HALL = 4.5  # cells from which a Queen injects
Offer = tuple[str, str, Callable[[list[Body], Aim], None], Callable[[Body, bool], None] | None]


class Spells:
    def __init__(self, guest: Guest, plots: Plots, errands: Errands) -> None:
        self._guest, self._plots, self._errands = guest, plots, errands
        self._casters, abilities = guest.economy.casters, guest.economy.rules.abilities
        self._mule, self._boost, self._inject = (
            abilities[name] for name in ("MULE", "ChronoBoost", "SpawnLarva")
        )

    def offers(self) -> Iterator[Offer]:
        def costs(energy: float) -> Callable[[Body, bool], None]:
            return lambda body, counts: require(
                not counts or self._guest.energy(body) >= energy, "NotEnoughEnergy"
            )

        yield "OrbitalCommand", "CALLDOWNMULE_CALLDOWNMULE", self._call_down, costs(self._mule.energy)
        yield "OrbitalCommand", "SCANNERSWEEP_SCAN", self._scan, costs(self._mule.energy)
        yield "Nexus", "EFFECT_CHRONOBOOSTENERGYCOST", self._hasten, costs(self._boost.energy)
        yield "Queen", "EFFECT_INJECTLARVA", self._spawn, costs(self._inject.energy)
        yield "Queen", "BUILD_CREEPTUMOR_QUEEN", self._plant, costs(TUMOUR_ENERGY)
        yield "CreepTumorBurrowed", "BUILD_CREEPTUMOR_TUMOR", self._plant, self._is_ripe
        yield "Gateway", "MORPH_WARPGATE", lambda *_: None, self._can_warp  # it does so by itself
        yield (
            "SupplyDepot",
            "MORPH_SUPPLYDEPOT_LOWER",
            lambda own, _: self._guest.take_off(own[0], "SupplyDepotLowered"),
            None,
        )
        yield (
            "SupplyDepotLowered",
            "MORPH_SUPPLYDEPOT_RAISE",
            lambda own, _: self._guest.set_down(own[0]),
            None,
        )
        for name in sorted(self._guest.state.rules.with_reactor):
            yield name, f"LIFT_{name}", self._lift, _is_idle
            yield f"{name}Flying", f"LAND_{name}", self._land, None
            yield f"{name}Flying", "MOVE_MOVE", self._fly, None

    def _spend(self, body: Body, energy: float) -> None:
        require(self._guest.energy(body) >= energy, "NotEnoughEnergy")
        body.energy = self._guest.energy(body) - energy, self._guest.state.time

    def _call_down(self, orbitals: list[Body], aim: Aim) -> None:
        guest, patches = self._guest, self._errands.patches(aim.at or 0)
        require(patch := next((one for one in patches if one.tag == aim.tag), None), "MustTargetResources")
        assert patch
        self._spend(orbitals[0], self._mule.energy)
        mule = guest.add(None, self._errands.gathering(patch).at or 0, "MULE")
        mule.tasks = [Task(ability_id("HARVEST_GATHER_MULE"), "gather", target=patch.tag)]
        guest.economy.after(self._mule.seconds, partial(guest.discard, mule))
        if any(hall.building and abs(hall.at - patch.base) < 5 for hall in guest.of_slot.values()):
            self._casters.mine(self._mule)

    def _scan(self, orbitals: list[Body], aim: Aim) -> None:
        require(aim.at, "MustTargetUnit")
        self._spend(orbitals[0], self._mule.energy)
        self._guest.field.scan(self._guest.seat, aim.at or 0, self._guest.state.time + SCAN_SECONDS)

    def _hasten(self, nexuses: list[Body], aim: Aim) -> None:
        target = self._guest.bodies.get(aim.tag)
        require(building := target and target.building, "MustTargetUnit")
        assert building
        self._spend(nexuses[0], self._boost.energy)
        self._casters.hasten(self._boost, building)

    def _spawn(self, queens: list[Body], aim: Aim) -> None:
        def inject() -> None:
            assert hall
            self._spend(queens[0], self._inject.energy)
            self._casters.inject(self._inject, hall)

        target = self._guest.bodies.get(aim.tag)
        require((hall := target and target.building) in self._guest.economy.hatcheries(), "MustTargetUnit")
        task = Task(ability_id("EFFECT_INJECTLARVA"), "move", aim.at, aim.tag, BY_THE_HALL, inject)
        self._errands.assign(queens[:1], task, aim.queue)

    def _is_ripe(self, tumour: Body, _: bool) -> None:
        require(self._guest.state.time > tumour.since + TUMOUR_RIPE, "Cooldown")

    def _plant(self, planters: list[Body], aim: Aim) -> None:
        def plant() -> None:
            if planter.piece:
                self._spend(planter, TUMOUR_ENERGY)
            tumour = self._guest.add(None, at, "CreepTumorQueen")
            self._guest.economy.after(TUMOUR_GROWS, partial(setattr, tumour, "form", "CreepTumorBurrowed"))

        planter, at = planters[0], aim.at or 0j
        self._plots.survey().check_tumour(at)
        if planter.piece:
            task = Task(ability_id("BUILD_CREEPTUMOR_QUEEN"), "move", at, reach=1.5, then=plant)
            return self._errands.assign([planter], task, aim.queue)
        require(abs(at - planter.at) <= TUMOUR_CREEP + 1, "CouldntReachTarget")
        planter.since = np.inf
        plant()

    def _can_warp(self, _: Body, __: bool) -> None:
        state, warp = self._guest.state, self._guest.economy.rules.warp
        require(warp and state.standing[state.tree.index[warp.research]], "TechRequirementsNotMet")

    def _lift(self, buildings: list[Body], _: Aim) -> None:
        body = buildings[0]
        assert body.building
        join(body.building, None)
        self._guest.take_off(body, f"{body.name}Flying")

    def _fly(self, buildings: list[Body], aim: Aim) -> None:
        require(aim.at, "MustTargetUnit")
        self._errands.assign(buildings, Task(ability_id("MOVE_MOVE"), "fly", aim.at), aim.queue)

    def _land(self, buildings: list[Body], aim: Aim) -> None:
        def land() -> None:
            self._plots.survey().check(building.item, at)
            self._guest.set_down(body)
            del body.tasks[1:]
            if (addon := self._guest.beside(at)) and not addon.partner:
                join(building, addon)

        body = buildings[0]
        assert body.building
        building, at = body.building, self._plots.survey().check(body.building.item, aim.at or 0)
        task = Task(ability_id(f"LAND_{building.item.name}"), "fly", at, then=land)
        self._errands.assign([body], task, aim.queue)

    def check_stance(self, leaves: bool, body: Body, costs: bool) -> None:
        assert body.piece
        unit = self._guest.field.units[body.piece.slot]
        kind = self._guest.field.combat.kinds[unit["kind"]]
        require(kind["stance"], "TechRequirementsNotMet")
        require(kind["lasts"] or (kind["stance"] < 0) == leaves, "NotSupported")
        require(unit["changing"] <= 0, "Cooldown")
        if costs and not leaves:
            spare = unit["energy" if kind["drain"] else "health"]
            require(spare > kind["cost"], "NotEnoughEnergy" if kind["drain"] else "NotEnoughLife")

    def change_stance(self, bodies: list[Body], _: Aim) -> None:
        field = self._guest.field
        for body in bodies:
            assert body.piece
            unit = field.units[body.piece.slot]
            kind = field.combat.kinds[unit["kind"]]
            enters = kind["stance"] > 0
            unit["kind"] += kind["stance"] * (enters or not kind["lasts"])
            if kind["lasts"]:
                unit["left"], unit["health"] = kind["lasts"], unit["health"] - kind["cost"]
            elif kind["drain"] and enters:
                unit["energy"] -= kind["cost"]
                unit["left"] = unit["energy"] / (kind["drain"] - field.combat.laws["energy_rate"][0])
            elif kind["change"]:
                unit["changing"], unit["nearest"], unit["target"] = kind["change"], -1, -1
                self._errands.stop(body)


def _is_idle(body: Body, _: bool) -> None:
    assert body.building
    addon = body.building.partner
    require(not (body.queue or body.building.jobs or (addon and addon.jobs)), "QueueIsFull")
