"""The master's table of tasks. It holds what the master believes, which lags after a death."""

from collections.abc import Iterator

from mrviz.cluster.timeline import Attempt, Timeline
from mrviz.model.failure import Task
from mrviz.model.trace import Trace, rounds_of
from mrviz.views.cluster.tables.timed import AT_FIRST, Change, Contents, Note
from mrviz.views.failures import task_name

_COLUMNS = ("Task", "State", "Machine", "Attempt", "Output")


def contents(trace: Trace, timeline: Timeline, round: int) -> Contents:
    run = rounds_of(trace)[round]
    tasks = [Task("map", n) for n in range(len(run.splits))]
    tasks += [Task("reduce", n) for n in range(len(run.reduced))]
    rows = (_row(timeline, round, task, task.kind == tasks[-1].kind) for task in tasks)
    return Contents(_COLUMNS, rows, [Note(AT_FIRST, "What the master knows of each task.")])


def _row(timeline: Timeline, round: int, task: Task, writes_to_hdfs: bool) -> Iterator[Change]:
    attempts, name = timeline.by_task.get((round, task), []), task_name(task)
    times = {time for one in attempts for time in (one.start, one.end, one.decided)}
    for time in (AT_FIRST, *sorted(times)):
        running = [one for one in attempts if one.start <= time < one.end]
        done = [one for one in attempts if _counts_as_done(one, time)]
        machines = ", ".join(timeline.cluster.names[one.machine] for one in running or done)
        numbers = ", ".join(str(attempts.index(one) + 1) for one in running or done)
        if running:
            yield Change(time, [name, "running", machines, numbers, ""], "busy")
        elif done:
            output = "HDFS" if writes_to_hdfs else f"{machines}'s disk"
            yield Change(time, [name, "done", machines, numbers, output], "good")
        else:
            yield Change(time, [name, "idle", "", "", ""], "idle")


def _counts_as_done(attempt: Attempt, time: float) -> bool:
    return (
        attempt.finished and attempt.end <= time and (not attempt.cause or time < attempt.decided)
    )
