import struct
from collections import Counter

import pytest
from corpus import BROODWAR, broodwar
from forge_broodwar import BARRACKS, DEPOT, DRONE, HATCHERY, MARINE, POOL, SCV, ZERGLING, Rep, pack
from hypothesis import given
from hypothesis import strategies as st
from reading_broodwar import timings

import mimicraft
from mimicraft import InputError
from mimicraft.kernel import interpreted
from mimicraft.readers.broodwar import commands
from mimicraft.readers.broodwar.explode import explode
from mimicraft.readers.broodwar.sections import read_sections

RULES = mimicraft.read_rules("broodwar")
TYPES = {
    **{"Train": commands.TRAIN, "Build": commands.BUILD, "Land": commands.LAND, "Unit Morph": commands.MORPH},
    **{"Building Morph": commands.MORPH_BUILDING, "Tech": commands.TECH, "Upgrade": commands.UPGRADE},
    **{"Merge Archon": commands.MERGE_ARCHON, "Merge Dark Archon": commands.MERGE_DARK_ARCHON},
    **{"Cancel Build": commands.CANCEL_BUILD, "Cancel Morph": commands.CANCEL_MORPH},
    **{"Cancel Train": commands.CANCEL_TRAIN, "Cancel Tech": commands.CANCEL_TECH},
    **{"Cancel Upgrade": commands.CANCEL_UPGRADE, "Cancel Addon": commands.CANCEL_ADDON},
    **{"Train Fighter": commands.FIGHTER, "Leave Game": commands.LEAVE},
}


@pytest.fixture(scope="module")
def real(data):
    return [(path, mimicraft.read_replay(path), expected) for path, expected in broodwar().items()]


@pytest.fixture
def read(tmp_path):
    return lambda rep, *format_: mimicraft.read_replay(rep.save(tmp_path / "game.rep", *format_))


def started(player):
    return [(round(order.time), order.item) for order in player.orders if order.status != "cancelled"]


def assert_possible(player):
    done = dict.fromkeys(player.start, 0.0)
    for order in player.orders:
        item = RULES.items[order.item]
        assert all(done.get(name, 1e9) <= order.time for name in (*item.needs, *item.made_by)), order
        assert not item.gas or any(
            RULES.items[name].role == "gas" and done[name] <= order.time for name in done
        )
        if order.status == "done":
            done.setdefault(order.item, order.end)
    scores = player.economy
    mined = 50 + 68 * scores["workers"].max(initial=0) * 3
    early = [RULES.items[o.item] for o in player.orders if o.time < 180 and o.status != "cancelled"]
    assert sum(item.minerals for item in early) <= mined


def test_players_and_commands_are_screps(real):
    assert len(real) == 165
    for path, game, expected in real:
        theirs = sorted((player["name"], player["race"]) for player in expected["players"])
        assert sorted((player.name, player.race) for player in game.players) == theirs
        rows = commands.read_commands(read_sections(path.read_bytes()).commands).rows.tolist()
        ours = [row for row in rows if row[2] not in (commands.CHAT, commands.ALLIANCE)]
        for row, (frame, player, kind, number, _, x, y, _) in zip(ours, expected["cmds"] or (), strict=True):
            assert row[:3] == [frame, player, TYPES[kind]] and number in (None, row[3])
            assert row[4:6] == [x or 0, y or 0]


def test_lengths_are_sound_and_winners_inferred_or_unknown(real):
    known = 0
    for _, game, expected in real:
        frames, last = expected["header"]["frames"], max((c[0] for c in expected["cmds"] or ()), default=0)
        assert last * 0.042 <= game.seconds + 0.001 < 3 * 3600
        assert not 0 <= frames < 300_000 or game.seconds == pytest.approx(frames * 0.042)
        if winners := {player.name for player in game.players if player.result == "win"}:
            assert winners == {p["name"] for p in expected["players"] if p["team"] == expected["winner_team"]}
            known += 1
        assert all(player.result_inferred == bool(winners) for player in game.players)
    assert known > 140


def test_builds_are_possible_and_keep_the_first_buildings(real):
    for _, game, expected in real:
        ids = {player["name"]: player["id"] for player in expected["players"]}
        for player in game.players:
            assert_possible(player)
            made = Counter(item for time, item in started(player) if time < 180)
            assert made["SCV"] + made["Probe"] <= 16 and made["Drone"] <= 18
            tried = {c[4] for c in expected["cmds"] or () if c[1] == ids[player.name]}
            firsts = {"Supply Depot", "Pylon", "Overlord", "Barracks", "Gateway", "Spawning Pool"}
            own = {item.name for item in RULES.of_race(player.race)}  # one Protoss has captured an SCV
            assert firsts & tried & own <= {order.item for order in player.orders}


def test_openings_come_at_the_supply_that_players_name_them_by(real):
    pylons = [
        next(order.supply for order in player.orders if order.item == "Pylon")
        for _, game, _ in real
        for player in game.players
        if player.race == "Protoss" and game.kind == "1v1" and len(player.orders) > 10
    ]
    assert pylons.count(8) > 0.9 * len(pylons)
    sources = dict(
        line.split("\t")[::9] for line in (BROODWAR / "catalog.tsv").read_text("utf-8").splitlines()
    )
    for word, item in (("4pool", "Spawning Pool"), ("7pool", "Spawning Pool"), ("12hatch", "Hatchery")):
        games = [game for path, game, _ in real if f"_{word}_" in sources[path.name]]
        supply = {next(o.supply for p in game.players for o in p.orders if o.item == item) for game in games}
        assert supply == {int(word.rstrip("polhatc"))}


def test_timings_are_in_the_range_of_webers_table(real):
    for item, (ours, theirs) in timings([game for _, game, _ in real]).items():
        assert (
            sorted(theirs)[len(theirs) // 10]
            < sorted(ours)[len(ours) // 2]
            < sorted(theirs)[-len(theirs) // 10]
        ), item


def test_every_command_takes_them(real, run, tmp_path):
    path, game, _ = real[0]
    assert run("show", path, "--json") == game.to_dict()
    store = tmp_path / "store"
    assert mimicraft.ingest(BROODWAR, store).read == 165
    assert game.to_dict() in [
        stored.to_dict() for stored in mimicraft.read_games(store, lambda g: g.id == game.id)[0]
    ]
    assert mimicraft.find_strategies(store, "PvT")["games"] > 40
    scores = mimicraft.evaluate("broodwar-ZvT", store)["openings"]
    assert scores["accuracy"] > 0.8 > 0.5 > scores["prior_accuracy"]
    report = run("scout", "broodwar-ZvT", path, "--at", "5:00", "--json")
    assert next(iter(report["openings"])) == report["played"] == "Barracks expand"
    model = mimicraft.learn(store, "ZvZ")
    assert "Spawning Pool" in {order["item"] for order in mimicraft.plan(model, "3:00")["plans"][0]["orders"]}
    for plan in mimicraft.plan(model, "2:00", count=20, jobs=1)["plans"]:  # a late Drone is still waited for
        assert next((order["supply"] for order in plan["orders"] if order["item"] == "Overlord"), 9) >= 8
    with pytest.raises(InputError, match="model is of sc2, and this replay of broodwar"):
        mimicraft.advise("pro-TvZ", game, 60)


def test_shipped_models_know_the_games_names_and_give_credit():
    report = mimicraft.scout("broodwar-TvP", ["citadel of adun@3:30", "Templar Archives@4:20"])
    assert next(iter(report["openings"])) == "Dark Templar"
    for matchup in (f"{own}v{enemy}" for own in "PTZ" for enemy in "PTZ"):
        model = mimicraft.Model.load(f"broodwar-{matchup}")
        assert str(model.matchup) == matchup and "Weber" in model.about["source"]
        assert all(model.openings.items.knows(item.name) for item in RULES.of_race(model.matchup.enemy))
    with pytest.raises(InputError, match="did you mean 'Templar Archives'"):
        mimicraft.scout("broodwar-TvP", ["Archivs@4:20"])


@pytest.mark.parametrize("format_", ["pre-1.18", "1.18-1.20", "1.21+"])
def test_a_mashed_key_trains_what_the_bank_allows(read, format_):
    rep = Rep()
    for press in range(20):
        rep.train(1 + press / 10, SCV, at=1)
    game = read(rep, format_)
    assert (game.patch, started(game.players[0])) == (format_, [(1, "SCV")])


def test_only_the_last_try_on_a_site_builds_and_nothing_comes_before_its_requirement(read):
    rep = Rep().build(50, DEPOT, 5, x=10).build(54, DEPOT, 6, x=11).train(70, MARINE, at=9)
    rep.build(80, BARRACKS, 7, x=20).train(140, MARINE, at=9)
    assert started(read(rep).players[0]) == [(54, "Supply Depot"), (80, "Barracks"), (140, "Marine")]


def test_a_building_that_trains_was_built_after_all(read):
    rep = Rep().build(80, BARRACKS, 7, x=20).build(90, DEPOT, 7, x=30).train(140, MARINE, at=9)
    assert (80, "Barracks") in started(read(rep).players[0])


def test_a_larva_that_is_selected_again_did_not_morph(read):
    rep = Rep().morph(1, DRONE, [1, 2, 3]).morph(15, DRONE, [2, 3]).morph(30, DRONE, [3])
    rep.build(70, POOL, 1, x=10, player=1).morph(130, ZERGLING, [4, 5, 6])
    expected = [(1, "Drone"), (15, "Drone"), (30, "Drone"), (70, "Spawning Pool"), *[(130, "Zergling")] * 3]
    assert started(read(rep).players[1]) == expected


def test_a_press_for_a_level_that_is_locked_is_another_try_at_the_last(real):
    game = next(game for path, game, _ in real if path.stem == "3f06f751e8ea")
    orders = next(player.orders for player in game.players if player.name == "D3")
    assert [int(o.time) for o in orders if o.item.startswith("Terran Infantry Weapons")][:2] == [635, 849]


def test_cancels(read):
    rep = Rep().build(90, HATCHERY, 1, x=10, player=1).give(100, 1, [1], b"\x18")
    rep.train(1, SCV, at=1).give(5, 0, [1], b"\x20\xfe\x00")
    for player in read(rep).players:
        assert [order.status for order in player.orders] == ["cancelled"]
        assert player.economy["supply"][-1] == 4


def test_a_scout_sees_a_building_once_it_has_had_time_to_get_there(read):
    rep = Rep().click(1, 5, 10, 10).click(1, 9, 100, 100, player=1).build(60, POOL, 9, x=100, y=96, player=1)
    rep.click(62, 5, 100, 98).click(65, 5, 100, 98).click(115, 5, 100, 98)
    assert [(round(seen.time), seen.item, seen.started) for seen in read(rep).players[0].sightings] == [
        (115, "Spawning Pool", None)
    ]


def test_observers_names_and_results(read):
    korean, players = "이영호", ((b"Obs", "Protoss"), (b"\x03Bob\x04", "Zerg"))
    for encoding, format_ in (("cp949", "pre-1.18"), ("utf-8", "1.21+")):
        rep = Rep((korean.encode(encoding), "Terran"), *players, title=b"\x07" + "투혼".encode("cp949"))
        rep.build(50, DEPOT, 5, x=10).build(60, POOL, 9, x=90, player=2).leave(100, player=1)
        for second in range(10):
            rep.train(second, SCV, at=1).morph(second, DRONE, [second], player=2)
        rep.train(1, 64, at=3, player=1)
        game = read(rep, format_)
        assert (game.map, game.kind) == ("투혼", "1v1")
        assert [(p.name, p.result) for p in game.players] == [(korean, None), ("Bob", None)]
    assert [(p.result, p.result_inferred) for p in read(rep.leave(200, 0)).players] == [
        ("loss", True),
        ("win", True),
    ]
    assert [p.result for p in read(Rep().leave(200, 0, reason=6)).players] == [None, None]


def test_a_wrong_frame_count_gives_way_to_the_last_command(read):
    for wrong in (-5000, 10, 20_000_000):
        assert round(read(Rep(seconds=wrong).leave(200, 0)).seconds) == 200


def test_a_block_of_rubbish_costs_no_later_command(tmp_path):
    rep, rubbish = Rep().train(20, SCV, at=1), struct.pack("<IB", 1_000_000, 2) + b"??"
    (tmp_path / "game.rep").write_bytes(pack(rep.header(), rubbish + rep.commands()))
    assert started(mimicraft.read_replay(tmp_path / "game.rep").players[0]) == [(20, "SCV")]


def test_damage_is_named(tmp_path):
    whole = Rep().train(1, SCV, at=1).save(path := tmp_path / "game.rep", "pre-1.18").read_bytes()
    for content, cause in ((whole[:-9], "truncated"), (whole.replace(b"Ann", b"Anx"), "checksum")):
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            mimicraft.read_replay(path)


def test_the_example_of_pkwares_format():
    assert explode(bytes.fromhex("00048224258f807f"), 100) == b"AIAIAIAIAIAIA"
    with pytest.raises(ValueError, match="longer"):
        explode(bytes.fromhex("00048224258f807f"), 5)


TERRAN = [item for item in RULES.of_race("Terran") if item.kind != "upgrade"]


@given(
    st.lists(
        st.tuples(st.integers(0, 590), st.sampled_from(TERRAN), st.integers(1, 6), st.integers(0, 40)),
        max_size=60,
    )
)
def test_any_commands_give_a_build_in_the_order_of_the_tech_tree(tmp_path_factory, presses):
    rep = Rep(seconds=600)
    for time, item, tag, x in presses:
        number = int(item.code.split()[1])
        rep.build(180 + time / 2, number, tag, x) if item.size else rep.train(time, number, tag)
    game = mimicraft.read_replay(path := rep.save(tmp_path_factory.getbasetemp() / "any.rep"))
    assert_possible(game.players[0])
    with interpreted():
        assert mimicraft.read_replay(path).to_dict() == game.to_dict()
