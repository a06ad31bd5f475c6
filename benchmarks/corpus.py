"""Where the real data is. Shared by the benchmarks and the tests."""

import gzip
import json
import os
from pathlib import Path

import numpy as np

from mimicraft.models.tables import gather_tables
from mimicraft.records.sides import Matchup

DATA = Path(os.environ.get("MIMICRAFT_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
PRO = DATA / "sc2" / "pro"
VARIED = DATA / "sc2" / "varied"
BROODWAR = DATA / "broodwar"
OPENINGS = DATA / "openings"
MATCHUPS = [f"{own}v{enemy}" for own in "PTZ" for enemy in "PTZ"]


def replays(folder: Path = DATA / "sc2") -> list[Path]:
    return sorted(folder.rglob("*.SC2Replay"))


def folder_of(matchup: str) -> Path:
    return PRO / "v".join(sorted(matchup.split("v")))


def observed_builds(labels: str, matchup: str) -> list:
    """The distinct games of one side of a match-up, with only the columns that Synnaeve's model observes."""
    played = Matchup.parse(matchup)
    tables = sorted((OPENINGS / labels).glob(f"*{'v'.join(sorted(matchup.split('v')))}_{played.race}_*.arff"))
    timings = gather_tables(tables, played, None, either=False)
    observed = {
        timings.columns[name] for name in json.loads((OPENINGS / "buildings.json").read_bytes())[played.race]
    }
    return [b._replace(timings={k: v for k, v in b.timings.items() if k in observed}) for b in timings.builds]


def folds(games: list, count: int, seed: int):
    """(to learn from, to score on), split by game."""
    ids = sorted({game.id for game in games})
    fold = dict(zip(ids, np.random.default_rng(seed).permutation(len(ids)) % count, strict=True))
    for held in range(count):
        yield [g for g in games if fold[g.id] != held], [g for g in games if fold[g.id] == held]


def broodwar() -> dict[Path, dict]:
    """Each Brood War replay, with what screp makes of it."""
    return {
        path: json.loads(gzip.decompress((BROODWAR / "expected" / f"{path.stem}.json.gz").read_bytes()))
        for path in sorted((BROODWAR / "replays").glob("*.rep"))
    }
