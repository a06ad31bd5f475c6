"""A CSV, TSV or ARFF file as a header and rows of text."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from mimicraft.errors import InputError
from mimicraft.text_file import read_text

MAX_FILE_BYTES = 256 << 20
TOP_ROWS = 50  # in which the header is looked for
NUMBER = re.compile(r"-?\d[\d.,: ]*([eE][+-]?\d+)?")
SPACED = re.compile(r"\s*(?:-?\d+(?:[.,:]\d+)*(?:[eE][+-]?\d+)?(?: +|\s*$)){3,}")  # numbers between spaces


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[tuple[int, list[str]]]  # with their lines' numbers; each as wide as the header
    delimiter: str


def read_grid(path: Path, headless: bool = False) -> Grid:
    """With `headless`, a table of numbers may have no header; its headings are then empty."""
    text = read_text(path, MAX_FILE_BYTES)
    if data := re.search(r"^\s*@data[ \t]*$", text, re.IGNORECASE | re.MULTILINE):
        return _arff(text[: data.start()], text[data.end() :], text.count("\n", 0, data.end()))
    top = [line for line in text.split("\n", TOP_ROWS)[:TOP_ROWS] if line.strip()]
    # A comma may be a decimal mark, so the others are tried first.
    delimiter = next((mark for mark in "\t;|" if 2 * sum(mark in line for line in top) > len(top)), ",")
    spaced = sum("," not in line or bool(SPACED.fullmatch(line)) for line in top)
    if delimiter == "," and 2 * spaced > len(top) + 1:
        delimiter = " "
    rows = _rows(text, 0, delimiter=delimiter)
    wordy = [row for row in rows[:TOP_ROWS] if not any(map(NUMBER.fullmatch, row[1]))]
    line, header = max(wordy, key=lambda row: sum(map(bool, row[1])), default=(0, []))
    figures = [row for row in rows if all(map(NUMBER.fullmatch, filter(None, row[1])))] if headless else []
    width = sum(map(bool, figures[-1][1])) if figures else 0
    if width > 1 and sum(map(bool, header)) < width - 1:
        return _grid("", [""] * width, [row for row in rows if row[0] >= figures[0][0]], delimiter)
    if sum(map(bool, header)) < 2:
        raise InputError("no header; the table needs a row with the items' names")
    title = " ".join(cell for number, row in rows[:TOP_ROWS] if number < line for cell in row)
    return _grid(title, header, [row for row in rows if row[0] > line and row[1] != header], delimiter)


def _arff(head: str, body: str, lines_before: int) -> Grid:
    def declared(word: str) -> list[str]:
        names = re.findall(rf"""^\s*@{word}\s+('[^']*'|"[^"]*"|\S+)""", head, re.IGNORECASE | re.MULTILINE)
        return [name.strip("'\"") for name in names]

    rows = [row for row in _rows(body, lines_before, quotechar="'") if not row[1][0].startswith("%")]
    for line, cells in rows:
        if cells[0].startswith("{"):
            raise InputError(f"line {line}: sparse ARFF rows are not supported")
    rows = [(line, [cell.strip('"') for cell in cells]) for line, cells in rows]
    return _grid(" ".join(declared("relation")), declared("attribute"), rows, ",")


def _rows(
    text: str, lines_before: int, delimiter: str = ",", quotechar: str = '"'
) -> list[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, quotechar=quotechar, skipinitialspace=True, strict=True
    )
    try:
        rows = [(lines_before + reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"line {lines_before + reader.line_num}: {error}") from error
    return [
        (line, cells) for line, cells in rows if "".join(cells).strip("-") and not cells[0].startswith("#")
    ]


def _grid(title: str, header: list[str], rows: list[tuple[int, list[str]]], delimiter: str) -> Grid:
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(f"line {line}: {len(cells)} cells under a header of {len(header)}")
        cells[:] = (cells + [""] * len(header))[: len(header)]
    if not rows:
        raise InputError("no rows under the header")
    return Grid(title, header, rows, delimiter)
