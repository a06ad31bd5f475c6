import io
import json
from pathlib import Path

import numpy as np
import pytest

import mimicraft
from mimicraft import InputError
from mimicraft.adapters.stock import Stock
from mimicraft.arena.following import Follower
from mimicraft.models.logs import read_logs
from mimicraft.records.sides import Matchup
from mimicraft.rules.files import SHIPPED

HEARTH = Path(__file__).parents[1] / "examples" / "hearth" / "hearth.toml"
TEXT, RULES = HEARTH.read_text(encoding="utf-8"), mimicraft.read_rules(HEARTH)
ORDERS = (
    "game,player,time,item\n1,Ann,0,Peasant\n1,Ann,20.5,Cottage\n1,Bob,70,Town Hall\n1,Ann,130,Barracks\n"
)
STATES = (
    "time Peasant Cottage enemy_Barracks mineral_rate\n0 5 0 0 0\n5 6 0 0 300.5\n10 6 1 1 320\n15 5 1 1 320\n"
)


def read(tmp_path, text, rules=RULES, unit=None):
    (tmp_path / "log.txt").write_bytes(text.encode())
    return read_logs(tmp_path / "log.txt", lambda _: True, rules, Matchup("Village", "Village"), unit)[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('needs = ["Smithy"]', 'needs = ["Smithee"]', "unknown requirement 'Smithee'; did you mean 'Smithy'"),
        (
            'needs = ["Cottage"]',
            'needs = ["Stable"]',
            "a cycle: Barracks needs Stable needs Smithy needs Barracks",
        ),
        ("minerals = 60,", "mineral = 60,", "unknown key 'mineral'; did you mean 'minerals'"),
        ("mineral_rates", "mineralrates", "did you mean 'mineral_rates'"),
        ("[economy]", "[econmy]", "did you mean 'economy'"),
        ("[Village.upgrades]", "[Village.upgrade]", "did you mean 'upgrades'"),
        ("time = 18", 'time = "18"', "time must be a number"),
        ("time = 18", "time = nan", "time must be a number"),
        ("time = 18, ", "", "Spearman has no time"),
        ('role = "supply"', 'role = "suply"', "did you mean 'supply'"),
        ("Knight =", "cottage =", "needs a name of its own"),
        ("walk = 3", "walk = = 3", "Invalid value"),
    ],
)
def test_a_fault_in_the_rules_is_named_with_its_line(tmp_path, old, new, cause):
    (tmp_path / "rules.toml").write_text(TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=cause) as caught:
        mimicraft.read_rules(tmp_path / "rules.toml")
    assert f"line {TEXT[: TEXT.index(old)].count(chr(10)) + 1}" in str(caught.value)


def test_rules_as_people_type_them(tmp_path):
    typed = "\ufeff" + TEXT.replace('["Town Hall"]', '"town hall"').replace("\n", "\r\n")
    (tmp_path / "rules.toml").write_bytes(typed.encode())
    assert mimicraft.read_rules(tmp_path / "rules.toml").items == RULES.items
    assert (
        mimicraft.read_rules(SHIPPED / "broodwar" / "1.08.toml").items
        == mimicraft.read_rules("broodwar").items
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + ORDERS.replace("\n", "\r\n"),
        ORDERS.replace(",", ";").replace(".", ","),
        ORDERS.replace(",", "\t"),
        ORDERS.replace("Town Hall", "Town_Hall").replace(",", " "),
        ORDERS + "1,Ann,-1,Smithy\n1,Ann,,Stable\n",
        "Season 3,,,\n\n" + ORDERS.replace("\n", "\n,,,\n"),
        ORDERS.replace("item", " Item ")
        .replace("Town Hall", "town_hall")
        .replace("Ann,130", "\uff21NN,2:10"),
    ],
)
def test_a_table_of_orders_reads_the_same_however_it_was_saved(tmp_path, text):
    [game], [clean] = read(tmp_path, text), read(tmp_path, ORDERS)
    assert game.to_dict() == clean.to_dict()
    assert [order[:4] for order in game.players[0].orders][:2] == [
        (0, "Peasant", 5, 14),
        (20.5, "Cottage", 6, 40.5),
    ]


@pytest.mark.parametrize(
    "text",
    [STATES, "My game\n\n" + STATES.replace(" ", "   ").replace(".", ","), STATES.replace(" ", "\t").upper()],
)
def test_state_vectors_become_orders_losses_and_sightings(tmp_path, text):
    [game] = read(tmp_path, text)
    player = game.players[0]
    assert [order[:2] for order in player.orders] == [(2.5, "Peasant"), (7.5, "Cottage")]
    assert (player.losses, player.sightings) == ([(15, "Peasant")], [(10, "Barracks", None, 1)])
    assert player.economy["mineral_rate"].tolist() == [0, pytest.approx(308.3), 320]


def test_the_state_vectors_of_a_replay_give_its_orders_back(data, tmp_path):
    game = mimicraft.read_replay(data / "broodwar" / "replays" / "009f753e2192.rep")
    np.savetxt(log := tmp_path / "log.txt", np.column_stack([*mimicraft.state_table(game, 1).values()])[:50])
    [again], _ = read_logs(
        log, lambda _: True, mimicraft.read_rules("broodwar"), Matchup("Zerg", "Terran"), "seconds"
    )
    assert sorted(o.item for o in again.players[0].orders) == sorted(
        o.item for o in game.players[1].orders if o.time <= 245
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ORDERS.replace("Cottage", "Cotage"), "line 3: unknown item 'Cotage'; did you mean 'Cottage'"),
        (ORDERS.replace("20.5", "soon"), "line 3, time: 'soon'"),
        (ORDERS.replace("time", "frame"), "no speed"),
        ("0 5 0 0\n5 6 0 0\n", "4 numbers, where a state vector of Village v Village has 24"),
        (ORDERS.replace("player", "plyer"), "did you mean 'player'"),
        ("time,item,what\n1,Peasant,lost\n", "name it event"),
        (STATES.replace("Peasant", "Pesant"), "did you mean 'Peasant'"),
    ],
)
def test_what_is_wrong_with_a_log_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_ticks_or_seconds_is_asked(tmp_path):
    (tmp_path / "rules.toml").write_text(f"speed = 10\n{TEXT}", encoding="utf-8")
    rules = mimicraft.read_rules(tmp_path / "rules.toml")
    with pytest.raises(InputError, match=r"seconds or the rules' ticks.*--unit"):
        read(tmp_path, ORDERS, rules)
    assert read(tmp_path, ORDERS, rules, "ticks")[0].seconds == 13


def test_a_bots_counts_give_the_state_that_its_events_would(data):
    rules = mimicraft.read_rules("broodwar")
    orders = mimicraft.read_replay(data / "broodwar" / "replays" / "009f753e2192.rep").players[1].orders
    economy, stock = (
        mimicraft.Economy(true := mimicraft.State(rules, "Zerg", "Terran")),
        Stock(mimicraft.State(rules, "Zerg", "Terran")),
    )
    follower, lair = Follower(economy, orders), true.tree.index["Lair"]
    for second in range(1, 400):
        follower.run(second)
        have = dict(zip(true.tree.names, true.standing.tolist(), strict=True))
        have["Hatchery"] -= true.working[lair]
        have["Creep Colony"] -= true.working[true.tree.index["Sunken Colony"]]
        making = {f"Zerg_{name}": n for name, n in zip(true.tree.names, true.working.tolist(), strict=True)}
        assert stock.take(second, {"minerals": 0, "have": have | {"Zerg_Larva": 3}, "making": making}) == [
            "Zerg_Larva"
        ]
        assert (stock.state.made == true.made).all() and stock.state.supply == true.supply, second
    assert true.standing[lair] and sorted(i for i, _ in stock.state.orders) == sorted(
        i for i, _ in true.orders
    )


def test_a_bot_plays_an_opening_through_the_pipe():
    pipe, model = mimicraft.Pipe("pro-TvP", seed=1), mimicraft.Model.load("pro-TvP")
    economy = mimicraft.Economy(state := model.state())
    for second in range(200):
        counts = [
            dict(zip(state.tree.names, own.tolist(), strict=True)) for own in (state.standing, state.working)
        ]
        message = {
            "time": second,
            "minerals": float(state.minerals),
            "gas": float(state.gas),
            "have": counts[0],
            "making": counts[1],
        }
        for order in pipe.answer(message)["orders"]:
            if not economy.why_not(order["item"]):
                economy.order(order["item"])
        economy.advance(second + 1.0)
    made = [order.item for order in economy.orders]
    assert made.count("SCV") >= 10 and {"SupplyDepot", "Barracks", "Refinery"} <= set(made)


def test_bwapis_names_mean_the_same_and_late_sightings_change_no_opening():
    ours, theirs = (mimicraft.Pipe("broodwar-PvT") for _ in range(2))
    answer = ours.answer({"time": 240, "saw": {"Factory": 2}, "started": {"2nd Factory": 200}})
    assert answer == theirs.answer(
        {"time": 240, "saw": {"Terran_Factory": 2}, "started": {"2nd factory": 200}}
    )
    assert answer["opening"] == "2 Factory"
    assert (
        ours.answer({"time": 900})["openings"] == ours.answer({"time": 901, "saw": ["Dropship"]})["openings"]
    )


def test_each_line_gets_one_answer_and_a_bad_one_changes_nothing():
    lines = [
        '{"time": 210, "saw": {"Protoss_Citadel_of_Adun": 1, "Critter": 1}}',
        '{"time": 100}',
        '{"tiem": 260}',
        '{"time": 260, "saw": {"Templar Archives": -1}}',
        "[" * 2_000_000,
        '{"time": 260, "saw": ["Templar Archives"]}\r\n',
        '{"new_game": true}',
    ]
    mimicraft.Pipe("broodwar-TvP").run(io.BytesIO("\n".join(lines).encode()), out := io.BytesIO())
    first, *bad, later, fresh = map(json.loads, out.getvalue().splitlines())
    for answer, cause in zip(
        bad, ("send new_game", "did you mean 'time'", "from 0 to", "too large"), strict=True
    ):
        assert cause in answer["error"]
    assert first["ignored"] == ["Critter"] and later["opening"] == "Dark Templar"
    assert (
        fresh["openings"]["Dark Templar"]
        < first["openings"]["Dark Templar"]
        < later["openings"]["Dark Templar"]
    )
