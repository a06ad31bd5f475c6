import json
import os
import re
import subprocess
import sys
from pathlib import Path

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
