"""Fills the scores into a copy of Canvas's gradebook or Moodle's grading worksheet."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mrviz.homework.platforms import Student
from mrviz.homework.rows import Row, rounded
from mrviz.inputs.disk import read_file
from mrviz.inputs.text import as_text_file
from mrviz.model.limits import COMMAND_LINE, Refusal
from mrviz.views.words import listed, plural

Table = list[list[str]]  # the titles are its first line
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.S)  # a title on Canvas, such as Homework 2 (8756)
_PARTICIPANT = re.compile(r"\D+(\d+)")  # Moodle's Participant 12, in any language
_NUMBER = re.compile(r"\d+([.,]\d+)?")


class _Canvas:
    """Canvas's gradebook has a column for each assignment, and a line of their points."""

    def __init__(self, table: Table, column: str | None) -> None:
        titles, self._table = _titles(table), table
        names = {n: it[1] for n, title in enumerate(titles) if (it := _ASSIGNMENT.fullmatch(title))}
        self.column = _chosen_column(table, names, column)
        ids = (_cell(line, titles.index("id")).removesuffix(".0") for line in table)
        self.ids = {n: one for n, one in enumerate(ids) if n and one}

    def name(self, line: int) -> str:
        return self._table[line][0]

    def maximum(self, line: int) -> str:
        above = (_cell(one, self.column) for one in self._table[1 : min(self.ids)])
        return next(filter(_NUMBER.fullmatch, above), "")

    def lines_of(self, student: Student) -> list[int]:
        return [line for line, one in self.ids.items() if one == student.id]


class _Moodle:
    """Moodle's worksheet is for one assignment. The maximum stands after the grade."""

    def __init__(self, table: Table, column: str | None) -> None:
        titles, self._table = _titles(table), table
        if "scale" in titles:
            raise Refusal("It is graded on a scale of words, and mrviz gives points.")
        is_english = {"grade", "maximum grade"} <= set(titles)
        names = {n: title for n, title in enumerate(titles) if title == "grade" or not is_english}
        self.column = _chosen_column(table, names, column or "Grade")
        self._maximum = titles.index("maximum grade") if is_english else self.column + 1
        found = (_PARTICIPANT.fullmatch(_cell(line, 0)) for line in table)
        self.ids = {n: one[1] for n, one in enumerate(found) if n and one}
        if not all(_NUMBER.fullmatch(self.maximum(line)) for line in self.ids):
            raise Refusal(f"It has no maximum grade beside the column {table[0][self.column]}.")

    def name(self, line: int) -> str:
        return " ".join(self._table[line][:2]).strip()

    def maximum(self, line: int) -> str:
        return _cell(self._table[line], self._maximum)

    def lines_of(self, student: Student) -> list[int]:
        """Find a student's line, or a team's lines. A team's number may be a student's too."""
        words = _words(student.name)
        if not (student.id and words):
            return []
        cells = {line: list(map(_words, self._table[line][: self.column])) for line in self.ids}
        own = [line for line, one in self.ids.items() if one == student.id]
        team = [line for line in cells if words in cells[line][2:]]
        if team and not any(words in cells[line][:2] for line in own):
            return team
        return [line for line in own if any(words & cell for cell in cells[line][:2])]


class Gradebook:
    """A platform's export. Reading it refuses a file or a column that cannot be filled."""

    def __init__(self, path: Path, column: str | None) -> None:
        data = as_text_file(path.name, read_file(path, COMMAND_LINE.input_bytes))[0]
        self._encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
        text = data.decode(self._encoding)
        first_line = text.partition("\n")[0]
        self._line_end = "\r\n" if first_line.endswith("\r") else "\n"
        csv.field_size_limit(COMMAND_LINE.input_bytes)  # a cell may hold a student's whole essay
        self._delimiter = max(",;\t", key=first_line.count)
        self._table = list(csv.reader(io.StringIO(text, newline=""), delimiter=self._delimiter))
        try:
            self._sheet = _sheet(self._table, column)
        except Refusal as refusal:
            raise Refusal(f"{path.name} cannot be filled. {refusal}") from None

    def filled(self, rows: Sequence[Row]) -> tuple[bytes, list[str]]:
        """Return the file with each score in its cell, and notes on what was not plain."""
        sheet, table = self._sheet, [list(line) for line in self._table]
        matches = [(row, sheet.lines_of(row.student)) for row in rows]
        claims = Counter(line for _, lines in matches for line in lines)
        unmatched, replaced, scaled, count = [], [], set(), 0
        for row, lines in matches:
            if not lines or any(claims[line] > 1 for line in lines):
                unmatched.append(row.student.name)
            elif row.mark:
                for line in lines:
                    maximum, old = sheet.maximum(line), _cell(table[line], sheet.column)
                    grade = _grade(row.mark.score, row.mark.out_of, maximum)
                    if old and _value(old) != _value(grade):
                        replaced.append(f"{sheet.name(line)} ({old})")
                    if _value(maximum) not in (0, None, row.mark.out_of):
                        scaled.add(f"from {rounded(row.mark.out_of)} to {maximum} points")
                    table[line] += [""] * (sheet.column + 1 - len(table[line]))
                    table[line][sheet.column], count = grade, count + 1
        absent = [sheet.name(line) for line in sheet.ids if line not in claims]
        lists = {
            "The scores were scaled": sorted(scaled),
            "These submissions match no one in the gradebook, or not just one": unmatched,
            "These students have no submission, and their cells are as they were": absent,
            "These students had another grade, which was replaced": replaced,
        }
        notes = [f"{plural(count, 'grade')} went into the column {table[0][sheet.column]}."]
        notes += [f"{what}: {'; '.join(names)}." for what, names in lists.items() if names]
        return self._encoded(table), notes

    def _encoded(self, table: Table) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, lineterminator=self._line_end).writerows(table)
        return text.getvalue().encode(self._encoding)


def _sheet(table: Table, column: str | None) -> _Canvas | _Moodle:
    if table and {"student", "id"} <= set(_titles(table)):
        return _Canvas(table, column)
    first_cells = [_cell(line, 0) for line in table[1:] if any(line)]
    if first_cells and all(map(_PARTICIPANT.fullmatch, first_cells)):
        return _Moodle(table, column)
    raise Refusal(
        "It is neither Canvas's gradebook, with the columns Student and ID, nor Moodle's "
        "worksheet, whose lines start as in Participant 12."
    )


def _titles(table: Table) -> list[str]:
    return [title.strip().casefold() for title in table[0]]


def _chosen_column(table: Table, names: dict[int, str], wanted: str | None) -> int:
    """Pick a column from those in `names`, by its title or its name. A single one needs neither."""
    fitting = [
        n
        for n, name in names.items()
        if wanted is None or wanted.strip().casefold() in (name, _titles(table)[n])
    ]
    if len(fitting) == 1:
        return fitting[0]
    if not names:
        raise Refusal("It has no assignment. Add one in Canvas, and export the gradebook again.")
    choices = listed([f"“{table[0][n]}”" for n in fitting or names], 40)
    missing = "" if fitting else f"It has no column “{wanted}” for grades. "
    raise Refusal(f"{missing}Name the grades' column with --column. There are {choices}.")


def _grade(score: float, out_of: float, maximum: str) -> str:
    """Scale a score to the gradebook's maximum, and spell it with the same decimal mark."""
    grade = str(rounded(score / out_of * (_value(maximum) or out_of)))
    return grade.replace(".", ",") if "," in maximum else grade


def _value(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _cell(line: list[str], column: int) -> str:
    return line[column].strip() if column < len(line) else ""


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.casefold()))
