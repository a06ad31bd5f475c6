import copy

import numpy as np
import pytest

import mimicraft
from mimicraft import Score, Sighting, State
from mimicraft.records.sides import Side
from mimicraft.records.state import at_times, before_orders
from mimicraft.rules import shipped_rules

RULES = shipped_rules("sc2", "5.0.14")


def count(state, name):
    return dict(zip(state.vector_names(), state.vector(), strict=True))[name]


def test_buildings_and_workers_count_as_they_are_and_units_as_produced():
    state = State(RULES, "Zerg", "Terran")
    state.end(state.order("SpawningPool"))
    state.end(state.order("Zergling"))
    state.order("zerglingmovementspeed")
    assert [count(state, name) for name in ("Drone", "Zergling", "zerglingmovementspeed")] == [11, 2, 1]
    for name in ("Drone", "Zergling", "SpawningPool"):
        state.lose(name)
    assert [count(state, name) for name in ("Drone", "Zergling", "SpawningPool")] == [10, 2, 0]


def test_a_cancelled_building_does_not_stand_and_gives_its_drone_back():
    state = State(RULES, "Zerg", "Terran")
    before = state.vector()
    state.end(state.order("Extractor"), "cancelled")
    assert (state.vector() == before).all()


def test_what_is_possible():
    state = State(RULES, "Terran", "Zerg")
    state.score(Score(0, 1000, 0, 0, 0, 12, 12, 15))

    def possible():
        return {name for name, can in zip(state.tree.names, state.possible(), strict=True) if can}

    assert possible() == {"SCV", "SupplyDepot", "Refinery", "CommandCenter", "EngineeringBay"}
    state.end(state.order("SupplyDepot"))
    state.end(state.order("Barracks"))
    orbital = state.order("OrbitalCommand")
    assert "Marine" in possible()
    assert not possible() & {"SCV", "OrbitalCommand", "Factory", "Marauder"}
    state.end(orbital)
    assert "SCV" in possible() and "OrbitalCommand" not in possible()


def test_a_sighting_reveals_what_it_needs():
    state = State(RULES, "Terran", "Protoss")
    state.see(Sighting(200, "Oracle"))
    state.see(Sighting(201, "Moonbase"))
    assert [count(state, f"enemy {name}") for name in ("Stargate", "CyberneticsCore", "Forge")] == [1, 1, 0]


def test_states_come_every_five_seconds(varied):
    game = mimicraft.read_replay(varied("patch-5.0.15-2"))
    table = mimicraft.state_table(game)
    assert list(table["time"]) == list(range(0, 406, 5))
    assert (table["SCV"][0], table["CommandCenter"][0], table["enemy Gateway"][0]) == (12, 1, 0)
    assert table["Marine"][-1] == sum(o.item == "Marine" and o.time <= 405 for o in game.players[0].orders)


def cut(player, time):
    """The record as it would have been had the game ended then."""
    short = copy.copy(player)
    short.orders = [
        order if order.end and order.end <= time else order._replace(end=None, status="unfinished")
        for order in player.orders
        if order.time <= time
    ]
    short.losses = [loss for loss in player.losses if loss.time <= time]
    short.sightings = [sighting for sighting in player.sightings if sighting.time <= time]
    short.economy = player.economy[player.economy["time"] <= time]
    return short


@pytest.mark.parametrize("time", [61.3, 245.0, 400.7])
def test_nothing_later_reaches_a_state(pro_games, time):
    for game in pro_games[::60]:
        side = Side(game, *game.players)
        whole, short = (
            next(at_times(side.start(RULES), p, [time])) for p in (side.player, cut(side.player, time))
        )
        for name, value in vars(whole).items():
            assert np.array_equal(value, vars(short)[name]), name


def test_an_order_is_predicted_from_the_state_at_the_one_before(pro_games):
    side = Side(pro_games[0], *pro_games[0].players)
    seen = [
        (state.time, len(state.orders), o) for state, o in before_orders(side.start(RULES), side.player, 600)
    ]
    orders = [order for order in side.player.orders if order.time <= 600]
    assert seen == list(zip([0, *(order.time for order in orders)], range(len(orders)), orders, strict=False))


def test_a_state_takes_the_names_that_a_live_game_gives():
    state = mimicraft.State(shipped_rules("sc2", "5.0.14"), "Terran", "Protoss")
    state.end(state.order("SUPPLYDEPOT"))
    state.end(state.order("Teapot"))
    assert state.supply_cap == 23
    state.lose("SupplyDepotLowered")
    state.see(mimicraft.Sighting(1, "WarpGate"))
    assert state.supply_cap == 15 and state.known[state.enemy.index["Gateway"]]


def test_a_zerg_score_without_larvae_is_refused():
    state = mimicraft.State(shipped_rules("sc2", "5.0.14"), "Zerg", "Protoss")
    with pytest.raises(mimicraft.InputError, match="larvae"):
        state.score(mimicraft.Score(1, 50, 0, 0, 0, 12, 12, 14))
