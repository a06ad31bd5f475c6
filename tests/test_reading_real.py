"""The reader on real replays, against the catalog, s2protocol and sc2reader."""

import csv
from collections import Counter, defaultdict

import numpy as np
import pytest
from corpus import PRO, VARIED, replays
from oracles import blizzard_events, impossible_orders, start_errors, tracker_differences

import mimicraft
from mimicraft.kernel import interpreted
from mimicraft.records.sides import Side
from mimicraft.records.state import at_times
from mimicraft.rules import shipped_rules

REFUSED = {"anonymised-1": "anonymised", "no-tracker-1": "too old", "no-tracker-2": "too old"}
KINDS = {"archon": "archon", "coop": "custom", "solo": "solo", "team_or_other": "team"}


def test_every_file_agrees_with_the_catalog_or_is_refused_with_its_cause(data):
    with (data / "sc2" / "catalog.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == len(replays())
    for row in rows:
        path = data / "sc2" / row["file"]
        if path.stem in REFUSED:
            with pytest.raises(mimicraft.InputError, match=REFUSED[path.stem]):
                mimicraft.read_replay(path)
            continue
        game = mimicraft.read_replay(path)
        assert (game.patch, game.kind) == (row["release"], KINDS.get(row["kind"], "1v1"))
        assert game.seconds == pytest.approx(int(row["game_loops"]) / 22.4, abs=0.01)
        if game.kind == "1v1":
            assert ",".join(player.race[0] for player in game.players) == row["races"]
            assert (
                ",".join(str(i) for i, p in enumerate(game.players, 1) if p.result == "win") == row["winner"]
            )
            assert (game.workers, game.unknown) == (int(row["start_workers"]), [])


@pytest.mark.usefixtures("data")
def test_tracker_events_equal_s2protocols():
    for path in replays(VARIED) + replays(PRO)[::100]:
        assert path.stem in REFUSED or tracker_differences(path) == 0, path


@pytest.mark.parametrize("name", ["resumed-1", "six-workers-1", "eight-workers-1"])
def test_kernels_give_the_same_record_compiled_and_interpreted(varied, name):
    with interpreted():
        slowly = mimicraft.read_replay(varied(name)).to_dict()
    assert slowly == mimicraft.read_replay(varied(name)).to_dict()


@pytest.mark.usefixtures("data")
def test_orders_are_possible_and_start_when_sc2reader_has_the_command():
    errors, bad, total = defaultdict(list), Counter(), Counter()
    for path in replays(PRO)[::45]:
        game = mimicraft.read_replay(path)
        for race, kind, ours, naive in start_errors(game, path):
            errors[race, kind].append((ours, naive))
        for race, (impossible, orders) in impossible_orders(game, blizzard_events(path)).items():
            bad[race] += impossible
            total[race] += orders
    for race in ("Terran", "Protoss", "Zerg"):
        assert bad[race] < 0.002 * total[race]
        assert np.median(np.abs(errors[race, "unit"])[:, 0]) < 0.2
    for kind in ("unit", "upgrade"):
        ours, naive = np.abs(errors["Protoss", kind]).mean(axis=0)
        assert ours < naive / 2


def test_the_check_for_impossible_orders_can_fail(varied):
    game = mimicraft.read_replay(varied("localised-1"))
    protoss = game.players[0]
    protoss.orders = [order._replace(time=order.time - 5) for order in protoss.orders]
    impossible, orders = impossible_orders(game, blizzard_events(varied("localised-1")))["Protoss"]
    assert impossible > 0.05 * orders


def test_orders_and_losses_add_up_to_the_games_own_count_of_supply(pro_games):
    """A summon counted, a morph counted twice or a loss missed would all make the two drift apart."""
    gaps = defaultdict(list)
    for game in pro_games[::6]:
        for player, enemy in (game.players, game.players[::-1]):
            scores, unscored = player.economy[player.economy["time"] < 480], mimicraft.Player("", player.race)
            unscored.start, unscored.orders, unscored.losses = player.start, player.orders, player.losses
            start = Side(game, unscored, enemy).start(shipped_rules("sc2", game.rules))
            ours = [state.supply for state in at_times(start, unscored, scores["time"] - 0.01)]
            gaps[player.race] += list(np.abs(ours - scores["supply"]))
    for race, gap in gaps.items():
        assert np.mean(np.array(gap) <= 1) > 0.9, race


def test_a_resumed_game_runs_from_its_start_with_nothing_twice(varied):
    game = mimicraft.read_replay(varied("resumed-1"))
    for player in game.players:
        assert (np.diff(player.economy["time"]) > 0).all()
        assert player.orders[0].time < 3 and player.orders[-1].time > game.seconds - 60
    assert Counter(order.item for order in game.players[0].orders)["SpawningPool"] == 1


@pytest.mark.parametrize(
    "name", ["six-workers-2", "early-lotv-2", "bot-vs-bot-1", "eight-workers-1", "vs-computer-1"]
)
def test_income_is_per_real_minute_in_every_era(varied, name):
    scores = mimicraft.read_replay(varied(name)).players[0].economy
    early = scores[(scores["time"] > 14) & (scores["time"] < 45)]
    assert 45 < (early["mineral_rate"] / early["workers"]).mean() < 65


def test_ratings_and_names(varied):
    assert [p.rating for p in mimicraft.read_replay(varied("localised-4")).players] == [4807, 4885]
    archon = mimicraft.read_replay(varied("archon-1"))
    assert [(p.name, p.rating) for p in archon.players] == [
        ("Goat & FajkaX", None),
        ("zatic & bersling", 4135),
    ]
    assert mimicraft.read_replay(varied("eight-workers-1")).players[0].name == "liquidclem"


def test_no_order_is_given_past_the_supply_cap(pro_games):
    for player in (player for game in pro_games for player in game.players):
        assert max(order.supply for order in player.orders) <= max(200, player.economy["supply"].max())
