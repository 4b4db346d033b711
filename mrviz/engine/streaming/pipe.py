"""What goes into a script, and what comes out of it."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mrviz.engine.streaming.log import Log
from mrviz.model.failure import Failure, Task


class Feed(NamedTuple):
    task: Task
    data: bytes  # for the script's standard input
    variables: Mapping[str, str]  # for its environment


@dataclass(frozen=True)
class Ran:
    printed: bytes = b""
    log: Log = field(default_factory=Log)  # its standard error
    status: int = 0
    unread: int = 0  # bytes of its input
    failure: Failure | None = None  # if more is known of it than a status
    # How many bytes it had printed each time that it asked for a line, if that can be seen.
    printed_by_then: Sequence[int] | None = None
    # How many bytes of messages its log had kept, by the number of lines that it had asked for.
    logged_by_then: Mapping[int, int] = field(default_factory=dict)


# Runs the script of a part, such as "mapper", once for each feed. The results come in order.
Pipe = Callable[[str, Sequence[Feed]], Generator[Ran, None, None]]


def lines_in(printed: bytes) -> list[str]:
    """LF, CR and CRLF all end a line, and the last needs no end.

    Hadoop passes on any bytes. One that is not UTF-8 is kept, in a form that `as_bytes` undoes.
    """
    text = printed.decode(errors="surrogateescape")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def cut(lines: list[str], separator: str, fields: int) -> tuple[list[str], list[str]]:
    """The keys and the values. A key is the first so many fields, or all of a shorter line."""
    keys, values, shared = [], [], dict[str, str]().setdefault  # equal texts share one object
    for line in lines:
        if fields == 1:
            key, _, value = line.partition(separator)
        else:
            parts = line.split(separator, fields)
            key, value = separator.join(parts[:fields]), "".join(parts[fields:])
        keys.append(shared(key, key))
        values.append(shared(value, value))
    return keys, values
