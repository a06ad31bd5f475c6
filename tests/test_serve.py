"""`serve`, by its messages and through the real client."""

import asyncio
import json

import numpy as np
import pytest
from live import served
from s2clientprotocol import error_pb2, raw_pb2, sc2api_pb2
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.player import Bot
from sc2_real import begun, messages

import mimicraft
from mimicraft.adapters.sc2 import MimicBot, Production
from mimicraft.adapters.server.session import Session
from mimicraft.contests.serving import Host
from mimicraft.production.features import snapshot


class Client:
    def __init__(self, race="Terran", map="Crossroads", seed=0):
        self.session = Host("easy", "Zerg", map, None, None, None, seed).session
        self.ask(join_game={"race": race, "options": {"raw": True}})

    def ask(self, **request):
        return self.session.answer(sc2api_pb2.Request(**request))

    def messages(self):
        return [getattr(self.ask(**{kind: {}}), kind) for kind in ("data", "game_info", "observation")]

    def result(self, ability, unit, **target):
        command = {"ability_id": ability.value, "unit_tags": [unit.tag], **target}
        (result,) = self.ask(action={"actions": [{"action_raw": {"unit_command": command}}]}).action.result
        return error_pb2.ActionResult.Name(result)


@pytest.fixture
def tables(monkeypatch):
    """The games that are being served."""
    join, tables = Session._on_join_game, []
    monkeypatch.setattr(Session, "_on_join_game", lambda own, *a: (join(own, *a), tables.append(own.table)))
    return tables


def told(state):
    """What the opening model takes."""
    return sorted((round(time, 2), item, n, round(start or 0, 1)) for time, item, start, n in state.sightings)


@pytest.mark.parametrize("matchup", ["TvP", "PvZ", "ZvT"])
def test_our_bot_plays_to_the_end_with_the_model_input_that_the_arena_has(matchup, tables, tmp_path):
    class Compared(MimicBot):
        steps = 0

        async def on_step(self, iteration):
            self.production.observe()
            live, arena = self.production.state, tables[0].guest.state
            assert np.allclose(live.vector(), arena.vector(), atol=0.01), self.time
            # The API rounds the bank down, and shows an end only at the next step.
            assert np.allclose(*(np.nan_to_num(snapshot(state, [])) for state in (live, arena)), atol=1), (
                self.time
            )
            assert told(live) == told(arena)
            self.steps += 1
            await super().on_step(iteration)

    bot = Compared(f"pro-{matchup}", data=tmp_path, game_step=11, seed=1)
    bot.opponent_id = "easy"
    result = served(bot, matchup, 1, opponent="easy")
    assert (result["result"], result["finished"], result["unsupported"]) == (
        "win",
        True,
        [],
    ) and bot.steps > 500
    habits = json.loads((tmp_path / "opponents.json").read_text(encoding="utf-8"))
    assert sum(habits["easy"].values()) == pytest.approx(1)


@pytest.mark.parametrize("matchup", ["TvZ", "PvT", "ZvP"])
def test_everything_that_a_model_can_order_is_carried_out(matchup, tables):
    class Shopper(BotAI):
        async def on_start(self):
            self.client.game_step, self.production = 56, Production(self)
            self.tree, table = self.production.state.tree, tables[0]
            learned = (self.tree.items[item] for item in self.production.model.production.learner.items)
            self.wanted = {item.name for item in learned if item.name in self.production.catalog.ability}
            table.match.beaten = lambda: [False, not self.wanted]

        async def on_step(self, iteration):
            self.production.observe()
            state, arena, tree = self.production.state, tables[0].guest.state, self.tree
            arena.minerals = arena.gas = 5000
            self.wanted -= {tree.names[item] for item in np.flatnonzero(arena.standing)}
            needed = {name for one in self.wanted for name in state.rules.implied(one)} | self.wanted
            needed |= {"HighTemplar"} if "Archon" in self.wanted else set()
            soon = state.standing + state.working
            for item in np.flatnonzero(state.possible()):
                enough = 1 + (
                    tree.names[item] in ("HighTemplar", "CommandCenter")
                    or tree.names[item] in state.rules.with_reactor
                )
                short = tree.roles["supply"][item] and state.supply_coming < min(state.supply + 12, 200)
                if (
                    short
                    or tree.roles["worker"][item] * 14 > soon[item]
                    or (tree.names[item] in needed and soon[item] < enough)
                ):
                    await self.production.give([tree.names[item]])
            if tree.race == "Zerg" and soon[tree.index["Queen"]] == 1:
                await self.production.give("Queen")  # one to spare, for creep
            self.production.do_chores(1)
            self.tumours = len(self.structures(UnitTypeId.CREEPTUMORBURROWED))

    class Idle:
        def act(self, seen):
            return mimicraft.Orders(wait=60)

    result = served(bot := Shopper(), matchup, opponent=lambda *_: Idle())
    assert (bot.wanted, result["unsupported"]) == (set(), [])
    assert bot.tumours or matchup != "ZvP"


@pytest.mark.parametrize("map", ["Crossroads", "Citadel", "Twin Lakes"])
def test_python_sc2_finds_the_bases_and_the_ramp(map):
    bot = begun(*Client(map=map, seed=len(map)).messages())
    assert len(bot.expansion_locations_list) == 14
    assert bot.start_location.distance_to_closest(bot.expansion_locations_list) < 2.5
    assert (
        len(bot.main_base_ramp.upper) == 2
        and bot.main_base_ramp.top_center.distance_to(bot.start_location) < 40
    )


def fields(message):
    return {field.name for field, _ in message.ListFields()}


def test_our_messages_have_the_fields_and_units_of_the_real_games(data):
    ours, real = (begun(*three) for three in (Client().messages(), messages("AltitudeAIE")))
    for pick in (lambda bot: bot.townhalls.first, lambda bot: bot.workers.first):
        one, other = pick(ours)._proto, pick(real)._proto
        assert fields(one) ^ fields(other) <= {"is_powered"}
        for name in fields(other) - {"tag", "pos", "facing", "is_on_screen", "orders", "rally_targets"}:
            assert getattr(one, name) == pytest.approx(getattr(other, name), abs=0.01), name
        assert one.pos.z == pytest.approx(ours.get_terrain_z_height(pick(ours)), abs=0.01)
    assert ours.workers.first.orders[0].ability.exact_id == real.workers.first.orders[0].ability.exact_id
    hidden = [
        next(one._proto for one in bot.mineral_field if one._proto.display_type == raw_pb2.Snapshot)
        for bot in (ours, real)
    ]
    assert fields(hidden[0]) == fields(hidden[1])
    for name in fields(real.state.common._proto):
        assert getattr(ours.state.common, name) == getattr(real.state.common, name), name
    assert fields(ours.game_info._proto.start_raw) == fields(real.game_info._proto.start_raw)
    for name in ("pathing_grid", "placement_grid", "terrain_height"):
        assert getattr(ours.game_info, name).bits_per_pixel == getattr(real.game_info, name).bits_per_pixel
    for name in (
        "Marine",
        "Stalker",
        "Zergling",
        "Roach",
        "Lair",
        "SpawningPool",
        "OrbitalCommand",
        "BarracksTechLab",
        "SiegeTank",
    ):
        kind = UnitTypeId[name.upper()]
        one, other = (bot.game_data.units[kind.value] for bot in (ours, real))
        assert ours.calculate_cost(kind) == real.calculate_cost(kind)
        for key in ("name", "attributes", "armor", "food_required", "ability_id", "race", "tech_alias"):
            assert getattr(one._proto, key) == getattr(other._proto, key), (name, key)
        for key in ("movement_speed", "build_time"):
            assert getattr(one._proto, key) == pytest.approx(getattr(other._proto, key), rel=0.01), (
                name,
                key,
            )
        for weapon, theirs in zip(one._proto.weapons, other._proto.weapons, strict=True):
            assert (weapon.damage, weapon.range, weapon.speed) == pytest.approx(
                (theirs.damage, theirs.range, theirs.speed), rel=0.01
            )
        for key in ("target", "footprint_radius", "remaps_to_ability_id"):
            assert getattr(one.creation_ability._proto, key) == getattr(other.creation_ability._proto, key)


def test_commands_are_refused_as_the_game_would_and_the_unsupported_is_named():
    client = Client()
    bot = begun(*client.messages())
    hall, worker = bot.townhalls.first, bot.workers.first
    assert client.result(AbilityId.TERRANBUILD_BARRACKS, worker) == "TechRequirementsNotMet"
    assert client.result(AbilityId.TERRANBUILD_SUPPLYDEPOT, worker) == "NotEnoughMinerals"
    assert (
        client.result(AbilityId.COMMANDCENTERTRAIN_SCV, bot.mineral_field.first) == "YouCantControlThatUnit"
    )
    assert client.result(AbilityId.EFFECT_REPAIR, worker, target_unit_tag=hall.tag) == "NotSupported"
    assert client.result(AbilityId.LIFT_COMMANDCENTER, hall) == "NotSupported"
    assert client.session.unsupported == ["EFFECT_REPAIR", "LIFT_COMMANDCENTER"]
    client.ask(step={"count": 200})
    on_the_hall, in_the_open = hall.position.as_Point2D, hall.position.offset((20, 20)).as_Point2D
    assert (
        client.result(AbilityId.TERRANBUILD_SUPPLYDEPOT, worker, target_world_space_pos=on_the_hall)
        == "CantBuildLocationInvalid"
    )
    before = client.ask(observation={}).observation.observation.player_common.minerals
    assert (
        client.result(AbilityId.TERRANBUILD_SUPPLYDEPOT, worker, target_world_space_pos=in_the_open)
        == "Success"
    )
    assert client.ask(observation={}).observation.observation.player_common.minerals == before - 100
    assert client.result(AbilityId.STOP, worker) == "Success"
    assert client.ask(observation={}).observation.observation.player_common.minerals == before
    assert client.ask(save_replay={}).error == ["mimicraft serve does not support save_replay"]
    assert "debug command create_unit" in client.ask(debug={"debug": [{"create_unit": {}}]}).error[0]
    assert "has been joined" in client.ask(join_game={"race": "Zerg"}).error[0]


def test_nothing_can_be_built_so_near_the_edge_that_the_arena_cannot_hold_it():
    client = Client()
    places = [{"ability_id": 319, "target_pos": {"x": at, "y": at}} for at in (-5, 17, 18, 19, 159, 1e9)]
    answers = client.ask(query={"placements": places}).query.placements
    assert [one.result == error_pb2.Success for one in answers] == [False, False, False, True, False, False]


def test_a_bot_keeps_its_own_history_when_a_random_enemy_shows_its_race():
    bot = MimicBot("pro-TvP", "pro-TvZ", "pro-TvT", strategy="Banshee", data=None, game_step=11, seed=0)
    result = mimicraft.serve(bot=Bot(Race.Terran, bot), race=Race.Random, seed=2, until="1:50")
    assert str(bot.production.model.matchup) == result["matchup"] != "TvP"
    assert len(bot.production.state.orders) == len(result["orders"]) > 8


def test_an_error_in_on_start_is_raised_and_not_taken_for_a_loss():
    with pytest.raises(mimicraft.InputError, match="12 starting workers, and this game has 8"):
        served(MimicBot("pro-TvP", data=None), "TvP", patch="5.0.16")


def test_a_worker_finds_its_way_round_a_clients_buildings():
    class Crowder(BotAI):
        async def on_step(self, iteration):
            self.client.game_step = 22
            if self.minerals >= 100 and not self.worker_en_route_to_build(UnitTypeId.PYLON):
                await self.build(UnitTypeId.PYLON, self.townhalls.first, random_alternative=False)
            await self.distribute_workers()

    assert len(served(Crowder(), "PvT", opponent="easy", until="2:30")["orders"]) >= 11


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"port": 70_000}, "port"),
        ({"race": "Elf"}, "Protoss"),
        ({"patch": "9"}, "unknown patch"),
        ({"bot": BotAI()}, "Bot\\(Race"),
        ({"opponent": "pro-PvT", "race": "Zerg"}, "plays PvT"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(mimicraft.InputError, match=cause):
        mimicraft.serve(**options)


def test_a_port_in_use_is_named():
    async def twice():
        listener = await asyncio.start_server(lambda *_: None, "127.0.0.1", 0)
        async with listener:
            await asyncio.to_thread(mimicraft.serve, listener.sockets[0].getsockname()[1])

    with pytest.raises(mimicraft.InputError, match="cannot be used"):
        asyncio.run(twice())
