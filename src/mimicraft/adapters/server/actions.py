"""Which abilities each of the guest's units has, and what they do."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mimicraft.adapters.sc2.ids import STANCES, Catalog, ability_id, type_id
from mimicraft.adapters.server.data import GENERIC
from mimicraft.adapters.server.errands import Errands
from mimicraft.adapters.server.guest import Body, Guest, Task
from mimicraft.adapters.server.making import FROM_THE_EDGE, Aim, Making
from mimicraft.adapters.server.plots import Plots, size_of
from mimicraft.adapters.server.refusal import SUCCESS, Refused, require
from mimicraft.adapters.server.scenery import Scenery, meant
from mimicraft.adapters.server.spells import Spells
from mimicraft.arena.games.forces import Piece
from mimicraft.arena.games.maps import SIZE
from mimicraft.rules.combat import combat_rules


class Deed(NamedTuple):
    do: Callable[[list[Body], Aim], None]
    check: Callable[[Body, bool], None] | None = None  # also told whether costs count
    together: bool = False  # else only the first of a group does it


class Actions:
    def __init__(
        self, guest: Guest, scenery: Scenery, plots: Plots, errands: Errands, enemies: dict[int, Piece]
    ) -> None:
        self._guest, self._scenery, self._errands, self._enemies = guest, scenery, errands, enemies
        self.catalog = catalog = Catalog(guest.state.rules)
        self.making, self._spells = Making(guest, catalog, plots, errands), Spells(guest, plots, errands)
        self.unsupported = set[int]()  # abilities that were asked for, and that those units do not have here
        self._offers: dict[int, dict[int, Deed]] = {}
        for item in guest.state.tree.items:
            self._offer_making(item.name)
            if item.name in combat_rules("sc2").fighters:
                self._offer_building(item.name) if item.kind == "building" else self._offer_unit(item.name)
        for name, ability, do, check in self._spells.offers():
            self._offer(name, ability, Deed(do, check))

    def _offer(self, name: str, ability: str, deed: Deed) -> None:
        self._offers.setdefault(type_id(name), {})[ability_id(ability)] = deed

    def _offer_making(self, name: str) -> None:
        item, catalog = self._guest.state.rules.items[name], self.catalog
        deed = Deed(partial(self.making.make, item), partial(self.making.check, item), item.consumes > 1)
        if name in catalog.ability and (item.kind != "building" or name in combat_rules("sc2").fighters):
            for maker in catalog.makers[name]:
                self._offers.setdefault(maker, {})[catalog.ability[name]] = deed
        if name in catalog.warp_in:
            self._offers.setdefault(type_id("WarpGate"), {})[catalog.warp_in[name]] = deed

    def _offer_unit(self, name: str) -> None:
        stop = Deed(self._stop, together=True)
        deeds = {"STOP_STOP": stop}
        for ability, action in (
            ("MOVE_MOVE", "move"),
            ("ATTACK_ATTACK", "attack_move"),
            ("HOLDPOSITION_HOLD", "hold"),
        ):
            deeds[ability] = Deed(partial(self._walk, ability_id(ability), action), together=True)
        deeds["SMART"] = Deed(self._smart, together=True)
        if self._guest.state.rules.items[name].role == "worker":
            deeds[f"HARVEST_GATHER_{name}"] = Deed(self._gather, together=True)
            deeds[f"HARVEST_RETURN_{name}"] = Deed(
                lambda *_: None, together=True
            )  # it never carries anything
        if name in STANCES:
            form = combat_rules("sc2").stances[name][1].form.name
            for taken, ability in enumerate(filter(None, STANCES[name])):
                deed = Deed(self._spells.change_stance, partial(self._spells.check_stance, bool(taken)), True)
                self._offer(form if taken and type_id(form) else name, ability, deed)
            if type_id(form):
                self._offer(form, "STOP_STOP", stop)
        for ability, deed in deeds.items():
            self._offer(name, ability, deed)

    def _offer_building(self, name: str) -> None:
        for ability in ("SMART", "RALLY_BUILDING", "RALLY_COMMANDCENTER"):
            self._offer(name, ability, Deed(self._rally, together=True))
        self._offer(name, "CANCEL_QUEUE5", Deed(self._cancel_last, _is_busy))

    def _deeds(self, body: Body) -> dict[int, Deed]:
        if body.piece and body.piece.job:
            return {ability_id("CANCEL_BUILDINPROGRESS"): Deed(lambda sites, _: self._guest.cancel(sites[0]))}
        return {} if body.job else self._offers.get(self._guest.type_of(body), {})

    def available(self, tag: int, costs: bool) -> list[int]:
        body = self._guest.bodies.get(tag)
        return (
            [ability for ability, deed in self._deeds(body).items() if not _refusal(deed, body, costs)]
            if body
            else []
        )

    def obey(self, command: Any) -> int:
        """The API's result for an `ActionRawUnitCommand`."""
        asked, makes = command.ability_id, command.ability_id in self.catalog.made
        asked = asked if makes else GENERIC.get(asked, asked)
        groups: dict[int, tuple[Deed, list[Body]]] = {}
        bodies = [body for tag in dict.fromkeys(command.unit_tags) if (body := self._guest.bodies.get(tag))]
        refusal = None
        for body in bodies:
            for ability, deed in self._deeds(body).items():
                if asked in (ability, GENERIC.get(ability)) and not (refusal := _refusal(deed, body, True)):
                    groups.setdefault(ability, (deed, []))[1].append(body)
                    break
        try:
            if not groups:
                # The game too refuses to make things in the wrong place, and all but a cancel to a site.
                if not (refusal or makes) and any(not (one.piece and one.piece.job) for one in bodies):
                    self.unsupported.add(command.ability_id)
                raise refusal or Refused("NotSupported" if bodies else "YouCantControlThatUnit")
            aim = self._aim(command)
            for deed, able in groups.values():
                deed.do(able, aim)
                if not deed.together:
                    break
        except Refused as refused:
            return refused.result
        return int(SUCCESS)

    def _aim(self, command: Any) -> Aim:
        at, tag = None, command.target_unit_tag
        if command.HasField("target_world_space_pos"):
            at = meant(command.target_world_space_pos)
            require(np.isfinite(at), "CouldntReachTarget")
            at = complex(*np.clip((at.real, at.imag), 1, SIZE - 1.01))
        elif enemy := self._enemies.get(tag):
            at = self._guest.field.place_of(enemy.slot)
        elif tag:
            target = self._guest.bodies.get(tag) or self._scenery.deposits.get(tag)
            require(target, "MustTargetVisibleUnit")
            at = target.at if target else None
        return Aim(at, tag, command.queue_command)

    def _stop(self, bodies: list[Body], aim: Aim) -> None:
        for body in bodies:
            if not (aim.queue and body.tasks):
                self._errands.stop(body)

    def _walk(self, ability: int, action: str, bodies: list[Body], aim: Aim) -> None:
        require(action == "hold" or aim.at, "MustTargetUnit")
        if action == "attack_move" and aim.tag:
            require(victim := self._enemies.get(aim.tag), "CantTargetFriendlyUnits")
            if victim and self._guest.field.units["seen"][victim.slot]:
                action = "attack"
        self._errands.assign(bodies, Task(ability, action, aim.at, aim.tag), aim.queue)

    def _gathering(self, aim: Aim) -> Task | None:
        well = self._guest.bodies.get(aim.tag)
        for deposit in self._scenery.deposits.values() if aim.tag else ():
            if deposit.at == aim.at and bool(well and well.building) == deposit.is_gas and deposit.left:
                return self._errands.gathering(deposit, aim.tag)
        return None

    def _gather(self, bodies: list[Body], aim: Aim) -> None:
        require(task := self._gathering(aim), "MustTargetResources")
        assert task
        self._errands.assign(bodies, task, aim.queue)

    def _smart(self, bodies: list[Body], aim: Aim) -> None:
        """A right click."""
        workers = [body for body in bodies if body.piece and body.piece.item.role == "worker"]
        site = self._guest.bodies.get(aim.tag)
        if workers and self._gathering(aim):
            self._gather(workers, aim)
        elif (
            site
            and (piece := site.piece)
            and piece.job
            and workers
            and workers[0].name in self._guest.economy.rules.stay
        ):
            reach = size_of(piece.item) / 2 + FROM_THE_EDGE
            task = Task(
                self.catalog.ability[piece.item.name],
                "move",
                site.at,
                site.tag,
                reach,
                lambda: None,
                piece.job,
            )
            self._errands.assign(workers[:1], task, aim.queue)
        elif aim.tag in self._enemies:
            self._walk(ability_id("ATTACK_ATTACK"), "attack_move", bodies, aim)
        else:
            self._walk(ability_id("MOVE_MOVE"), "move", bodies, aim)

    def _rally(self, bodies: list[Body], aim: Aim) -> None:
        require(aim.at, "MustTargetUnit")
        for body in bodies:
            body.rally = self._gathering(aim) or Task(ability_id("MOVE_MOVE"), "move", aim.at)

    def _cancel_last(self, bodies: list[Body], _: Aim) -> None:
        body = bodies[0]
        assert body.building
        if body.queue:
            body.queue.pop()
        else:
            self._guest.economy.cancel(body.building.jobs[-1])


def _is_busy(body: Body, _: bool) -> None:
    require(body.queue or (body.building and body.building.jobs), "NotSupported")


def _refusal(deed: Deed, body: Body, costs: bool) -> Refused | None:
    try:
        if deed.check:
            deed.check(body, costs)
    except Refused as refusal:
        return refusal
    return None
