"""A table into the lines that a job reads. Every row is either used or reported."""

from collections.abc import Mapping
from typing import NoReturn

from mrviz.engine.split import read_lines
from mrviz.helpers import tokens
from mrviz.inputs import pages, rainfall
from mrviz.inputs.columns import Columns, candidates, find_columns
from mrviz.inputs.grid import SPACES, Grid, is_workbook, read_csv, read_workbook
from mrviz.inputs.kind import Kind, Unusable
from mrviz.inputs.text import as_text_file
from mrviz.inputs.upload import Prepared, Skipped, TableReport, Unclear, Upload
from mrviz.model.limits import Limits, Refusal
from mrviz.model.scenario import InputFile

KINDS = {"rainfall": rainfall.KIND, "pages": pages.KIND}


def read_table(name: str, upload: Upload, given: Mapping[str, str], limits: Limits) -> Prepared:
    if name not in KINDS:
        raise Refusal(f'The job says table = "{name[:40]}". Use "rainfall" or "pages".')
    reader = _Reader(KINDS[name], upload.name, given)
    text = b"" if is_workbook(upload.data) else as_text_file(upload.name, upload.data)
    as_saved = read_lines(text)[1]
    if is_workbook(upload.data):
        grid = reader.pick_sheet(read_workbook(upload.name, upload.data, limits))
    else:
        grid = _text_grid(KINDS[name], upload.name, text.decode("utf-8-sig"), as_saved)
    if not any(grid):
        raise Refusal(f"{upload.name} is empty.")
    as_read = reader.kind.as_read
    taken = list(filter(None, map(as_read, as_saved)))
    lines, skipped = reader.lines(grid, own_format=len(taken) == sum(map(bool, grid)))
    # A file that already holds just these lines goes to the job byte for byte, as on Hadoop.
    if taken != list(map(as_read, lines)):
        text = "".join(f"{line}\n" for line in lines).encode()
    report = TableReport(reader.choices, reader.chosen, len(lines), skipped)
    return Prepared(InputFile(upload.name, text), report)


def _text_grid(kind: Kind, name: str, text: str, lines: list[str]) -> Grid:
    if kind is pages.KIND:
        # The job's own lines are no table: a comma there is part of a word.
        rows = [tokens(line) for line in lines]
        own = [
            row for row in rows if row and pages.is_url(row[0]) and not set(row[0]) & set(',;|"')
        ]
        if own and len(own) * 2 >= sum(map(bool, rows)) and not _has_header(kind, name, text):
            return [_url_and_words(row) if row else [] for row in rows]
    return read_csv(name, text)[0] if text.strip() else []


def _url_and_words(row: list[str]) -> list[str]:
    return [row[0], " ".join(row[1:])] if pages.is_url(row[0]) else [" ".join(row)]


def _has_header(kind: Kind, name: str, text: str) -> bool:
    try:
        grid, separator = read_csv(name, "\n".join(text.splitlines()[:60]))
    except Refusal:
        return False
    rows = (row for row in grid if not any(map(pages.is_url, row)))
    return separator != SPACES and any(all(r.named(row) for r in kind.roles) for row in rows)


class _Reader:
    def __init__(self, kind: Kind, name: str, given: Mapping[str, str]) -> None:
        self.kind, self.name, self.given = kind, name, given
        self.choices: dict[str, list[str]] = {}
        self.chosen: dict[str, str] = {}

    def pick_sheet(self, sheets: dict[str, Grid]) -> Grid:
        sheets = {title: grid for title, grid in sheets.items() if any(grid)}
        if len(sheets) < 2:
            return next(iter(sheets.values()), [])
        self.choices["sheet"] = list(sheets)
        self._choose("sheet", [title for title, grid in sheets.items() if self._fits(grid)])
        return sheets[self.chosen["sheet"]]

    def _fits(self, grid: Grid) -> bool:
        columns = find_columns(self.kind, grid)
        return all(candidates(r, columns, grid, {}) for r in self.kind.roles if r.required)

    def lines(self, grid: Grid, own_format: bool) -> tuple[list[str], list[Skipped]]:
        """`own_format` says that the job could read every row as it stands."""
        columns = find_columns(self.kind, grid)
        self._pick_columns(columns, grid, own_format)
        roles = {r.name: self.chosen.get(f"{r.name}-column") for r in self.kind.roles}
        rows = [{role: columns.cell(row, n) for role, n in roles.items() if n} for row in grid]
        first = 0 if columns.header is None else columns.header + 1
        width = max(max(cells) for cells in columns.sources.values()) + 1
        try:
            make = self.kind.line_maker(rows[first:], self._decimal())
        except Unclear as doubt:
            self.choices["decimal"] = ["point", "comma"]
            self._ask(str(doubt))

        lines, skipped = [], []
        for n, (row, cells) in enumerate(zip(grid, rows)):
            try:
                if not row:
                    raise Unusable("it is empty")
                if n < first - 1:
                    raise Unusable("it stands above the header")
                if len(row) > width:
                    raise Unusable(f"it has {len(row)} cells, but the table has {width} columns")
                if n >= first:
                    lines.append(make(cells))
            except Unusable as reason:
                skipped.append(Skipped(n + 1, ", ".join(row)[:200], str(reason)))
        if not lines:
            telling = [s for s in skipped if s.row > first and s.text][:1]
            why = [f"Row {s.row} was skipped because {s.reason}." for s in telling]
            self._ask(" ".join(["No row can be used.", *(why or ["It has only a header."])]))
        return lines, skipped

    def _decimal(self) -> str | None:
        if "decimal" in self.given:
            self.choices["decimal"] = ["point", "comma"]
            self._choose("decimal", [])
        return self.chosen.get("decimal")

    def _pick_columns(self, columns: Columns, grid: Grid, own_format: bool) -> None:
        self.choices |= {f"{role.name}-column": list(columns.sources) for role in self.kind.roles}
        doubts = []
        for role in self.kind.roles:
            option, found = f"{role.name}-column", candidates(role, columns, grid, self.chosen)
            if own_format and columns.header is None and len(found) > 1:
                found = [f"column {role.place}"]
            try:
                if role.required or option in self.given or len(found) == 1:
                    self._choose(option, found)
            except Unclear as doubt:
                doubts.append(doubt)  # go on, so that the clear ones are filled in for the user
        if doubts:
            raise doubts[0]

    def _choose(self, option: str, found: list[str]) -> None:
        """Take the user's choice, by name or number, or else the only candidate."""
        names, asked = self.choices[option], self.given.get(option)
        if asked is not None:
            numbered = {str(n + 1): name for n, name in enumerate(names)}
            by_word = numbered | {name.lower(): name for name in names} | dict(zip(names, names))
            match = by_word.get(asked) or by_word.get(asked.strip().lower())
            found = [match] if match else []
        if len(found) != 1:
            what = option.replace("-", " ")
            problem = f"There is no {what} {asked[:40]!r}" if asked else f"The {what} is not clear"
            known = ", ".join(name[:40] for name in names[:40])
            self._ask(f"{problem}. Choose it (--{option}) from: {known}.")
        self.chosen[option] = found[0]

    def _ask(self, question: str) -> NoReturn:
        raise Unclear(f"{self.name}: {question}", self.choices, self.chosen) from None
