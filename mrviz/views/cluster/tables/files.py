"""The temporary file that each attempt writes the job's output to, and whether it is renamed."""

from collections.abc import Iterator

from mrviz.cluster.timeline import Attempt, Timeline
from mrviz.model.trace import Trace, rounds_of
from mrviz.views.cluster.tables.timed import AT_FIRST, Change, Contents, Note

_COLUMNS = ("Temporary file", "Writer", "State")


def contents(trace: Trace, timeline: Timeline, round: int) -> Contents:
    run = rounds_of(trace)[round]
    writers = (one for one in timeline.writers if one.round == round)
    rows = (_row(timeline, one, run.part_file(one.task)) for one in writers)
    when = "that begins to reduce " if timeline.reducers[round] else ""
    note = f"Each attempt {when}writes its output to a file of its own, in HDFS."
    return Contents(_COLUMNS, rows, [Note(AT_FIRST, note)])


def _row(timeline: Timeline, attempt: Attempt, part_file: str) -> Iterator[Change]:
    task, machine = attempt.task, timeline.cluster.names[attempt.machine]
    number = timeline.by_task[attempt.round, task].index(attempt) + 1
    cells = [f"{task.kind[0]}{task.number}-attempt-{number}", machine]
    opened = attempt.start if attempt.reducing is None else attempt.reducing
    yield Change(opened, [*cells, "being written"], "busy")
    for death in dict(timeline.cluster.kill).get(machine), timeline.cluster.master_dies:
        if death is not None and opened <= death < attempt.end:
            yield Change(death, [*cells, "left half written"], "bad")
    if attempt.finished:
        yield Change(attempt.end, [*cells, f"renamed {part_file}"], "good")
    if attempt.cause:
        yield Change(attempt.decided, [*cells, "deleted"], "gone")
