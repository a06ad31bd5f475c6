import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import binomtest

import mimicraft
from mimicraft import InputError, Order
from mimicraft.records.builds import Build, all_milestones, timings_of
from mimicraft.rules import shipped_rules
from mimicraft.strategies.clustering import _cut, _ward
from mimicraft.strategies.definitions import Definition, read_definitions, shipped_file
from mimicraft.strategies.labelling import fit_labels
from mimicraft.strategies.summary import by_clusters

RULES = shipped_rules("sc2", "5.0.3")
BIO = [("Barracks", 45), ("Barracks", 100), ("Barracks", 110), ("Factory", 240)]
AIR = [("Barracks", 45), ("Factory", 110), ("Starport", 160), ("Barracks", 250)]


def builds(plan, count, seed=0, seconds=600, result=None):
    rng = np.random.default_rng(seed)
    for number in range(count):
        orders = sorted(Order(time + rng.normal(0, 4), item, 0) for item, time in plan)
        orders = [order for order in orders if order.time < seconds]
        yield Build(f"{seed} {number}", orders, timings_of(orders, {}, RULES), seconds, result)


def test_two_strategies_are_found_named_and_rated():
    games = [*builds(BIO, 45, 0, result="win"), *builds(BIO, 15, 1, result="loss"), *builds(AIR, 40, 2)]
    bio, air = by_clusters(games, RULES).listed
    assert (bio["share"], bio["win_rate"], air["share"], air["win_rate"]) == (0.6, 0.75, 0.4, None)
    assert bio["interval"] == pytest.approx(binomtest(45, 60).proportion_ci(method="wilson"), abs=1e-3)
    assert "Barracks" in bio["name"] and ("Factory" in air["name"] or "Starport" in air["name"])
    assert [order["item"] for order in air["build"]] == [item for item, _ in AIR]


def test_one_strategy_stays_one_unless_more_are_asked_for():
    games = list(builds(BIO, 60))
    assert by_clusters(games, RULES).names == ["Standard"]
    assert len(set(by_clusters(games, RULES, count=3).names)) == 3
    with pytest.raises(InputError, match="from 1 to"):
        by_clusters(games, RULES, count=61)


def test_a_game_that_ended_early_joins_the_strategy_it_began():
    found = by_clusters([*builds(BIO, 40), *builds(AIR, 30, 1), *builds(AIR, 20, 2, seconds=130)], RULES)
    assert [strategy["games"] for strategy in found.listed] == [50, 40]
    assert found.sorter.assign(list(builds(BIO, 1, 3, seconds=130))) == [found.names[1]]


@pytest.mark.parametrize("count", [2, 3, 6])
def test_the_cut_is_scipys_ward(count):
    points = np.random.default_rng(count).normal(size=(80, 5))
    theirs = fcluster(linkage(points, "ward"), count, "maxclust")
    ours = {frozenset(node.pre_order()) for node in _cut(_ward(points), count, 0)}
    assert ours == {frozenset(np.flatnonzero(theirs == label).tolist()) for label in set(theirs)}


def test_the_earliest_cluster_takes_the_label_and_a_game_may_have_several_or_none():
    games = [*builds(BIO, 40), *builds(AIR, 40, 1), *builds([("Barracks", 200)], 5, 2)]
    openings = {"Factory": ["Factory"], "Air": ["Factory", "Starport"], "Bio": ["2nd Barracks"]}
    labels = fit_labels(games, [Definition(name, timings, None) for name, timings in openings.items()])
    assert labels.all_labels(games) == [("Bio",)] * 40 + [("Factory", "Air")] * 40 + [()] * 5
    assert labels.assign(games)[39:42] + labels.assign(games)[-1:] == ["Bio", "Factory", "Factory", "Other"]


@pytest.mark.parametrize("race", ["Protoss", "Terran", "Zerg"])
def test_shipped_openings_name_real_items(race, data):
    known = {name: name for name in all_milestones(RULES, race)}
    assert len(read_definitions(shipped_file("sc2"), race, known, strict=True)) >= 8
    found = mimicraft.find_strategies(
        data / "openings" / "weber", f"{race[0]}vZ", openings=shipped_file("broodwar")
    )
    assert len(found["strategies"]) >= 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[Terran]\nA = { timings = ["Baracks"] }', "'A'.*did you mean 'Barracks'"),
        ('[Terran]\nA = { timing = ["Barracks"] }', "did you mean 'timings'"),
        ('[Terran]\nA = { timings = ["Barracks"], by = "soon" }', "not a time"),
        ('[Terran]\nA = { timings = ["9th Barracks"] }', "earlier one"),
        ('[Zerg]\nA = { timings = ["Lair"] }', "no openings under"),
        ("[Terran\n", "line 1"),
    ],
)
def test_a_bad_file_of_openings_names_the_cause(tmp_path, text, cause):
    (tmp_path / "own.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_definitions(tmp_path / "own.toml", "Terran", {"Barracks": "Barracks"}, strict=True)


@pytest.mark.parametrize("method", ["clusters", "openings"])
def test_pros_strategies_have_names_that_players_use(pro_store, method):
    found = mimicraft.find_strategies(pro_store, "TvP", method=method)
    names = " ".join(strategy["name"] for strategy in found["enemy"]["strategies"])
    assert all(tech in names for tech in ("Stargate", "Blink", "Robotics"))
    assert sum(strategy["share"] for strategy in found["strategies"]) == pytest.approx(1)
