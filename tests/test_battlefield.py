"""The rules of a whole game, on staged scenes."""

import numpy as np
import pytest

from mimicraft import Command, Economy, InputError, Orders, State
from mimicraft.arena.games.battlefield import SLOTS
from mimicraft.arena.games.game import Match
from mimicraft.arena.games.maps import NAMES, SIZE, arena, turned
from mimicraft.micro.ground import square
from mimicraft.rules import shipped_rules

OPEN = 60 + 50j  # low ground, far from both mains


class Scene:
    def __init__(self, races=("Terran", "Protoss")):
        self.match = Match(shipped_rules("sc2", "5.0.3"), races, "Crossroads", 1)
        self.field = self.match.field

    def add(self, seat, name, at, order="hold", to=0j):
        slot, tag = self.field.add(seat, name, at)
        self.field.command(seat, Command(order, [tag], to))
        return self.field.units[slot]

    def run(self, seconds):
        until = self.match.time + seconds
        while self.match.time < until:
            self.match.advance(min(until, self.match.time + 1))

    def sees(self, seat):
        seen = self.match.observation(seat)
        return {seen.state.enemy.names[item] for item in seen.enemies["item"]}

    def form(self, unit):
        return self.field.combat.roster.fighters[unit["kind"]]

    def build(self, seat, *names):
        forces = self.match.forces[seat]
        for name in names:
            forces.economy.state.minerals = forces.economy.state.gas = 1000
            assert forces.economy.why_not(name) is None
            forces.obey(Orders([name]))
            self.run(forces.economy.item(name).seconds + 1)


@pytest.mark.parametrize("name", NAMES)
def test_maps_are_the_same_from_both_seats(name):
    west, east = arena(name).maps
    for grid in (west.ground.occupation[0], west.ground.height[0]):
        assert (grid == grid[::-1, ::-1]).all()
    assert [turned(at, 1) for at in west.bases] == list(east.bases) == list(west.enemy_bases)
    assert len({*west.bases, *east.bases}) == 2 * len(west.bases)


def test_a_unit_finds_its_way_down_one_ramp_and_up_the_other():
    scene = Scene()
    marine = scene.add(0, "Hellion", 30 + 30j, "move", SIZE * (1 + 1j) - (40 + 25j))
    scene.run(50)
    assert abs(complex(marine["x"], marine["y"]) - (104 + 119j)) < 2


def test_fog_hides_what_is_far_and_what_is_above():
    scene = Scene()
    scene.add(1, "Probe", 49 + 30j)
    scene.add(0, "SCV", 43 + 30j)  # on the cliff above it
    scene.add(0, "Hellion", 49 + 45j)
    scene.run(1)
    assert (scene.sees(0), scene.sees(1)) == ({"Probe"}, set())
    assert not scene.match.states[1].sightings


@pytest.mark.parametrize(("detector", "lives"), [(None, True), ("Raven", False), ("MissileTurret", False)])
def test_a_cloaked_unit_can_be_shot_only_under_detection(detector, lives):
    scene = Scene()
    templar = scene.add(1, "DarkTemplar", OPEN + 4)
    for number in range(8):
        scene.add(0, "Marine", OPEN + 0.5j * number)
    if detector:
        scene.add(0, detector, OPEN - 3)
    scene.run(5)
    assert bool(templar["alive"]) == lives


def test_an_orbital_command_scans_for_a_cloaked_attacker():
    scene = Scene()
    scene.build(0, "SupplyDepot", "Barracks", "OrbitalCommand")
    scene.run(60)
    scene.add(0, "Marauder", OPEN)
    scene.add(1, "DarkTemplar", OPEN + 1.5, "attack_move", OPEN)
    scene.run(3)
    assert "DarkTemplar" in scene.sees(0)


def test_a_medivac_heals_12_6_a_second_for_a_quarter_of_that_in_energy():
    scene = Scene()
    marauder, medivac = scene.add(0, "Marauder", OPEN), scene.add(0, "Medivac", OPEN + 1)
    scene.run(2)
    marauder["health"], medivac["energy"] = 10, 50
    scene.run(4)
    assert marauder["health"] == pytest.approx(10 + 4 * 12.6, abs=4)
    assert medivac["energy"] == pytest.approx(50 + 4 * (0.7875 - 12.6 / 4), abs=1)


def test_stimpack_costs_ten_health_for_half_as_much_fire_again():
    def fight(stim):
        scene = Scene()
        if stim:
            scene.field.upgrade(0, "Stimpack")
        marine, target = scene.add(0, "Marine", OPEN), scene.add(1, "WarpPrism", OPEN + 3)
        scene.run(8)
        return marine["health"], 180 - target["health"] - target["shields"]

    (whole, plain), (stimmed, hasty) = fight(False), fight(True)
    assert (whole, stimmed) == (45, 35)
    assert hasty / plain == pytest.approx(1.5, abs=0.15)


def test_a_tank_sieges_to_reach_13_and_unsieges_to_move():
    scene = Scene()
    tank = scene.add(0, "SiegeTank", OPEN, "attack_move", OPEN)
    scene.add(0, "Medivac", OPEN + 8j)  # a spotter
    near, far = scene.add(1, "Probe", OPEN + 13j), scene.add(1, "Probe", OPEN + 16j)
    scene.run(8)
    assert (scene.form(tank).speed, near["alive"], far["alive"]) == (0, False, True)
    scene.field.command(0, Command("move", [tank["tags"][0]], OPEN + 10))
    scene.run(2)
    assert tank["x"] == OPEN.real
    scene.run(7)
    assert tank["x"] > OPEN.real + 5


def test_static_defence_fires_only_once_it_is_built():
    scene = Scene()
    scene.field.add(1, "PhotonCannon", OPEN + 6, 10)
    medivac = scene.add(0, "Medivac", OPEN)
    scene.run(9)
    assert medivac["health"] == 150
    scene.run(4)
    assert medivac["health"] < 110


def test_buildings_leave_each_other_room_and_stand_on_open_ground():
    scene = Scene()
    scene.build(0, "SupplyDepot", "Barracks", "BarracksTechLab", "EngineeringBay")
    forces = scene.match.forces[0]
    forces.economy.state.minerals = 1e5
    forces.obey(Orders(["CommandCenter", *["Barracks", "SupplyDepot", "MissileTurret", "Refinery"] * 12]))
    cells = scene.match.arena.maps[0].ground.occupation[0].astype(bool).astype(int)
    for unit in scene.field.units[: len(forces.pieces)]:
        cells[square(complex(unit["x"], unit["y"]), scene.form(unit).size)] += 1
    assert len(scene.match.observation(0).buildings) == 5 + 1 + 3 * 12 + 4
    assert cells.max() == 1


def test_a_death_reaches_the_economy_and_stops_what_the_building_made():
    scene = Scene()
    scene.build(0, "SupplyDepot")
    scene.match.forces[0].obey(Orders(["Barracks"]))
    (site,) = (piece for piece in scene.match.forces[0].pieces.values() if piece.job)
    for number in range(6):
        scene.add(1, "VoidRay", site.spot + number * 0.3 + 3j, "attack_move", site.spot)
    scene.run(20)
    scene.add(1, "Colossus", 8 + 8j)
    scene.run(40)
    record = scene.match.forces[0].economy.record()
    assert [order.status for order in record.orders] == ["done", "destroyed"]
    assert (
        sum(loss.item == "SCV" for loss in record.losses) == 12 - len(scene.match.observation(0).workers) > 0
    )


class Idle:
    def __init__(self, *produce):
        self.produce = produce

    def act(self, seen):
        return Orders(self.produce)


def test_a_game_ends_at_four_to_one_in_supply_or_in_a_draw():
    assert (match := Scene().match).play([Idle(), Idle()], 100) is None
    assert match.time == 100
    match = Scene().match
    assert match.play([Idle(), Idle("Probe", "Pylon")], 1500) == 1
    assert [state.supply for state in match.states] == [12, 49]


def test_a_game_ends_with_the_last_building():
    scene = Scene()
    (nexus,) = (slot for slot, piece in scene.match.forces[1].pieces.items() if piece.spot is not None)
    scene.field.units[nexus]["health"], scene.field.units[nexus]["shields"] = 1, 0
    scene.add(
        0, "Banshee", scene.field.place_of(nexus) - (6 + 6j), "attack_move", scene.field.place_of(nexus)
    )
    assert scene.match.play([Idle(), Idle()], 60) == 0
    assert scene.match.states[1].supply > 3


def test_nobody_commands_the_enemy_or_aims_at_the_unseen():
    scene = Scene()
    scene.add(0, "Medivac", 120 + 120j)
    scene.run(1)
    met = scene.match.observation(0).enemies["tag"]
    before = scene.field.units["task"].copy()
    scene.field.command(0, Command("move", [*met, *range(100, 900)], OPEN))
    scene.field.command(0, Command("attack", np.arange(13), target=np.arange(100, 113)))
    assert len(met) and (scene.field.units["task"] == before).all()


@pytest.mark.parametrize("name", NAMES)
def test_the_two_seats_never_build_on_one_cell(name):
    land, cells = arena(name), np.zeros((SIZE, SIZE), bool)
    for lot in land.lots:
        cells[square(lot + 1.5 + 1.5j, 3)] = cells[square(lot + 4 + 1j, 2)] = True
    for base in land.bases:
        for at, size in [(base.at, 5), *((at, 3) for at in base.geysers), *((at, 2) for at in base.guards)]:
            cells[square(at, size)] = True
    assert not (cells & cells[::-1, ::-1]).any()


def test_no_more_is_made_than_the_battlefield_holds():
    scene = Scene(("Zerg", "Terran"))
    forces = scene.match.forces[0]
    for _ in range(50):
        forces.economy.state.minerals = 1e4
        forces.economy.hatcheries()[0].larvae = 19
        scene.run(5)
        forces.obey(Orders(["Overlord"] * 19))
    assert 600 < len(forces.pieces) <= SLOTS
    assert scene.form(scene.field.units[SLOTS]).name == "CommandCenter"


def test_a_lost_town_hall_takes_its_own_mining_and_no_other():
    economy = Economy(State(shipped_rules("sc2", "5.0.3"), "Terran", "Zerg"))
    economy.advance(1300)
    main = economy.buildings[0]
    assert economy.state.mineral_rate == 0
    economy.order("CommandCenter"), economy.order("Refinery")
    economy.advance(1400)
    economy.lose("CommandCenter", main)
    assert (economy.state.mineral_rate, economy.state.gas_rate) == (8 * 57 + 56, 162)
    economy.lose("CommandCenter")
    assert (economy.state.mineral_rate, economy.state.gas_rate) == (0, 0)


@pytest.mark.parametrize(
    "command",
    [
        Command("dance", [1]),
        Command("move", [1]),
        Command("attack", [1], OPEN),
        Command("move", [1], np.nan),
        Command("move", [1, 2, 3], [1j, 2j]),
    ],
)
def test_a_bad_command_is_refused(command):
    with pytest.raises(InputError, match=r"action|place"):
        Scene().match.forces[0].obey(Orders(commands=[command]))
