"""What each attempt at a map task wrote, if they differ, and what the reducers made of that."""

from collections import defaultdict
from collections.abc import Iterator

from mrviz.analysis.reruns import Reruns, Written, reruns
from mrviz.cluster.timeline import Attempt, Timeline
from mrviz.model.trace import Trace
from mrviz.views.cluster.tables.timed import AT_FIRST, Change, Contents, Note
from mrviz.views.failures import task_name
from mrviz.views.words import clip, listed, show

_WIDEST_CELL = 32  # characters
_MOST_LINES = 4  # of each part file


def contents(trace: Trace, timeline: Timeline, round: int) -> Contents | None:
    found = reruns(trace, timeline)
    if found is None:
        return None
    columns = ["", *(task_name(one.attempt.task).capitalize() for one in found.reducers)]
    return Contents(columns, _rows(trace, timeline, found), _notes(trace, timeline, found))


def _rows(trace: Trace, timeline: Timeline, found: Reruns) -> Iterator[list[Change]]:
    """For each map task that varied, its attempts and which was fetched. Then the part files."""

    def name(attempt: Attempt) -> str:
        return f"attempt {timeline.by_task[0, attempt.task].index(attempt) + 1}"

    reducers = [one.attempt for one in found.reducers]
    for task, attempts in found.varied.items():
        for attempt, pairs in attempts.items():
            cells = [_pairs(trace, pairs, one.task.number) for one in reducers]
            yield [Change(attempt.end, [f"map {task}, {name(attempt)}", *cells])]
        fetches = [
            (max(one.start, one.sources[task].end), name(one.sources[task])) for one in reducers
        ]
        yield _filling_in("fetched from", fetches)
    most = max(len(one.lines) for one in found.reducers)
    for n in range(min(most, _MOST_LINES)):
        lines = [(one.attempt.end, _line(one.lines, n)) for one in found.reducers]
        yield [change._replace(tone="good") for change in _filling_in("" if n else "output", lines)]


def _filling_in(title: str, cells: list[tuple[float, str]]) -> list[Change]:
    """A row whose cells each appear at their own time."""
    return [
        Change(time, [title, *(text if at <= time else "" for at, text in cells)])
        for time in {at for at, _ in cells}
    ]


def _pairs(trace: Trace, pairs: list[Written], partition: int) -> str:
    """One partition's pairs, with each key written once, as in “red: Ann, Bo”."""
    by_key = defaultdict(list)
    for pair in pairs:
        if pair.partition == partition:
            by_key[show(trace, pair.key)].append(show(trace, pair.value))
    text = "; ".join(f"{key}: {', '.join(values)}" for key, values in sorted(by_key.items()))
    return clip(text, _WIDEST_CELL) or "nothing"


def _line(lines: list[str], n: int) -> str:
    if n == _MOST_LINES - 1 and lines[_MOST_LINES:]:
        return f"and {len(lines) - n:,} more lines"
    return clip("".join(lines[n : n + 1]).replace("\t", ": "), _WIDEST_CELL)


def _notes(trace: Trace, timeline: Timeline, found: Reruns) -> Iterator[Note]:
    figure = "the first attempts" if trace.scenario.settings.seed else "a run of its own"
    yield Note(AT_FIRST, f"What each attempt wrote for each reducer. The figure shows {figure}.")
    if not found.mixed():
        yield Note(timeline.seconds, "The attempts differ, but all reducers fetched from the same.")
        return
    said = "The reducers fetched from different attempts."
    for what, lines in zip(("Lost", "Counted twice"), found.records()):
        said += f" {what}: {listed([clip(line, 20) for line in lines])}." if lines else ""
    yield Note(timeline.seconds, said, "bad")
