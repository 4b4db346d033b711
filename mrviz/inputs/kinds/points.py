"""A table of points as lines of numbers, such as `1.5,2`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations

from mrviz.helpers import point
from mrviz.inputs.choosing import Chooser, named
from mrviz.inputs.columns import ROW_NUMBERS, Columns, Role, Unusable
from mrviz.inputs.grid import Grid, Row
from mrviz.inputs.header import ROWS_TRIED, Start, chosen_start, has_numbered_titles
from mrviz.inputs.kind import LineMaker, StrictKind, counted
from mrviz.inputs.numbers import chosen_sign, digits, number_reader, starts_as_number

_OPTION = "point-columns"
_LABEL = Role(
    "label",
    [
        rf"{ROW_NUMBERS}|.* (id|no|nr)|(cust|customer|user|student|point)id",
        r"label|class|target|cluster",
    ],
)
_AXIS = Role("axis", [r"[xyz]( \d)?"])
_NAMED_POINT = re.compile(
    r'^([^"\n(\[]{0,80}?)[\t :=,;]{0,9}(?:[(\[]|: )([-+\d.,;eE ]*\d)[ )\]]{0,3}[,;]?$', re.M
)
_MOST_OFFERED, _MOST_PAIRED = 12, 6


class Points(StrictKind):
    roles = (_LABEL, _AXIS)
    needs = "Each row needs the numbers of one point, as in 1.5,2."

    def tidied(self, text: str) -> str:
        """`A = (1, 2)` becomes the two cells `A` and `(1, 2)`."""
        tidy, points = _NAMED_POINT.subn(r"\1\t(\2)", text)
        return tidy if points * 2 > len(text.strip().split("\n")) else text

    def is_data(self, row: Row) -> bool:
        return any(map(_numbers_in, row)) and not has_numbered_titles(row)

    def find_start(self, grid: Grid, chooser: Chooser) -> Start:
        """Ask about a first row of whole numbers above decimals. It may be titles or counts."""
        header, first = super().find_start(grid, chooser)
        top, *others = [row for row in grid[first:][:ROWS_TRIED] if row] or [()]
        is_odd = len(others) > 2 and all(map(str.isdecimal, top))
        if header is None and is_odd and all("." in cell for row in others for cell in row):
            return chosen_start(grid, chooser, first)
        return header, first

    def pick(self, columns: Columns) -> list[str]:
        return _pick(columns)

    def line_maker(self, columns: Columns) -> LineMaker:
        names = self.pick(columns)
        getters, is_packed = list(map(columns.getter, names)), _is_packed(columns, names)

        def parts_of(row: Row) -> list[str]:
            cells = [cell_of(row) for cell_of in getters]
            return [*cells[:-1], *(_numbers_in(cells[-1]) or cells[-1:])] if is_packed else cells

        read = number_reader((n for row in columns.body for n in parts_of(row)), columns.chooser)
        size, option = len(parts_of(columns.body[0])), columns.chooser.style.option(_OPTION)

        def line(row: Row) -> str:
            columns.check_width(row)
            for part in (parts := parts_of(row)):
                if not read(part):
                    fault = f"{part[:40]} is not a number" if part else "a number is missing"
                    raise Unusable(f"{fault}. To leave a column out, use {option}")
            if len(parts) != size:
                raise Unusable(
                    f"it does not have {counted(size, 'number')}, as the first point has"
                )
            return ",".join(map(read, parts))

        return line

    def as_read(self, line: str) -> object:
        return point(line)

    def describe(self, lines: Sequence[str], columns: Columns) -> str:
        return f"{counted(len(lines), 'point')} of {counted(lines[0].count(',') + 1, 'number')}"


class PointsInAPlane(Points):
    """Points of exactly two numbers, x and then y."""

    needs = "Each row needs two numbers, x and then y, as in 1.5,2."

    def pick(self, columns: Columns) -> list[str]:
        numeric = [n for n in columns.singles if any(map(starts_as_number, columns.sample(n)))]
        columns.join_as_asked(_OPTION)
        for pair in permutations(numeric[:_MOST_PAIRED], 2):
            columns.join(pair)
        axes = [named(axis, numeric) or "" for axis in "xy"]
        if all(axes) and _OPTION not in columns.chooser.given:
            chosen = columns.chooser.choose(_OPTION, list(columns.sources), [columns.join(axes)])
            return [columns.singles[index] for index in columns.sources[chosen]]
        return _pick(columns)

    def line_maker(self, columns: Columns) -> LineMaker:
        line, chooser = super().line_maker(columns), columns.chooser
        with suppress(Unusable):  # that row is refused when its turn comes
            if (size := line(columns.body[0]).count(",") + 1) != 2:
                chooser.refuse(
                    f"A point here has {counted(size, 'number')}. {self.needs} "
                    f"Choose two columns with {chooser.style.option(_OPTION)}."
                )
        return line


def _numbers_in(cell: str) -> list[str]:
    """The numbers of a point that stands in one cell, such as `(1, 2)`."""
    inner = cell.strip("()[] ")
    parts = inner.split(next((sign for sign in (";", ", ", ",") if sign in inner), None))
    return [part.strip() for part in parts] if all(digits(p.strip()) for p in parts) else []


def _pick(columns: Columns) -> list[str]:
    """The columns of numbers, less those that name or label the points."""
    chooser, samples = columns.chooser, {name: columns.sample(name) for name in columns.singles}
    numeric = [name for name, cells in samples.items() if any(map(starts_as_number, cells))]
    found = [name for name in numeric if not (columns.titles and _LABEL.named([name]))]
    if not columns.titles:  # an empty column between two numbers is a gap
        found = [name for name, cells in samples.items() if name in found or not cells]
    if not (numeric or _OPTION in chooser.given):
        chooser.refuse(f"No column holds numbers. {Points.needs}")
    less_one = ([name for name in found if name != out] for out in found[:_MOST_OFFERED])
    offers = [columns.join(names) for names in (found, *less_one, numeric) if names]
    columns.join_as_asked(_OPTION)
    why = ""
    if len(found) > 1 and not _AXIS.named(found[:1]) and columns.counts_rows(found[0]):
        others = sum(len(_numbers_in(cell)) for name in found[1:] for cell in samples[name][:1])
        if others > 1 and (len(columns.body) > 2 or len(found) == 2):
            why = f"The cells of {found[0]} count the rows, so they could be ids or coordinates."
    chosen = chooser.choose(_OPTION, list(columns.sources), offers[: bool(found and not why)], why)
    return [columns.singles[index] for index in columns.sources[chosen]]


def _is_packed(columns: Columns, names: list[str]) -> bool:
    """Whether the last column holds several numbers in each cell."""
    cells = columns.sample(names[-1])
    if not cells or not all("," in cell or not digits(cell) for cell in cells):
        return False
    if len(names) > 1 or not all(re.fullmatch(r"-?\d+,\d+", cell) for cell in cells):
        return len(names) == 1 or not all(digits(c) and c.count(",") == 1 for c in cells)
    if columns.titles or "decimal" in columns.chooser.given or ";" in "".join(columns.lines[:9]):
        why = f"The cell {cells[0]} could be one number or two, so the decimal sign is not clear."
        return chosen_sign(columns.chooser, why) == "."
    return True
