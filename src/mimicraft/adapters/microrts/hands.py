"""A model's orders carried out in microRTS. Walking, harvesting and fighting are the engine's own."""

from collections import defaultdict
from typing import Any

import numpy as np

from mimicraft.adapters.microrts.java import IN_FOG, java
from mimicraft.production.manager import OrderManager
from mimicraft.records.state import State

WAIT, SHORT_WAIT = 0, 2  # the type of an action; cycles, where the engine would idle for ten
PATIENCE = {"unit": 3, "building": 15}  # seconds for an order to start


class Hands:
    """It stands in for one of the engine's bots."""

    def __init__(self, manager: OrderManager, state: State, types: Any) -> None:
        self._manager, self._state, self._types = manager, state, types
        self._engine = java(IN_FOG["POLightRush"])(types)
        self._order: str | None = None
        self._given, self._deadline = 0, 0.0

    def getAction(self, seat: int, game: Any) -> Any:
        if not game.canExecuteAnyAction(seat):
            return java("rts.PlayerAction")()
        engine, player, own, resources = self._engine, game.getPlayer(seat), defaultdict(list), []
        for unit in game.getUnits():
            if (owner := unit.getPlayer()) == seat:
                own[unit.getType().name].append(unit)
            elif owner < 0:
                resources.append(unit)
        workers = own.pop("Worker", [])
        self._produce(game, player, own, workers)
        # A rush keeps one worker at home; a build with a Barracks to feed, two.
        intention = self._manager.intention
        at_home = 1 + bool(own["Barracks"] or (intention and intention.item != "Worker"))
        at_home *= bool(own["Base"] and resources)
        for worker in workers[:at_home]:
            self._harvest(worker, own["Base"], resources)
        for unit in [*workers[at_home:], *own["Light"], *own["Heavy"], *own["Ranged"]]:
            if game.getActionAssignment(unit) is None:
                engine.meleeUnitBehavior(unit, player, game)
        actions = engine.translateActions(seat, game)
        for building in own["Base"] + own["Barracks"]:
            if (action := actions.getAction(building)) is not None and action.getType() == WAIT:
                actions.removeUnitAction(building, action)
                actions.addUnitAction(building, java("rts.UnitAction")(WAIT, SHORT_WAIT))
        return actions

    def _produce(self, game: Any, player: Any, own: dict[str, list[Any]], workers: list[Any]) -> None:
        """One order at a time, since it may take some cycles to start. A builder is taken from `workers`."""
        state = self._state
        started = len(state.orders) > self._given
        if started or not self._order or state.time > self._deadline:
            self._order, self._given = self._next_order(started or bool(self._order)), len(state.orders)
            if not self._order:
                return
            self._deadline = state.time + PATIENCE[state.rules.items[self._order].kind]
        item, kind = state.rules.items[self._order], self._types.getUnitType(self._order)
        if item.kind == "unit":
            idle = (maker for maker in own[item.made_by[0]] if game.getActionAssignment(maker) is None)
            if (maker := next(idle, None)) is not None:
                self._engine.train(maker, kind)
        elif workers:
            builder, taken = workers.pop(0), java("java.util.LinkedList")()
            place = builder.getX(), builder.getY()
            self._engine.buildIfNotAlreadyBuilding(
                builder, kind, *place, taken, player, game.getPhysicalGameState()
            )

    def _next_order(self, afresh: bool) -> str | None:
        """Income here is so slow that the manager would give up on an order before it can be paid for."""
        state, intention = self._state, self._manager.intention
        if intention and not afresh and intention.time < np.inf:
            item = state.tree.index[intention.item]
            if state.time < intention.time:
                return None
            if state.possible()[item]:
                return intention.item
            if state.coming()[item] and state.standing @ state.tree.roles["worker"]:
                return None
        return next(iter(self._manager.step(state)), None)

    def _harvest(self, worker: Any, bases: list[Any], resources: list[Any]) -> None:
        x, y = worker.getX(), worker.getY()

        def nearest(units: list[Any]) -> Any:
            return min(units, key=lambda unit: abs(unit.getX() - x) + abs(unit.getY() - y))

        self._engine.harvest(worker, nearest(resources), nearest(bases))
