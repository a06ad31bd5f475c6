"""Where the real data is. Shared by the benchmarks and the tests."""

import os
from pathlib import Path

DATA = Path(os.environ.get("MIMICRAFT_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
PRO = DATA / "sc2" / "pro"
VARIED = DATA / "sc2" / "varied"
MATCHUPS = [f"{own}v{enemy}" for own in "PTZ" for enemy in "PTZ"]


def replays(folder: Path = DATA / "sc2") -> list[Path]:
    return sorted(folder.rglob("*.SC2Replay"))


def folder_of(matchup: str) -> Path:
    return PRO / "v".join(sorted(matchup.split("v")))
