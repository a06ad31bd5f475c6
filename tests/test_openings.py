import math
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest
from corpus import folds, observed_builds
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

import mimicraft
from mimicraft import InputError, OpeningModel, Opponents, Sighting
from mimicraft.fitting.trees_training import boost, flatten
from mimicraft.openings.build_trees import BuildTrees
from mimicraft.openings.scoring import calibration_error, glimpse, hits, truth

TECH = {"Air": "Stargate", "Robo": "Robotics"}


def games(count=240, seed=0):
    """Air and Robo differ in their tech; Gates only in a second Gateway before the Core."""
    rng = np.random.default_rng(seed)
    for label in rng.choice(["Air", "Robo", "Gates"], count, p=[0.5, 0.3, 0.2]).tolist():
        gateway = rng.normal(70, 5)
        core = gateway + rng.uniform(50, 60) + 50 * (label == "Gates")
        timings = {"Pylon": rng.normal(40, 3), "Gateway": gateway, "Core": core}
        timings["2nd Gateway"] = gateway + 20 if label == "Gates" else rng.normal(330, 20)
        if label in TECH:
            timings[TECH[label]] = core + rng.uniform(45, 80)
        yield timings, label


@pytest.fixture(scope="module")
def models():
    return {m: OpeningModel.fit(*zip(*games(), strict=True), method=m) for m in ("fog", "build-tree")}


@pytest.fixture(scope="module", params=["fog", "build-tree"])
def each(request, models):
    return models[request.param]


def test_a_whole_build_gives_its_opening_away(each):
    for timings, label in games(30, seed=1):
        assert next(iter(each.predict(timings, 300, 1))) == label


names = st.sampled_from(
    ["Pylon", "Gateway", "2nd Gateway", "9th Gateway", "Core", "Stargate", "Robotics", "?"]
)
times = st.floats(0, 24 * 3600)


@given(st.dictionaries(names, times), times, st.none() | st.floats(0, 1))
def test_any_sightings_give_a_distribution_with_no_zero(each, seen, time, coverage):
    belief = each.predict(seen, time, coverage)
    assert math.isclose(sum(belief.values()), 1) and min(belief.values()) > 0 and len(belief) == 3
    forecast = each.forecast(seen, time, coverage)
    assert 0 <= forecast.chance("Stargate", time) <= forecast.chance("Stargate", time + 100) <= 1 + 1e-6


def test_neither_repeats_nor_unknown_items_nor_the_future_change_a_belief(each):
    once = [Sighting(100, "Gateway"), Sighting(150, "Core")]
    more = [Sighting(170, "core"), Sighting(160, "Mothership"), Sighting(201, "Stargate")]
    assert each.predict(once * 3 + more, 200) == each.predict(once, 200)


def test_absence_is_evidence_only_as_far_as_one_has_scouted(models):
    unsure, sure = (models["fog"].predict({"Pylon": 40, "Gateway": 70}, 110, c)["Gates"] for c in (0.1, 1))
    assert unsure == pytest.approx(0.19, abs=0.07) and sure < unsure / 2


def test_a_building_seen_late_still_tells_and_implies_what_came_before(models):
    seen = [Sighting(400, "Robotics")]
    assert models["fog"].predict(seen, 400)["Robo"] > 0.9
    assert models["fog"].forecast(seen, 400).tree["Core"] == 1


def test_a_prediction_names_what_drove_it(each):
    because = each.explain({"Pylon": 40, "Gateway": 70, "Core": 125, "Robotics": 180}, 185, 0.5)
    assert next(iter(because)) == "Robotics" and because["Robotics"]["Robo"] > 0.3


def test_forecasts(each):
    assert next(iter(each.forecast({"Pylon": 40}, 45, 1).next)) == "Gateway"
    forecast = each.forecast({"Pylon": 40, "Gateway": 70, "Core": 125}, 126, 1)
    assert forecast.tree.keys() == {"Pylon", "Gateway", "Core"}
    assert forecast.chance("Stargate", 250) > forecast.chance("Robotics", 250) > 0.1
    with pytest.raises(InputError, match="did you mean 'Stargate'"):
        forecast.chance("Stargat", 250)


def test_the_talks_model_is_its_formula():
    timings = np.array([[10, 50], [20, 70], [90, np.inf], [120, 100]], np.float32)
    model = BuildTrees.fit(timings, np.array([[1, 0], [1, 0], [0, 1], [0, 1.0]]), np.ones(2, bool))
    expected = model.prior.copy()
    for seen, time in (([0], 30), ([0, 1], 60)):
        coherent = model.trees[:, seen].all(axis=1)
        expected *= (model.tree_given_opening * norm.pdf(time, model.mean, model.sigma))[coherent].sum(axis=0)
    fitted = OpeningModel.fit(
        [dict(zip("ab", row, strict=True)) for row in timings], ["x", "x", "y", "y"], method="build-tree"
    )
    assert fitted.predict({"a": 30, "b": 60}, 60)["x"] == pytest.approx(
        expected[0] / expected.sum(), abs=2e-3
    )


def test_flat_trees_equal_lightgbm():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(900, 6)).astype(np.float32).round(1)
    booster = boost(inputs, (inputs[:, :3] + rng.normal(size=(900, 3))).argmax(axis=1), 4, 12, seed=0)
    assert np.allclose(flatten(booster)(inputs), booster.predict(inputs, raw_score=True), atol=1e-5)


def test_an_opponents_habit_moves_the_prior_and_is_kept(models, tmp_path):
    model, path = models["fog"], tmp_path / "data" / "opponents.json"
    for _ in range(6):
        Opponents(path).remember("Eris", {"Air": 0.0, "Robo": 0.0, "Gates": 1.0})
    past = Opponents(path)
    assert past.prior("stranger", model.prior) == pytest.approx(model.prior)
    assert next(iter(model.predict({}, 10, prior=past.prior("Eris", model.prior)))) == "Gates"
    assert model.predict({"Stargate": 180}, 200, prior=past.prior("Eris", model.prior))["Air"] > 0.8
    path.write_text("[1]", encoding="utf-8")
    with pytest.raises(InputError, match="not a file of opponents"):
        past.remember("Eris", model.prior)
    assert path.read_text(encoding="utf-8") == "[1]"


def test_a_saved_model_predicts_the_same_on_numpy_alone(each, tmp_path):
    each.save(tmp_path / "model")
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['lightgbm', 'scipy', 'numba', 'sklearn', 'polars']))\n"
        "import mimicraft; print(mimicraft.OpeningModel.load(sys.argv[1]).predict({'Core': 130}, 200, 0.5))"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "model"], capture_output=True, check=True)
    assert done.stdout.decode().strip() == str(each.predict({"Core": 130}, 200, 0.5))


def test_one_game_one_label_and_several_labels():
    assert OpeningModel.fit([{"a": 5}], ["only"]).predict({}, 0) == {"only": pytest.approx(1)}
    model = OpeningModel.fit([{"a": 5, "b": None}, {"b": 9, "a": -1}], [["x", "y"], None])
    assert model.prior == {"Other": 0.5, "x": 0.25, "y": 0.25}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: m.predict({}, 10, 1.5), "coverage"),
        (lambda m: m.predict({}, math.nan), "time"),
        (lambda m: m.predict({"Core": -1}, 10), "leave out"),
        (lambda m: m.predict({}, 10, prior={"Ari": 1}), "unknown opening 'Ari'"),
        (lambda m: m.fit([{"a": 1}], []), "1 games but 0 labels"),
        (lambda m: m.fit([], []), "no games"),
        (lambda m: m.fit([{"a": "soon"}], ["x"]), "start second"),
    ],
)
def test_bad_questions_name_their_cause(models, call, cause):
    with pytest.raises(InputError, match=cause):
        call(models["fog"])


def test_on_real_games_the_default_beats_the_talks_model_and_is_calibrated(data):
    train, test = next(folds(observed_builds("weber", "PvT"), 2, seed=5))
    right = {}
    for method in ("build-tree", "fog"):
        model, rng = OpeningModel.from_builds(train, method), np.random.default_rng(0)
        chances = model.chances([glimpse(build, 600, 1, rng) for build in test], [600] * len(test), 1)
        right[method] = hits(chances, truth(model, test))
    assert right["fog"].mean() > max(0.85, right["build-tree"].mean() + 0.05)
    assert calibration_error(chances.max(axis=1), right["fog"]) < 0.07


@pytest.fixture(scope="module")
def tvp(pro_store):
    with mock.patch(
        "mimicraft.production.counts_training.STEPS", (20, 20)
    ):  # only its openings are asked about
        return mimicraft.learn(pro_store, "TvP", learner="counts", holdout=0.3)


def test_a_unit_implies_its_buildings(tvp):
    report = mimicraft.scout(tvp, ["oracle@3:20"], will=["Stargate@3:20"])
    assert next(iter(report["openings"])) == "Stargate" and report["will"][0]["chance"] == 1
    assert {"Gateway", "CyberneticsCore", "Stargate"} <= report["tree"].keys()


def test_scouting_input(tvp):
    assert "2nd Nexus" in mimicraft.scout(tvp, ["Nexus@1:40"])["because"]
    assert mimicraft.scout(tvp, ["Zqxwv@1:40"])["ignored"] == ["Zqxwv"]
    for saw, cause in (
        ("Gatewy@1:00", "did you mean 'Gateway'"),
        ("Gateway", "Gateway@0:40"),
        ("Pylon@5:00", "after"),
    ):
        with pytest.raises(InputError, match=cause):
            mimicraft.scout(tvp, [saw], "3:00")


def test_the_fog_of_held_out_replays_is_seen_through(tvp):
    scores = tvp.about["held_out"]["openings"]
    assert scores["time"] == 240 and scores["log_loss"] < 0.95 * scores["prior_log_loss"]
