import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import mimicraft
from mimicraft import Agent, InputError, Orders, Script, play
from mimicraft.agent.scripts import SCRIPTS, script_strategies
from mimicraft.arena.games.game import Match
from mimicraft.contests.players import Contender
from mimicraft.records.sides import Side
from mimicraft.records.state import at_times
from mimicraft.rules import shipped_rules

RULES, RACES = shipped_rules("sc2", "5.0.3"), ("Terran", "Protoss", "Zerg")


class Tap:
    """Keeps what a player was shown, and what it answered."""

    def __init__(self, player):
        self.player, self.shown, self.answers = player, [], []

    def act(self, seen):
        self.shown.append(seen._replace(state=seen.state.copy()))
        self.answers.append(self.player.act(seen))
        return self.answers[-1]


def scripted(match, seat, name="expert", strategy=None):
    return Agent(Script(name, match.states[seat].tree, np.random.default_rng(seat), strategy))


@pytest.mark.parametrize("matchup", ["TvP", "PvZ", "ZvT"])
def test_the_scripts_rank_as_their_names_say(matchup):
    assert play("expert", "hard", matchup=matchup, games=6, jobs=1)["wins"] >= 4
    assert play("easy", "hard", matchup=matchup, games=4, jobs=1)["wins"] <= 1


@pytest.mark.parametrize("race", RACES)
def test_every_strategy_builds_an_army_and_no_two_games_are_alike(race):
    assert len(script_strategies("expert", race)) >= 2
    for name in SCRIPTS:
        for strategy in script_strategies(name, race):
            match = Match(RULES, [race, race], "Citadel", 0)
            match.play([scripted(match, seat, name, strategy) for seat in range(2)], 300)
            one, other = (forces.economy.record().orders for forces in match.forces)
            assert one != other
            assert min(state.supply for state in match.states) > 20, (name, strategy)
            assert any(RULES.items[o.item].supply and not RULES.items[o.item].role for o in one)


@pytest.mark.parametrize("races", [("Terran", "Zerg"), ("Protoss", "Terran"), ("Zerg", "Protoss")])
def test_the_record_gives_the_states_that_the_agent_had(races, tmp_path):
    def maker(state, rng):
        taps.append(Tap(Agent(Script("expert", state.tree, rng), reaction=5)))
        return taps[-1]

    taps = []
    play(maker, "expert", matchup=f"{races[0][0]}v{races[1][0]}", games=1, record=tmp_path / "store", jobs=1)
    (game,), _ = mimicraft.read_games(tmp_path / "store")
    side, live = Side(game, *game.players), [seen.state for seen in taps[0].shown]
    assert len(side.player.losses) > 10 < len(side.player.sightings)
    # Just before each look, so that the orders which answered it are not yet in.
    again = at_times(side.start(RULES), side.player, [state.time + 1e-3 for state in live])
    compared = 0
    for had, orders, read in zip(live, taps[0].answers, again, strict=True):
        if not orders.produce:
            compared += 1
            assert (had.made == read.made).all() and (had.standing == read.standing).all()
            assert (had.known == read.known).all() and had.supply == read.supply
    assert compared > 100


def test_what_the_enemy_does_out_of_sight_changes_nothing_that_a_player_is_shown():
    def shown(strategy):
        match = Match(RULES, ["Terran", "Protoss"], "Crossroads", 0)
        tap, enemy = Tap(scripted(match, 0)), scripted(match, 1, "expert", strategy)
        tap.player.scouting = enemy.scouting = mimicraft.Scouting(trips=[])
        match.play([tap, enemy], 200)
        rows = [seen.state.vector() for seen in tap.shown]
        rows += [table[key] for seen in tap.shown for table in seen[2:7] for key in table.dtype.names]
        return np.concatenate(rows), match.states[1].made

    (one, built), (other, built_instead) = shown("Robotics"), shown("Dark Templar")
    assert (built != built_instead).any()
    assert np.allclose(one, other, rtol=0, atol=1e-6)


def test_a_shipped_model_wins_with_all_three_parts_and_sees_the_opening():
    match = Match(RULES, ["Terran", "Protoss"], "Twin Lakes", 0)
    ours = Contender.of("pro-TvP", micro="bayes").player(match.states[0], np.random.default_rng(0), None)
    prior = copy.copy(ours.openings.belief)
    assert match.play([ours, scripted(match, 1, "easy")]) == 0
    assert max(abs(ours.openings.belief[name] - prior[name]) for name in prior) > 0.1
    assert {"Nexus", "Gateway"} <= {seen.item for seen in match.states[0].sightings}


def test_attack_triggers_go_by_time_supply_and_kills():
    fires = mimicraft.Triggers()
    assert [fires(100, 30, 0), fires(100, 30, 8), fires(100, 60, 0)] == [False, True, True]
    assert not fires(500, 60, 8)
    assert not mimicraft.Triggers(caution=2)(100, 60, 0)


def test_any_part_can_be_a_users_own():
    class WorkerRush:
        def command(self, seen):
            return [mimicraft.Command("attack_move", seen.workers["tag"], seen.map.enemy_bases[0])]

    class Nothing:
        gas_share = 0

        def step(self, state):
            return []

    def rusher(state, rng):
        return Agent(Nothing(), tactics=WorkerRush())

    result = play(rusher, lambda state, rng: Agent(Nothing()), matchup="TvP", games=2, until="3:00", jobs=1)
    assert result["draws"] == 0 and result["seconds"] < 120


def test_the_same_seed_gives_the_same_games_for_any_jobs(run):
    options = ("play", "easy", "--opponent", "easy", "--opponent", "hard", "--games", 12, "--until", "6:00")
    alone = play("easy", ["easy", "hard"], games=12, until="6:00", jobs=1)
    assert run(*options, "--jobs", 2, "--json") == alone
    assert alone["wins"] + alone["losses"] + alone["draws"] == alone["distinct"] == 12
    assert [part["games"] for part in alone["opponents"]] == [6, 6]


def test_an_interrupted_series_keeps_its_games_and_a_repeat_adds_only_new_ones(tmp_path):
    def stop(what, done, total):
        if done == 2:
            raise KeyboardInterrupt

    options = {"games": 3, "until": 200, "record": tmp_path / "store", "jobs": 1}
    with pytest.raises(KeyboardInterrupt):
        play("easy", **options, progress=stop)
    assert play("easy", **options)["recorded"] == 1


AGENT_ALONE = """
import pickle, sys
for name in ("numba", "scipy", "sklearn", "polars", "joblib", "typer", "rich", "lightgbm", "threadpoolctl"):
    sys.modules[name] = None
from mimicraft import Agent, Lookout, Model, Skirmish
model = Model.load("pro-TvP")
agent = Agent(model.manager(seed=0), openings=Lookout(model.openings), micro=Skirmish())
print({command.action for seen in pickle.load(sys.stdin.buffer) for command in agent.act(seen).commands})
"""


def test_the_agent_needs_numpy_alone():
    match = Match(RULES, ["Terran", "Protoss"], "Crossroads", 0)
    match.play([tap := Tap(scripted(match, 0)), scripted(match, 1, "hard")])
    shown = pickle.dumps(tap.shown[::10])
    done = subprocess.run([sys.executable, "-c", AGENT_ALONE], input=shown, capture_output=True, check=True)
    assert b"'attack'" in done.stdout


class Hasty:
    def act(self, seen):
        return Orders(wait=-1)

    def command(self, seen):
        return None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "expret"}, "easy, hard, expert"),
        ({"model": "pro-TvP", "matchup": "TvZ"}, "plays TvP, not TvZ"),
        ({"model": "pro-TvP", "opponent": "pro-ZvT"}, "plays ZvT, not PvT"),
        ({"model": "pro-TvP", "engine": "microrts"}, "a model of sc2"),
        ({"model": lambda state, rng: Hasty()}, "wait"),
        ({"model": Hasty()}, "a function"),
        (
            {"model": lambda state, rng: Agent(mimicraft.Model.load("pro-ZvT").manager())},
            "ZvT cannot play TvP",
        ),
        (
            {"model": lambda state, rng: Agent(Script("easy", state.tree, rng), tactics=Hasty())},
            "Hasty.command",
        ),
        ({"strategy": "Cheese"}, "Infantry"),
        ({"map": "Moon"}, "Citadel"),
        ({"games": 0}, "games"),
        ({"games": 2_000_000}, "up to"),
        ({"until": "0:00"}, "time limit"),
        ({"micro": "good"}, "bayes"),
        ({"tables": "default"}, "need the micro bayes"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        play(**{"model": "expert", "games": 1, "jobs": 1} | options)
