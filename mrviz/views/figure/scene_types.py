"""The scene's data, as it is sent to the browser. player/types.js says what each field means."""

from collections.abc import Sequence
from typing import Literal, TypedDict

Counts = list[int | None]  # a value for each of the figure's counters; None until it is known
Highlighted = Sequence[Sequence[tuple[str, str]]]  # lines of code, as (CSS class, text) pieces

_Sources = TypedDict("_Sources", {"from": list[str]}, total=False)


class _ChipDetails(_Sources, total=False):
    value: str
    partition: int | None
    why: str
    assign: str


class Chip(_ChipDetails):
    kind: Literal["line", "pair", "rest"]
    key: list[str]
    n: int


class _RowDetails(TypedDict, total=False):
    label: str
    bracket: bool


class ChipRow(_RowDetails):
    """Chips that are drawn together in a cell. The JavaScript calls this a cluster."""

    chips: list[str]


class Code(TypedDict):
    title: str
    note: str
    lines: Highlighted


class _HookCode(TypedDict, total=False):
    code: Code


class CallText(_HookCode):
    caption: str
    given: list[tuple[str, list[str]]]
    wrote: list[str]


class SceneCall(CallText):
    id: str
    printed: list[str]
    inputs: list[str]
    outputs: list[str]
    counters: Counts


class CalledLines(TypedDict):
    lines: list[int]
    note: str


class SceneStep(TypedDict):
    name: str
    title: str
    caption: str
    cells: dict[str, list[ChipRow]]
    stress: tuple[int, ...] | None
    counters: Counts
    calls: list[SceneCall]
    code: Code | None
    runs: CalledLines


class Band(TypedDict):
    map: int
    reducer: int
    pairs: int
    chips: list[str]
    why: str


class MapLane(TypedDict):
    split: str
    title: str
    file: str


class _Partition(TypedDict, total=False):
    partition: int


class ReducerLane(_Partition):
    title: str
    file: str
    badge: str


class _Source(TypedDict, total=False):
    source: Highlighted  # the rounds of a story share one copy


class Scene(_Source):
    maps: list[MapLane]
    reducers: list[ReducerLane]
    chips: dict[str, Chip]
    steps: list[SceneStep]
    bands: list[Band]
    counters: Sequence[str]
    failed: list[str] | None
    failedCall: str
    otherCalls: dict[str, str]
    found: list[str]
    note: str
    legend: list[str]
    notice: str
    side: list[str]
    combines: bool
    reducerCount: int
