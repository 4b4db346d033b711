"""The tables that stand beside a timeline, and change with its time.

Each is one module here, with one entry in TABLES. timed.py says what its function returns.
"""

import math
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple, TypeVar

from mrviz.cluster.timeline import Timeline
from mrviz.model.trace import Trace
from mrviz.views.cluster.tables import blocks, files, heartbeats, pairs, tasks
from mrviz.views.cluster.tables.timed import Change, Contents, Note, RoundTable, TimedTable

_MOST_ROWS = 60
T = TypeVar("T", Change, Note)


class Kind(NamedTuple):
    title: str  # on its button
    # It is given a round's index. If it returns None for every round, the table is not offered.
    contents: Callable[[Trace, Timeline, int], Contents | None]


TABLES = {  # by the name that `watch` takes in a link or a lesson
    "tasks": Kind("Tasks", tasks.contents),
    "heartbeats": Kind("Heartbeats", heartbeats.contents),
    "files": Kind("Files", files.contents),
    "blocks": Kind("Blocks", blocks.contents),
    "pairs": Kind("Pairs", pairs.contents),
}


def tables(trace: Trace, timeline: Timeline, stop: float | None = None) -> list[TimedTable]:
    """Every table of a run. With `stop`, no change at that time or later is included."""
    until = math.inf if stop is None else stop
    rounds = [index for index, start in enumerate(timeline.starts) if start <= until]
    made: list[TimedTable] = []
    for name, kind in TABLES.items():
        each = [kind.contents(trace, timeline, index) for index in rounds]
        if any(each):
            cut = [_cut(contents or Contents([], [], []), until) for contents in each]
            made.append({"name": name, "title": kind.title, "rounds": cut})
    return made


def _cut(contents: Contents, until: float) -> RoundTable:
    """Keep the first rows, and what happens to them before `until`."""
    known = filter(None, (_before(row, until) for row in contents.rows))
    rows = list(islice(known, _MOST_ROWS + 1))
    return {
        "columns": list(contents.columns),
        "rows": rows[:_MOST_ROWS],
        "notes": _before(contents.notes, until),
        "more": len(rows) > _MOST_ROWS,
    }


def _before(items: Iterable[T], until: float) -> list[T]:
    """Sort the items that come before a time. Of several at one time, the last is kept."""
    by_time = {item.time: item for item in items if item.time < until}
    return [by_time[time] for time in sorted(by_time)]
