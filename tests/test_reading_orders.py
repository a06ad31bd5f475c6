"""What counts as an order, and when it started, on forged games."""

import pytest
from forge import Forge

from mimicraft.readers.sc2.replay import parse_replay


def first_player(game):
    return parse_replay(game.data()).players[0]


def items(game):
    return [order.item for order in first_player(game).orders]


def starts(game, item):
    return pytest.approx([order.time for order in first_player(game).orders if order.item == item], abs=0.15)


def test_a_morph_is_one_order_and_its_source_keeps_its_first_type():
    game = Forge()
    base = game.built(100, 171, "CommandCenter")
    game.change(200, base, "OrbitalCommand")
    game.die(300, base, killer=2)
    assert items(game) == ["CommandCenter", "OrbitalCommand"]
    assert starts(game, "OrbitalCommand") == [175]
    assert first_player(game).losses == [(300, "OrbitalCommand")]


def test_modes_and_add_on_swaps_are_not_orders():
    game = Forge()
    depot, factory = game.built(10, 31, "SupplyDepot"), game.built(40, 83, "Factory")
    reactor, tank = game.built(90, 126, "FactoryReactor"), game.born(200, "SiegeTank", by=factory)
    gateway = game.built(40, 86, "Gateway")
    forms = [(depot, "SupplyDepotLowered"), (factory, "FactoryFlying"), (reactor, "Reactor")]
    forms += [
        (reactor, "StarportReactor"),
        (factory, "Factory"),
        (tank, "SiegeTankSieged"),
        (tank, "SiegeTank"),
    ]
    forms += [(game.halls[1], "CommandCenterFlying"), (game.halls[1], "CommandCenter"), (gateway, "WarpGate")]
    for i, (unit, form) in enumerate(forms):
        game.change(210 + i, unit, form)
    assert items(game) == ["SupplyDepot", "Factory", "Gateway", "FactoryReactor", "SiegeTank"]
    assert parse_replay(game.data()).unknown == []


def test_a_landing_orbital_command_is_not_a_second_one():
    game = Forge()
    for time, form in ((100, "OrbitalCommand"), (110, "OrbitalCommandFlying"), (130, "OrbitalCommand")):
        game.change(time, game.halls[1], form)
    assert items(game) == ["OrbitalCommand"]


@pytest.mark.parametrize(
    "name", ["MULE", "Larva", "Broodling", "Interceptor", "LocustMP", "AutoTurret", "Changeling"]
)
def test_summons_are_neither_orders_nor_losses(name):
    game = Forge()
    game.die(60, game.born(50, name, by=game.halls[1]), killer=2)
    assert items(game) == first_player(game).losses == parse_replay(game.data()).unknown == []


def test_hallucinations_are_not_orders():
    game = Forge("Protoss", "Terran")
    stargate = game.built(100, 143, "Stargate")
    game.born(200, "Phoenix", by=stargate)
    game.die(260, game.born(250, "Phoenix", by=game.workers[1][0], ability="HallucinationPhoenix"), killer=2)
    assert items(game) == ["Stargate", "Phoenix"]
    assert first_player(game).losses == []


def test_hallucinations_are_told_by_place_where_the_build_does_not_mark_them():
    game = Forge("Protoss", "Terran")
    game.built(100, 143, "Stargate", at=(30, 30))
    game.born(200, "Phoenix", at=(32, 31))
    game.born(250, "Phoenix", at=(70, 70))
    game.born(260, "Colossus", at=(32, 31))
    assert items(game) == ["Stargate", "Phoenix"]
    assert starts(game, "Phoenix") == [175]


def test_a_mind_controlled_unit_stays_its_makers():
    game = Forge("Zerg", "Terran")
    tank = game.born(100, "SiegeTank", 2, by=game.built(10, 53, "Factory", 2))
    game.event(150, 3, tank, 1, 1, 1)
    game.die(155, tank, killer=2)
    zerg, terran = parse_replay(game.data()).players
    assert zerg.orders == zerg.losses == []
    assert terran.losses == [(155, "SiegeTank")]


def test_what_never_finished_is_marked():
    game = Forge()
    game.die(30, game.built(20, None, "EngineeringBay"))
    game.die(50, game.built(40, None, "Bunker"), killer=2)
    game.built(395, None, "Barracks")
    player = first_player(game)
    assert [(o.status, o.end) for o in player.orders] == [
        ("cancelled", 30),
        ("destroyed", 50),
        ("unfinished", None),
    ]
    assert player.losses == []


def test_an_egg_of_zerglings_is_one_order_from_when_it_was_laid():
    game = Forge("Zerg", "Terran")
    game.hatch(100, 117, "Zergling", count=2)
    game.hatch(100, 117, "Zergling", count=2)
    game.hatch(110, 122, "Drone")
    assert [order[:3] for order in first_player(game).orders] == [
        (100, "Zergling", 12),
        (100, "Zergling", 13),
        (110, "Drone", 14),
    ]


@pytest.mark.parametrize("reborn", [True, False], ids=["born anew", "changed in place"])
def test_a_baneling_is_one_order_and_no_loss_in_either_form_of_the_events(reborn):
    game = Forge("Zerg", "Terran")
    zergling, other = game.hatch(100, 117, "Zergling", count=2)
    game.change(200, zergling, "BanelingCocoon")
    if reborn:
        game.born(215, "Baneling", by=zergling, ability="MorphZerglingToBaneling")
        game.change(215, zergling, "Zergling")
        game.die(215, zergling)
    else:
        game.change(215, zergling, "Baneling")
    game.change(220, other, "BanelingCocoon")
    game.change(225, other, "Zergling")
    player = first_player(game)
    assert [(o.time, o.item, o.status) for o in player.orders[1:]] == [
        (200, "Baneling", "done"),
        (220, "Baneling", "cancelled"),
    ]
    assert player.losses == []


def test_drones_and_templar_that_become_something_else_are_not_lost():
    game = Forge("Zerg", "Protoss")
    game.built(50, 95, "SpawningPool")
    game.die(95, game.workers[1][0])
    templar = [game.built(100, 104, "DarkTemplar", 2) for _ in range(2)]
    game.built(110, 119, "Archon", 2)
    for unit in templar:
        game.die(119, unit)
    zerg, protoss = parse_replay(game.data()).players
    assert zerg.losses == protoss.losses == []
    assert (protoss.orders[-1].item, protoss.orders[-1].producer) == ("Archon", "DarkTemplar")


def test_a_warp_in_starts_when_it_is_placed():
    game = Forge("Protoss", "Terran")
    game.built(300, 303.6, "Stalker")
    assert starts(game, "Stalker") == [300]


@pytest.mark.parametrize(
    ("build", "workers", "seconds"), [(80188, 12, 30), (93333, 12, 27.14), (99999, 8, 27.14)]
)
def test_build_times_are_the_patchs(build, workers, seconds):
    game = Forge("Protoss", "Terran", build=build, workers=workers)
    game.born(200, "Stalker", by=game.built(40, 86, "Gateway"))
    assert starts(game, "Stalker") == [200 - seconds]


def test_warp_gate_research_speeds_gateways_up_from_5_0_16():
    game = Forge("Protoss", "Terran", build=97563, workers=8)
    game.upgrade(250, "WarpGateResearch")
    game.born(300, "Zealot", by=game.built(40, 86, "Gateway"))
    assert starts(game, "Zealot") == [300 - 27.14 / 2]


def test_a_producer_makes_one_thing_at_a_time():
    game = Forge("Protoss", "Terran")
    for time in (20, 28, 36):
        game.born(time, "Probe", by=game.halls[1])
    assert starts(game, "Probe") == [7.9, 20, 28]


def test_a_reactor_makes_two():
    game = Forge()
    barracks = game.built(10, 56, "Barracks")
    game.built(56, 92, "BarracksReactor")
    for time in (110, 111, 127.85, 128.85):
        game.born(time, "Marine", by=barracks)
    assert starts(game, "Marine") == [92.2, 93.2, 110, 111]


def test_requirements_come_first():
    game = Forge("Protoss", "Terran")
    gateway = game.built(40, 86, "Gateway")
    game.built(86, 122, "CyberneticsCore")
    game.born(142, "Stalker", by=gateway)
    game.upgrade(202, "WarpGateResearch")
    assert starts(game, "Stalker") == [122]
    assert starts(game, "WarpGateResearch") == [122]


def test_scores_show_that_an_idle_producer_was_boosted():
    game = Forge("Protoss", "Terran")
    game.born(227.15, "Oracle", by=game.built(100, 143, "Stargate"))
    for time in range(150, 250, 7):
        game.score(time, in_progress=(150, 150) if 200 < time < 227 else (0, 0))
    assert starts(game, "Oracle") == [200]


def test_the_bank_shows_when_boosted_research_was_paid_for():
    game = Forge("Protoss", "Terran")
    game.built(100, 136, "TwilightCouncil")
    game.upgrade(301.43, "BlinkTech")  # 121.43 s, less two Chrono Boosts
    for time in range(140, 320, 7):
        game.score(time, bank=(150, 150) if time < 200 else (0, 0))
    assert starts(game, "BlinkTech") == [200]


def test_unknown_names_are_reported_and_kept_where_plainly_produced():
    game = Forge()
    game.built(20, 50, "Moonbase")
    game.born(80, "Astronaut", by=game.halls[1], ability="MoonbaseTrain")
    game.born(90, "Sparkle", by=game.halls[1], ability="Wish")
    game.upgrade(100, "Helmets")
    assert items(game) == ["Moonbase", "Astronaut"]
    assert parse_replay(game.data()).unknown == ["Astronaut", "Helmets", "Moonbase", "Sparkle"]


@pytest.mark.parametrize("observes", [0, 1], ids=["seated as a player", "spectator"])
def test_observers_are_not_players(observes):
    game = Forge()
    game.seat("Caster", observes)
    read = parse_replay(game.data())
    assert ([player.name for player in read.players], read.kind) == (["Player 1", "Player 2"], "1v1")


def test_only_what_was_in_sight_is_seen():
    game = Forge()
    game.built(30, 76, "Gateway", 2, at=(100, 100))
    game.built(80, 116, "CyberneticsCore", 2, at=(104, 100))
    game.built(80, 112, "Forge", 2, at=(140, 140))
    game.built(130, 173, "Stargate", 2, at=(100, 104))  # beside the scout, but after its death
    game.die(100, game.workers[1][0], killer=2, by=game.workers[2][0], at=(98, 98))
    assert {seen[:3] for seen in first_player(game).sightings} == {
        (100, "Probe", None),
        (100, "Gateway", None),
        (100, "CyberneticsCore", 80),
    }
