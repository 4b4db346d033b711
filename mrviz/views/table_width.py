"""Estimates whether a table fits the narrow pane beside the figure, or a phone."""

from collections.abc import Sequence
from typing import Any

# In pixels, for the narrow tables of ui/browser/app.css.
_ROOM = 315
_HEADING_LETTER, _CELL_LETTER, _CHIP_LETTER = 6.8, 7.9, 6.6
_CHIP_EDGES, _GAP = 17, 9
_LONGEST_ON_ONE_LINE = 18  # characters. A longer text may wrap within its cell


def is_wide(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> bool:
    """Whether the table's columns need more room than that. Up to three always share it."""
    widths = (_column_width(name, [row[n] for row in rows]) for n, name in enumerate(columns))
    return len(columns) > 3 and sum(widths) + _GAP * (len(columns) - 1) > _ROOM


def _column_width(heading: str, cells: Sequence[Any]) -> float:
    longest_word = max(map(len, heading.split()), default=0)
    return max([longest_word * _HEADING_LETTER, *map(_cell_width, cells)])


def _cell_width(cell: Any) -> float:
    if isinstance(cell, list):  # of chips, which should stand at least two to a line
        return sum(len(str(chip)) * _CHIP_LETTER + _CHIP_EDGES for chip in cell[:2])
    text = str(cell)
    return max([min(len(text), _LONGEST_ON_ONE_LINE), *map(len, text.split())]) * _CELL_LETTER
