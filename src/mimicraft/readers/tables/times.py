"""The cells of a table as seconds."""

import re
import statistics
from collections.abc import Mapping

from mimicraft.clock import parse_time
from mimicraft.errors import InputError, unknown_name

UNITS = {"seconds": 1.0, "frames": 0.042, "loops": 1 / 22.4}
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
    for mark in ".," if delimiter != "," else ",":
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


def _value(cell: str, where: str) -> float:
    text = "".join(cell.split())
    if "." in text and "," in text:  # the first is the thousands mark
        text = text.replace(min(".,", key=text.index), "")
    try:
        return parse_time(text.replace(",", ".")) if ":" in text else float(text.replace(",", "."))
    except ValueError as error:
        raise InputError(f"{where}: {cell!r} is not a time; give a number or m:ss") from error
