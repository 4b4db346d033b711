"""A CSV file or a workbook as rows of text cells, with nothing guessed about their meaning."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import islice, takewhile
from operator import not_
from typing import Any

from mrviz.inputs.choosing import Chooser
from mrviz.model.limits import COMMAND_LINE, TABLE_CELLS, Limits, Refusal

Row = tuple[str, ...]  # with no empty cell at its end
Grid = list[Row]
SPACES = " "
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": SPACES}
_DECIMAL_CELL = re.compile(r"(?<![^\t;|\n]) *-?[\d.]+,\d+ *(?![^\t;|\n])")
_DECIMAL_WORD = re.compile(r"(?<!\S)-?\d+,\d+(?!\S)")
_SPACE_THEN_COMMA = re.compile(r'[^\s,"]+ [^\s,]+(,|$)')
_TAB_OR_SPACE = {(True, False), (False, True)}  # each line has one of them, and both occur
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_ROWS_TRIED = 200
_CELLS_REMEMBERED = 100_000  # most cells repeat, and equal ones then share one object
_EMPTY_CELLS = 20 * TABLE_CELLS  # that a workbook may have to the left of a formatted one


class Number(str):
    """A cell that a workbook holds as a number. Its point is a decimal sign, come what may."""


def read_csv(name: str, text: str, separator: str) -> Grid:
    if separator == SPACES and '"' not in text:
        return [tuple(line.split()) for line in _clean_text(text).split("\n")]
    clean = lru_cache(_CELLS_REMEMBERED)(_clean)
    # A quote that is not closed swallows the rest of the text, and so this last row too.
    rows = _rows(text.rstrip("\n") + "\n.", separator)
    grid = [_trimmed(tuple(map(clean, row))) for row in rows]
    if grid.pop() != (".",):
        raise Refusal(f"{name} has a quote that is not closed, in row {len(grid) + 1:,}.")
    return grid


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(COMMAND_LINE.input_bytes)  # one cell may hold a whole page's words
    text = text.replace("\t", " ") if separator == SPACES else text
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def separator_of(text: str, chooser: Chooser, is_strict: bool = False) -> str:
    """The user's separator, or else the one that gives the most rows the same number of cells.

    With `is_strict`, spaces count for more: they may stand for tabs, or beside decimal commas.
    """
    if "separator" in chooser.given:
        return SEPARATORS[chooser.choose("separator", list(SEPARATORS), [])]
    lines = list(islice(filter(str.strip, text[:100_000].split("\n")), _ROWS_TRIED))
    start = "\n".join(lines)
    if is_strict and {("\t" in s, " " in s.strip()) for s in lines} == _TAB_OR_SPACE:
        return SPACES
    if any(sign in start for sign in "\t;|"):
        start = _DECIMAL_CELL.sub("0", start)
    elif is_strict and all(len(line.split()) > 1 for line in lines):
        start = _DECIMAL_WORD.sub("0", start)

    def agreement(rows: Iterable[list[str]]) -> int:
        """A later row counts for more, because the first rows may be titles."""
        scores = Counter[int]()
        for number, row in enumerate(rows, 1):
            scores[len(row)] += number * (len(row) > 1)
        return max(scores.values(), default=0)

    scores = {sign: agreement(_rows(start, sign)) for sign in "\t;|,"}  # the comma loses a tie
    best = max(scores, key=scores.__getitem__)
    spaced = agreement(line.split() for line in lines if " " in line)
    if not scores[best] or scores[best] * 2 < spaced:
        return SPACES
    if is_strict and best == "," and all(map(_SPACE_THEN_COMMA.match, lines)):
        why = f"The line {lines[0][:60]} could be cut at its first space or only at its commas."
        return SEPARATORS[chooser.choose("separator", ["space", "comma"], [], why)]
    return best


def read_workbook(name: str, data: bytes, limits: Limits) -> dict[str, Grid]:
    """The sheets that hold anything."""
    from openpyxl import load_workbook  # it takes longer to load than a CSV file takes to read

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > limits.input_bytes:
            raise limits.too_large(name)
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            sheets = {sheet.title: _sheet(name, sheet) for sheet in book.worksheets}
    except Refusal:
        raise
    except Exception:  # openpyxl raises whatever its zip and XML readers do
        raise Refusal(
            f"{name} is not a workbook that can be read. Save it as .xlsx or CSV."
        ) from None
    return {title: grid for title, grid in sheets.items() if grid}


def _sheet(name: str, sheet: Any) -> Grid:
    sheet.reset_dimensions()  # the size that a sheet states counts cells that are only formatted
    grid, filled, passed = list[Row](), 0, 0
    for values in sheet.iter_rows(values_only=True):
        grid.append(_trimmed(tuple(["" if value is None else _text(value) for value in values])))
        filled, passed = filled + len(grid[-1]), passed + max(1, len(values))
        check_cells(name, max(filled, passed * TABLE_CELLS // _EMPTY_CELLS, len(grid)))
    while grid and not grid[-1]:
        grid.pop()
    _fill_merged_cells(name, grid, sheet)
    return grid


def _fill_merged_cells(name: str, grid: Grid, sheet: Any) -> None:
    """Copy each cell that is merged down several rows into all of them, as the sheet shows it."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as source:  # openpyxl's fast reader does not report merged cells
        merged = _MERGED.findall(source.read())
    filled = 0
    for letters, top, bottom in merged:
        column, rows = (
            column_index_from_string(letters.decode()) - 1,
            grid[int(top) - 1 : int(bottom)],
        )
        check_cells(name, filled := filled + len(rows) * (column + 1))
        for n, row in enumerate(rows, int(top) - 1):
            if row and column < len(rows[0]):
                grid[n] = (
                    *row[:column],
                    *[""] * (column - len(row)),
                    rows[0][column],
                    *row[column + 1 :],
                )


def check_cells(name: str, cells: int) -> None:
    if cells > TABLE_CELLS:
        raise Refusal(
            f"{name} has more than {TABLE_CELLS:,} cells, which is the limit. "
            "Delete the rows or columns that the job does not need."
        )


def _trimmed(row: Row) -> Row:
    if not row or row[-1]:
        return row
    return row[: len(row) - sum(1 for _ in takewhile(not_, reversed(row)))]


def _clean(cell: str) -> str:
    return _clean_text(cell).strip()


def _clean_text(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return _clean(cell)
    if type(cell) in (int, float):
        return Number(int(cell) if cell == int(cell) else cell)
    if isinstance(cell, datetime.datetime | datetime.time):
        return str(cell).removesuffix(" 00:00:00").removesuffix(":00")
    if isinstance(cell, datetime.timedelta):
        return f"{cell // datetime.timedelta(hours=1):02}:{cell.seconds // 60 % 60:02}"
    return str(cell)


def shown_row(row: Row) -> str:
    return " ".join(", ".join(row[:40])[:120].split())
