"""A CSV file or a workbook as rows of text cells, with nothing guessed about their meaning."""

import csv
import datetime
import io
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

from mrviz.model.limits import COMMAND_LINE, TABLE_CELLS, Limits, Refusal

Grid = list[list[str]]
SPACES = " "
_SEPARATORS = ("\t", ";", "|", ",")  # on a tie the comma loses: it may be a decimal sign
_ROWS_TRIED = 200


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_csv(name: str, text: str) -> tuple[Grid, str]:
    """The rows, and the separator."""
    text = text.replace("\0", "")
    separator = _separator(text)
    if separator == SPACES:
        return [line.split() for line in text.splitlines()], separator
    _check_size(name, text.count(separator) + text.count("\n"))
    widths = list(map(len, _rows(text, separator)))  # pandas wants to be told the widest row
    width = max(widths, default=0) + 1
    _check_size(name, width * len(widths))
    try:
        frame = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            names=range(width),
            index_col=False,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except ValueError as error:
        detail = str(error).rpartition("error: ")[2].strip()
        raise Refusal(
            f"{name} has a quote that is not closed, or a broken row: {detail}."
        ) from None
    return _cells(frame), separator


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(COMMAND_LINE.input_bytes)  # one cell may hold a whole page's words
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """The one that gives the most rows the same number of cells."""
    start = text[:100_000]

    def agreeing(separator: str) -> int:
        rows = islice(_rows(start, separator), _ROWS_TRIED)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    best = max(_SEPARATORS, key=agreeing)
    filled = sum(bool(line.strip()) for line in start.splitlines()[:_ROWS_TRIED])
    spaced = Counter(len(line.split()) for line in start.splitlines()[:_ROWS_TRIED] if " " in line)
    rare = agreeing(best) * 2 < min(filled, max(spaced.values(), default=0))
    return SPACES if rare or not agreeing(best) else best


def read_workbook(name: str, data: bytes, limits: Limits) -> dict[str, Grid]:
    """The sheets that hold anything."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > limits.input_bytes:
            raise limits.too_large(name)
        with (
            warnings.catch_warnings(action="ignore"),
            pd.ExcelFile(io.BytesIO(data), "openpyxl") as book,
        ):
            _check_size(name, sum((s.max_row or 0) * (s.max_column or 0) for s in book.book))
            frames = pd.read_excel(book, None, header=None, dtype=object, na_filter=False)
    except Refusal:
        raise
    except Exception:  # openpyxl raises whatever its zip and XML readers do
        raise Refusal(
            f"{name} is not a workbook that can be read. Save it as .xlsx or CSV."
        ) from None
    return {str(title): _cells(frame) for title, frame in frames.items() if not frame.empty}


def _check_size(name: str, cells: int) -> None:
    if cells > TABLE_CELLS:
        raise Refusal(
            f"{name} has more than {TABLE_CELLS:,} cells, which is the limit. "
            "Delete the rows or columns that the job does not need."
        )


def _cells(frame: pd.DataFrame) -> Grid:
    rows = [list(map(_text, row)) for row in frame.to_numpy(dtype=object).tolist()]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return rows


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip()
    if isinstance(cell, datetime.datetime | datetime.time):
        return str(cell).removesuffix(" 00:00:00").removesuffix(":00")
    if isinstance(cell, datetime.timedelta):
        return f"{cell // datetime.timedelta(hours=1):02}:{cell.seconds // 60 % 60:02}"
    return "" if pd.isna(cell) else str(cell)
