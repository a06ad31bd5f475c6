import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist, pdist

from mimicraft import InputError
from mimicraft.arena.armies import game_of, read_army
from mimicraft.arena.combat import layout
from mimicraft.arena.combat.engine import Combat
from mimicraft.arena.terrain import TERRAINS, VARIANTS, lay_out
from mimicraft.contests.fights import Fight
from mimicraft.micro.roster import Roster
from mimicraft.rules import shipped_rules
from mimicraft.rules.combat import combat_rules

SC2, BROOD_WAR = (replace(combat_rules(game), jitter=(0, 0)) for game in ("sc2", "broodwar"))


def field(red, blue, rules=SC2, terrain=("open", 0), upgrades=((), ())):
    """Units as (name, x, y), which hold until they are told otherwise. Gives the combat and both sides."""
    sides = list(zip((red, blue), upgrades, strict=True))
    roster = Roster([rules.fighter(name, had) for side, had in sides for name, _, _ in side])
    slots = max(len(red), len(blue))
    combat = Combat(rules, roster, lay_out([terrain], 48), 1, slots, 1000)
    for seat, side in enumerate((red, blue)):
        combat.place(
            0, seat, np.arange(len(side)) + seat * len(red), *np.transpose([unit[1:] for unit in side])
        )
    combat.advance()
    return combat, combat.units[0, : len(red)], combat.units[0, slots : slots + len(blue)]


def attack(combat, units, target=0, order=layout.ATTACK):
    units["order"], units["target"] = order, combat.slots + target


def life(units):
    return units["health"] + units["shields"]


def first_blow(attacker, victims, apart=1.2, **options):
    combat, red, blue = field(
        [(attacker, 20, 20)], [(v, 20 + apart + x, 20 + y) for v, x, y in victims], **options
    )
    combat.kinds["heals"], full = 0, life(blue)
    attack(combat, red)
    while not red["cooldown"][0]:
        combat.advance()
    red["target"] = -1
    combat.advance(4)
    return (full - life(blue)).tolist()


def test_figures_are_those_of_the_games_data(data):
    source = {u["name"]: u for u in json.loads((data / "sc2-rules" / "data-5.0.3.json").read_bytes())["Unit"]}
    weapons = 0
    for name, ours in SC2.fighters.items():
        theirs = source[name]
        assert (ours.health, ours.shields) == (theirs["max_health"], theirs.get("max_shield", 0)), name
        assert (ours.armour, ours.sight, ours.flies) == (
            theirs["armor"],
            theirs["sight"],
            theirs["is_flying"],
        )
        assert (ours.speed / 1.4, ours.radius) == pytest.approx(
            (theirs.get("speed", 0), theirs["radius"]), abs=1e-3
        )
        for weapon in theirs.get("weapons", []):
            (mine,) = (w for w in ours.weapons if w.targets == weapon["target_type"].lower())
            assert (mine.damage, mine.hits) == (weapon["damage_per_hit"], weapon["attacks"]), name
            assert mine.bonus == {bonus["against"]: bonus["damage"] for bonus in weapon["bonuses"]}, name
            expected = weapon["range"], weapon["cooldown"]
            assert (mine.range, mine.cooldown * 1.4) == pytest.approx(expected, abs=1e-3), name
            weapons += 1
    assert weapons > 35


@pytest.mark.parametrize("rules", [SC2, BROOD_WAR])
def test_upgrades_are_for_units_that_exist(rules):
    assert all(set(upgrade.units) <= set(rules.fighters) for upgrade in rules.upgrades.values())


def test_upgrades_have_the_names_that_the_economy_gives_them():
    items = shipped_rules("sc2", "5.0.3").items
    assert all(name + "Level1" * (upgrade.levels > 1) in items for name, upgrade in SC2.upgrades.items())


@pytest.mark.parametrize(
    ("rules", "attacker", "victim", "upgrades", "hits"),
    [  # as players know them
        (SC2, "Marine", "Marine", [], 8),
        (SC2, "Zealot", "Zergling", [], 3),
        (SC2, "Zealot", "Zergling", ["ProtossGroundWeaponsLevel1"], 2),
        (SC2, "Roach", "Zergling", [], 3),
        (SC2, "Roach", "Zergling", ["ZergMissileWeaponsLevel1"], 2),
        (SC2, "Immortal", "Stalker", [], 4),
        (SC2, "Adept", "Probe", [], 2),
        (SC2, "Adept", "SCV", [], 3),
        (BROOD_WAR, "Dragoon", "Dragoon", [], 10),
        (BROOD_WAR, "Dragoon", "Marine", [], 4),
        (BROOD_WAR, "Vulture", "Zergling", [], 2),
        (BROOD_WAR, "Zealot", "Zergling", ["Protoss Ground Weapons Level 1"], 2),
    ],
)
def test_attacks_to_kill(rules, attacker, victim, upgrades, hits):
    combat, red, blue = field([(attacker, 20, 20)], [(victim, 21.5, 20)], rules, upgrades=(upgrades, ()))
    attack(combat, red)
    fired = 0
    while blue["alive"][0]:
        before = red["cooldown"][0]
        combat.advance()
        fired += red["cooldown"][0] > before
    assert fired == hits


def test_shields_take_all_of_a_blow_that_armour_and_size_would_cut():
    combat, red, blue = field([("Vulture", 20, 20)], [("Dragoon", 23, 20)], replace(BROOD_WAR, shield_rate=0))
    blue["shields"] = 30
    attack(combat, red)
    combat.advance(2)
    assert (blue["shields"][0], blue["health"][0]) == (10, 100)
    combat.advance(5)
    assert (blue["shields"][0], blue["health"][0]) == (0, 100 - (10 - 1) / 4)


def test_the_rate_of_fire_does_not_depend_on_the_tick():
    combat, red, blue = field([("Marine", 20, 20)], [("Battlecruiser", 24, 20)])
    attack(combat, red)
    combat.advance(400)
    assert (550 - blue["health"][0]) / 3 == pytest.approx(100 / (0.861 / 1.4), abs=1)


def test_shields_come_back_after_a_pause():
    combat, _, blue = field([("Marine", 10, 10)], [("Zealot", 30, 30)])
    blue["shields"], blue["unhurt"] = 0, 0
    combat.advance(28)
    assert blue["shields"][0] == 0
    combat.advance(20)
    assert blue["shields"][0] == pytest.approx((12 - 10 / 1.4) * 2.8, abs=0.7)


def test_missiles_in_flight_are_wasted_on_the_dead():
    combat, red, blue = field(
        [("Stalker", 20, 18 + 1.3 * i) for i in range(4)], [("Zergling", 26, 20), ("Roach", 26, 22)]
    )
    blue["health"][0] = 1
    attack(combat, red)
    combat.advance()
    assert blue["alive"][0] and blue["incoming"][0] == 4 * 13
    combat.advance(2)
    assert not blue["alive"][0] and (red["cooldown"] > 0.5).all() and blue["health"][1] == 145


def test_each_shape_of_splash():
    def marines(*places):
        return [("Marine", x, y) for x, y in places]

    assert first_blow("Hellion", marines((0, 0), (-2, 0), (0, 2), (3, 0)), 4) == [14, 14, 0, 0]
    assert first_blow("Colossus", marines((0, 0), (0, 1), (0, -1), (1, 0)), 5) == [30, 30, 30, 0]
    assert first_blow("Archon", marines((0, 0), (0, 0.8), (0, -1.3), (2, 0)), 3) == [35, 17.5, 8.75, 0]
    assert first_blow("Mutalisk", marines((0, 0), (1, 0), (3, 0), (6.5, 0)), 3) == pytest.approx(
        [9, 3, 1, 0], 1e-3
    )
    assert first_blow("Baneling", [*marines((0, 0), (0, 1), (3, 0)), ("Mutalisk", 0, 0)], 0.9) == [
        35,
        35,
        0,
        0,
    ]


def test_air_and_ground():
    def answers(attacker, victim):
        return Roster(map(SC2.fighter, (attacker, victim))).blow[0, 1] > 0

    assert answers("Viking", "Colossus") and answers("Zealot", "Colossus") and answers("Marine", "Mutalisk")
    assert not answers("Viking", "Zealot") and not answers("Roach", "Mutalisk")
    combat, _, _ = field([("Banshee", 20, 20)], [("Banshee", 22, 20)])
    assert combat.battles["over"][0]


def test_high_ground_hides_a_unit_from_the_ground_below():
    combat, red, blue = field([("Stalker", 21, 40)], [("Stalker", 26, 40)], terrain=("ramp", 0))
    assert red["seen"][0] and not blue["seen"][0]
    attack(combat, red, order=layout.HOLD)
    combat.advance(8)
    assert life(blue)[0] == 160
    _, _, blue = field(
        [("Observer", 21, 40), ("Stalker", 5, 5)],
        [("Stalker", 26, 40), ("Zealot", 40, 40)],
        terrain=("ramp", 0),
    )
    assert blue["seen"].tolist() == [True, False]


def test_brood_war_shots_uphill_miss_about_half_the_time():
    combat, red, blue = field(
        [("Marine", 22.5, 40), ("Mutalisk", 22, 42)], [("Marine", 26, 40)], BROOD_WAR, ("ramp", 0)
    )
    blue["health"] = combat.kinds["health"][2] = 10_000
    attack(combat, red[:1])
    combat.advance(2520)
    assert (10_000 - blue["health"][0]) / 6 / 1000 == pytest.approx(136 / 256, abs=0.05)


@pytest.mark.parametrize("terrain", TERRAINS)
def test_paths_are_near_the_shortest_and_a_crowd_gets_through(terrain):
    for variant in range(VARIANTS):
        crowd = [("Zergling", 8 + i % 4, 34 + i // 4) for i in range(20)] + [("Ultralisk", 5, 35)]
        combat, red, _ = field(
            [("Marine", 12.5, 10.5), *crowd], [("Marine", 45, 45)], terrain=(terrain, variant)
        )
        red["order"], red["to_x"], red["to_y"] = layout.MOVE, 38.5, 30.5
        red["to_y"][0] = 10.5
        free = np.argwhere(combat.ground.occupation[0] == 0)
        if variant == 0:
            steps = cdist(free, free)
            start, end = (free.tolist().index(cell) for cell in ([10, 12], [10, 38]))
            shortest = dijkstra(steps * (steps < 1.5), indices=start)[end]
            combat.advance(int(1.15 * shortest / 3.15 / layout.STEP))
            assert (red["x"][0], red["y"][0]) == pytest.approx((38.5, 10.5))
        combat.advance(100)
        assert np.hypot(red["x"] - 38.5, red["y"] - 30.5)[1:].max() < 5


def test_a_line_that_stands_blocks_a_choke():
    gap = np.flatnonzero(lay_out([("choke", 0)], 48).occupation[0, :, 24] == 0)
    wall = [("Zealot", 24, y + 0.5) for y in gap]
    combat, red, blue = field([("Zergling", 20, gap.mean())], wall, terrain=("choke", 0))
    combat.kinds["health"][0] = red["health"] = 10_000
    blue["target"] = 0
    red["order"], red["to_x"], red["to_y"] = layout.MOVE, 30, gap.mean()
    combat.advance(40)
    assert 22 < red["x"][0] < 24


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from(list(TERRAINS)), st.sampled_from(["closest", "focus", "kite"]))
def test_units_keep_off_walls_and_each_other(seed, terrain, script):
    overlaps = []

    def check(combat, _):
        units = combat.units[0]
        walking = units[units["alive"] & ~units["flies"]]
        assert not combat.ground.occupation[0, walking["y"].astype(int), walking["x"].astype(int)].any()
        flying = combat.shots[0, : combat.battles["shots"][0]]
        on_its_way = np.zeros(len(units))
        for shots in (flying, units[units["alive"] & (units["windup"] > 0)]):
            np.add.at(
                on_its_way, shots["victim"], combat.roster.blow[shots["kind"], units["kind"][shots["victim"]]]
            )
        assert units["incoming"][units["alive"]] == pytest.approx(on_its_way[units["alive"]], abs=1e-3)
        assert (life(units) <= combat.roster.life[units["kind"]]).all()
        if len(walking) > 1:
            radii = np.add.outer(walking["radius"], walking["radius"])[np.triu_indices(len(walking), 1)]
            overlaps.append(1 - (pdist(np.column_stack([walking["x"], walking["y"]])) / radii).min())

    fight = Fight("sc2", terrains=[terrain], mirrored=False)
    outcome = fight.play(script, "closest", (seed,), range(1), check)
    assert np.median(overlaps or [0]) < 0.25
    assert outcome == fight.play(script, "closest", (seed,), range(1))
    assert outcome.result.item() or outcome.seconds.item() < 120


@pytest.mark.parametrize(
    "army",
    [
        "2 Marine, 1 SiegeTank, +ShieldWall",
        " 2 marines; siege tank +combat shield",
        "2x Marine,Tank,+Combat Shield,",
        "Marine:2, SIEGE_TANK=1, + ShieldWall",
        {"Marine": 2, "SiegeTank": 1, "+ShieldWall": 1},
    ],
)
def test_armies_as_people_write_them(army):
    assert [(f.name, f.health) for f in read_army(army, SC2)] == [("Marine", 55)] * 2 + [("SiegeTank", 175)]


@pytest.mark.parametrize(
    ("army", "cause"),
    [
        ("3 Stlker", "did you mean 'Stalker'"),
        ("3 Marine +Combat Shild", "did you mean 'Combat Shield'"),
        ("", "1 to 1,000 units"),
        ("3 Marine, +Charge", "for none of the army's units"),
        ("5,000 Marine", "1 to 1,000 units"),
        ("-3 Marine, 5 Zealot", "not negative"),
        ("2.5 Marine", "2.5 Marine"),
    ],
)
def test_a_bad_army_is_refused_with_the_cause(army, cause):
    with pytest.raises(InputError, match=cause):
        read_army(army, SC2)


def test_the_units_tell_the_game():
    assert game_of(["4 Zealot", "8 Zergling"]) == "sc2"
    assert game_of(["4 Zealot", "3 Vultures"]) == game_of(["4 Zealot, +Leg Enhancements"]) == "broodwar"
