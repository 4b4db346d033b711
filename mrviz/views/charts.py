"""Charts as plain data. chart_specs.py turns one into a Vega-Lite spec when a host draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Bar = tuple[str, int, int | None]  # its label, its amount, and the partition that gives its colour


@dataclass(frozen=True)
class Chart:
    title: str
    note: str


@dataclass(frozen=True)
class BarChart(Chart):
    unit: str  # the title of the amounts' axis
    bars: Sequence[Bar]


@dataclass(frozen=True)
class ScalingChart(Chart):
    """Two lines that show an amount as a count of reducers or machines grows."""

    count_title: str
    unit: str
    lines: Mapping[str, Mapping[int, float]]  # by name: the real amounts, then the ideal ones
    current: int  # this run's count, which is marked on the first line


@dataclass(frozen=True)
class TradeOffChart(Chart):
    """Replication rate against reducer size, with a point for each run."""

    points: Mapping[str, tuple[int, float]]  # each run's size and rate, by its label
    current: str  # this run's label
