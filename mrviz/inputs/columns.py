"""Finds a table's header, and which column plays which role."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mrviz.inputs.grid import Grid
from mrviz.inputs.kind import Kind, Role

_ROWS_TRIED = 60
_DATE_PARTS = ("year|yr|jahr|annee", "month|mo|monat|mois", "day|dy|tag|jour")


@dataclass(frozen=True)
class Columns:
    header: int | None  # its row
    sources: dict[str, tuple[int, ...]]  # the cells behind each name; a date may have three

    def cell(self, row: Sequence[str], name: str) -> str:
        parts = [row[n] if n < len(row) else "" for n in self.sources[name]]
        if len(parts) == 1:
            return parts[0]
        return "-".join(part.zfill(2) for part in parts) if all(parts) else ""


def find_columns(kind: Kind, grid: Grid) -> Columns:
    header = _header(kind, grid[:_ROWS_TRIED])
    titles = [] if header is None else grid[header]
    usual = Counter(len(row) for row in grid[(header or 0) :] if row).most_common(1)[0][0]
    width = max(len(titles), usual if header is None else 0)
    sources: dict[str, tuple[int, ...]] = {}
    for n in range(width):
        title = " ".join(titles[n].split()) if n < len(titles) else ""
        name = f"{title} ({n + 1})" if title and titles.count(titles[n]) > 1 else title
        sources[name or f"column {n + 1}"] = (n,)
    parts = [[name for name in sources if re.fullmatch(part, name.lower())] for part in _DATE_PARTS]
    if all(parts):
        sources["year+month+day"] = tuple(sources[names[0]][0] for names in parts)
    return Columns(header, sources)


def _header(kind: Kind, rows: Grid) -> int | None:
    """The row that names the most roles. Failing that, a row of words as wide as the data."""
    filled = [sum(map(bool, row)) for row in rows]
    named = [sum(bool(role.named(row)) for role in kind.roles) for row in rows]
    data = [n for n, row in enumerate(rows) if _is_data(kind, row)]
    likely = [n for n in range(len(rows)) if filled[n] > 1 and named[n] > 1 and n not in data]
    if not likely:
        width = filled[data[0]] if data else max(filled)
        above = range(data[0] if data else len(rows))
        wordy = [n for n in above if not any(re.match(r"\d|\w+://", cell) for cell in rows[n])]
        likely = [n for n in wordy if filled[n] >= width]
    return max(likely, key=lambda n: (named[n], filled[n]), default=None)


def _is_data(kind: Kind, row: Sequence[str]) -> bool:
    required = (role for role in kind.roles if role.required)
    return all(any(cell and role.holds(cell) for cell in row) for role in required)


def candidates(role: Role, columns: Columns, grid: Grid, taken: Mapping[str, str]) -> list[str]:
    """The columns that could play the role. It is clear when there is exactly one."""
    names = [name for name in columns.sources if name not in taken.values()]
    body = grid[0 if columns.header is None else columns.header + 1 :][:200]

    def holds(name: str) -> bool:
        cells = [cell for row in body if (cell := columns.cell(row, name))]
        return sum(bool(role.holds(cell)) for cell in cells) * 2 > len(cells)

    if columns.header is None:
        return list(filter(holds, names))
    found = [names[n] for n in role.named(names)]
    if role.name == "date" and not found:  # a column called "time" often holds timestamps
        return [name for name in names if "time" in name.lower() and holds(name)]
    return found
