"""What a kind of table must say about itself. rainfall.py and pages.py are the two kinds."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

Cells = Mapping[str, str]  # one row, by role


class Unusable(Exception):
    """A row that gives no line. The message is the reason."""


@dataclass(frozen=True)
class Role:
    """How to know a column: by its name, or by its cells when the table has no header."""

    name: str
    place: int  # in the job's own line format, from 1
    patterns: Sequence[str]  # for its name in lower-case words; an earlier one is surer
    holds: Callable[[str], object]
    required: bool = True

    def named(self, names: Sequence[str]) -> list[int]:
        """The columns with the surest kind of name."""
        words = list(map(_words, names))
        for pattern in self.patterns:
            if found := [n for n, name in enumerate(words) if re.fullmatch(pattern, name)]:
                return found
        return []


@dataclass(frozen=True)
class Kind:
    roles: Sequence[Role]
    # Given all rows and the chosen decimal sign, it returns the function that makes one line.
    line_maker: Callable[[Sequence[Cells], str | None], Callable[[Cells], str]]
    # What the job's mapper takes from a line of the file as it stands, if anything.
    as_read: Callable[[str], object]


def _words(name: str) -> str:
    """ "Rainfall (mm)", "rainfall_mm" and "RainfallMm" all give "rainfall mm"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200].replace("ß", "ss"))
    plain = unicodedata.normalize("NFKD", spaced).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"[a-z]+|\d+", plain.lower()))
