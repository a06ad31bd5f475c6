import json
import os
import shutil
import subprocess
import sys

import pytest
from corpus import DATA
from forge import simple_game
from hypothesis import settings
from playwright.sync_api import sync_playwright

import mimicraft

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip(f"no real data at {DATA}; set MIMICRAFT_DATA")
    return DATA


@pytest.fixture(scope="session")
def varied(data):
    return lambda name: data / "sc2" / "varied" / f"{name}.SC2Replay"


@pytest.fixture(scope="session")
def pro_store(data, tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    store = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "pro"  # the second finds it done
    mimicraft.ingest(data / "sc2" / "pro", store)
    return store


@pytest.fixture(scope="session")
def pro_games(pro_store):
    return mimicraft.read_games(pro_store)[0]


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Twelve forged TvP games."""
    path = tmp_path_factory.mktemp("replays")
    for seed in range(12):
        simple_game(seed).save(path / f"{seed:02}.SC2Replay")
    return path


@pytest.fixture(scope="session")
def model(folder):
    return mimicraft.learn(folder, "TvP", learner="counts")


@pytest.fixture(scope="session")
def run():
    def command(*args, ok=True, **options):
        done = subprocess.run(
            [sys.executable, "-m", "mimicraft", *map(str, args)], capture_output=True, timeout=300, **options
        )
        assert (done.returncode == 0) == ok, done.stderr.decode()
        assert b"Traceback" not in done.stderr
        if not ok:
            assert not done.stdout
            return done.stderr.decode()
        return json.loads(done.stdout) if "--json" in args else done.stdout.decode(errors="replace")

    return command


@pytest.fixture
def browse():
    """Opens a page, which must raise no error and ask nothing of the network."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")

    def opened(path):
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        page.goto(path.as_uri())
        return page

    trouble = []
    with sync_playwright() as playwright:
        yield opened
    assert not trouble
