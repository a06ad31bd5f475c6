import json
import subprocess
import sys
from collections import Counter
from math import dist, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import distance_transform_edt
from scipy.spatial.distance import cdist, pdist

from mimicraft import Fighter, InputError, Micro, Tables, Unit, Weapon
from mimicraft.arena.terrain import lay_out
from mimicraft.micro.ground import MOST_ROOM
from mimicraft.micro.tables import HABITS, shipped_tables


def tables(**situations):
    habits = dict.fromkeys(HABITS, 1)
    return Tables.from_dict({"mimicraft_tables": 1, "habits": habits, "tables": situations})


def crowd(kind, count, x, y, spread=2.0, seed=0):
    return [
        Unit(kind, *place)
        for place in np.random.default_rng(seed).normal((x, y), spread, (count, 2)).tolist()
    ]


def walk(micro, own, steps, enemies=(), **orders):
    """With no engine: each unit goes half of the way to where it was sent. Gives the places at each step."""
    trail = []
    for _ in range(steps):
        for unit, move in zip(own, micro.decide(own, enemies, **orders), strict=True):
            unit.vx, unit.vy = 2 * (move.to[0] - unit.x), 2 * (move.to[1] - unit.y)
            unit.x, unit.y = unit.x + unit.vx / 4, unit.y + unit.vy / 4
        trail.append([(unit.x, unit.y) for unit in own])
    return np.array(trail)


def test_the_distribution_is_the_product_of_the_tables():
    walkable = np.ones((20, 20))
    walkable[:, 11:] = 0
    objective, occupation = (
        {"away": 0.1, "across": 0.3, "towards": 0.6},
        {"free": 0.8, "terrain": 0.2, "building": 0},
    )
    micro = Micro(tables=tables(move={"objective": objective, "occupation": occupation}), walkable=walkable)
    chances = micro.decide([Unit("Marine", 10.5, 10.5)], goal=(10.5, 19))[0].chances
    expected = {
        "north": 0.6 * 0.8,
        "south": 0.1 * 0.8,
        "west": 0.3 * 0.8,
        "east": 0.3 * 0.2,
        "stay": 0.3 * 0.8,
    }
    expected["north-west"] = 0.6**0.5**0.5 * 0.3 ** (1 - 0.5**0.5) * 0.8
    for option, weight in expected.items():
        assert chances[option] / chances["north"] == pytest.approx(weight / expected["north"], 1e-3)


def test_sampling_follows_the_distribution_and_the_other_rule_picks_its_peak():
    soft = tables(move={"objective": {"away": 1, "across": 2, "towards": 4}})
    own = [Unit("Marine", 0, 0)] * 1000
    moves = Micro(tables=soft).decide(own, goal=(0, 50))
    drawn = Counter(move.why().option for move in moves)
    assert {option: drawn[option] / 1000 for option in moves[0].chances} == pytest.approx(
        moves[0].chances, abs=0.035
    )
    assert Micro(tables=soft, sample=False).decide(own[:1], goal=(0, 50))[0].why().option == "north"


def test_a_unit_says_why():
    stalker = Unit("Stalker", 10, 10, cooldown=1)
    (move,) = Micro(sample=False).decide([stalker], [Unit("Zealot", 12, 10)])
    why = move.why()
    assert dist(move.to, (12, 10)) > 2.5 and why.situations["kiting"] == 1
    assert sum(why.points.values()) == pytest.approx(
        log(move.chances[why.option] / move.chances[why.rather_than]), abs=0.01
    )
    assert str(why).startswith(f"{why.option} rather than") and max(why.points, key=why.points.get) in str(
        why
    )


def test_fire_is_shared_out_without_overkill():
    own = [Unit("Stalker", 10, 8 + i) for i in range(6)]
    enemies = [Unit("Marine", 14, 9, life=10), Unit("Marine", 14, 10, life=20), Unit("Marine", 14, 11)]
    moves = Micro(tables="untuned", sample=False).decide(own, enemies)
    assert [move.action for move in moves] == ["attack"] * 6
    assert Counter(move.target for move in moves) == {0: 1, 1: 2, 2: 3}


def test_the_wanted_target_may_be_out_of_range_but_the_immediate_one_is_not():
    enemies = [Unit("Roach", 14, 10), Unit("Hydralisk", 18, 10, life=5), Unit("Mutalisk", 11, 10, life=1)]
    (move,) = Micro(tables="untuned", sample=False).decide([Unit("Roach", 10, 10)], enemies)
    assert (move.action, move.target, move.wanted) == ("attack", 0, 1)


def test_a_hurt_unit_under_fire_flees():
    own = [Unit("Dragoon", 10, 10, life=30, cooldown=1), *crowd("Dragoon", 4, 9, 10)]
    enemies = [Unit("Dragoon", 14.5, 9 + i, target=0) for i in range(3)]
    move = Micro("broodwar", sample=False).decide(own, enemies)[0]
    assert move.action == "flee" and move.to[0] < 10


def test_an_enemy_that_it_cannot_attack_does_not_draw_it_from_its_goal():
    overlord, goal = Unit("Overlord", 10, 30), np.array([40, 10])
    trail = walk(Micro(), [Unit("Zealot", 10, 10)], 120, [overlord], goal=goal, mode="fight")
    assert cdist(trail[:, 0], [goal]).min() < 2


def test_a_squad_on_the_move_gets_to_grips_with_an_enemy_that_stands():
    own, enemies = crowd("Stalker", 4, 0, 0), crowd("Stalker", 4, 20, 0, seed=1)
    walk(micro := Micro(), own, 100, enemies, goal=(20, 0))
    assert [move.action for move in micro.decide(own, enemies)] == ["attack"] * 4


@pytest.mark.parametrize(
    ("own", "asked", "cause"),
    [
        (Unit("Marnie", 0, 0), {}, "did you mean 'Marine'"),
        (Unit("Marine", float("nan"), 0), {}, "finite numbers"),
        (Unit("Marine", 0, 0), {"goal": (1, 2, 3)}, "a pair"),
        (Unit("Marine", 0, 0, target=2), {}, "a place in the other list"),
        (Unit("Marine", 0, 0), {"mode": "scouting"}, "did you mean 'scout'"),
    ],
)
def test_a_mistake_is_named(own, asked, cause):
    with pytest.raises(InputError, match=cause):
        Micro().decide([own], **asked)


def test_a_flock_arrives_together():
    own = crowd("Marine", 8, 0, 0, 4) + crowd("Stalker", 4, 0, 0, 4, seed=1)
    trail = walk(Micro(), own, 90, goal=(50, 0))
    assert cdist(trail[-1], [(50, 0)]).max() < 5
    assert pdist(trail[40]).max() < pdist(trail[0]).max()  # though the Stalkers are a third quicker


def test_in_position_units_keep_apart_and_stay():
    trail = walk(Micro(), crowd("Stalker", 9, 0, 0, 0.2), 40, goal=(0, 0), mode="position")
    assert np.median(np.sort(cdist(trail[-1], trail[-1]))[:, 1]) > 1 and np.abs(trail[-1]).max() < 4
    assert (trail[-1] == trail[-2]).all(axis=1).mean() > 0.6


def test_a_scout_goes_round_danger_and_does_not_fight():
    guards = [Unit("Stalker", 20, 1), Unit("Stalker", 21, 0)]
    trail = walk(Micro(), [Unit("Reaper", 0, 0)], 70, guards, goal=(40, 0), mode="scout")[:, 0]
    assert cdist(trail, [(20, 1), (21, 0)]).min() > 7 and cdist(trail, [(40, 0)]).min() < 2


def test_nobody_steps_onto_terrain_or_a_building():
    walkable, buildings = np.ones((30, 30)), np.zeros((30, 30))
    walkable[:, 16:20] = 0
    buildings[16:20] = 1
    micro = Micro(walkable=walkable, buildings=buildings)
    trail = walk(micro, crowd("Marine", 10, 12, 12, 1), 30, goal=(28, 28))
    assert 14 < trail.max() < 16


def test_room_is_the_distance_to_a_wall():
    ground = lay_out([("rocks", 1)], 48)
    assert ground.room[0] == pytest.approx(
        distance_transform_edt(ground.occupation[0] == 0).clip(max=MOST_ROOM)
    )


def test_bravery_takes_units_into_more_fire():
    def exposure(bravery):
        own, enemies = crowd("Dragoon", 12, 10, 10), crowd("Dragoon", 12, 17, 10, seed=1)
        for unit in own:
            unit.cooldown = 0.6
        trail = walk(Micro("broodwar", bravery=bravery), own, 12, enemies)
        return (cdist(trail.reshape(-1, 2), [(enemy.x, enemy.y) for enemy in enemies]) < 5).mean()

    assert exposure(-1) < exposure(0) < exposure(1) and exposure(1) > 2 * exposure(-1)


@pytest.mark.parametrize("mode", ["move", "fight"])
def test_cohesion_tightens_the_group_and_spacing_parts_neighbours(mode):
    def gaps(**sliders):
        enemies = crowd("Marine", 20, 14, 0, 3, seed=1) * (mode == "fight")
        trail = walk(Micro(**sliders), crowd("Marine", 30, 0, 0, 3), 16, enemies, goal=(60, 0), mode=mode)
        return np.sort([cdist(places, places) for places in trail[4:]])

    loose, usual, tight = (gaps(cohesion=value).mean() for value in (-1, 0, 1))
    assert loose > usual > tight and loose > 1.2 * tight
    close, usual, wide = (gaps(spacing=value)[..., 1].mean() for value in (-1, 0, 1))
    assert close < usual < wide and wide > 1.5 * close


def units(names):
    place = st.floats(-5, 40)
    more = {"life": st.floats(0, 30), "cooldown": st.floats(0, 2)}
    return st.lists(st.builds(Unit, st.sampled_from(names), place, place, **more), max_size=8)


TURRET = Fighter("Turret", 100, 0, 1, (Weapon(10, 7, 1, "air"),))
SOME = ["Marine", "Zealot", "Banshee", "Viking", "Medivac", TURRET]


@given(units(SOME), units(SOME), st.sampled_from(["scout", "move", "position", "fight"]))
def test_any_squads_get_a_distribution_and_targets_that_can_be_hit(own, enemies, mode):
    micro = Micro(walkable=np.ones((32, 32)))
    for unit, move in zip(own, micro.decide(own, enemies, mode=mode), strict=True):
        assert sum(move.chances.values()) == pytest.approx(1, 1e-4) and np.isfinite(move.to).all()
        assert str(move.why())
        if move.target is not None:
            ours, theirs = (
                k if k is TURRET else micro._rules.fighter(k) for k in (unit.kind, enemies[move.target].kind)
            )
            assert any(weapon.hits_at(theirs.body) for weapon in ours.weapons)
        assert move.target is not None or move.action != "attack"


def test_it_needs_numpy_alone():
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['numba', 'scipy', 'cma', 'jinja2', 'jax']))\n"
        "from mimicraft import Micro, Unit\n"
        "print(Micro(sample=False).decide([Unit('Marine', 0, 0)], [Unit('Marine', 4, 0, life=1)])[0].action)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"attack"


@pytest.mark.parametrize("name", shipped_tables())
def test_tables_come_back_from_their_file(name, tmp_path):
    Tables.load(name).save(tmp_path / "own.json")
    text = (tmp_path / "own.json").read_text(encoding="utf-8")
    (tmp_path / "own.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Tables.load(tmp_path / "own.json").rises == pytest.approx(Tables.load(name).rises, abs=0.01)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: saved["tables"].update(fihgt={}), "did you mean 'fight'"),
        (lambda saved: saved["tables"]["fight"].update(damge={}), "did you mean 'damage'"),
        (lambda saved: saved["tables"]["fight"]["shot"].pop("kill"), "fight.shot: 'kill' needs a number"),
        (lambda saved: saved["tables"]["fight"]["shot"].update(kill=-1), "cannot be negative"),
        (lambda saved: saved["habits"].update(weak=float("nan")), "'weak' needs a number"),
        (lambda saved: saved.update(mimicraft_tables=2), "newer mimicraft"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(change, cause, tmp_path):
    saved = Tables.load("untuned").to_dict()
    change(saved)
    (tmp_path / "own.json").write_text(json.dumps(saved), encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        Micro(tables=tmp_path / "own.json")
