"""What a table beside the timeline is made of. player/timed_tables.js draws it."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypedDict

AT_FIRST = -1  # the time of what holds before anything has happened
# How a row looks: not begun, under way, complete, in trouble, or given up.
Tone = Literal["", "idle", "busy", "good", "bad", "gone"]


class Stopwatch(TypedDict):
    """A cell that counts the seconds since a time. It starts again each `every` s, unless 0."""

    since: float
    every: float


class Change(NamedTuple):
    """What a row says from this time on. A row is hidden until its first change."""

    time: float
    cells: Sequence[str | Stopwatch]
    tone: Tone = ""


class Note(NamedTuple):
    """The sentence above a table, from this time on."""

    time: float
    text: str
    tone: Tone = ""


class Contents(NamedTuple):
    """A table during one round. Only its first rows are read, so `rows` may be a generator."""

    columns: Sequence[str]
    rows: Iterable[Iterable[Change]]
    notes: Iterable[Note]


class RoundTable(TypedDict):
    """Contents, as they are sent to the browser."""

    columns: list[str]
    rows: list[list[Change]]
    notes: list[Note]
    more: bool  # whether rows are left out


class TimedTable(TypedDict):
    name: str
    title: str
    rounds: list[RoundTable]
