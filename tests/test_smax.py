from importlib.util import find_spec

import numpy as np
import pytest

from mimicraft import Tables, battle, tune
from mimicraft.adapters.smax import open_smax
from mimicraft.adapters.smax_sparring import Sparring, spar
from mimicraft.micro.inference import Brain

pytestmark = pytest.mark.skipif(not find_spec("jaxmarl"), reason="needs the extra `smax`")
SCENARIO, EPISODES = "5m_vs_6m", 64  # one size of one scenario, since JAX compiles for each


def test_the_shipped_tables_win_where_no_script_does_with_available_actions(capfd, monkeypatch):
    import jax

    smax = open_smax(SCENARIO)
    masks, step = jax.jit(jax.vmap(smax.env.get_avail_actions)), smax.step

    def checked_step(state, actions, rng):
        available = np.stack([masks(state)[agent] for agent in smax.env.agents], axis=1)
        assert np.take_along_axis(available, actions[..., None], 2)[
            np.asarray(state.state.unit_alive)[:, :5]
        ].all()
        return step(state, actions, rng)

    monkeypatch.setattr(smax, "step", checked_step)
    assert battle(engine="smax", scenario=SCENARIO, games=EPISODES)["win_rate"] > 0.85
    assert not capfd.readouterr().out


def test_the_stand_in_steps_as_smax_does():
    smax, rng = open_smax(SCENARIO), np.random.default_rng(0)
    state = smax.reset(EPISODES, rng)
    sparring = Sparring(smax.scenario, smax.troops(state), 1, rng)
    alike, harm = [], 0
    for step in range(14):
        actions = rng.integers(11, size=(EPISODES, 5)) if step > 2 else np.ones((EPISODES, 5), int)
        before = smax.troops(state)
        ours = sparring.step(np.arange(EPISODES), smax.troops(state), actions)
        state = smax.step(state, actions, rng)
        theirs, living = smax.troops(state), before.health > 0
        assert (ours.target == theirs.target)[living].all()
        # An enemy that has nobody to shoot walks at one of us at random.
        same = ((ours.heading == theirs.heading.round()).all(axis=2) | ~living).all(axis=1)
        close = np.isclose(ours.xy, theirs.xy, atol=1e-2).all(axis=2) | (theirs.health == 0)
        alike += ((ours.health == theirs.health) & close).all(axis=1)[same].tolist()
        harm += (before.health - theirs.health)[same].sum()
    assert np.mean(alike) > 0.99 and len(alike) > 600 and harm > 5000


def test_tuning_against_the_stand_in_pays_in_smax(tmp_path):
    asked = {"engine": "smax", "scenario": SCENARIO, "start": "untuned", "games": EPISODES, "jobs": 1}
    result = tune(tmp_path / "tables.json", generations=80, **asked)
    assert result["win_rate"] > result["start_win_rate"] + 0.15
    smax, rng = open_smax(SCENARIO), np.random.default_rng(1)
    starts, brain = smax.troops(smax.reset(EPISODES, rng)), Brain([Tables.load(tmp_path / "tables.json")])
    assert (spar(smax.scenario, starts, brain, rng).result > 0).mean() == pytest.approx(
        result["win_rate"], abs=0.2
    )
