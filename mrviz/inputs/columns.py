"""A table's named columns, and the picker that says which column plays which role."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice, pairwise

from mrviz.inputs.choosing import Chooser, named
from mrviz.inputs.grid import Grid, Row
from mrviz.inputs.numbers import digits

# The title of a column that only numbers the rows. pandas leaves it empty, or writes "Unnamed: 0".
ROW_NUMBERS = r"id|index|idx|no|nr|nummer|row|unnamed \d+|column 1"
TOTALS = {"total", "totals", "subtotal", "daily total", "sum", "summe", "gesamt", "mean", "average"}
_ROWS_LOOKED_AT = 200


class Unusable(Exception):
    """A row that gives no line. The message is the reason, which other rows may share."""


@dataclass(frozen=True, eq=False)
class Role:
    """How to know a column: by its title, or by its cells when the table has no header."""

    name: str
    patterns: Sequence[str]  # for its title in lower-case words; an earlier one is surer
    holds: Callable[[str], object] = bool
    required: bool = True

    @property
    def option(self) -> str:
        return f"{self.name}-column"

    def named(self, titles: Sequence[str]) -> list[str]:
        """The titles that match the surest pattern."""
        words = list(map(words_of, titles))
        for pattern in self.patterns:
            if found := [one for one, text in zip(titles, words) if re.fullmatch(pattern, text)]:
                return found
        return []


def words_of(name: str) -> str:
    """ "Rainfall (mm)", "rainfall_mm" and "RainfallMm" all give "rainfall mm"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200].replace("ß", "ss"))
    plain = unicodedata.normalize("NFKD", spaced).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"[a-z]+|\d+", plain.lower()))


def usual_width(rows: Grid) -> int:
    """The number of cells that most rows have. On a tie, it is the larger."""
    widths = Counter(map(len, filter(None, rows)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


class Columns:
    """The data starts at the row `first`, and `header` is the row of titles. Both count from 0.

    A table with no header is as wide as most rows, or `least` columns if some rows have so many.
    """

    def __init__(
        self, grid: Grid, header: int | None, first: int, chooser: Chooser, least: int = 0
    ) -> None:
        self.grid, self.first, self.chooser = grid, first, chooser
        self.titles = () if header is None else grid[header]
        self.body = [row for row in islice(grid, first, None) if row and row != self.titles]
        self.total = self.body.pop() if _ends_in_a_total(self.body) else None
        widest = max(map(len, self.body), default=0)
        self.width = len(self.titles) or max(usual_width(self.body), min(least, widest))
        self.lines: Sequence[str] = ()  # of the file as it was saved, unless it is a workbook
        self.file_name = chooser.name  # that the job sees
        self.sources: dict[str, tuple[int, ...]] = {}  # the indexes of the cells behind each name
        repeated = {title for title, times in Counter(self.titles).items() if times > 1}
        for n in range(self.width):
            title = " ".join(self.titles[n].split()) if self.titles else ""
            name = f"{title} ({n + 1})" if title and self.titles[n] in repeated else title
            self.sources[name or f"column {n + 1}"] = (n,)
        self.singles = list(self.sources)
        self._has_remarks = False

    def join(self, names: Sequence[str], title: str = "") -> str:
        """Add a column that is made of several, unless it is there. Returns its name."""
        indexes = tuple(index for name in names for index in self.sources[name])
        known = (name for name, theirs in self.sources.items() if theirs == indexes)
        name = next(known, title or "+".join(names))
        self.sources[name] = indexes
        return name

    def join_as_asked(self, option: str) -> None:
        """Add the column that the user made with a +, as in year+month+day."""
        asked = self.chooser.given.get(option, "")
        parts = [named(part, self.singles) or "" for part in asked.split("+")]
        if all(parts) and not named(asked, list(self.sources)):
            self.sources[asked] = tuple(self.sources[part][0] for part in parts)

    def getter(self, name: str | None) -> Callable[[Row], str]:
        """The function that takes this column's cell from a row. With no name, cells are empty."""
        if name is None:
            return lambda row: ""
        index, *others = indexes = self.sources[name]
        if not others:
            return lambda row: row[index] if index < len(row) else ""
        joined = cache(_joined)
        return lambda row: joined(*(row[n] if n < len(row) else "" for n in indexes))

    def cells(self, name: str) -> list[str]:
        return list(map(self.getter(name), self.body))

    def sample(self, name: str) -> list[str]:
        """A column's first cells that are not empty."""
        return list(filter(None, map(self.getter(name), self.body[:_ROWS_LOOKED_AT])))

    def mostly(self, name: str, holds: Callable[[str], object]) -> bool:
        """Whether this holds for most of a column's first cells."""
        cells = self.sample(name)
        return sum(bool(holds(cell)) for cell in cells) * 2 > len(cells)

    def counts_rows(self, name: str) -> bool:
        """Whether a column's cells go up by one from row to row, as ids often do."""
        cells = self.sample(name)
        are_whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 19 for cell in cells)
        return are_whole and all(int(b) - int(a) == 1 for a, b in pairwise(cells))

    def free(self) -> list[str]:
        """The single columns that have no role yet."""
        taken = (name for one, name in self.chooser.chosen.items() if one.endswith("-column"))
        used = {index for name in taken for index in self.sources.get(name, ())}
        return [name for name in self.singles if self.sources[name][0] not in used]

    def candidates(self, role: Role) -> list[str]:
        """The free columns that could play the role. It is clear when there is exactly one."""
        if self.titles:
            return role.named(self.free())
        return [name for name in self.free() if self.mostly(name, role.holds)]

    def pick(self, role: Role, found: Sequence[str], why: str = "") -> str:
        """The column that the user chose for the role, or else the only one that was `found`."""
        return self.chooser.choose(role.option, self.singles, found, why)

    def pick_all(self, roles: Sequence[Role], in_order: Sequence[str], why: str = "") -> list[str]:
        """Pick a column for each role: by their titles if all have one, or else `in_order`."""
        self.chooser.offered |= dict.fromkeys((role.option for role in roles), self.singles)
        titled = [role.named(self.free()) if self.titles else [] for role in roles]
        found = titled if all(titled) else [in_order[n : n + 1] for n in range(len(roles))]
        return [
            self.pick(role, [name for name in names if name in self.free()], why)
            for role, names in zip(roles, found)
        ]

    def check_width(self, row: Row, allows_remark: bool = False) -> None:
        """Raise Unusable for a row with more cells than the table has columns.

        A remark after the last column does no harm. A separator inside a cell does, because it
        moves every later cell under the wrong title.
        """
        if len(row) <= self.width:
            return
        if not (allows_remark and self.is_aligned(row)) or row[self.width][:1].isdecimal():
            raise Unusable("it has more cells than the table has columns")
        if not self._has_remarks:
            self._has_remarks, number = True, self.grid.index(row) + 1
            self.chooser.warnings.append(
                f"What stands after the last column is left out, in row {number:,} and any like it."
            )

    def is_aligned(self, row: Row) -> bool:
        """Whether the row has numbers in the same columns as most rows have."""
        return all(
            not cell or bool(digits(cell)) == usual for cell, usual in zip(row, self._numbers)
        )

    @cached_property
    def _numbers(self) -> list[bool]:
        return [self.mostly(name, digits) for name in self.singles]


def _ends_in_a_total(rows: Grid) -> bool:
    label = rows[-1][0] if len(rows) > 1 else ""
    return label.lower() in TOTALS and sum(label in row for row in rows) == 1


def _joined(*parts: str) -> str:
    return "-".join(part.removesuffix(".0").zfill(2) for part in parts) if all(parts) else ""
