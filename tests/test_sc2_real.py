"""The components on observations from the real game."""

import asyncio
from itertools import combinations

import numpy as np
import pytest
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId
from sc2_real import MAPS, begun, messages, show
from scipy.ndimage import label

from mimicraft import InputError, Model
from mimicraft.adapters.sc2 import MimicBot, OpeningTracker, Production, Squad
from mimicraft.adapters.sc2.chart import chart_of
from mimicraft.adapters.sc2.frame import frame_of
from mimicraft.adapters.sc2.ids import BESIDE, Catalog
from mimicraft.adapters.sc2.sites import Sites
from mimicraft.micro.ground import square

pytestmark = pytest.mark.usefixtures("data")


class Game:
    def __init__(self, name="AltitudeAIE", bot=None):
        self.data, self.info, self.observation = messages(name)
        self.raw, self.common = (
            self.observation.observation.raw_data,
            self.observation.observation.player_common,
        )
        self.bot = begun(self.data, self.info, self.observation, bot)

    def add(self, kind, alliance=1, at=(40, 45), **fields):
        tag, place = 7_000_000_000 + len(self.raw.units), dict(zip("xy", at, strict=True))
        fields = {"build_progress": 1, "display_type": 1, "cloak": 3, "health": 50} | fields
        return self.raw.units.add(
            unit_type=getattr(kind, "value", kind), alliance=alliance, tag=tag, pos=place, **fields
        )

    def own(self, kind):
        return next(unit for unit in self.raw.units if unit.unit_type == kind.value and unit.alliance == 1)

    def step(self, loops=12):
        show(self.bot, self.observation, loops)


def count(production, name, column="made"):
    return getattr(production.state, column)[production.state.tree.index[name]]


@pytest.mark.parametrize("name", MAPS)
def test_the_components_run_on_each_real_observation(name):
    game = Game(name)
    bot = game.bot
    production, tracker, squad = Production(bot, seed=0), OpeningTracker(bot), Squad(bot)
    assert count(production, "SCV") == len(bot.units(UnitTypeId.SCV)) and production.state.supply >= 12
    assert sum(tracker.step().values()) == pytest.approx(1)
    assert ("Hatchery" in {seen.item for seen in tracker.sightings}) == bool(bot.enemy_structures)
    game.common.minerals, game.common.food_cap = 500, 200
    game.step()
    assert asyncio.run(production.give(["SCV", "SupplyDepot", "Refinery"])) == [
        "SCV",
        "SupplyDepot",
        "Refinery",
    ]
    train, depot, refinery = bot.actions[:3]
    assert (train.ability, refinery.target.is_vespene_geyser) == (AbilityId.COMMANDCENTERTRAIN_SCV, True)
    assert bot.in_placement_grid(depot.target) and depot.target.distance_to(bot.start_location) < 25
    for _ in range(20):
        game.step()
        if asyncio.run(production.step()):
            break
    assert bot.actions
    marine = game.add(UnitTypeId.MARINE, at=bot.start_location.offset((0, 6)))
    roach = game.add(UnitTypeId.ROACH, 4, bot.start_location.offset((5, 6)))
    game.step()
    squad.fight(bot.units.tags_in([marine.tag]), bot.enemy_start_locations[0])
    (action,) = bot.actions
    assert action.target is None or action.target.position.distance_to((roach.pos.x, roach.pos.y)) < 12


@pytest.mark.parametrize("name", MAPS)
def test_buildings_on_real_maps_block_neither_mining_nor_units(name):
    game = Game(name)
    bot, catalog = game.bot, Catalog(Model.load("pro-TvZ").rules)
    chart, frame = chart_of(bot), frame_of(bot)
    sites, built, rooms = Sites(frame, chart, catalog), np.zeros(chart.walkable.shape, int), []
    for item in ["SupplyDepot", "Barracks", "SupplyDepot", "Factory", "MissileTurret"] * 4:
        plot = sites.plot(item := catalog.rules.items[item], sites.find(item, frame))
        sites.take(item, plot.at, frame.time)
        rooms += [plot[:2], *[(plot.at + BESIDE, 2)] * plot.addon]
    for at, size in rooms:
        built[square(at, size)] += 1
    for base, deposits in bot.expansion_locations_dict.items():
        trips = [base.towards(one, far) for one in deposits for far in range(int(base.distance_to(one)) + 1)]
        assert not any(built[int(at.y), int(at.x)] for at in trips)
    assert built.max() == 1 and chart.placeable[built > 0].all()
    assert label(chart.walkable & (built == 0))[1] == label(chart.walkable)[1]
    natural = chart.map.bases[1]
    assert 15 < abs(natural - chart.map.bases[0]) < 40 and abs(chart.map.rallies[1] - natural) < 20
    assert all(abs(one - other) > 5 for one, other in combinations(chart.map.bases, 2))


def test_costs_are_the_running_games():
    bot = Game("PylonAIE_v4").bot
    rules = Model.load("pro-ZvT").rules
    items = (catalog := Catalog(rules, bot.game_data)).priced(bot.game_data).items
    assert (rules.items["Hatchery"].minerals, items["Hatchery"].minerals) == (300, 275)
    for name, item in items.items():
        # python-sc2 has no price for these, or takes a Drone off the Nydus Worm's.
        if (
            item.kind != "upgrade"
            and name in catalog.ability
            and name not in ("Archon", "Nuke", "NydusCanal", "OverlordTransport")
        ):
            cost = bot.calculate_cost(UnitTypeId[name.upper()])
            assert (item.minerals, item.gas) == (cost.minerals, cost.vespene), name
    assert catalog.ability["Baneling"] == 4121 and catalog.ability["TerranVehicleAndShipArmorsLevel1"] == 864


def test_an_order_counts_once_from_when_it_is_given_until_it_is_done():
    game = Game()
    production = Production(game.bot)
    game.common.minerals = 100
    game.step()
    asyncio.run(production.give(["SupplyDepot"]))
    (action,) = game.bot.actions
    assert (count(production, "SupplyDepot"), game.bot.minerals) == (1, 0)
    worker = next(unit for unit in game.raw.units if unit.tag == action.unit.tag)
    worker.ClearField("orders")
    worker.orders.add(
        ability_id=action.ability.value, target_world_space_pos={"x": action.target.x, "y": action.target.y}
    )
    for change in ("walks", "begins", "is done"):
        if change == "begins":
            site = game.add(UnitTypeId.SUPPLYDEPOT, at=action.target, build_progress=0.1)
        elif change == "is done":
            site.build_progress = 1
        game.step(100)
        production.observe()
        assert (count(production, "SupplyDepot"), len(production.state.orders)) == (1, 1)
        assert count(production, "SupplyDepot", "standing") == (change == "is done")


def test_an_add_on_goes_where_there_is_room_for_it():
    game = Game()
    game.add(UnitTypeId.BARRACKS, at=(36.5, 30.5))
    game.add(UnitTypeId.SUPPLYDEPOT, at=(39, 30))
    free = game.add(UnitTypeId.BARRACKS, at=(36.5, 45.5))
    game.common.vespene = 25
    game.step()
    assert asyncio.run(Production(game.bot).give(UnitTypeId.BARRACKSTECHLAB)) == ["BarracksTechLab"]
    assert game.bot.actions[0].unit.tag == free.tag


def test_an_order_that_the_game_does_not_take_is_dropped():
    game = Game()
    production = Production(game.bot)
    asyncio.run(production.give(["SCV"]))
    for loops, made in ((1, 13), (12, 12)):
        game.step(loops)
        production.observe()
        assert count(production, "SCV") == made


def test_a_worker_that_leaves_a_refinery_is_no_new_worker_and_a_dead_one_is_lost():
    game = Game()
    production, worker = Production(game.bot), game.own(UnitTypeId.SCV)
    game.raw.units.remove(worker)
    for back in (False, True):
        game.raw.units.extend([worker] * back)
        game.step(30)
        production.observe()
        assert (count(production, "SCV"), production.state.orders) == (12, [])
    game.raw.units.remove(worker)
    game.raw.event.dead_units.append(worker.tag)
    game.step()
    production.observe()
    assert count(production, "SCV") == 11


def test_an_enemy_buildings_start_is_told_from_its_progress():
    game = Game()
    tracker = OpeningTracker(game.bot)
    before = tracker.step()
    game.add(UnitTypeId.SPAWNINGPOOL, 4, (120, 120), build_progress=0.5)
    game.step(1120)
    assert tracker.step() != before
    ((time, item, started, _),) = tracker.sightings
    assert (item, time, started) == ("SpawningPool", 50, pytest.approx(50 - 65 / 1.4 / 2))


def test_unknown_ids_end_no_game(tmp_path):
    game = Game(bot=MimicBot("pro-TvZ", data=tmp_path, seed=0))
    asyncio.run(game.bot.on_start())
    for alliance in (1, 3, 4):
        game.add(59_999, alliance).orders.add(ability_id=59_998)
    for unit in game.raw.units:
        unit.orders.add(ability_id=59_997)
    game.raw.player.upgrade_ids.append(9_999)
    for step in range(1, 300):
        game.step()
        asyncio.run(game.bot.issue_events())
        asyncio.run(game.bot.on_step(step))
        assert all(game.bot.prevent_double_actions(action) in (True, False) for action in game.bot.actions)
    assert count(game.bot.production, "SCV", "standing") == 12


def test_a_model_of_another_economy_or_race_is_refused_with_the_remedy():
    game = Game()
    with pytest.raises(InputError, match="the bot is Terran, and no model is"):
        Production(game.bot, "pro-PvZ")
    game.common.food_workers = 8
    game.step(0)
    with pytest.raises(
        InputError, match=r"12 starting workers, and this game has 8.*--matchup TvZ --workers 8"
    ):
        Production(game.bot)


def test_a_random_enemy_gets_its_model_once_it_is_seen_and_any_race_can_be_played():
    game = Game()
    game.info.player_info[1].race_requested = 4
    game.bot = begun(game.data, game.info, game.observation)
    all_three, one = Production(game.bot, seed=0), Production(game.bot, "pro-TvP", seed=0)
    unknown = game.add(59_999, 4)
    game.step()
    all_three.observe()
    game.raw.units.remove(unknown)
    game.add(UnitTypeId.ZERGLING, 4, health=35)
    game.step()
    assert all_three.advise() == one.advise() == ["SCV"]
    assert (str(all_three.model.matchup), all_three.state.sightings[0].item) == ("TvZ", "Zergling")
