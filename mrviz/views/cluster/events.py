"""Captions for a timeline. Each moment at which something happens gets one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mrviz.cluster.heartbeats import heartbeats
from mrviz.cluster.timeline import Attempt, Timeline
from mrviz.views.cluster.facts import seconds, why_it_failed
from mrviz.views.cluster.replica_events import replica_events
from mrviz.views.failures import task_name
from mrviz.views.words import listed

_MOST_SENTENCES = 3
_MOST_MOMENTS = 200
_ROUTINE = 6  # events of this rank or higher are left out if there are too many moments


class Event(NamedTuple):
    time: float
    rank: int  # a lower rank is more important, and comes first in a caption
    kind: str  # a caption describes one event of each kind, and counts the others
    sentence: str


def moments(timeline: Timeline, names: list[str]) -> list[tuple[float, str]]:
    """Each moment's time and caption. `names` are the rounds' names, if the job has a driver."""
    events = [
        event for attempt in timeline.attempts for event in _attempt_events(timeline, attempt)
    ]
    if timeline.failure:  # the last caption is only about the failure
        events = [event for event in events if event.time < timeline.seconds]
    events += _job_events(timeline, names)
    events += [Event(time, 1, kind, said) for time, kind, said in replica_events(timeline)]
    if len({event.time for event in events}) > _MOST_MOMENTS:
        events = [event for event in events if event.rank < _ROUTINE]
    by_time = defaultdict(list)
    for event in events:
        by_time[event.time].append(event)
    by_importance = sorted(by_time, key=lambda time: min(event.rank for event in by_time[time]))
    return [(time, _caption(by_time[time])) for time in sorted(by_importance[:_MOST_MOMENTS])]


def _caption(events: list[Event]) -> str:
    """Join the most important events of one moment into a caption."""
    by_kind = defaultdict(list)
    for event in sorted(events, key=lambda event: event.rank):
        by_kind[event.kind].append(event.sentence)
    said = []
    for kind, sentences in list(by_kind.items())[:_MOST_SENTENCES]:
        more = len(sentences) - 1
        if kind in _IN_A_LIST:
            one, several = _IN_A_LIST[kind]
            text = (several if more else one).format(listed(sentences))
            said.append(text[0].upper() + text[1:])
        else:
            said.append(sentences[0] + (f" The same goes for {more:,} more." if more else ""))
    return " ".join(said)


_IN_A_LIST = {  # kinds whose events share one sentence, in its singular and plural forms
    "finish": ("{} finishes.", "{} finish."),
    "local": ("{} starts where its block is.", "{} start, each where its block is."),
}


def _job_events(timeline: Timeline, names: list[str]) -> Iterator[Event]:
    """The events that belong to no one attempt: slow and dead machines, rounds, and the end."""
    cluster, end = timeline.cluster, timeline.seconds
    for machine, factor in cluster.slow:
        yield Event(0, 1, "slow", f"{machine} takes {factor:g} times as long as it should.")
    yield from _deaths(timeline)
    for n, (start, name) in enumerate(zip(timeline.starts, names), 1):
        waited = " A round must wait until the one before it has ended." if n == 2 else ""
        yield Event(start, 1, "round", f"Round {n}, {name}, starts.{waited}")
    yield Event(end, -1, "end", why_it_failed(timeline) or f"The job is done after {seconds(end)}.")


def _deaths(timeline: Timeline) -> Iterator[Event]:
    """When each machine and the master die, and when that is noticed."""
    cluster, end = timeline.cluster, timeline.seconds
    for machine, beats in zip(cluster.names, heartbeats(cluster)):
        if beats.stop < end:
            unknown = " Its work stops, and the job does not know yet."
            said = f"{machine} dies.{unknown if beats.stop < beats.given_up else ''}"
            yield Event(beats.stop, 0, "death", said)
        if beats.given_up < end or (timeline.failure and beats.given_up == end):
            silence = cluster.timeout if beats.is_mistaken else beats.given_up - beats.stop
            said = f"{machine} has been silent for {seconds(silence)}, so it counts as dead."
            if beats.is_mistaken:
                yield Event(beats.given_up, 0, "mistake", f"{said} But it is only slow.")
            else:
                yield Event(beats.given_up, 0, "notice", said)
    if down := timeline.outage:
        yield Event(down.start, 0, "master", "The master dies. No task can start or finish.")
        knows = (
            "reads in a log which tasks are done"
            if cluster.recovery
            else "knows nothing of what was done"
        )
        yield Event(down.end, -1, "master", f"A new master starts, and {knows}.")


def _attempt_events(timeline: Timeline, attempt: Attempt) -> Iterator[Event]:
    """The events of one attempt, from its start to its end."""
    task, machine = task_name(attempt.task), timeline.cluster.names[attempt.machine]
    name = task.capitalize()
    yield Event(attempt.start, *_start(timeline, attempt, name, machine))
    if attempt.merging is not None and attempt.merging != attempt.reducing:
        said = f"{name} has every map's output, and merges it."
        yield Event(attempt.merging, _ROUTINE, "merge", said)
    if attempt.reducing is not None:
        said = (
            f"{name} has merged the output of every map. Only now is the reducer function called."
        )
        yield Event(attempt.reducing, _ROUTINE, "reduce", said)
    if attempt.finished and attempt.speculative:
        yield Event(attempt.end, 2, "won", f"The copy of {task} on {machine} wins.")
    elif attempt.finished and attempt.end < timeline.seconds:
        yield Event(attempt.end, _ROUTINE + 1, "finish", task)
    if attempt.cause:
        which = "The copy of" if attempt.speculative else "The first attempt at"
        said = _CAUSES[attempt.cause].format(name=name, task=task, machine=machine, which=which)
        yield Event(attempt.decided, 1 if attempt.finished else 2, attempt.cause, said)


_CAUSES = {
    "output-lost": "{name} had finished, but its output was on {machine}'s own disk, "
    "so it runs again.",
    "machine-died": "{name} was running on {machine}, and that work is lost.",
    "given-up": "{name} was running on {machine}, and that work is thrown away.",
    "master-died": "{name} was running under the old master, and is killed.",
    "forgotten": "{name} had finished, but must run again.",
    "preempted": "Reducers hold every slot while a map waits, so {task} is killed to make room.",
    "outrun": "{which} {task}, on {machine}, is killed, because the other finished first.",
    "job-ended": "{name} on {machine} is no longer needed, and is killed.",
    "no-replica": "{name} fails on {machine}, because no living machine holds its block.",
}


def _start(timeline: Timeline, attempt: Attempt, name: str, machine: str) -> tuple[int, str, str]:
    """The rank, the kind and the sentence of the event that starts an attempt."""
    if attempt.speculative:
        where = f"{machine}, which holds its block" if attempt.locality == "local" else machine
        said = (
            f"{name} is expected to end at {seconds(round(attempt.expected or 0))}, and a new "
            f"attempt should be sooner. So a copy starts from nothing on {where}."
        )
        return 3, "copy", said
    if attempt.again:
        return 3, "again", f"{name} starts again on {machine}, from nothing."
    if attempt.locality is None:
        if attempt.merging == attempt.start or attempt.start >= timeline.maps_end[attempt.round]:
            return 5, "reducer", f"{name} starts on {machine}, and fetches the maps' output."
        waits = "It can fetch, but it cannot reduce until every map is done."
        return 4, "early", f"{name} starts early on {machine}. {waits}"
    if attempt.locality == "local":
        return _ROUTINE + 2, "local", task_name(attempt.task)
    where = "in its rack" if attempt.locality == "rack" else "in another rack"
    said = (
        f"{machine} is free, but holds no block that is waiting. So {task_name(attempt.task)} "
        f"reads its block from a machine {where}, which is slower."
    )
    return 4, attempt.locality, said
