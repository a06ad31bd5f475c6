import shutil
from collections import Counter

import pytest

import mimicraft
from mimicraft.adapters.microrts import java, match
from mimicraft.rules import shipped_rules

pytest.importorskip("jpype")
pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
RULES = shipped_rules(*match.RULES)


def test_the_rules_file_has_the_engines_costs_and_times():
    types = match.Match(RULES, java.MAPS["16x16"][0], True, 0).types
    for name, item in RULES.items.items():
        kind = types.getUnitType(name)
        assert (item.minerals, round(item.seconds * match.CYCLES)) == (20 * kind.cost, kind.produceTime)
        assert {maker.name for maker in kind.producedBy} == set(item.made_by)


def test_the_engines_own_bots_give_their_known_result(monkeypatch):
    """Under the default rules POLightRush beats POHeavyRush in 21 of the 24 games on these maps."""
    monkeypatch.setattr(match, "RANDOM_DAMAGE", 1)
    monkeypatch.setattr(match, "RANDOM_RIGHT_OF_WAY", 1)
    wins = 0
    for file in java.MAPS["16x16"]:
        for seat in range(2):
            game = match.Match(RULES, file, True, 0)
            wins += game.play([*map(game.bot, ("POLightRush", "POHeavyRush")[:: 1 - 2 * seat])], 1000) == seat
            for side, ledger in enumerate(game.ledgers):
                alive = Counter(u.getType().name for u in game.game.getUnits() if u.getPlayer() == side)
                assert ledger.state.standing.tolist() == [alive[name] for name in ledger.state.tree.names]
    assert wins == 21


def test_a_model_plays_each_of_its_teachers_strategies(tmp_path):
    options = {"engine": "microrts", "jobs": 1}
    for teacher in ("POLightRush", "PORangedRush"):
        mimicraft.play(teacher, games=16, record=tmp_path / "taught", **options)
    model = mimicraft.learn(tmp_path / "taught", "MvM", clusters=2)
    result = mimicraft.play(model, games=8, record=tmp_path / "played", seed=1, **options)
    pupils = [one for game in mimicraft.read_games(tmp_path / "played")[0] for one in game.players]
    armies = {Counter(o.item for o in one.orders).most_common(1)[0][0] for one in pupils if not one.computer}
    assert {"Light", "Ranged"} <= armies and result["wins"] >= 2


def test_a_missing_engine_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("MIMICRAFT_MICRORTS", str(tmp_path))
    with pytest.raises(mimicraft.InputError, match=r"microrts\.jar is not in"):
        java.home.__wrapped__()
