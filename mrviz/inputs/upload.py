"""A user's files, and the account of what was done to prepare them for a job."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mrviz.model.limits import Refusal
from mrviz.model.scenario import InputFile

# How to read a table. Each is a flag and a URL parameter.
TABLE_OPTIONS = {
    "date-column": "the column of dates or timestamps; a + joins several, as in year+month+day",
    "time-column": "the column of times",
    "rainfall-column": "the column of readings",
    "url-column": "the column of URLs",
    "words-column": "the column of words",
    "from-column": "the column of the nodes that edges start at",
    "to-column": "the column of the nodes that edges lead to",
    "length-column": "the column of the edges' lengths, or none",
    "graph-form": "edges if each row is one edge, or lists if it is a node and all its neighbours",
    "point-columns": "the columns of a point's numbers, joined by +, as in x+y",
    "matrix-column": "the column that names each cell's matrix",
    "i-column": "the column of a matrix's row numbers",
    "j-column": "the column of a matrix's column numbers",
    "value-column": "the column of a matrix's numbers",
    "left-matrix": "the matrix that comes first in the product",
    "id-column": "the column of the customers' ids in a join",
    "text-column": "the column of messages, or in a join the customer's name or the order's item",
    "label-column": "the column of the messages' labels",
    "customers-file": "the file of customers in a join",
    "first-row": "the number of the first row of data, below any titles",
    "separator": "comma, semicolon, tab, bar or space",
    "decimal": "comma or point, where numbers such as 1,234 could mean either",
    "gap-marker": "more readings to skip as gaps, or none to use readings such as 9999",
    "sheet": "which sheet of a workbook",
}
_SCOPED = re.compile(rf"({'|'.join(TABLE_OPTIONS)})(\.[1-9][0-9]{{0,3}})?")


def is_table_option(name: str) -> bool:
    """`sheet` is for every file, and `sheet.2` for the second alone."""
    return bool(_SCOPED.fullmatch(name))


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes  # as it was saved
    input_id: str = field(default="", compare=False)  # the id of its input in the user's browser


def as_uploads(files: Sequence[InputFile]) -> tuple[Upload, ...]:
    return tuple(Upload(file.name, file.data) for file in files)


@dataclass(frozen=True)
class Skipped:
    """All the rows that were skipped for one reason."""

    reason: str
    count: int
    row: int  # the first of them
    text: str
    is_loss: bool  # titles and empty rows are not

    def sentence(self) -> str:
        rows = f"{self.count:,} rows, such as row" if self.count > 1 else "1 row, row"
        example = f" ({self.text})" if self.text else ""
        return f"Skipped because {self.reason}: {rows} {self.row:,}{example}."


@dataclass(frozen=True)
class Choices:
    """How one table is read."""

    offered: Mapping[str, Sequence[str]]  # what each option could be
    chosen: Mapping[str, str]
    scope: str = ""  # what follows an option's name to make it this file's alone


@dataclass(frozen=True)
class TableReport:
    choices: Choices
    contents: str  # such as "12 edges among 5 nodes"
    skipped: Sequence[Skipped]  # the losses first

    def summary(self) -> str:
        chosen = self.choices.chosen
        roles = [f"{name.removesuffix('-column')}: {text}" for name, text in chosen.items()]
        skipped = sum(one.count for one in self.skipped)
        counts = f"{self.contents}, {skipped:,} skipped" if skipped else self.contents
        return f"{counts} ({', '.join(roles)})." if roles else f"{counts}."


@dataclass(frozen=True)
class Prepared:
    file: InputFile
    report: TableReport | None = None
    warnings: Sequence[str] = ()  # what was re-encoded, left out or doubted
    saved_as: str = ""  # the user's name for the file, if the job sees another

    @property
    def name(self) -> str:
        return self.saved_as or self.file.name

    def notes(self) -> list[str]:
        table = []
        if self.report:
            table = [f"{self.name}: {self.report.summary()}"]
            table += [f"  {skipped.sentence()}" for skipped in self.report.skipped]
        return table + [f"{self.name}: {warning}" for warning in self.warnings]


class Unclear(Refusal):
    """The user must choose."""

    def __init__(self, message: str, choices: Choices) -> None:
        super().__init__(message)
        self.choices = choices

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """So that it can be copied, and can come back from a worker process."""
        return Unclear, (str(self), self.choices)
