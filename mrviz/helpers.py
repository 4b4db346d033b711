"""What a job may import."""

import re
from typing import Any, Protocol

_TOKEN = re.compile(r"[^ \t\n\r\f]+")
_SCHEME = re.compile(r"^[A-Za-z]+://")
_HOST_END = re.compile(r"[/:?#]")
_AMOUNT = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")


class Context(Protocol):
    """The last argument of a mapper, combiner or reducer. engine/context.py makes it."""

    file: str  # the mapper's input file
    key: Any  # the key of the value last read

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
