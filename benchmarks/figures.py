"""Run the benchmarks, and put what each prints into docs/figures.md. All of them take a few hours.

In the page, a block starts with a comment that holds its command and ends with `<!-- end -->`.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "figures.md"
BLOCK = re.compile(r"<!-- (?P<command>(?P<name>\w+)\.py.*?) -->\n.*?<!-- end -->", re.DOTALL)
CLONES = {
    "tournaments": "the folder tournament_replays of ZephyrBlu/sc2-replay-analysis",
    "python_sc2": "a clone of BurnySc2/python-sc2",
    "ares": "a clone of AresSC2/ares-sc2",
}


def regenerate(page, names=(), scripts=HERE, **clones):
    """The page is saved after each block. Gives the commands that failed, whose blocks stay as they were."""
    failed = []
    for number, block in enumerate(list(BLOCK.finditer(page.read_text(encoding="utf-8")))):
        if names and block["name"] not in names:
            continue
        script, *arguments = block["command"].split()
        print(block["command"], file=sys.stderr, flush=True)
        command = [sys.executable, scripts / script, *(word.format(**clones) for word in arguments)]
        done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
        if done.returncode or not done.stdout.strip():
            failed.append(block["command"])
            continue
        text, printed = page.read_text(encoding="utf-8"), re.sub(r"\n{3,}", "\n\n", done.stdout.strip())
        start, end = list(BLOCK.finditer(text))[number].span()
        page.write_text(
            f"{text[:start]}<!-- {block['command']} -->\n\n{printed}\n\n<!-- end -->{text[end:]}",
            encoding="utf-8",
        )
    return failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCRIPT", help="run only these, such as reading_speed")
    for key, what in CLONES.items():
        parser.add_argument(f"--{key.replace('_', '-')}", metavar="FOLDER", help=what)
    given = vars(parser.parse_args())
    blocks = list(BLOCK.finditer(PAGE.read_text(encoding="utf-8")))
    for name in set(given["names"]) - {block["name"] for block in blocks}:
        parser.error(f"the page has no block of {name}.py")
    commands = " ".join(b["command"] for b in blocks if b["name"] in (given["names"] or [b["name"]]))
    for key in (key for key in CLONES if f"{{{key}}}" in commands and not given[key]):
        parser.error(f"give --{key.replace('_', '-')}: {CLONES[key]}")
    sys.exit("".join(f"Failed: {command}\n" for command in regenerate(PAGE, **given)) or None)
