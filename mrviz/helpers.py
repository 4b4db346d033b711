"""What a job may import."""

import csv
import re
from collections.abc import Iterator, Mapping
from typing import Any, Protocol

_TOKEN = re.compile(r"[^ \t\n\r\f]+")
_SCHEME = re.compile(r"^[A-Za-z]+://")
_HOST_END = re.compile(r"[/:?#]")
_AMOUNT = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")
_NUMBER = re.compile(r"[-+]?(\d{1,18}\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_QUOTED = re.compile('"[^"]*"')
_WORD = re.compile(r"[^\W\d]|\d+[-/:]\d")  # a name, a date or a time
_USE = 'To have other forms turned into plain lines, add table = "{}" to the job'
_EDGE_TITLES = re.compile(
    r"(source|src|from)(_?node)?(_?id)? (target|dst|destination|to)(_?node)?(_?id)?", re.IGNORECASE
)

# Writes, Driver and Context are for a job that has type hints.
Writes = Iterator[tuple[Any, Any]]  # what a function returns if it yields its pairs


class Result(Protocol):
    """A round that has run."""

    pairs: list[tuple[Any, Any]]
    counters: Mapping[str, int]


class Driver(Protocol):
    """The argument of a driver. engine/driver.py makes it."""

    side: Mapping[str, Any]

    def run(self, *earlier: Result, **parts: Any) -> Result:
        """Run one round, on the output of earlier ones or else on the job's input."""


class Context(Protocol):
    """The last argument of a mapper, combiner, reducer or hook. engine/context.py makes it."""

    file: str  # the mapper's input file
    key: Any  # the key of the value last read
    side: Mapping[str, Any]  # the text of each side file, and what a driver gave this round

    def write(self, key: Any, value: Any) -> None:
        """Write one pair."""

    def count(self, name: str, n: int = 1) -> None:
        """Add to a counter of the job's own."""

    def label(self, number: int, text: str) -> None:
        """Say what a hash stands for. Only the display changes."""


def tokens(line: str) -> list[str]:
    """Cut at space, tab, LF, CR and form feed only, as Java's StringTokenizer does."""
    # The space is the only printable character that str.split cuts at, and split is faster.
    return line.split() if line.isprintable() else _TOKEN.findall(line)


def host(url: str) -> str:
    """The domain of a URL, in lower case."""
    return _HOST_END.split(_SCHEME.sub("", url))[0].lower()


def reading(line: str) -> tuple[str, float] | None:
    """The date and the rainfall in a `date,time,mm` line. None for any other line."""
    fields = line.split(",")
    if len(fields) != 3 or not _AMOUNT.fullmatch(fields[2]):
        return None
    amount = float(fields[2])
    return fields[0], int(amount) if amount == int(amount) else amount


def int32(number: int) -> int:
    """Wrap to a signed 32-bit number, as Java's int arithmetic does."""
    return (number + 0x80000000) % 0x100000000 - 0x80000000


def string_hash(text: str) -> int:
    """Java's String.hashCode, which works on UTF-16 units."""
    code = 0
    for character in text:
        unit = ord(character)
        if unit > 0xFFFF:
            code = 31 * code + 0xD800 + ((unit - 0x10000) >> 10)
            unit = 0xDC00 + (unit & 0x3FF)
        code = (31 * code + unit) & 0xFFFFFFFF
    return int32(code)


def edge(line: str) -> tuple[str, str, float] | None:
    """The two nodes and the length in a line of an edge list. None for a comment or a title row.

    The length is the third field, or 1 if there is none.
    """
    if line.lstrip()[:1] in "#%" or lone_node(line):
        return None
    fields = [field for field in _fields(line.partition(" # ")[0]) if field not in ("", "{}")]
    length = _number(fields[2]) if len(fields) > 2 else 1
    is_title = _EDGE_TITLES.fullmatch(" ".join(fields[:2])) and (len(fields) < 3 or length is None)
    if not fields or is_title:
        return None
    if len(fields) < 2 or length is None:
        raise ValueError(
            f"an edge is two nodes and perhaps a number. {_USE.format('weighted-graph')}"
        )
    return fields[0], fields[1], length


def lone_node(line: str) -> str | None:
    """The node in a line that gives it no edge: its name, and then only a tab."""
    name, tab, rest = line.partition("\t")
    return name if name and tab and not rest and name[0] not in "#%" else None


def point(line: str) -> list[float] | None:
    """The numbers in a line of a CSV file, without its words. None if it has none."""
    if line.lstrip().startswith("#"):
        return None
    fields = _fields(line.rstrip(",;\t "))
    numbers = [_number(field) for field in fields if not _WORD.match(field)]
    if None in numbers and any(map(str.isdecimal, line)):
        raise ValueError(f"a point's numbers are missing or not plain. {_USE.format('points')}")
    return [number for number in numbers if number is not None] or None


def _fields(line: str) -> list[str]:
    """Cut a line at its tabs, or else at its semicolons, its commas or its spaces."""
    bare = _QUOTED.sub("", line.strip())
    separator = "\t" if "\t" in bare else ";" if ";" in bare else "," if "," in bare else None
    if '"' in line:
        fields = next(csv.reader([line], delimiter=separator or " ", skipinitialspace=True))
    else:
        fields = line.split(separator)
    return [field.strip() for field in fields]


def _number(field: str) -> float | None:
    if not _NUMBER.fullmatch(plain := field.replace(",", ".")):
        return None
    return int(plain) if plain.lstrip("-").isdecimal() else float(plain)
