from dataclasses import replace

import numpy as np
import pytest
from economy_fit import LATE, RACES, follow, half
from hypothesis import given
from hypothesis import strategies as st
from plans_quality import illegal

import mimicraft
from mimicraft import Economy, InputError, State
from mimicraft.rules import patches, shipped_rules

RULES = shipped_rules("sc2", "5.0.3")


def economy(race="Terran", bank=10_000, rules=RULES, **standing):
    state = State(rules, race, "Zerg", rules.start(race) | standing)
    state.minerals = state.gas = bank
    return Economy(state)


def count(played, name):
    return played.state.standing[played.state.tree.index[name]]


def takes(played, name):
    job, start = played.order(name), played.state.time
    while job in played.jobs:
        played.step(np.inf)
    return played.state.time - start


def income(played):
    played.advance(played.state.time + 5)
    return played.state.mineral_rate


def test_a_third_worker_on_a_patch_adds_little_and_a_fourth_nothing():
    eight, sixteen, full, more = (income(economy(SCV=n)) for n in (8, 16, 24, 40))
    assert 880 < sixteen < 960 and sixteen > 1.9 * eight and 0 < full - sixteen < eight / 2 and more == full
    assert income(economy(SCV=32, CommandCenter=2)) == 2 * sixteen


def test_a_base_runs_out_with_its_small_patches_first():
    played = economy(SCV=19, Refinery=1)
    played.advance(9 * 60)
    assert len(played.patches) == 4
    played.advance(30 * 60)
    assert played.state.mineral_rate == played.state.gas_rate == 0
    assert (played.patches.mined, played.geysers.mined) == pytest.approx((10_800, 2250), rel=0.005)


def test_an_scv_stays_with_its_building_a_probe_goes_back_and_a_drone_is_gone():
    for race, name, working in (
        ("Terran", "EngineeringBay", 11),
        ("Protoss", "Nexus", 12),
        ("Zerg", "SpawningPool", 11),
    ):
        played = economy(race)
        whole = income(played)
        played.order(name)
        assert played.state.mineral_rate < whole
        played.advance(played.state.time + 24.5)
        assert played.state.mineral_rate == pytest.approx(whole * working / 12, rel=0.01)


@pytest.mark.parametrize(
    ("race", "standing", "orders", "reason"),
    [
        ("Terran", {}, ["Barracks"], "needs SupplyDepot"),
        (
            "Terran",
            {"Barracks": 1},
            ["Ghost"],
            "needs GhostAcademy and TechLab|needs TechLab and GhostAcademy",
        ),
        ("Terran", {}, ["SCV", "SCV"], "needs a free CommandCenter"),
        ("Terran", {"SCV": 15}, ["SCV"], "needs more supply"),
        ("Terran", {"bank": 30}, ["SupplyDepot"], "needs 70 more minerals"),
        ("Terran", {}, ["Refinery"] * 3, "needs a free geyser"),
        ("Terran", {"Barracks": 1}, ["OrbitalCommand", "SCV"], "needs a free CommandCenter"),
        ("Zerg", {}, ["Overlord"] * 4, "needs a larva"),
        ("Protoss", {"CyberneticsCore": 2}, ["WarpGateResearch"] * 2, "no more"),
    ],
)
def test_it_says_why_an_order_is_not_possible(race, standing, orders, reason):
    played = economy(race, **standing)
    for name in orders[:-1]:
        played.order(name)
    with pytest.raises(InputError, match=reason) as refusal:
        played.order(orders[-1])
    assert str(refusal.value).endswith(played.why_not(orders[-1]))


def test_a_reactor_makes_two_at_once_and_serves_one_building_at_a_time():
    played = economy(Barracks=1, Factory=1, SupplyDepot=3)
    takes(played, "BarracksReactor")
    played.order("Hellion"), played.order("Hellion"), played.order("Marine")
    assert played.why_not("Hellion") and played.why_not("Marine")
    played.advance(played.state.time + 30)
    played.order("Marine"), played.order("Marine")
    assert played.why_not("Marine")


def test_a_tech_lab_is_swapped_at_a_cost_and_not_while_it_researches():
    played = economy(Barracks=1, Factory=1, SupplyDepot=3, BarracksTechLab=1)
    assert takes(played, "SiegeTank") == pytest.approx(45 / 1.4 + RULES.economy.swap)
    assert takes(played, "SiegeTank") == pytest.approx(45 / 1.4)
    played.order("Stimpack")
    assert played.why_not("SiegeTank") and not played.why_not("Marauder")


def test_a_mule_brings_225_minerals():
    plain, orbital = economy(), economy(CommandCenter=0, OrbitalCommand=1)
    plain.advance(64), orbital.advance(64)
    assert orbital.state.minerals - plain.state.minerals == pytest.approx(225, abs=5)


def test_chrono_boost_saves_ten_seconds_for_fifty_energy():
    played = economy("Protoss", CyberneticsCore=1)
    played.casters.auto_boost = False
    job = played.order("WarpGateResearch")
    assert played.casters.boost(job) and job.end == pytest.approx(90)
    played.advance(30)
    assert not played.casters.boost(job)
    assert takes(economy("Protoss", CyberneticsCore=1), "WarpGateResearch") < 83  # twice, unasked


def test_warp_gates_deliver_at_once_and_then_cool_down():
    played = economy("Protoss", Gateway=1, Pylon=2, WarpGateResearch=1)
    played.advance(10)
    assert takes(played, "Zealot") == pytest.approx(3.6) and played.why_not("Zealot")
    played.advance(30.1)
    assert not played.why_not("Zealot")


def test_with_eight_workers_the_research_speeds_gateways_up():
    played = economy("Protoss", rules=shipped_rules("sc2", "5.0.16b"), Gateway=1, Pylon=2, WarpGateResearch=1)
    played.casters.auto_boost = False
    assert takes(played, "Zealot") == pytest.approx(played.state.rules.items["Zealot"].seconds / 2)


def test_larvae_stop_at_three_unless_injected():
    plain, injected = economy("Zerg"), economy("Zerg", Queen=1)
    plain.order("Overlord")
    for time, larvae in ((10, (2, 3)), (11, (3, 3)), (31, (3, 6)), (900, (3, 19))):
        plain.advance(time), injected.advance(time)
        assert (plain.state.larvae, injected.state.larvae) == larvae


def test_morphs_replace_what_they_come_from():
    played = economy("Zerg", SpawningPool=1, BanelingNest=1, Zergling=1, Overlord=2)
    played.order("Baneling"), takes(played, "Lair")
    assert [count(played, name) for name in ("Zergling", "Baneling", "Hatchery", "Lair")] == [0, 1, 0, 1]
    assert len(played.patches) == 8 and played.why_not("Baneling") == "needs Zergling"
    assert not played.why_not("Drone") and not played.why_not("Queen")


def test_cancelling_and_losing():
    played = economy(bank=500, Barracks=1)
    played.cancel(played.order("CommandCenter"))
    assert played.state.minerals == 400
    played.order("Marine"), played.lose("Barracks"), played.lose("CommandCenter")
    played.advance(60)
    assert (count(played, "Marine"), played.state.supply, played.state.minerals) == (0, 12, 350)
    assert [order.status for order in played.orders] == ["cancelled", "destroyed"]


def test_rules_without_an_economy_are_refused():
    with pytest.raises(InputError, match=r"no \[economy\]"):
        economy(rules=replace(RULES, economy=type(RULES.economy)()))


@given(st.sampled_from(RACES), st.sampled_from([*patches("sc2")]), st.integers(0, 1000))
def test_any_orders_that_it_takes_are_legal_and_paid_for(race, patch, seed):
    rules, rng = shipped_rules("sc2", patch), np.random.default_rng(seed)
    played = economy(race, 4000, rules)
    for time in range(4, 400, 4):
        for name in rng.choice(played.state.tree.names, 12).tolist():
            if not played.why_not(name):
                played.order(name)
        played.advance(time)
    items = [rules.items[order.item] for order in played.orders]
    assert played.state.minerals == pytest.approx(
        4000 + played.patches.mined - sum(i.minerals for i in items)
    )
    assert played.state.gas == pytest.approx(4000 + played.geysers.mined - sum(i.gas for i in items))
    assert items and not illegal(played.record(), rules)


def test_the_check_of_legality_finds_each_kind_of_fault():
    played = economy(Barracks=1)
    played.order("Marine")
    record, marine = played.record(), played.orders[0]
    for fault in (marine, marine._replace(item="Hellion"), marine._replace(item="SCV", supply=15)):
        assert illegal(replace(record, orders=[marine, fault]), RULES) == [fault]


@pytest.mark.parametrize("race", RACES)
def test_pros_own_builds_run_on_time(pro_games, race):
    runs = [follow(side) for side in [side for side in half(pro_games, 1) if side.player.race == race][:25]]
    ours, theirs = np.array([amounts[0].sum(axis=1) for amounts, _ in runs]).T
    assert np.median(abs(ours / theirs - 1)) < 0.05
    assert np.mean(np.concatenate([late for _, late in runs]) <= LATE) > 0.9


@pytest.mark.parametrize("workers", [6, 8])
def test_other_starts_mine_as_their_replays_do(data, workers):
    games = [game for game in mimicraft.read_games(data / "sc2" / "varied")[0] if game.workers == workers]
    runs = [follow(side)[0][0].sum(axis=1) for side in half(games, 0) + half(games, 1)]
    assert np.median([abs(ours / theirs - 1) for ours, theirs in runs]) < 0.1
