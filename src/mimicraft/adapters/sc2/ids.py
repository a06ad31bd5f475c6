"""The rules' items by the numbers that the game's API has for them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

from sc2.dicts.unit_research_abilities import RESEARCH_INFO
from sc2.dicts.unit_train_build_abilities import TRAIN_INFO
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from mimicraft.rules import Item, Rules

LOOPS = 22.4  # in a second
BESIDE = 2.5 - 0.5j  # from a building to its add-on
POWER = 6.5  # a Pylon's radius
STANCES = {  # into it, and out of it
    "Marine": ("EFFECT_STIM_MARINE", ""),
    "Marauder": ("EFFECT_STIM_MARAUDER", ""),
    "Ghost": ("BEHAVIOR_CLOAKON_GHOST", "BEHAVIOR_CLOAKOFF_GHOST"),
    "Banshee": ("BEHAVIOR_CLOAKON_BANSHEE", "BEHAVIOR_CLOAKOFF_BANSHEE"),
    "SiegeTank": ("SIEGEMODE_SIEGEMODE", "UNSIEGE_UNSIEGE"),
    "Liberator": ("MORPH_LIBERATORAGMODE", "MORPH_LIBERATORAAMODE"),
    "WidowMine": ("BURROWDOWN_WIDOWMINE", "BURROWUP_WIDOWMINE"),
    "LurkerMP": ("BURROWDOWN_LURKER", "BURROWUP_LURKER"),
}
STIMMED = {"Marine": 27, "Marauder": 24}  # buffs
BOOSTED, INJECTED = 281, 11
UNLISTED = {"Archon": "MORPH_ARCHON", "Nuke": "BUILD_NUKE"}  # python-sc2's tables lack these


def type_id(name: str) -> int:
    """0 for a name that python-sc2 does not know."""
    return int(UnitTypeId.__members__.get(name.upper(), UnitTypeId.NOTAUNIT).value)


def ability_id(name: str) -> int:
    return int(AbilityId[name.upper()].value)


def needs_power(item: Item) -> bool:
    return (
        item.race == "Protoss" and item.kind == "building" and item.role not in ("townhall", "supply", "gas")
    )


def is_powered(at: complex, pylons: Iterable[complex]) -> bool:
    return any(abs(at - pylon) <= POWER for pylon in pylons)


def needs_creep(item: Item) -> bool:
    return item.race == "Zerg" and item.made_by == ("Drone",) and item.role not in ("townhall", "gas")


class Catalog:
    """`data` is python-sc2's `game_data`. With it, only what the running game offers has an `ability`."""

    def __init__(self, rules: Rules, data: Any = None) -> None:
        items = rules.items.values()
        self.rules = rules
        self.items = {type_id(form): item for form, item in rules.by_form.items() if item.kind != "upgrade"}
        self.cocoons = {type_id(item.cocoon): item for item in items if item.cocoon}
        self.items.pop(0, None)
        upgrades = UpgradeId.__members__
        self.upgrades = {
            upgrades[item.name.upper()].value: item
            for item in items
            if item.kind == "upgrade" and item.name.upper() in upgrades
        }
        self.makers = {item.name: self._makers(item) for item in items}
        self.ability: dict[str, int] = {}
        self.warp_in: dict[str, int] = {}
        self.made = {ability_id("ARCHON_WARP_TARGET"): rules.items["Archon"]}  # by ability
        ways: dict[str, list[int]] = {item.name: [] for item in items}
        for table, known in ((TRAIN_INFO, self.items), (RESEARCH_INFO, self.upgrades)):
            for maker, products in table.items():
                for product, how in products.items():
                    if (item := known.get(product.value)) and maker == UnitTypeId.WARPGATE:
                        self.warp_in[item.name], self.made[how["ability"].value] = how["ability"].value, item
                    elif item:
                        ways[item.name].append(how["ability"].value)
        for item in items:
            if item.is_addon or item.name in UNLISTED:
                name = UNLISTED.get(item.name) or f"BUILD_{item.role}_{item.made_by[0]}"
                ways[item.name].append(ability_id(name))
            elif entry := data and self._entry(item, data):
                ways[item.name].append(entry.ability_id)  # patches have renumbered some
            self.made |= {way: item for way in ways[item.name] if way}
            offered = (way for way in ways[item.name] if not data or _offered(way, data))
            if way := next(offered, 0):
                self.ability[item.name] = way

    @classmethod
    def live(cls, rules: Rules, data: Any) -> Self:
        """With the running game's prices and abilities."""
        return cls(cls(rules).priced(data), data)

    def _makers(self, item: Item) -> set[int]:
        if item.larva:
            return {type_id("Larva")}
        if item.lab and item.kind == "upgrade":
            return {type_id(item.lab)}
        return {type_id(maker.name) for maker in self.rules.makers(item)}

    def _entry(self, item: Item, data: Any) -> Any:
        if item.kind == "upgrade":
            entry = data.upgrades.get(next((n for n, one in self.upgrades.items() if one is item), None))
        else:
            entry = data.units.get(type_id(item.name))
        return entry and entry._proto

    def priced(self, data: Any) -> Rules:
        """The rules with the running game's costs, times and supply."""
        return replace(
            self.rules, items={name: self._priced(i, data) for name, i in self.rules.items.items()}
        )

    def _priced(self, item: Item, data: Any) -> Item:
        if not (entry := self._entry(item, data)):
            return item
        cost = complex(entry.mineral_cost, entry.vespene_cost) * item.count
        # The game's figure includes what a thing is made from, even a building's Drone.
        if item.consumes and (source := self._entry(self.rules.items[item.made_by[0]], data)):
            cost -= complex(source.mineral_cost, source.vespene_cost) * item.consumes
        loops = entry.research_time if item.kind == "upgrade" else entry.build_time
        if not (loops and cost) or min(cost.real, cost.imag) < 0:
            return item
        item = replace(item, minerals=int(cost.real), gas=int(cost.imag), seconds=loops / LOOPS)
        if item.kind == "upgrade":
            return item
        return replace(item, supply=entry.food_required, provides=entry.food_provided)


def _offered(ability: int, data: Any) -> bool:
    return ability in data.abilities and bool(data.abilities[ability]._proto.available)
