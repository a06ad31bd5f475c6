import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from mimicraft import InputError, Tables, battle, tune
from mimicraft.arena.terrain import TERRAINS, UNSEEN_TERRAINS
from mimicraft.contests.fights import Fight, fight_of
from mimicraft.intervals import wilson
from mimicraft.micro.inference import Brain

QUICK = {"units": 4, "start": "untuned", "population": 16, "battles": 6, "games": 60, "jobs": 1}


def test_the_controllers_rank_as_they_should():
    for red, blue in (("focus", "closest"), ("bayes", "kite")):
        assert battle(red=red, blue=blue, games=40, jobs=1)["win_rate"] > 0.7


@pytest.mark.parametrize("terrain", TERRAINS)
def test_kite_is_the_strongest_script_on_any_terrain(terrain):
    for blue in ("closest", "focus"):
        assert battle(red="kite", blue=blue, terrain=terrain, games=20, jobs=1)["win_rate"] > 0.8


def test_a_swarm_collides_alike_in_both_seats():
    fight = fight_of("150 Zergling, 1 Ultralisk, +Metabolic Boost", None, None, False, "sc2", "choke")
    assert 3 <= (fight.play("closest", "closest", (0,), range(0, 32, 2)).result > 0).sum() <= 13


@pytest.mark.parametrize("script", ["closest", "kite"])
def test_neither_seat_has_the_better_of_it(script):
    fight = Fight("sc2")
    result = fight.play(script, script, (0,), range(0, 1200, 2)).result
    low, high = wilson((result > 0).sum(), np.count_nonzero(result))
    assert low < 0.5 < high


def test_the_default_tables_beat_kite_with_units_and_terrain_that_they_never_met():
    fight = Fight("sc2", terrains=UNSEEN_TERRAINS, unseen=True)
    assert (fight.play(Brain([Tables.load()]), "kite", (1,), range(100)).result > 0).mean() > 0.6


def test_they_attack_an_enemy_that_will_not_come():
    assert battle("8 Stalker", "3 Stalker", blue="stand", terrain="any", games=24, jobs=1)["wins"] == 24


def test_the_command_gives_the_same_for_any_jobs(run):
    asked = ("battle", "--units", 3, "--red", "bayes", "--blue", "kite", "--games", 900, "--json")
    result = run(*asked, "--jobs", 2)
    assert result == battle(units=3, blue="kite", games=900, jobs=1)
    assert result["wins"] + result["losses"] + result["draws"] == 900
    assert "Won 5, lost 0" in run(
        "battle", "--red-army", "9 Marines", "--blue-army", "2 Zerglings", "--games", 5
    )


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"red": "bays"}, "did you mean 'bayes'"),
        ({"units": 3, "red_army": "3 Marine"}, "only one of those"),
        ({"units": 0}, "1 to 1,000 units"),
        ({"games": 0}, "games must be"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"red_army": ["Marine"]}, "or a dict of counts"),
        ({"bravery": 2}, "bravery must be"),
        ({"red": "kite", "bravery": 1}, "kite is a script"),
        ({"terrain": "hills"}, "did you mean 'hill'"),
        ({"scenario": "3m"}, "needs the engine smax"),
        ({"engine": "smax", "scenario": "3m", "units": 3}, "leave out: units"),
        ({"engine": "smax", "scenario": "5m_vs_6"}, "did you mean '5m_vs_6m'"),
        ({"red_army": "3 Dragoon", "blue_army": "3 Stalker"}, "Dragoon is of broodwar"),
    ],
)
def test_a_mistake_is_named(asked, cause):
    with pytest.raises(InputError, match=cause):
        battle(**asked)


def test_tuning_wins_more_and_goes_on_where_it_stopped(run, tmp_path):
    whole = tune(tmp_path / "whole.json", generations=12, **QUICK)
    assert whole["win_rate"] > whole["start_win_rate"] + 0.15

    def stop(what, done, _):
        if (what, done) == ("Generations", 10):
            raise KeyboardInterrupt

    shutil.copy(tmp_path / "whole.json.progress", tmp_path / "parts.json.progress")
    with pytest.raises(KeyboardInterrupt):
        tune(tmp_path / "parts.json", generations=12, progress=stop, **QUICK)
    journal = tmp_path / "parts.json.progress"
    journal.write_bytes(journal.read_bytes()[:-260])  # as if killed while it wrote the eleventh
    options = [word for name, value in (QUICK | {"jobs": 2}).items() for word in (f"--{name}", value)]
    parts = run("tune", "-o", tmp_path / "parts.json", "--generations", 12, *options, "--json")
    assert (parts["resumed"], parts["win_rate"]) == (10, whole["win_rate"])
    assert (tmp_path / "parts.json").read_bytes() == (tmp_path / "whole.json").read_bytes()
    (tmp_path / "parts.json").write_text(Tables.load("untuned").to_text(), encoding="utf-8")
    with pytest.raises(InputError, match="not as this run wrote it"):
        tune(tmp_path / "parts.json", **QUICK)
    with pytest.raises(InputError, match="not from a run with these settings"):
        tune(tmp_path / "parts.json", **QUICK | {"units": 5})


def test_no_other_file_is_overwritten(tmp_path):
    (tmp_path / "notes").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="name another file"):
        tune(tmp_path / "notes", **QUICK)
    with pytest.raises(InputError, match="name another file"):
        battle(watch=tmp_path / "notes")
    assert (tmp_path / "notes").read_text(encoding="utf-8") == "mine"


def test_a_battle_plays_in_a_browser(tmp_path, browse):
    assert battle("6 Stalker", "3 Zealot", games=1, watch=tmp_path / "battle.html")["wins"] == 1
    page = browse(tmp_path / "battle.html")
    expect(page.locator("h1")).to_have_text("bayes (6) against focus (3): red wins")
    page.click("#play")
    page.wait_for_function("document.getElementById('scrub').valueAsNumber > 1")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Play")
    page.click("#field", position={"x": 1, "y": 1})
    expect(page.locator("#why")).to_contain_text("Stalker: 80 of 80 health")
    expect(page.locator("#why")).to_contain_text("rather than")
    pictures = [page.locator("#field").screenshot()]
    for change in (lambda: page.uncheck("#chances"), lambda: page.select_option("#threat", "")):
        change()
        pictures.append(page.locator("#field").screenshot())
    assert len(set(pictures)) == 3
    page.press("#scrub", "End")
    expect(page.locator("#left1")).to_have_text("0")
