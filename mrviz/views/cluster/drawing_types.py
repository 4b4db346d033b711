"""The timeline's data, as it is sent to the browser. player/lanes.js says what each field means."""

from typing import Literal, TypedDict

from mrviz.cluster.timeline import Locality, Outcome
from mrviz.views.cluster.tables.timed import TimedTable

Fate = Outcome | Literal["lost"]  # "lost" is for an attempt that finished, but must be made again


class Machine(TypedDict):
    name: str
    rack: int
    slow: float
    dies: float | None
    gap: float
    mistaken: float | None
    blocks: list[tuple[float, str]]


class Bar(TypedDict):
    machine: int
    slot: int
    start: float
    end: float
    title: str
    short: str
    about: str
    read: Locality | None
    copy: bool
    fate: Fate
    decided: float | None
    partition: int | None
    merging: float | None
    reducing: float | None
    round: int
    cell: str


class Result(TypedDict):
    seconds: float
    wasted: float
    failed: bool


class Drawing(TypedDict):
    machines: list[Machine]
    slots: int
    racks: int
    rounds: list[tuple[float, str]]
    outage: tuple[float, float] | None
    bars: list[Bar]
    moments: list[tuple[float, str]]
    end: float
    span: float
    result: Result | None
    calm: Result | None
    note: str
    tables: list[TimedTable]
