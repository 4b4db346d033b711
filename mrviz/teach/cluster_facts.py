"""The facts that a lesson can read from a run on a cluster. Times are in seconds."""

from collections.abc import Callable, Iterable

from mrviz.cluster.heartbeats import heartbeats
from mrviz.cluster.timeline import Attempt, Timeline
from mrviz.teach.file_system_facts import OF_THE_BLOCKS
from mrviz.views.failures import task_name


def _tasks(attempts: Iterable[Attempt]) -> str:
    tasks = sorted({one.task for one in attempts}, key=lambda task: (task.kind, task.number))
    return ", ".join(map(task_name, tasks)) or "nothing"


def _first(times: Iterable[float | None]) -> object:
    return min((time for time in times if time is not None), default="nothing")


def _believed(run: Timeline) -> str:
    """The states in the master's table, a second after a death, of the tasks that it cut off."""
    states = {
        run.state(one.round, one.task, at + 1)[0]
        for name, at in run.cluster.kill
        for one in run.attempts
        if run.cluster.names[one.machine] == name and one.start <= at < one.end
    }
    return ", ".join(sorted(states)) or "nothing"


def _wrongly_dead(run: Timeline) -> str:
    machines = zip(run.cluster.names, heartbeats(run.cluster))
    wrong = (name for name, one in machines if one.is_mistaken and one.given_up < run.seconds)
    return ", ".join(wrong) or "nothing"


OF_A_CLUSTER: dict[str, Callable[[Timeline], object]] = {
    "finish": lambda run: run.seconds,
    "wasted": lambda run: run.wasted,
    "machines": lambda run: run.cluster.machines,
    "replicas": lambda run: min(run.cluster.replicas, run.cluster.machines),
    "dead": lambda run: sum(at < run.seconds for _, at in run.cluster.kill),
    "far-reads": lambda run: sum(one.locality in ("rack", "remote") for one in run.attempts),
    "again": lambda run: _tasks(one for one in run.attempts if one.again),
    "reducers-kept": lambda run: sum(
        one.task.kind == "reduce" and one.finished and at < run.seconds
        for one in run.attempts
        for name, at in run.cluster.kill
        if name == run.cluster.names[one.machine]
    ),
    "copies": lambda run: _tasks(one for one in run.attempts if one.speculative),
    "copies-won": lambda run: sum(one.speculative and one.finished for one in run.attempts),
    "maps-end": lambda run: max(run.maps_end.values()),
    "first-reducer": lambda run: _first(
        one.start for one in run.attempts if one.task.kind == "reduce"
    ),
    "first-reduce": lambda run: _first(one.reducing for one in run.attempts),
    "attempts": lambda run: len(run.attempts),
    "most-attempts": lambda run: max(map(len, run.by_task.values()), default=0),
    "believed": _believed,
    "noticed": lambda run: _first(
        one.given_up for one in heartbeats(run.cluster) if one.given_up < run.seconds
    ),
    "wrongly-dead": _wrongly_dead,
    "temporary-files": lambda run: len(run.writers),
    "part-files": lambda run: sum(not one.cause for one in run.writers),
    **OF_THE_BLOCKS,
}
