import copy
import json
import subprocess
import sys
import zipfile
from dataclasses import asdict

import numpy as np
import pytest
from corpus import MATCHUPS
from forge import Forge, simple_game

import mimicraft
from mimicraft.models.dataset import game_ids, gather, split
from mimicraft.records.sides import Matchup, Selection

TVP = Matchup.parse("TvP")


@pytest.mark.parametrize("matchup", MATCHUPS)
def test_every_match_up_learns_advises_and_is_scored(pro_store, pro_games, matchup, monkeypatch):
    monkeypatch.setattr("mimicraft.production.counts_training.STEPS", (400, 400))
    model = mimicraft.learn(pro_store, matchup, learner="counts", patch="4.10.2")
    scores = mimicraft.evaluate(model, pro_store)
    assert scores["held_out"] and scores["set_aside"]["the model learned from it"] == len(model.games)
    assert scores["production"]["top3_error"] < scores["production"]["top1_error"] < 0.95
    game = next(game for game in pro_games if game.id in model.games and game.seconds > 300)
    advice = mimicraft.advise(model, game, "4:00")
    assert advice["played"] and all(
        model.rules.items[o["item"]].race[0] == matchup[0] for o in advice["orders"]
    )


def test_what_is_set_aside_is_said(data):
    dataset = gather(data / "sc2" / "varied", Selection(Matchup.parse("PvZ")))
    assert {side.game.workers for side in dataset.sides} == {12}
    assert dataset.set_aside == {
        "another match-up": 20,
        "team game": 2,
        "starts with 8 workers, not 12": 2,
        "starts with 6 workers, not 12": 1,
        "shorter than 2 minutes": 1,
        "Archon game": 1,
        "co-op or arcade game": 1,
        "one player only": 1,
    }
    assert len(dataset.skipped) == 3


@pytest.mark.parametrize(
    ("filters", "games"),
    [
        ({"min_rating": 4008}, 4),
        ({"since": "2020-06-26", "until": "2020-06-28"}, 3),
        ({"player": "player 1", "winners": True, "patch": "4.12"}, 12),
    ],
    ids=str,
)
def test_filters(folder, filters, games):
    assert mimicraft.learn(folder, "TvP", learner="counts", **filters).about["games"] == games


@pytest.mark.parametrize(
    ("matchup", "options", "cause"),
    [
        ("PvT", {"winners": True}, "12 set aside .not won"),
        ("TvP", {"patch": "4.11"}, "another patch"),
        ("TvP", {"patch": "4.1"}, "another patch"),
        ("TvP", {"player": "ayer 1"}, "did you mean 'Player 1'"),
        ("TvP", {"since": "2020-01-011"}, "not a date"),
        ("TvP", {"workers": 8}, "starts with 12 workers, not 8"),
        ("ZvZ", {}, "another match-up"),
        ("TvX", {}, "not a match-up"),
        ("TvP", {"learner": "count"}, "did you mean 'counts'"),
        ("TvP", {"since": "1/2/2020"}, "not a date"),
    ],
    ids=str,
)
def test_learning_nothing_names_the_cause(folder, matchup, options, cause):
    with pytest.raises(mimicraft.InputError, match=cause):
        mimicraft.learn(folder, matchup, **options)


def test_both_sides_of_a_mirror_game_stay_on_one_side_of_a_split(tmp_path):
    for seed in range(10):
        Forge("Zerg", "Zerg", seed=seed).save(tmp_path / f"{seed}.SC2Replay")
    train, test = split(gather(tmp_path, Selection(Matchup.parse("zvz"))).sides, 0.3, seed=0)
    assert (len(train), len(test)) == (14, 6)
    assert not set(game_ids(train)) & set(game_ids(test))


def test_evaluation_says_when_it_has_only_learned_games(folder):
    model = mimicraft.learn(folder, "TvP", learner="counts", holdout=0)
    assert mimicraft.evaluate(model, folder)["held_out"] is False


def test_advice_is_refused_for_another_kind_of_game(model, tmp_path):
    for game, at, cause in (
        (simple_game(0, workers=8), 60, "starts with 8"),
        (Forge("Zerg", "Zerg"), 60, "the model is for TvP"),
        (simple_game(0), "9:00", "ended at 6:40"),
        (simple_game(0), "4:75", "not a time"),
    ):
        with pytest.raises(mimicraft.InputError, match=cause):
            mimicraft.advise(model, mimicraft.read_replay(game.save(tmp_path / "game")), at)


def test_a_model_is_the_same_for_a_seed_whatever_the_jobs_and_survives_saving(model, folder, tmp_path):
    model.save(tmp_path / "a")
    mimicraft.learn(folder, "TvP", learner="counts", jobs=2).save(tmp_path / "b")
    mimicraft.Model.load(tmp_path / "a").save(tmp_path / "c")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == (tmp_path / "c").read_bytes()


def test_saving_replaces_only_models(model, tmp_path):
    model.save(tmp_path / "model")
    model.save(tmp_path / "model")
    (tmp_path / "notes").write_text("mine", encoding="utf-8")
    with pytest.raises(mimicraft.InputError, match="not a model"):
        model.save(tmp_path / "notes")
    assert (tmp_path / "notes").read_text(encoding="utf-8") == "mine"


def test_damaged_and_newer_models_are_refused_by_name(model, tmp_path):
    model.save(tmp_path / "cut")
    (tmp_path / "cut").write_bytes((tmp_path / "cut").read_bytes()[:-200])
    with zipfile.ZipFile(tmp_path / "new", "w") as archive:
        archive.writestr("model.json", json.dumps({"mimicraft_format": 99}))
    for name, cause in (("cut", "damaged"), ("new", "newer"), ("none", "")):
        with pytest.raises(mimicraft.InputError, match=f"{name}.*{cause}"):
            mimicraft.Model.load(tmp_path / name)


NUMPY_ALONE = """
import sys
for name in ("numba", "scipy", "sklearn", "polars", "joblib", "typer", "rich", "lightgbm", "threadpoolctl"):
    sys.modules[name] = None
import mimicraft
model = mimicraft.Model.load(sys.argv[1])
state, manager, orders = model.state(), model.manager(seed=0), []
for second in range(1, 60):
    state.score(mimicraft.Score(second, 200, 0, 600 + second, 0, 12, 12 + second // 12, 200))
    orders += manager.step(state)
print(*orders)
"""


def test_a_bot_needs_numpy_alone(model, tmp_path):
    model.save(tmp_path / "model")
    done = subprocess.run(
        [sys.executable, "-c", NUMPY_ALONE, tmp_path / "model"], capture_output=True, check=True
    )
    assert b"SCV" in done.stdout


def test_held_out_games_leave_no_trace_in_the_model(model, folder):
    learned = [path for path in folder.iterdir() if mimicraft.read_replay(path).id in model.games]
    alone = mimicraft.learn(learned, "TvP", learner="counts", holdout=0)
    assert len(learned) == 11
    np.testing.assert_equal(asdict(model.production.learner), asdict(alone.production.learner))
    np.testing.assert_equal(model.openings.to_dict(), alone.openings.to_dict())


def test_advice_is_the_same_whatever_came_later(pro_store, pro_games):
    model = mimicraft.learn(pro_store, "TvP", patch="4.10.2")
    given = 0
    for game in [copy.deepcopy(game) for game in pro_games if game.id in model.games][:10]:
        advice = mimicraft.advise(model, game, 120)
        for player in game.players:
            player.sightings = [seen for seen in player.sightings if seen.time <= 120]
            player.orders = [order for order in player.orders if order.time <= 120]
            player.economy, player.losses = (
                player.economy[player.economy["time"] <= 120],
                [loss for loss in player.losses if loss.time <= 120],
            )
        assert mimicraft.advise(model, game, 120) | {"played": []} == advice | {"played": []}
        given += len(advice["orders"])
    assert given >= 10


@pytest.mark.parametrize("spoil", [lambda array: array[:-1], lambda array: array * np.nan])
def test_a_sound_zip_of_parts_that_do_not_fit_is_refused(model, tmp_path, spoil):
    spoilt = copy.deepcopy(model)
    spoilt.openings.predictor.network.weights[0] = spoil(spoilt.openings.predictor.network.weights[0])
    spoilt.save(tmp_path / "model")
    with pytest.raises(mimicraft.InputError, match="damaged"):
        mimicraft.Model.load(tmp_path / "model")


def test_a_saved_model_names_no_folder(model, tmp_path):
    told = copy.deepcopy(model)
    told.about["skipped"] = [{"path": str(tmp_path / "bad.rep"), "reason": "the file is empty"}]
    told.save(tmp_path / "model")
    assert mimicraft.Model.load(tmp_path / "model").about["skipped"][0]["path"] == "bad.rep"
