import json
from dataclasses import asdict

import pytest

from mimicraft.rules import Rules, patches, rules_for_build, shipped_rules

SC2 = list(patches("sc2"))


@pytest.mark.parametrize("patch", SC2)
def test_everything_can_be_reached_from_the_start(patch):
    rules = shipped_rules("sc2", patch)
    for race in rules.races:
        had = set(rules.start(race))
        while new := [
            item
            for item in rules.of_race(race)
            if item.name not in had and had.issuperset(item.needs) and had.intersection(item.made_by)
        ]:
            had.update(name for item in new for name in item.names)
        assert had >= {item.name for item in rules.of_race(race)}
    assert Rules.from_dict(json.loads(json.dumps(asdict(rules)))).items == rules.items


@pytest.mark.parametrize("patch", ["5.0.3", "5.0.12"])
def test_figures_are_those_of_the_games_data(data, patch):
    rules = shipped_rules("sc2", patch)
    source = json.loads((data / "sc2-rules" / f"data-{patch}.json").read_bytes())
    figures = {u["name"]: u for u in source["Unit"]} | {u["name"]: u["cost"] for u in source["Upgrade"]}
    # The data has no build time for these, or counts in a delay that replays do not show.
    own = {"Archon", "Nuke", "LurkerMP", "OverlordTransport"}
    checked = [item for item in rules.items.values() if item.name in figures and item.name not in own]
    assert len(checked) > 180
    for item in checked:
        theirs = figures[item.name]
        base = figures[item.made_by[0]] if item.consumes else {"minerals": 0, "gas": 0}
        assert item.minerals == item.count * theirs["minerals"] - base["minerals"], item.name
        assert item.gas == theirs["gas"] - base["gas"], item.name
        assert item.seconds == pytest.approx(theirs["time"] / 22.4, abs=0.05), item.name


def test_build_times_are_what_replays_show(pro_games):
    late = total = 0
    for game in pro_games:
        rules = shipped_rules("sc2", game.rules)
        for order in (order for player in game.players for order in player.orders):
            item = rules.items[order.item]
            if order.status == "done" and item.race != "Terran" and (item.kind == "building" or item.larva):
                total += 1
                late += abs(order.end - order.time - item.seconds) > 0.5
    assert late < 0.01 * total


def test_a_patch_never_seen_gets_the_last_rules_with_its_number_of_workers():
    assert rules_for_build("sc2", 99999, workers=8).patch == "5.0.16b"
    assert rules_for_build("sc2", 99999, workers=12).patch == "5.0.15"
    assert rules_for_build("sc2", 99999, workers=10).patch == "5.0.16b"


def test_a_unit_implies_its_buildings():
    implied = shipped_rules("sc2", "5.0.14").implied("DarkTemplar")
    assert implied > {"DarkShrine", "TwilightCouncil", "CyberneticsCore", "Gateway"}
    assert "TemplarArchive" not in shipped_rules("sc2", "5.0.14").implied("Archon")
