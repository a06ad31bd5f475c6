import subprocess
import sys
from types import SimpleNamespace

import polars as pl
import pytest

import mimicraft
from mimicraft import cluster


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A real scheduler and two workers, on loopback. The workers start in a folder that holds no replays."""
    folder, started = tmp_path_factory.mktemp("dask"), []

    def start(*args):
        command = [sys.executable, "-m", "dask", *args, "--host", "127.0.0.1", "--no-dashboard"]
        started.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        start(
            "scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "about.json"
        )
        for threads in ("1", "3"):
            start(
                "worker",
                "--scheduler-file",
                "about.json",
                "--no-nanny",
                "--nthreads",
                threads,
                "--dashboard-address",
                "127.0.0.1:0",
            )
        from distributed import Client

        with Client(scheduler_file=folder / "about.json", timeout=60) as client:
            client.wait_for_workers(2, 60)
            address = client.scheduler.address
        yield SimpleNamespace(address=address, workers=started[1:])
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_ingest_gives_the_same_store(dask, run, folder, tmp_path):
    (tmp_path / "bad.rep").write_bytes(b"?")
    here, there = (
        run(
            "ingest",
            folder.name,
            tmp_path / "bad.rep",
            "-o",
            tmp_path / name,
            *where,
            "--json",
            cwd=folder.parent,
        )
        for name, where in (("here", ("--jobs", 1)), ("there", ("--cluster", dask.address)))
    )
    assert here == there and here["read"] == 12 and len(here["skipped"]) == 1
    for table in ("orders", "economy", "files"):
        assert pl.read_parquet(tmp_path / "here" / table).equals(pl.read_parquet(tmp_path / "there" / table))


def test_battles_and_tuning_give_the_same(dask, tmp_path):
    asked = {"units": 4, "games": 30, "seed": 3}
    assert mimicraft.battle(**asked, cluster=dask.address) == mimicraft.battle(**asked, jobs=1)
    asked |= {"generations": 2, "population": 4}
    mimicraft.tune(tmp_path / "there", **asked, cluster=dask.address)
    mimicraft.tune(tmp_path / "here", **asked, jobs=1)
    assert (tmp_path / "there").read_bytes() == (tmp_path / "here").read_bytes()


def test_games_are_the_same_when_a_worker_is_killed_midway(dask, monkeypatch, tmp_path):
    def kill(_what, done, _total):
        if done:
            dask.workers[1].kill()

    monkeypatch.setattr("mimicraft.contests.games.GAMES_A_TASK", 1)
    asked = {"games": 16, "until": "2:00", "seed": 5}
    mimicraft.play("expert", **asked, record=tmp_path / "there", cluster=dask.address, progress=kill)
    mimicraft.play("expert", **asked, record=tmp_path / "here", jobs=1)
    here, there = (pl.read_parquet(tmp_path / name / "orders") for name in ("here", "there"))
    assert dask.workers[1].poll() == -9 and here.equals(there) and here["game_id"].n_unique() == 16


def test_a_wrong_address_is_named_before_anything_is_written(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with pytest.raises(mimicraft.InputError, match="no Dask scheduler answers at nonsense://"):
        mimicraft.ingest(folder, tmp_path / "store", cluster="nonsense://here")
    with pytest.raises(mimicraft.InputError, match="not both"):
        mimicraft.ingest(folder, tmp_path / "store", jobs=2, cluster="nonsense://here")
    assert not (tmp_path / "store").exists()
