"""A timeline as plain data and short sentences, for the command line and for Python."""

from typing import NotRequired, TypedDict

from mrviz.cluster.heartbeats import heartbeats
from mrviz.cluster.name_node import NameNode
from mrviz.cluster.simulate import simulate
from mrviz.cluster.timeline import MOST_FAILURES, Attempt, Locality, Outcome, Timeline
from mrviz.cluster.workload import workloads
from mrviz.model.cluster import USUAL_TIMEOUT, Cluster
from mrviz.model.trace import Trace
from mrviz.views.failures import task_name
from mrviz.views.words import listed, plural

SIMULATED = (
    "The times are simulated: an average map task takes 10 s. The rules were read from Hadoop's "
    "source, and not recorded from a cluster."
)
LEFT_OUT = (
    "Left out: start-up time, a crowded network, and waiting for a local slot. Hadoop's usual "
    f"timeout for a dead machine is 10 minutes. Here it is {USUAL_TIMEOUT} s."
)


class AttemptData(TypedDict):
    task: str
    machine: str
    start: float
    end: float
    outcome: Outcome
    finished: bool
    speculative: bool
    locality: Locality | None
    round: NotRequired[int]  # from 1, if the job has several


class TimelineData(TypedDict):
    seconds: float
    counters: dict[str, int]
    attempts: list[AttemptData]


def timeline_of(trace: Trace, cluster: Cluster) -> Timeline:
    """Simulate a run on a cluster. A job that failed gets an empty timeline."""
    return Timeline(cluster) if trace.failure else simulate(workloads(trace), cluster)


def seconds(time: float) -> str:
    """A time as text, such as “12.5 s”."""
    return f"{round(time, 3):,} s".replace(".0 s", " s")


def why_it_failed(timeline: Timeline) -> str | None:
    """Why the job failed on the cluster, or None if it did not."""
    names, failed = timeline.cluster.names, f"The job failed at {seconds(timeline.seconds)}."
    if timeline.failure == "no-machine":
        is_mistaken = any(beats.is_mistaken for beats in heartbeats(timeline.cluster))
        fate = "been given up for dead" if is_mistaken else "died"
        return f"{failed} Every machine had {fate}, so there was none left to run it."
    if timeline.failure is None:
        return None
    last = [one for one in timeline.attempts if one.cause == "no-replica"]
    worst = max(last, key=lambda one: sum(other.task == one.task for other in last))
    homes = NameNode(timeline.cluster, timeline.blocks[-1]).ever_held(worst.task.number)
    holders = [names[home] for home in sorted(homes)]
    return (
        f"{failed} The block for {task_name(worst.task)} was only on {listed(holders, 9)}, which "
        f"died. The task failed {MOST_FAILURES} times, and that is Hadoop's limit."
    )


def as_data(timeline: Timeline) -> TimelineData:
    """A timeline as `--json` prints it."""
    attempts = [_attempt_data(timeline, attempt) for attempt in timeline.attempts]
    return {"seconds": timeline.seconds, "counters": timeline.counters, "attempts": attempts}


def _attempt_data(timeline: Timeline, attempt: Attempt) -> AttemptData:
    data: AttemptData = {
        "task": task_name(attempt.task),
        "machine": timeline.cluster.names[attempt.machine],
        "start": attempt.start,
        "end": attempt.end,
        "outcome": attempt.outcome,
        "finished": attempt.finished,
        "speculative": attempt.speculative,
        "locality": attempt.locality,
    }
    if len(timeline.starts) > 1:
        data["round"] = attempt.round + 1
    return data


def summary(trace: Trace, timeline: Timeline) -> list[str]:
    """The lines that the command line prints about a timeline."""
    cluster, ended = timeline.cluster, "failed" if timeline.failure else "finished"
    size = f"{plural(cluster.machines, 'machine')} with {plural(cluster.slots, 'slot')} each"
    said = f"On {size}, the job {ended} at {seconds(timeline.seconds)}."
    if cluster != (undisturbed := cluster.undisturbed()):
        said += f" Undisturbed, it takes {seconds(timeline_of(trace, undisturbed).seconds)}."
    if lost := sum(bool(one.cause) for one in timeline.attempts):
        said += f" {lost:,} of {plural(len(timeline.attempts), 'attempt')} failed or were killed,"
        said += f" which wasted {seconds(timeline.wasted)}."
    counted = (f"{name}={n}" for name, n in timeline.counters.items() if n)
    return [said, SIMULATED, *counted]
