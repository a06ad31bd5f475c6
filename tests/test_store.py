import random
import shutil
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pandas as pd
import polars as pl
import pytest
from forge import simple_game

import mimicraft
from mimicraft.models.dataset import gather
from mimicraft.parallel import run_all
from mimicraft.records.sides import Matchup, Selection
from mimicraft.records.store import SCHEMAS


def records(path):
    return [game.to_dict() for game in mimicraft.read_games(path)[0]]


def test_real_games_come_back_as_they_went_in(data, tmp_path):
    tally = mimicraft.ingest(data / "sc2" / "varied", tmp_path / "store")
    assert (tally.read, tally.duplicates, len(tally.skipped)) == (32, 0, 3)
    assert records(tmp_path / "store") == records(data / "sc2" / "varied")


def test_pandas_polars_and_duckdb_open_every_table(folder, tmp_path):
    mimicraft.ingest(sorted(folder.iterdir())[:5], tmp_path)
    mimicraft.ingest(folder, tmp_path)
    for table, schema in SCHEMAS.items():
        frame = pd.read_parquet(tmp_path / table)
        assert list(frame.columns) == list(schema)
        counted = duckdb.execute(
            "select count(*) from read_parquet(?)", [str(tmp_path / table / "*.parquet")]
        )
        assert len(frame) == len(pl.read_parquet(tmp_path / table)) == counted.fetchone()[0] > 0
    assert len(pd.read_parquet(tmp_path / "games")) == 12


def test_only_what_is_new_is_added(folder, tmp_path):
    assert mimicraft.ingest(sorted(folder.iterdir())[:5], tmp_path / "store").read == 5
    shutil.copytree(folder, tmp_path / "copies")
    tally = mimicraft.ingest([folder, tmp_path / "copies"], tmp_path / "store")
    assert (tally.read, tally.duplicates) == (7, 17)
    before = sorted((tmp_path / "store").rglob("*.parquet"))
    assert mimicraft.ingest(folder, tmp_path / "store").read == 0
    assert sorted((tmp_path / "store").rglob("*.parquet")) == before


@pytest.mark.parametrize("order", [[(380, 400)], [(400, 380)], [(380,), (400,)], [(400,), (380,)]], ids=str)
def test_of_two_players_copies_the_longer_is_kept(tmp_path, order):
    for batch in order:
        paths = [simple_game(1, seconds=seconds).save(tmp_path / f"{seconds}.SC2Replay") for seconds in batch]
        mimicraft.ingest([simple_game(2).save(tmp_path / "other.SC2Replay"), *paths], tmp_path / "store")
    assert list(pl.read_parquet(tmp_path / "store" / "games")["seconds"]) == [400, 400]
    assert records(tmp_path / "store") == records(list(tmp_path.glob("*.SC2Replay")))


def test_zips_subfolders_and_bad_files(folder, tmp_path):
    first, second, third = sorted(folder.iterdir())[:3]
    (tmp_path / "in" / "deep [1]").mkdir(parents=True)
    shutil.copy(first, tmp_path / "in" / "deep [1]" / "대전.sc2replay")
    with zipfile.ZipFile(tmp_path / "in" / "pack.zip", "w", zipfile.ZIP_DEFLATED) as pack:
        pack.write(second, "day 1/a.SC2Replay")
        pack.writestr("__MACOSX/day 1/._a.SC2Replay", "attributes")
        pack.writestr("cut.SC2Replay", third.read_bytes()[:-50])
    for name in ("notes.txt", "broken.zip", "fake.SC2Replay"):
        (tmp_path / "in" / name).write_text("text", encoding="utf-8")
    tally = mimicraft.ingest(tmp_path / "in", tmp_path / "store [2]")
    assert tally.read == len(records(tmp_path / "store [2]")) == 2
    assert [reason.split(":")[0] for _, reason in tally.skipped] == [
        "cannot be opened",
        "not a StarCraft II replay, nor a Brood War one",
        "truncated replay",
    ]


def test_jobs_do_not_change_the_store(folder, tmp_path):
    for jobs in (1, 2):
        mimicraft.ingest(folder, tmp_path / str(jobs), jobs=jobs)
    assert pl.read_parquet(tmp_path / "1" / "orders").equals(pl.read_parquet(tmp_path / "2" / "orders"))


KILLED = """
import os, pathlib, sys
import mimicraft, mimicraft.readers.batch
mimicraft.readers.batch.PART_GAMES = 5
left, replace = [int(sys.argv[3])], pathlib.Path.replace
def die_in_time(path, target):
    left[0] -= 1
    return replace(path, target) if left[0] else os._exit(9)
pathlib.Path.replace = die_in_time
mimicraft.ingest(sys.argv[1], sys.argv[2])
"""


@pytest.mark.parametrize(("renames", "kept"), [(1, None), (5, 0), (13, 5)])
def test_a_killed_ingest_keeps_whole_parts_and_the_next_finishes(folder, tmp_path, renames, kept):
    assert subprocess.run([sys.executable, "-c", KILLED, folder, tmp_path, str(renames)]).returncode == 9
    assert kept is None or len(records(tmp_path)) == kept
    assert mimicraft.ingest(folder, tmp_path).read == 12 - (kept or 0)
    assert records(tmp_path) == records(folder)
    assert len(pl.read_parquet(tmp_path / "players")) == 24


def test_a_folder_of_other_things_and_a_newer_store_are_left_alone(folder, tmp_path):
    with pytest.raises(mimicraft.InputError, match="not a store"):
        mimicraft.ingest(folder, folder)
    (tmp_path / "mimicraft-store.json").write_text('{"format": 99}', encoding="utf-8")
    with pytest.raises(mimicraft.InputError, match="newer"):
        mimicraft.ingest(folder, tmp_path)


def test_a_store_that_lost_a_part_is_refused_and_left_as_it_is(folder, tmp_path):
    store = tmp_path / "store"
    mimicraft.ingest(folder, store)
    shutil.copy(store / "games" / "part-000001-0.parquet", store / "games" / "part-000001-0 2.parquet")
    (store / "games").rename(tmp_path / "away")
    for use in (lambda: mimicraft.ingest(folder, store), lambda: records(store)):
        with pytest.raises(mimicraft.InputError, match=r"part 1 .* is missing"):
            use()
    (tmp_path / "away").rename(store / "games")
    assert records(store) == records(folder)


def test_nothing_under_a_folder_is_left_out_in_silence(folder, tmp_path):
    first, second, third = sorted(folder.iterdir())[:3]
    mimicraft.ingest(first, tmp_path / "in" / "old store")
    (tmp_path / "empty").mkdir()
    with zipfile.ZipFile(tmp_path / "in" / "pack.zip", "w", zipfile.ZIP_LZMA) as pack:
        pack.write(second, "damaged.SC2Replay")
        pack.write(third, "day 1/good.SC2Replay")
        pack.writestr("inner.zip", "")
    damaged = bytearray((tmp_path / "in" / "pack.zip").read_bytes())
    damaged[55:70] = b"\xff" * 15
    (tmp_path / "in" / "pack.zip").write_bytes(damaged)
    tally = mimicraft.ingest([tmp_path / "in", tmp_path / "empty"], tmp_path / "in" / "new store")
    assert tally.read == 2
    reasons = sorted(reason.split(":")[0] for _, reason in tally.skipped)
    assert reasons == ["a zip inside a zip; unpack it", "cannot be unzipped", "holds no replays"]
    zipped = mimicraft.read_replay(tmp_path / "in" / "pack.zip" / "day 1" / "good.SC2Replay")
    assert zipped.to_dict() == mimicraft.read_replay(third).to_dict()


TROUBLE = """
import os, resource, signal, sys
import mimicraft.cli, mimicraft.readers.batch, mimicraft.records.store
mimicraft.readers.batch.PART_GAMES, add = 5, mimicraft.records.store.Store.add
def add_and_then_trouble(store, games, files):
    number = add(store, games, files)
    {}
    return number
mimicraft.records.store.Store.add = add_and_then_trouble
mimicraft.cli.main()
"""


@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        ("os.kill(os.getpid(), signal.SIGINT)", ""),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))", "File too large"),  # as on a full disk
    ],
)
def test_ctrl_c_and_a_full_disk_lose_nothing_that_was_stored(folder, tmp_path, trouble, said):
    command = [sys.executable, "-c", TROUBLE.format(trouble), "ingest", folder, "-o", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and said in done.stderr and "Traceback" not in done.stderr
    assert len(records(tmp_path)) == 5
    assert mimicraft.ingest(folder, tmp_path).read == 7 and records(tmp_path) == records(folder)


def test_a_killed_worker_is_named():
    with pytest.raises(mimicraft.InputError, match="worker was killed"):
        list(run_all(signal.raise_signal, [signal.SIGKILL] * 2, 2, jobs=2))


def test_two_writers_at_once_store_every_game_once(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("mimicraft.readers.batch.PART_GAMES", 2)
    files = sorted(folder.iterdir())
    with ThreadPoolExecutor(2) as pool:
        tallies = list(pool.map(lambda own: mimicraft.ingest(own, tmp_path), (files[:8], files[4:])))
    assert sum(tally.read for tally in tallies) == len(pl.read_parquet(tmp_path / "games")) == 12
    assert records(tmp_path) == records(folder)


def test_a_sample_is_the_same_from_a_store_and_from_files_in_any_order(folder, tmp_path):
    mimicraft.ingest(folder, tmp_path)
    chosen, files = Selection(Matchup.parse("TvP")), sorted(folder.iterdir())
    samples = [gather(paths, chosen, most=5) for paths in (tmp_path, files, files[::-1])]
    assert len({tuple(side.id for side in sample.sides) for sample in samples}) == 1
    assert (len(samples[0].sides), samples[0].set_aside) == (5, {"beyond a sample of 5": 7})


def test_any_flipped_bit_in_a_store_is_refused_by_name(folder, tmp_path):
    mimicraft.ingest(sorted(folder.iterdir())[:2], tmp_path)
    rng, tables = (
        random.Random(0),
        [file for file in sorted(tmp_path.glob("*/*.parquet")) if file.parent.name != "files"],
    )
    for file in tables * 10:
        damaged = bytearray(whole := file.read_bytes())
        damaged[rng.randrange(len(damaged))] ^= 1 << rng.randrange(8)
        file.write_bytes(damaged)
        with pytest.raises(mimicraft.InputError, match=f"{file.parent.name}.*damaged"):
            records(tmp_path)
        file.write_bytes(whole)


def test_a_sample_is_not_used_up_by_games_of_another_start(folder, tmp_path):
    for seed in range(8):
        simple_game(100 + seed, workers=8).save(tmp_path / f"{seed}.SC2Replay")
    assert len(gather([folder, tmp_path], Selection(Matchup.parse("TvP")), most=10).sides) == 10
