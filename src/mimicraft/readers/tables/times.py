"""The cells of a table as seconds."""

import re
import statistics
from collections.abc import Mapping

from mimicraft.clock import MAX_SECONDS, parse_time
from mimicraft.errors import InputError, unknown_name
from mimicraft.readers.tables.grid import Grid
from mimicraft.spelling import plain

UNITS = {"seconds": 1.0, "frames": 0.042, "loops": 1 / 22.4}
TIME_COLUMNS = {
    **dict.fromkeys(("time", "start", "starttime", "gametime", "timestamp")),
    **dict.fromkeys(("seconds", "second", "times", "timeseconds"), "seconds"),
    **dict.fromkeys(("ticks", "tick", "frames", "frame"), "ticks"),
}
SURELY_SECONDS = 1200  # as frames, a median this low would put half of a game's firsts in its first minute
_NEVER = re.compile(r"|[?\-–—]|n/?a|nan|null|none|never|#n/a|([-−]1|0+)([.,]0*)?|0+(:00)+", re.IGNORECASE)  # noqa: RUF001
_TIME = re.compile(r"\d[\d.,: \u00a0\u202f]*([eE][+-]?\d\d?)?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}", re.ASCII)


def is_never(cell: str) -> bool:
    return bool(_NEVER.fullmatch(cell))


def is_time(cell: str) -> bool:
    return bool(_TIME.fullmatch(cell))


def to_seconds(
    cells: Mapping[str, str], unit: str | None, usual: str | None, delimiter: str
) -> dict[str, float]:
    """`cells` says where each distinct text first stands. `usual` is the unit of such tables, if known."""
    if unit is not None and unit not in UNITS:
        raise unknown_name("unit", unit, UNITS)
    clocks, numbers = [cell for cell in cells if ":" in cell], [cell for cell in cells if ":" not in cell]
    if len(clocks) > 2 and all(re.fullmatch(r"\d+:\d\d:00", cell) for cell in clocks):
        raise InputError(
            f"{cells[clocks[0]]}: {clocks[0]!r} looks like m:ss that a spreadsheet took for hours; write m:ss"
        )
    for mark in "," if delimiter in ", " else ".,":
        marked = [cell for cell in numbers if mark in cell]
        if marked and all(map(_GROUPED.fullmatch, marked)):
            raise InputError(
                f"{cells[marked[0]]}: in {marked[0]!r} the {mark!r} may mark decimals or thousands; "
                "save the numbers without a thousands mark, and with other than three decimals"
            )
    values = {cell: _value(cell, where) for cell, where in cells.items()}
    if (
        unit is None
        and numbers
        and (median := statistics.median(map(values.__getitem__, numbers))) > SURELY_SECONDS
    ):
        if usual is None:
            raise InputError(
                f"times such as {median:g} may be seconds or frames; say which with --unit {'|'.join(UNITS)}"
            )
        unit = usual
    return values | {cell: values[cell] * UNITS[unit or "seconds"] for cell in numbers}


def log_seconds(grid: Grid, column: int, unit: str | None, speed: float) -> list[float]:
    """A log's column of times. `speed` is how many of the rules' ticks a second has."""
    unit = unit or TIME_COLUMNS.get(plain(grid.header[column]))
    if unit not in (None, "seconds", "ticks", "frames"):
        raise unknown_name("unit", str(unit), ("seconds", "ticks"))
    cells = _first_places(grid, column)
    plainly = [cell for cell in cells if ":" not in cell and _value(cell, cells[cell])]
    if plainly and not unit and speed != 1:
        raise InputError(
            f"{cells[plainly[0]]}: {plainly[0]} may be seconds or the rules' ticks; "
            "say which with --unit seconds|ticks"
        )
    if plainly and unit in ("ticks", "frames") and speed == 1:
        raise InputError(f"its times are {unit}, and the rules have no speed to say how many a second has")
    seconds = to_seconds(cells, "seconds", None, grid.delimiter)
    seconds |= {cell: seconds[cell] / speed for cell in plainly if unit in ("ticks", "frames")}
    for cell in cells:
        if seconds[cell] > MAX_SECONDS:
            raise InputError(
                f"{cells[cell]}: {cell} is too late; a game may last {MAX_SECONDS // 3600} hours"
            )
    return [seconds[row[column]] for _, row in grid.rows]


def numbers(grid: Grid, column: int) -> list[float]:
    cells = _first_places(grid, column)
    values = to_seconds(cells, "seconds", None, grid.delimiter)
    return [values[row[column]] for _, row in grid.rows]


def _first_places(grid: Grid, column: int) -> dict[str, str]:
    """Where each distinct text of a column of numbers first stands."""
    lines: dict[str, int] = {}
    for line, row in grid.rows:
        lines.setdefault(row[column], line)
    cells = {
        cell: f"line {line}, {grid.header[column] or f'column {column + 1}'}" for cell, line in lines.items()
    }
    for cell in cells:
        if not is_time(cell):
            raise InputError(f"{cells[cell]}: {cell!r} is not a number from 0 up")
    return cells


def _value(cell: str, where: str) -> float:
    text = "".join(cell.split())
    if "." in text and "," in text:  # the first is the thousands mark
        text = text.replace(min(".,", key=text.index), "")
    try:
        return parse_time(text.replace(",", ".")) if ":" in text else float(text.replace(",", "."))
    except ValueError as error:
        raise InputError(f"{where}: {cell!r} is not a time; give a number or m:ss") from error
