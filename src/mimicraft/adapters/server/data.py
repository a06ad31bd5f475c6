"""The answer to `data`: our rules, in the API's units."""

from functools import cache
from typing import Any

from s2clientprotocol import common_pb2, data_pb2, sc2api_pb2
from sc2.dicts.generic_redirect_abilities import GENERIC_REDIRECT_ABILITIES
from sc2.dicts.unit_tech_alias import UNIT_TECH_ALIAS
from sc2.ids.ability_id import AbilityId
from sc2.ids.buff_id import BuffId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from mimicraft.adapters.sc2.ids import LOOPS, Catalog, ability_id, type_id
from mimicraft.rules import Item, Rules
from mimicraft.rules.combat import Fighter, combat_rules

FASTER = 1.4  # the API's speeds and cooldowns are in the game's own seconds
GENERIC = {exact.value: general.value for exact, general in GENERIC_REDIRECT_ABILITIES.items()}
Target = data_pb2.AbilityData.Target.Value
AIMS = {  # by how an ability's name begins; the others take no target
    "PointOrUnit": ("SMART", "ATTACK", "MOVE", "SCAN_MOVE", "PATROL", "RALLY", "CALLDOWNMULE"),
    "Unit": ("HARVEST_GATHER", "EFFECT_INJECTLARVA", "EFFECT_CHRONOBOOST", "EFFECT_REPAIR"),
    "Point": ("LAND", "SCANNERSWEEP", "BUILD_CREEPTUMOR", "MORPH_LIBERATORAG"),
    "PointOrNone": ("BUILD_TECHLAB", "BUILD_REACTOR"),
}
BUILDING, LIGHT = ["Structure"], ["Light", "Biological"]
OTHERS = {  # what the rules do not have, with its race and traits
    **dict.fromkeys(("MineralField", "MineralField750", "VespeneGeyser"), ("NoRace", BUILDING)),
    **dict.fromkeys(("TechLab", "Reactor"), ("Terran", ["Armored", "Mechanical", *BUILDING])),
    **dict.fromkeys(("CreepTumorQueen", "CreepTumorBurrowed"), ("Zerg", [*LIGHT, *BUILDING])),
    "Larva": ("Zerg", LIGHT),
    "Egg": ("Zerg", ["Biological"]),
    "MULE": ("Terran", ["Light", "Mechanical"]),
}


@cache
def game_data(rules: Rules) -> Any:
    """Every id that python-sc2 knows has an entry, since bots look them up unasked."""
    catalog, data = Catalog(rules), sc2api_pb2.ResponseData()
    for kind in UnitTypeId:
        entry = data.units.add(unit_id=kind.value, name=kind.name, available=True)
        entry.tech_alias.extend(sorted(alias.value for alias in UNIT_TECH_ALIAS.get(kind, ())))
    units = {entry.unit_id: entry for entry in data.units}
    others = OTHERS | {item.cocoon: (item.race, ["Biological"]) for item in catalog.cocoons.values()}
    for name, (race, traits) in others.items():
        entry = units[type_id(name)]
        entry.name, entry.race = name, common_pb2.Race.Value(race)
        entry.attributes.extend(map(data_pb2.Attribute.Value, traits))
        entry.has_minerals, entry.has_vespene = "Mineral" in name, "Vespene" in name
    for form, item in rules.by_form.items():
        if item.kind != "upgrade" and type_id(form):
            _describe(units[type_id(form)], form, item, catalog)
    units[type_id("WarpGate")].ability_id = ability_id("MORPH_WARPGATE")
    for upgrade in UpgradeId:
        entry = data.upgrades.add(upgrade_id=upgrade.value, name=upgrade.name)
        if research := catalog.upgrades.get(upgrade.value):
            entry.name, entry.ability_id = research.name, catalog.ability.get(research.name, 0)
            entry.mineral_cost, entry.vespene_cost = research.minerals, research.gas
            entry.research_time = research.seconds * LOOPS
    for ability in AbilityId:
        _describe_ability(data.abilities.add(ability_id=ability.value, available=True), ability.name, catalog)
    data.buffs.extend(data_pb2.BuffData(buff_id=buff.value, name=buff.name) for buff in BuffId)
    return data


def _price(item: Item, rules: Rules) -> complex:
    """With what it is made from."""
    source = item.consumes and item.consumes * _price(rules.items[item.made_by[0]], rules)
    return complex(item.minerals, item.gas) / item.count + source


def _describe(entry: Any, form: str, item: Item, catalog: Catalog) -> None:
    price, combat = _price(item, catalog.rules), combat_rules("sc2")
    entry.name, entry.race = form, common_pb2.Race.Value(item.race)
    entry.mineral_cost, entry.vespene_cost = int(price.real), int(price.imag)
    entry.food_required, entry.food_provided = item.supply, item.provides
    entry.build_time, entry.has_vespene = item.seconds * LOOPS, item.role == "gas"
    if form == item.name:
        entry.ability_id = catalog.ability.get(item.name, 0)
        entry.tech_requirement = type_id(item.needs[0]) if item.needs else 0
        entry.require_attached = "TechLab" in item.needs
    else:
        entry.unit_alias = type_id(item.name)
    if item.name in combat.fighters:
        _arm(entry, combat.fighter(form if combat.knows(form) else item.name))


def _arm(entry: Any, fighter: Fighter) -> None:
    entry.movement_speed, entry.armor, entry.sight_range = (
        fighter.speed / FASTER,
        fighter.armour,
        fighter.sight,
    )
    entry.attributes.extend(map(data_pb2.Attribute.Value, fighter.traits))
    for weapon in fighter.weapons:
        entry.weapons.add(
            type=weapon.targets.title(),
            damage=weapon.damage,
            attacks=weapon.hits,
            range=weapon.range,
            speed=weapon.cooldown * FASTER,
            damage_bonus=[{"attribute": trait, "bonus": bonus} for trait, bonus in weapon.bonus.items()],
        )


def _describe_ability(entry: Any, name: str, catalog: Catalog) -> None:
    entry.button_name = entry.friendly_name = name
    aim = next((aim for aim, starts in AIMS.items() if name.startswith(starts)), "None")
    item = catalog.made.get(entry.ability_id)
    if item and entry.ability_id in catalog.warp_in.values():
        aim = "Point"
    elif item and item.kind == "building" and not (item.consumes and item.made_by != ("Drone",)):
        entry.is_building = True
        entry.footprint_radius = 3.5 if item.is_addon else combat_rules("sc2").fighters[item.name].size / 2
        aim = aim if item.is_addon else "Unit" if item.role == "gas" else "Point"
    entry.target = Target(aim)
    if entry.ability_id in GENERIC:
        entry.remaps_to_ability_id = GENERIC[entry.ability_id]
