import os

from forge import simple_game

import mimicraft


def test_from_a_folder_to_advice(run, folder, tmp_path):
    store, model = tmp_path / "store", tmp_path / "model"
    assert run("ingest", folder, "-o", store, "--json") == {"read": 12, "duplicates": 0, "skipped": []}
    assert run("learn", store, "--matchup", "TvP", "-o", model, "--json")["games"] == 12
    scores = run("evaluate", model, folder, "--json")
    assert scores["games"] == 1 and scores["production"]["top3_error"] < 0.5
    advice = run("advise", model, folder / "00.SC2Replay", "--at", "2:00", "--json")
    assert {order["item"] for order in advice["played"]} == {"SCV", "Marine"}
    assert {order["item"] for order in advice["orders"]} & {"SCV", "Marine"}
    assert "Player 1" in run("advise", model, folder / "00.SC2Replay", "--at", "120")


def test_show_prints_the_record(run, folder):
    path = folder / "00.SC2Replay"
    assert run("show", path, "--json") == mimicraft.read_replay(path).to_dict()
    assert " 13   0:17  SupplyDepot" in run("show", path)


def test_names_neither_stop_a_western_console_nor_steer_it(run, tmp_path):
    game = simple_game(0)
    game.seats[0][0] = "테란\x1b[2J[red]"
    path, console = game.save(tmp_path / "a.SC2Replay"), os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "???[2J[red] (Terran" in run("show", path, env=console)
    assert run("show", path, "--json", env=console)["players"][0]["name"] == game.seats[0][0]


def test_errors_are_one_line_on_standard_error(run, folder, tmp_path):
    assert run("show", tmp_path / "no", "--json", ok=False).count("\n") == 1
    assert "no such file" in run("ingest", tmp_path / "no", "-o", tmp_path / "store", ok=False)
    assert not (tmp_path / "store").exists()
    assert "not a model" in run("learn", folder, "-m", "TvP", "-o", folder / "00.SC2Replay", ok=False)


def test_strategies_and_scouting(run, folder, model, tmp_path):
    found = run("strategies", folder, "--matchup", "PvT", "--clusters", 2, "--json")
    assert [strategy["share"] for strategy in found["strategies"]] == [0.5, 0.5]
    assert "Stargate" in run("strategies", folder, "-m", "TvP", "--builds")
    model.save(tmp_path / "model")
    asked = ("scout", tmp_path / "model", "--saw", "Gateway@0:40", "Stargate@2:30", "--at", "3:00")
    assert run(*asked, "--json")["openings"]["Stargate"] > 0.8
    assert "Points for Stargate" in run(
        *asked, "--opponent", "A", "--history", tmp_path / "past", "--remember"
    )
    assert "Stargate" in (tmp_path / "past").read_text(encoding="utf-8")
