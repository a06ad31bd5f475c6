"""One observation, read once for all components. It goes by raw numbers, which no new patch can upset."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from s2clientprotocol import data_pb2
from sc2.game_data import AbilityData, UnitTypeData
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId
from sc2.position import Point2
from sc2.unit_command import UnitCommand

from mimicraft.adapters.sc2.ids import LOOPS, type_id
from mimicraft.errors import InputError


class Thing:
    """A unit, a building or a deposit."""

    __slots__ = ("at", "raw", "tag", "type", "unit")

    def __init__(self, unit: Any) -> None:
        self.unit, self.raw = unit, (raw := unit._proto)
        self.tag: int = raw.tag
        self.type: int = raw.unit_type
        self.at = complex((place := raw.pos).x, place.y)

    @property
    def ready(self) -> bool:
        return bool(self.raw.build_progress == 1)

    @property
    def doing(self) -> int:
        """Its first order's ability, or 0."""
        return int(orders[0].ability_id) if (orders := self.raw.orders) else 0


class Frame:
    def __init__(self, bot: Any) -> None:
        self.bot, self.source = bot, bot.state
        self.time: float = bot.state.game_loop / LOOPS
        self.dead: set[int] = bot.state.dead_units
        self.own = [Thing(unit) for unit in bot.all_own_units if not unit._proto.is_hallucination]
        self.enemies = [Thing(unit) for unit in bot.all_enemy_units if not unit._proto.is_hallucination]
        self.by_tag = {thing.tag: thing for thing in (*self.own, *self.enemies)}
        self.by_type = defaultdict[int, list[Thing]](list)
        for thing in self.own:
            self.by_type[thing.type].append(thing)

    @cached_property
    def minerals(self) -> list[Thing]:
        return [Thing(unit) for unit in self.bot.mineral_field]

    @cached_property
    def geysers(self) -> list[Thing]:
        return [Thing(unit) for unit in self.bot.vespene_geyser]

    @cached_property
    def halls(self) -> list[Thing]:
        """Those that are finished and on the ground."""
        halls = (self.by_tag[unit.tag] for unit in self.bot.townhalls)
        return [hall for hall in halls if hall.ready and not hall.raw.is_flying]

    @cached_property
    def upgrades(self) -> set[int]:
        return set(self.source.observation_raw.player.upgrade_ids)

    def named(self, name: str) -> list[Thing]:
        """Our own of one type, finished."""
        return [thing for thing in self.by_type[type_id(name)] if thing.ready]

    def aim_of(self, order: Any) -> complex | None:
        if order.HasField("target_world_space_pos"):
            return complex(order.target_world_space_pos.x, order.target_world_space_pos.y)
        if not (tag := order.target_unit_tag):
            return None
        target = self.by_tag.get(tag) or next((one for one in self.geysers if one.tag == tag), None)
        return target.at if target else None

    def is_free(self, thing: Thing) -> bool:
        """Whether nobody has given it a command in this step."""
        return thing.tag not in self.bot.unit_tags_received_action

    def command(
        self, thing: Thing, ability: int, target: Thing | complex | None = None, queue: bool = False
    ) -> None:
        aim = Point2((target.real, target.imag)) if isinstance(target, complex) else target and target.unit
        self.bot.do(UnitCommand(AbilityId(ability), thing.unit, aim, queue))


def frame_of(bot: Any) -> Frame:
    frame: Frame | None = getattr(bot, "_mimicraft_frame", None)
    if frame is None:
        if not hasattr(bot, "state"):
            raise InputError(
                "the game has not begun: make mimicraft's components in on_start, not in __init__"
            )
        _tolerate_new_ids(bot.game_data)
    if frame is None or frame.source is not bot.state:
        frame = bot._mimicraft_frame = Frame(bot)
    return frame


def _tolerate_new_ids(data: Any) -> None:
    """python-sc2 raises on a unit, upgrade or ability that is newer than its tables, and the game is lost."""
    UnitTypeId._missing_ = classmethod(lambda ids, _: ids.NOTAUNIT)
    UpgradeId._missing_ = classmethod(lambda ids, _: ids.NULL)
    data.abilities = _Lenient(data.abilities, AbilityData(data, data_pb2.AbilityData()))
    data.units = _Lenient(data.units, UnitTypeData(data, data_pb2.UnitTypeData(race="Random")))


class _Lenient(dict[int, Any]):
    def __init__(self, known: dict[int, Any], blank: Any) -> None:
        super().__init__(known)
        self._blank = blank

    def __missing__(self, _: int) -> Any:
        return self._blank


def nearest(things: list[Thing], to: complex) -> Thing | None:
    return min(things, key=lambda thing: abs(thing.at - to), default=None)
