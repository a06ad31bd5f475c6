import json
import re
import subprocess
import sys
import zipfile
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path

import galaxy_reader
import pytest
import yaml
from packaging.requirements import Requirement
from sc2.dicts.unit_train_build_abilities import TRAIN_INFO
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

import mimicraft
from mimicraft import InputError, export
from mimicraft.records.sides import Selection


def only(package, folder):
    """Links to a package and to all that it needs, for a Python that sees nothing else."""
    known = distribution(package)
    for top in {file.parts[0] for file in known.files} - {"..", "__pycache__"}:
        if not (folder / top).exists():
            (folder / top).symlink_to(known.locate_file(top))
    for needed in map(Requirement, known.requires or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            only(needed.name, folder)


def test_the_ladder_zip_finishes_a_game_with_only_what_ai_arena_has(run, tmp_path):
    (file,) = run("export", "pro-ZvT", "pro-ZvP", "--to", "ladder", "-o", tmp_path / "bot.zip", "--json")[
        "files"
    ]
    zipfile.ZipFile(file).extractall(root := tmp_path / "bot")
    (image := tmp_path / "image").mkdir()
    only("burnysc2", image)
    assert not {"numba", "mimicraft", "polars"} & {path.name for path in image.iterdir()}
    serve = "-m mimicraft serve --port 0 --opponent easy --race P --until 2:30 --json"
    with subprocess.Popen(
        [sys.executable, *serve.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as server:
        try:
            port = server.stderr.readline().split()[-1].decode()
            arguments = (
                f"-S run.py --GamePort {port} --LadderServer 127.0.0.1 --StartPort 5690 --OpponentId abc"
            )
            subprocess.run(
                [sys.executable, *arguments.split()],
                cwd=root,
                env={"PYTHONPATH": image},
                check=True,
                timeout=120,
            )
            result = json.loads(server.communicate(timeout=30)[0])
        finally:
            server.kill()
    assert (result["finished"], result["matchup"], result["seconds"]) == (True, "ZvP", 150)
    assert "SpawningPool" in {order["item"] for order in result["orders"]}
    assert "abc" in json.loads((root / "data" / "opponents.json").read_text(encoding="utf-8"))


def test_an_ares_build_for_each_strategy_can_be_followed_to_the_letter(tmp_path):
    (file,) = export(model := mimicraft.Model.load("pro-TvP"), "ares", tmp_path)["files"]
    config = yaml.safe_load(Path(file).read_text(encoding="utf-8"))
    assert Path(file).name == "terran_builds.yml" and len(config["Builds"]) == len(
        model.production.strategies.names
    )
    assert all(set(choice["Cycle"]) == set(config["Builds"]) for choice in config["BuildChoices"].values())
    words = {
        "WORKER": "SCV",
        "SUPPLY": "SUPPLYDEPOT",
        "GAS": "REFINERY",
        "EXPAND": "COMMANDCENTER",
        "ORBITAL": "ORBITALCOMMAND",
    }
    for build in config["Builds"].values():
        have, supplies = Counter(), []
        for supply, word in (step.upper().split() for step in build["OpeningBuildOrder"]):
            name = words.get(word, word)
            assert name in UnitTypeId.__members__ or name in UpgradeId.__members__
            for host in ("BARRACKS", "FACTORY", "STARPORT"):
                how = TRAIN_INFO[UnitTypeId[host]].get(UnitTypeId.__members__.get(name), {})
                assert not how or have[f"{host}TECHLAB" if how.get("requires_techlab") else host]
                assert have[f"{host}TECHLAB"] + have[f"{host}REACTOR"] <= have[host]
            have[name] += 1
            supplies.append(int(supply))
        assert supplies == sorted(supplies) and supplies[0] == 12 and len(supplies) > 35


def test_the_galaxy_export_predicts_as_the_model_does_in_fixed_point(pro_store, pro_games, tmp_path):
    model = mimicraft.learn(pro_store, "PvZ", learner="counts", patch="4.10.2", holdout=0.3)
    data, script = map(Path, export(model, "galaxy", tmp_path)["files"])
    unseen = [game for game in pro_games if game.id not in model.games and game.patch.startswith("4.10.2")]
    same = galaxy_reader.agreement(
        model, tmp_path, [s for game in unseen for s in Selection(model.matchup).sides(game)]
    )
    assert len(same) > 300 and same.all(axis=1).mean() >= 0.99
    assert script.stat().st_size < 2e6 and data.stat().st_size < 10e6
    assert re.search(
        r'<CConversationState id="mimicraft0">\s*<Indices>\s*<Id value="output"/>', data.read_text("utf-8")
    )


def test_the_galaxy_script_orders_what_is_wanted_allowed_and_affordable(model, tmp_path):
    export(model, "galaxy", tmp_path)
    have, orders = {"CommandCenter": 1, "SCV": 12}, []
    script = galaxy_reader.load(
        tmp_path,
        **dict.fromkeys(
            ("AIClearStock", "AIClearBuildQueue", "AIClearTrainQueue", "AIClearResearchQueue"), lambda _: None
        ),
        **dict.fromkeys(("TechTreeUnitCount", "TechTreeUpgradeCount"), lambda _, name, __: have.get(name, 0)),
        AIKnownUnitCount=lambda *_: 0,
        AIMakeAlways=lambda *arguments: orders.append(arguments[3]),
        GameGetMissionTime=lambda: galaxy_reader.Fixed.of(200),
        PlayerGetPropertyInt=lambda _, what: {
            "c_playerPropMinerals": 150,
            "c_playerPropSuppliesUsed": 20,
        }.get(what, 0),
        RandomFixed=lambda low, _: low,
        RandomInt=lambda _, high: high,
    )
    script["MimicStart"]()
    script["MimicLook"](1, 2)
    script["MimicProduce"](1)
    assert not orders
    script["MimicProduce"](1)
    assert orders and set(orders) <= {"SCV", "SupplyDepot", "Refinery"}
    assert sum(model.rules.items[name].minerals for name in orders) <= 150


def test_bad_exports_are_named_and_overwrite_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("mimicraft.adapters.exports.ares.TRIES", 1)
    for file, to in (("terran_builds.yml", "ares"), ("bot.zip", "ladder")):
        (tmp_path / file).write_text("mine", encoding="utf-8")
        with pytest.raises(InputError, match="not an export of ours"):
            export("pro-TvZ", to, tmp_path / file)
        assert (tmp_path / file).read_text(encoding="utf-8") == "mine"
    for _ in range(2):
        (file,) = map(Path, export("pro-ZvZ", "ares", tmp_path)["files"])
    file.write_bytes(file.read_bytes().replace(b"12 worker", b"12 gas"))
    with pytest.raises(InputError, match="as we wrote it"):
        export("pro-ZvZ", "ares", tmp_path)
    for models, to, cause in (
        ("pro-TvP", "galaxy", "--matchup TvP --learner counts"),
        (["pro-TvP", "pro-ZvP"], "ladder", "one race"),
        ("pro-TvP", "aress", "ares"),
    ):
        with pytest.raises(InputError, match=cause):
            export(models, to, tmp_path / "new")
