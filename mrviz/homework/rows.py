"""One student's result, and the table of a class's results."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mrviz.homework.platforms import Student
from mrviz.teach.marking import Mark

Cells = dict[str, str | float | None]  # by the columns' titles


@dataclass(frozen=True)
class Row:
    student: Student
    mark: Mark | None = None  # without one, a person must look at the submission
    note: str = ""  # why there is no mark, or which files were marked; safe for the student
    error: BaseException | None = None  # what stopped the marking, for the teacher alone

    @property
    def result(self) -> Literal["pass", "fail", "review"]:
        return "review" if self.mark is None else "pass" if self.mark.passed else "fail"


def rounded(points: float) -> float:
    """Round to two decimals. A whole number is returned as an int, so that it prints as one."""
    points = round(points, 2)
    return int(points) if points == int(points) else points


def cells(row: Row, parts: Sequence[str], out_of: float) -> Cells:
    """Return a row's cells. `parts` are the names of the exercise's parts."""
    mark, student = row.mark, row.student
    causes = [mark.cause if mark else "", row.note, str(row.error or "")]
    made: Cells = {
        "submission": student.name,
        "result": row.result,
        "cause": " ".join(" ".join(causes).split()),
        "pairs shuffled": mark.shuffled if mark else None,
        "score": rounded(mark.score) if mark else None,
        "out of": rounded(out_of),
        "id": student.id,
        "late": {True: "yes", False: "no", None: ""}[student.late],
    }
    scores = {
        one.name: rounded(one.score) if one.points else "pass" if one.passed else "fail"
        for one in (mark.results if mark else ())
    }
    for name in parts:
        title = name
        while title in made:  # a test may be named "late"
            title += " (test)"
        made[title] = scores.get(name)
    return made


def as_csv(table: Sequence[Cells]) -> str:
    # Quotes keep a text in one cell where a spreadsheet also cuts at semicolons or tabs.
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_as_text, table[0]))
    writer.writerows(map(_as_text, row.values()) for row in table)
    return text.getvalue()


def _as_text(cell: object) -> object:
    """Put a ' before a text that a spreadsheet would run as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
