"""A live game as the `Observation` that the agent takes."""

from collections.abc import Iterable

import numpy as np
from s2clientprotocol import raw_pb2

from mimicraft.adapters.sc2.chart import chart_of
from mimicraft.adapters.sc2.frame import Frame, Thing
from mimicraft.adapters.sc2.ids import LOOPS, STIMMED, Catalog, type_id
from mimicraft.agent.observation import UNITS, Observation
from mimicraft.micro.view import Array
from mimicraft.records.state import State
from mimicraft.rules import TechTree
from mimicraft.rules.combat import combat_rules

ARMY, WORKER, BUILDING, IN_VIEW, REMEMBERED = range(5)  # the tables of an observation
ROOTED = {type_id(stance.form.name) for _, stance in combat_rules("sc2").stances.values()} - {0}


def in_stance(thing: Thing) -> bool:
    raw = thing.raw
    stimmed = raw.buff_ids and any(buff in raw.buff_ids for buff in STIMMED.values())
    return bool(
        thing.type in ROOTED or stimmed or raw.cloak not in (raw_pb2.NotCloaked, raw_pb2.CloakedUnknown)
    )


class Eyes:
    def __init__(self, state: State, catalog: Catalog) -> None:
        self._state, self._own, self._theirs = (
            state,
            _kinds(state.tree, catalog),
            _kinds(state.enemy, catalog),
        )
        self._before: dict[int, Thing] = {}
        self._then = 0.0

    def look(self, frame: Frame, own: Iterable[Thing], kills: int = 0) -> Observation:
        tables: list[list[tuple[object, ...]]] = [[], [], [], [], []]
        seconds = max(frame.time - self._then, 1 / LOOPS)
        for thing in own:
            if kind := self._own.get(thing.type):
                tables[kind[1]].append(self._row(thing, kind[0], seconds))
        for thing in frame.enemies:
            if kind := self._theirs.get(thing.type):
                row = self._row(thing, kind[0], seconds)
                if thing.raw.display_type == raw_pb2.Visible and thing.raw.cloak != raw_pb2.Cloaked:
                    tables[IN_VIEW].append(row)
                if kind[1] == BUILDING:
                    tables[REMEMBERED].append(row)
        self._before, self._then = frame.by_tag, frame.time
        arrays: list[Array] = [np.array(rows, UNITS) for rows in tables]
        return Observation(self._state, chart_of(frame.bot).map, *arrays, kills)  # type: ignore[call-arg, arg-type]

    def _row(self, thing: Thing, item: int, seconds: float) -> tuple[object, ...]:
        raw, velocity = thing.raw, (thing.at - self._before.get(thing.tag, thing).at) / seconds
        life, cooldown, target = (
            raw.health + raw.shield,
            raw.weapon_cooldown / LOOPS,
            raw.engaged_target_tag or -1,
        )
        return (
            thing.at,
            velocity,
            life,
            max(cooldown, 0),
            thing.tag,
            item,
            target,
            in_stance(thing),
            thing.ready,
        )


def _kinds(tree: TechTree, catalog: Catalog) -> dict[int, tuple[int, int]]:
    """By type: the item, and its table."""
    return {
        number: (tree.index[item.name], BUILDING if item.kind == "building" else int(item.role == "worker"))
        for number, item in catalog.items.items()
        if item.race == tree.race and item.name in combat_rules("sc2").fighters
    }
