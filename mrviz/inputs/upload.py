"""A user's files, and the account of what was done to prepare them for a job."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mrviz.engine.split import is_hidden
from mrviz.model.limits import Refusal
from mrviz.model.scenario import InputFile

# How to read a table. Each is a flag and a URL parameter.
TABLE_OPTIONS = {
    "date-column": "the column of dates or timestamps; year+month+day joins three",
    "time-column": "the column of times",
    "rainfall-column": "the column of readings",
    "url-column": "the column of URLs",
    "words-column": "the column of words",
    "decimal": "comma or point, where numbers such as 1,234 could mean either",
    "sheet": "which sheet of a workbook",
}


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes  # as it was saved
    kept: str = field(default="", compare=False)  # the id of its input in the user's browser


@dataclass(frozen=True)
class Skipped:
    row: int
    text: str
    reason: str


@dataclass(frozen=True)
class TableReport:
    choices: Mapping[str, Sequence[str]]  # what each option could be
    chosen: Mapping[str, str]
    used: int
    skipped: Sequence[Skipped]

    def first_skipped(self) -> list[Skipped]:
        """A few skipped rows. Empty ones are the least telling, so they come last."""
        return sorted(self.skipped, key=lambda row: not row.text)[:5]

    def summary(self) -> str:
        roles = [f"{name.removesuffix('-column')}: {text}" for name, text in self.chosen.items()]
        counts = f"{self.used:,} rows used, {len(self.skipped):,} skipped"
        return f"{counts} ({', '.join(roles)})." if roles else f"{counts}."


@dataclass(frozen=True)
class Prepared:
    file: InputFile
    report: TableReport | None = None

    def notes(self) -> list[str]:
        if is_hidden(self.file.name):
            return [f"{self.file.name}: skipped, like every name that starts with _ or a dot."]
        if self.report is None:
            return []
        first = (f"  row {s.row}: {s.reason}" for s in self.report.first_skipped())
        return [f"{self.file.name}: {self.report.summary()}", *first]


class Unclear(Refusal):
    """The user must choose. `choices` says what each option could be."""

    def __init__(
        self, message: str, choices: Mapping[str, Sequence[str]], chosen: Mapping[str, str]
    ) -> None:
        super().__init__(message)
        self.choices, self.chosen = choices, chosen

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """So that it can be copied, and can come back from a worker process."""
        return Unclear, (str(self), self.choices, self.chosen)
