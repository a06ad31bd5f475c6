import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from corpus import MATCHUPS
from forge import simple_game
from plans_quality import copies, illegal, macro, mix_distance, stalls

import mimicraft
from mimicraft import Economy, InputError, Model, Sighting
from mimicraft.arena.planning import produce
from mimicraft.models.dataset import gather
from mimicraft.models.model import SHIPPED
from mimicraft.models.plans import play_plans
from mimicraft.records.sides import Selection


@pytest.fixture(scope="module")
def tvp():
    return Model.load("pro-TvP")


def played(model, until, seed=0):
    economy, manager = Economy(model.state()), model.manager(seed)
    produce(economy, manager, until)
    return economy, manager


def ordered(economy, since):
    return [order.item for order in economy.orders if order.time >= since]


def test_the_shipped_models_are_small_and_say_where_they_came_from():
    assert sum(file.stat().st_size for file in SHIPPED.glob("pro-*")) < 15e6
    for matchup in MATCHUPS:
        model = Model.load(f"pro-{matchup}".lower())
        assert str(model.matchup) == matchup and "ZephyrBlu" in model.about["source"]
        assert sum(model.about["patches"].values()) == len(model.games) > 100
    with pytest.raises(InputError, match="pro-TvP"):
        Model.load("pro-TvPP")


@pytest.mark.parametrize("matchup", MATCHUPS)
def test_plans_are_legal_and_go_on_into_the_late_game(matchup):
    model = Model.load(f"pro-{matchup}")
    for _, player in play_plans(model, 900, 2, seed=5):
        assert not illegal(player, model.rules) and not stalls(player, 900)
        assert player.economy["supply"][-1] > 170 and 30 < player.economy["workers"][-1] < 110


def test_plans_keep_up_with_the_pros_and_have_their_mix(tvp, pro_store):
    pros = [
        side.player for side in gather(pro_store, Selection(tvp.matchup)).sides if side.game.seconds > 300
    ]
    plans = [plan.player for plan in play_plans(tvp, 301, 60, seed=5)]
    ours, theirs = (np.median([macro(p, tvp.rules) for p in group], axis=0) for group in (plans, pros))
    assert ours[:2] == pytest.approx(theirs[:2], rel=0.07)
    assert mix_distance(plans, pros, tvp.production.strategies) < 0.15 and copies(plans, pros) == 0


@pytest.mark.parametrize(
    ("matchup", "seen", "answers"),
    [
        ("TvP", ["TwilightCouncil@2:50", "DarkShrine@3:20"], {"MissileTurret", "Raven"}),
        ("PvP", ["DarkShrine@3:00"], {"Observer", "PhotonCannon"}),
    ],
)
def test_production_answers_a_sighting(matchup, seen, answers):
    model = Model.load(f"pro-{matchup}")
    blind, warned = (
        np.mean([any(o["item"] in answers for o in plan["orders"]) for plan in result["plans"]])
        for result in (mimicraft.plan(model, "5:00", count=40, saw=saw, jobs=1) for saw in ([], seen))
    )
    assert warned > blind + 0.25


def test_a_named_strategy_is_played():
    model = Model.load("pro-PvT")
    for word, item in (("Oracle", "Oracle"), ("Blink", "BlinkTech")):
        name = next(name for name in model.production.strategies.names if word in name)
        plans = mimicraft.plan(model, "5:00", count=10, strategy=name)["plans"]
        assert sum(any(o["item"] == item for o in plan["orders"]) for plan in plans) >= 8


def test_it_saves_up_for_an_expansion(tvp):
    economy, manager = Economy(tvp.state()), tvp.manager(0, tvp.production.strategies.names[0])
    passed_over = 0
    while "CommandCenter" not in ordered(economy, 0):
        produce(economy, manager, economy.state.time + 0.5)
        passed_over += manager.intention.item == "CommandCenter" and not economy.why_not("SupplyDepot")
    assert passed_over > 4 and economy.state.time < 180


@pytest.mark.parametrize("matchup", ["ZvP", "ZvT"])
def test_zerg_saves_up_for_the_overlord_at_13_as_the_pros_do(matchup):
    plans = mimicraft.plan(f"pro-{matchup}", "1:00", count=20, jobs=1)["plans"]
    supply = [next(o["supply"] for o in plan["orders"] if o["item"] == "Overlord") for plan in plans]
    assert supply.count(13) >= 12


@pytest.mark.parametrize("seed", range(3))
def test_lost_workers_and_tech_are_replaced(tvp, seed):
    economy, manager = played(tvp, 300, seed)
    for name in ["SCV"] * 20 + ["Factory"] * int(economy.state.standing[economy.state.tree.index["Factory"]]):
        economy.lose(name)
    produce(economy, manager, 360)
    assert Counter(ordered(economy, 300))["SCV"] >= 7 and "Factory" in ordered(economy, 300)


def test_a_supply_block_and_a_lost_town_hall_are_mended_first(tvp):
    economy, manager = played(tvp, 80)
    economy.state.minerals = 550
    economy.lose("SupplyDepot"), economy.lose("CommandCenter")
    produce(economy, manager, 90)
    assert {"CommandCenter", "SupplyDepot"} <= set(ordered(economy, 80)[:3])


@pytest.mark.parametrize("matchup", ["TvP", "PvZ", "ZvT"])
def test_a_large_bank_is_spent(matchup):
    economy, manager = played(Model.load(f"pro-{matchup}"), 300)
    economy.state.minerals += 3000
    economy.state.gas += 1000
    produce(economy, manager, 390)
    assert economy.state.minerals < 1200


def test_a_seed_gives_the_same_plans_whatever_the_jobs(tvp):
    one, two = (mimicraft.plan(tvp, 100, count=12, seed=3, jobs=jobs) for jobs in (1, 2))
    assert one == two != mimicraft.plan(tvp, 100, count=12, seed=4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"strategy": "Carriers"}, "not one of the strategies: "),
        ({"strategy": "e"}, "fits several"),
        ({"saw": ["Zergling@1:00"]}, "enemy is Protoss"),
        ({"saw": [Sighting(999, "Gateway")]}, "after the plan ends"),
        ({"until": "61:00"}, "by 60:00"),
        ({"count": 0}, "from 1 to"),
    ],
    ids=str,
)
def test_a_plan_that_cannot_be_made_names_the_cause(tvp, options, cause):
    with pytest.raises(InputError, match=cause):
        mimicraft.plan(tvp, **options)


def test_the_command_needs_no_data_and_the_plan_numpy_alone(run):
    [plan] = run("plan", "pro-TvP", "--until", "1:00", "--json")["plans"]
    assert [(o["item"], o["supply"]) for o in plan["orders"][:2]] == [("SCV", 12), ("SCV", 13)]
    assert "SupplyDepot" in run("plan", "pro-TvP", "--saw", "Gateway@0:50", "Nexus@1:40")
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['lightgbm', 'scipy', 'numba', 'sklearn', 'polars']))\n"
        "import mimicraft; mimicraft.plan(mimicraft.Model.load('pro-ZvP'), 120, saw=['Gateway@1:00'])"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("learner", ["next", "counts"])
def test_both_learners_are_steered_by_the_strategy(pro_store, learner):
    model, built = mimicraft.learn(pro_store, "PvT", learner=learner, patch="4.10.2", holdout=0), {}
    for strategy in model.production.strategies.listed:
        if any(
            order["item"] in ("Stargate", "TwilightCouncil") and order["time"] < 170
            for order in strategy["build"]
        ):
            plans = mimicraft.plan(model, 220, count=8, strategy=strategy["name"])["plans"]
            assert all(p["orders"][-1]["time"] > 190 for p in plans)
            air = any(order["item"] == "Stargate" for order in strategy["build"])
            built.setdefault(air, []).extend(any(o["item"] == "Stargate" for o in p["orders"]) for p in plans)
    assert np.mean(built[True]) > np.mean(built[False]) + 0.5


def test_weights_shift_the_play_towards_the_better_rated(tmp_path):
    for seed in range(16):
        game = simple_game(seed + 2000 * (seed % 2))  # the seed also sets the rating
        for start in (110, 130):
            game.built(start, start + 40, "Bunker" if seed % 2 else "EngineeringBay")
        game.save(tmp_path / f"{seed}.SC2Replay")
    model = mimicraft.learn(tmp_path, "TvP", clusters=2, holdout=0, rating_weight=3)
    plans = mimicraft.plan(model, 200, count=20)["plans"]
    assert Counter(plan["strategy"] for plan in plans) == {"Bunker": 18, "Engineering Bay": 2}
    assert sum(any(o["item"] == "Bunker" for o in plan["orders"]) for plan in plans) > 12


def test_next_beats_the_frequency_of_items_by_far(pro_store):
    scores = mimicraft.learn(pro_store, "TvP", patch="4.10.2", holdout=0.3).about["held_out"]["production"]
    assert scores["top1_error"] < 0.5 and scores["top3_error"] < 0.24


def test_a_sighting_counts_in_full_at_its_own_moment():
    now, later = (mimicraft.scout("pro-TvP", ["DarkShrine@3:30"], at)["openings"] for at in (None, "3:32"))
    assert next(iter(now)) == "Dark Templar"
    assert now == pytest.approx(later, abs=0.1)


def test_two_sightings_that_say_the_same_both_get_credit(tvp):
    because = mimicraft.scout(tvp, ["DarkShrine@3:30", "DarkTemplar@4:30"])["because"]
    assert min(shifts["Dark Templar"] for shifts in because.values()) > 0.1


def test_with_everything_seen_the_next_building_is_a_possible_one(tvp):
    following = mimicraft.scout(tvp, ["Gateway@0:50"], "4:00", coverage=1)["next"]
    assert following and following.keys().isdisjoint({"RoboticsBay", "TemplarArchive", "4th Gateway"})


def test_a_long_plan_hoards_nothing():
    [plan] = mimicraft.plan("pro-TvP", "25:00")["plans"]
    assert Counter(order["item"] for order in plan["orders"])["Nuke"] <= 4


@pytest.mark.parametrize(
    ("saw", "cause"),
    [("Marine@2:00", "Marine is Terran"), ("DT@4:00", "'DarkTemplar'"), ("Robo@2:00", "'RoboticsFacility'")],
)
def test_a_mistaken_sighting_is_named(tvp, saw, cause):
    with pytest.raises(InputError, match=cause):
        mimicraft.plan(tvp, saw=[saw])


def test_a_state_is_not_spoiled_by_what_cannot_be(tvp):
    economy = Economy(state := tvp.state())
    state.lose("SupplyDepot")
    assert (state.supply, state.supply_cap) == (12, 15)
    economy.advance("1:00")
    economy.order("Refinery")
    economy.gas_workers = -3
    economy.advance(200)
    assert state.gas == 0
    state.end(work := state.order("SCV"))
    with pytest.raises(InputError, match="already ended"):
        state.end(work)
