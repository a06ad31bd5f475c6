import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import duckdb
import figures
import pandas
import polars
import pytest
from forge import simple_game
from forge_broodwar import DEPOT, DRONE, SCV, Rep
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.player import Bot
from typer.testing import CliRunner

import mimicraft
from mimicraft.adapters.sc2 import Production
from mimicraft.cli import app

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def shell(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_tutorial_ends_with_orders_like_those_in_its_logs(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    printed = shell("".join(blocks("docs/your-game.md", "sh")), tmp_path)
    assert float(re.findall(r"top-1 error (\S+),", printed)[-1]) < 0.25
    assert {"Barracks", "Spearman"} <= set(printed.split()) and "Smithy" in printed
    assert json.loads(printed.splitlines()[-1])["orders"][0]["item"] in ("Peasant", "Cottage")


PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted((ROOT / "docs").glob("*.md")))]
# What each may cost here. The rest of each example runs as it is written.
SMALLER = {
    "play": {"games": 2, "until": "1:00"},
    "battle": {"games": 2},
    "tune": {"generations": 1, "population": 4, "battles": 1, "games": 2},
    "serve": {"until": "0:20"},
    "write_report": {"jobs": 1},
}
# They need an install, the game or your own bot, or have a test of their own that runs them.
ELSEWHERE = re.compile(r"^(pip|python) |mimicraft (demo|serve) |--engine|rushes")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The files that the manual's examples speak of."""
    home = tmp_path_factory.mktemp("home")
    (home / "reps").mkdir()
    for seed in range(1700, 1706):
        simple_game(seed).save(home / "replays" / f"{seed}.SC2Replay")
        rep = Rep(seed=seed).train(1, SCV, at=1).build(50 + seed % 9, DEPOT, 5, x=10).morph(1, DRONE, [1])
        shutil.copy(rep.save(home / "game.rep"), home / "reps" / f"{seed}.rep")
    shutil.copy(home / "replays" / "1700.SC2Replay", home / "game.SC2Replay")
    shutil.make_archive(home / "pack", "zip", home / "replays")
    Rep((b"Ann", "Terran"), (b"Bob", "Protoss")).save(home / "reps" / "other.rep")
    (home / "openings.csv").write_text("Pylon,Core,label\n40,,Gates\n45,130,Tech\n", encoding="utf-8")
    mimicraft.Model.load("pro-TvP").save(home / "tvp.model")
    return home


@pytest.fixture
def at_home(home, tmp_path, monkeypatch):
    def whole(options):
        return {"until": None} if options.get("record") else {}  # what is learned from needs its winners

    def smaller(function, less):
        return lambda *args, **options: function(*args, **options | less | whole(options))

    shutil.copytree(home, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name, less in SMALLER.items():
        monkeypatch.setattr(mimicraft, name, smaller(getattr(mimicraft, name), less), raising=False)
    for module in ("production.next_training", "production.counts_training", "openings.fog_training"):
        monkeypatch.setattr(f"mimicraft.{module}.STEPS", (20, 20))
    monkeypatch.setattr("mimicraft.models.survey.PLANS", 1)
    monkeypatch.setattr("mimicraft.adapters.exports.ares.TRIES", 1)
    monkeypatch.setattr("mimicraft.adapters.exports.ares.UNTIL", 60)
    monkeypatch.setattr("mimicraft.parallel.connected", lambda address: nullcontext(1))


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if "your-game" not in page and "```" in (ROOT / page).read_text(encoding="utf-8")
    ],
)
def test_the_manuals_examples_run(page, at_home):
    for line in "".join(blocks(page, "sh")).splitlines():
        if not ELSEWHERE.search(line):
            sent, _, command = line.rpartition(" | ")
            done = CliRunner().invoke(
                app,
                shlex.split(command, comments=True)[1:],
                input="".join(shlex.split(sent)[1:]),
                catch_exceptions=False,
            )
            assert done.exit_code == 0 and done.stdout and '"error"' not in done.stdout, line
    names = {"Bot": Bot, "Race": Race, "BotAI": BotAI, "Production": Production}
    names |= {"mimicraft": mimicraft, "pandas": pandas, "polars": polars, "duckdb": duckdb}
    names |= mimicraft.Score(9, 100, 0, 600, 0, 12, 12, 15, 0)._asdict()
    for block in blocks(page, "python"):
        exec(block, names)
        if "class MyBot" in block:
            game = mimicraft.serve(bot=Bot(Race.Terran, names["MyBot"]()), race="Protoss")
            assert game["finished"] and game["orders"]


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text(encoding="utf-8")
        ):
            file = (ROOT / page).parent / target if target else ROOT / page
            assert file.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
                ], (page, anchor)


def test_figures_are_written_from_what_the_benchmarks_print(tmp_path):
    page = "Intro\n<!-- one.py {ares} -->\nold\n<!-- end -->\nMiddle\n<!-- bad.py -->\nkept\n<!-- end -->\n"
    (tmp_path / "page.md").write_text(page, encoding="utf-8")
    (tmp_path / "one.py").write_text("import sys; print(sys.argv[1])", encoding="utf-8")
    assert figures.regenerate(tmp_path / "page.md", scripts=tmp_path, ares="a b") == ["bad.py"]
    assert (tmp_path / "page.md").read_text(encoding="utf-8") == page.replace("\nold\n", "\n\na b\n\n")
    for block in figures.BLOCK.finditer(figures.PAGE.read_text(encoding="utf-8")):
        assert (figures.HERE / f"{block['name']}.py").exists() and block[0].count("\n") > 3, block["command"]
