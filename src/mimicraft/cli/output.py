"""Printing: results go to standard output, everything else to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from mimicraft.clock import clock
from mimicraft.parallel import Progress, no_progress

LISTED_FILES, BUILDS_ABREAST = 20, 3


def printable(value: object) -> str:
    """Names come from strangers' files, and must not steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "?", str(value))


def emit(result: dict[str, Any], as_json: bool, describe: Callable[[dict[str, Any]], Iterable[str]]) -> None:
    if as_json:
        print(json.dumps(result, allow_nan=False))
    else:
        print("\n".join(printable(line).rstrip() for line in describe(result)))


def table(rows: Iterable[Sequence[object]]) -> list[str]:
    from rich.cells import cell_len, set_cell_size

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)) for row in cells]


def order_line(order: dict[str, Any]) -> str:
    """As players write a build: supply, time, item."""
    status = order.get("status")
    note = f" ({status})" if status in ("cancelled", "destroyed") else ""
    return f"{-int(-order['supply'] // 1) or '':3}  {clock(order['time']):>5}  {order['item']}{note}"


def side_by_side(builds: Sequence[tuple[str, Sequence[dict[str, Any]]]]) -> list[str]:
    columns = [[title, *(map(order_line, orders) if orders else ["  (nothing)"])] for title, orders in builds]
    return table([f"{cell}  " for cell in row] for row in zip_longest(*columns, fillvalue=""))


def builds_abreast(builds: Sequence[tuple[str, Sequence[dict[str, Any]]]]) -> Iterator[str]:
    for first in range(0, len(builds), BUILDS_ABREAST):
        yield from ("", *side_by_side(builds[first : first + BUILDS_ABREAST]))


def strategy_table(title: str, strategies: Sequence[dict[str, Any]]) -> list[str]:
    rated = any(strategy["win_rate"] is not None for strategy in strategies)
    rows = [
        (s["name"], f"{s['share']:5.0%}", f"{s['games']:5}", win_rate(s["win_rate"], s["interval"]))
        for s in strategies
    ]
    return table([(title, "Share", "Games", "Wins (95% interval)" * rated), *rows])


def win_rate(rate: float | None, interval: Sequence[float]) -> str:
    return "" if rate is None else f"{rate:4.0%} ({interval[0]:.0%} to {interval[1]:.0%})"


def win_lines(result: dict[str, Any]) -> Iterator[str]:
    yield f"Won {result['wins']:,}, lost {result['losses']:,}, drew {result['draws']:,}"
    yield f"Win rate, with its 95% interval: {win_rate(result['win_rate'], result['interval']).strip()}"
    if result.get("watch"):
        yield f"Watch the first in a browser: {result['watch']}"


def account_lines(result: dict[str, Any]) -> Iterator[str]:
    """What was left out, and why."""
    for reason, count in result.get("set_aside", {}).items():
        yield f"Set aside {plural(count, 'game')}: {reason}"
    if result["duplicates"]:
        yield f"Left out {plural(result['duplicates'], 'duplicate')}"
    for entry in result["skipped"][:LISTED_FILES]:
        yield f"Skipped {entry['path']}: {entry['reason']}"
    if (more := len(result["skipped"]) - LISTED_FILES) > 0:
        yield f"... and {more} more, which --json lists"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@contextmanager
def progress_bar(logs: bool = False) -> Iterator[Progress]:
    """Away from a terminal it is silent or, with `logs`, names each stage as it begins."""

    def log(what: str, done: int, _total: int) -> None:
        if not done:
            print(f"{what}...", file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield log if logs else no_progress
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def update(what: str, done: int, total: int) -> None:
            if what not in tasks:
                tasks[what] = bars.add_task(what)
            bars.update(tasks[what], completed=done, total=total)

        yield update
