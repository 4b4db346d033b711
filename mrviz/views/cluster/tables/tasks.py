"""The master's table of tasks. It holds what the master believes, which lags after a death."""

from collections.abc import Iterator

from mrviz.cluster.heartbeats import heartbeats
from mrviz.cluster.timeline import Timeline
from mrviz.model.failure import Task
from mrviz.model.trace import Trace
from mrviz.views.cluster.tables.timed import AT_FIRST, Change, Contents, Note, Tone
from mrviz.views.failures import task_name
from mrviz.views.words import listed

_COLUMNS = ("Task", "State", "Machine", "Attempt", "Output")
_TONES: dict[str, Tone] = {"idle": "idle", "running": "busy", "done": "good", "unknown": "idle"}


def contents(trace: Trace, timeline: Timeline, round: int) -> Contents:
    counts = {"map": len(timeline.blocks[round]), "reduce": timeline.reducers[round]}
    rows = (
        _row(timeline, round, Task(kind, n))
        for kind in ("map", "reduce")
        for n in range(counts[kind])
    )
    return Contents(_COLUMNS, rows, _notes(timeline))


def _row(timeline: Timeline, round: int, task: Task) -> Iterator[Change]:
    attempts = timeline.by_task.get((round, task), [])
    is_on_disk = task.kind == "map" and timeline.reducers[round]
    times = {time for one in attempts for time in (one.start, one.end, one.decided)}
    for time in (AT_FIRST, *times, *(timeline.outage or ())):
        state, listed_attempts = timeline.state(round, task, time)
        machines = ", ".join(timeline.cluster.names[one.machine] for one in listed_attempts)
        numbers = ", ".join(str(attempts.index(one) + 1) for one in listed_attempts)
        output = "" if state != "done" else f"{machines}'s disk" if is_on_disk else "HDFS"
        yield Change(time, [task_name(task), state, machines, numbers, output], _TONES[state])


def _notes(timeline: Timeline) -> Iterator[Note]:
    machines = dict(zip(timeline.cluster.names, heartbeats(timeline.cluster)))
    down = timeline.outage
    times = {time for one in machines.values() for time in (one.stop, one.given_up)}
    for time in (AT_FIRST, *times, *(down or ())):
        dead = [name for name, one in machines.items() if one.stop <= time < one.given_up]
        if down and down.start <= time < down.end:
            yield Note(time, "The master is dead, and its table is gone.", "bad")
        elif dead:
            verb = "are" if len(dead) > 1 else "is"
            yield Note(time, f"The master still thinks that {listed(dead)} {verb} alive.", "bad")
        else:
            yield Note(time, "The master's table, with a row for each task.")
