"""The result of a simulation: every attempt at a task, with its times and its outcome."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from mrviz.cluster.heartbeats import Outage, outage
from mrviz.model.cluster import Cluster
from mrviz.model.failure import Task

Locality = Literal["local", "rack", "remote"]
Outcome = Literal["succeeded", "failed", "killed"]
State = Literal["idle", "running", "done", "unknown"]  # of a task. Unknown if there is no master
# Why an attempt did not succeed in the end.
Cause = Literal[
    "machine-died",
    "given-up",  # its machine was only slow, but counted as dead
    "output-lost",  # a map that had finished
    "master-died",
    "forgotten",  # it had finished, and a new master did not recover it
    "preempted",
    "outrun",  # another attempt at the same task finished first
    "job-ended",
    "no-replica",  # the only cause that counts as a failure
]
MOST_FAILURES = 4  # mapreduce.map.maxattempts


@dataclass(eq=False, slots=True)
class Attempt:
    """One try at a task. It starts from nothing."""

    task: Task
    round: int  # the round's index
    machine: int
    slot: int
    start: float
    locality: Locality | None = None  # of a map's block
    speculative: bool = False
    again: Cause | None = None  # why the task's last attempt did not succeed, if it had one
    # When a reducer began to merge and to reduce, if it got that far.
    merging: float | None = None
    reducing: float | None = None
    # For a reducer: the attempt whose output it fetched, by the number of the map task.
    sources: dict[int, "Attempt"] = field(default_factory=dict, repr=False)
    expected: float | None = None  # for a copy: when the first attempt would have ended
    end: float = 0  # when it left its slot
    finished: bool = False
    cause: Cause | None = None
    decided: float = 0  # when its outcome became final

    @property
    def outcome(self) -> Outcome:
        if self.cause is None:
            return "succeeded"
        return "failed" if self.cause == "no-replica" else "killed"


@dataclass(frozen=True)
class Timeline:
    cluster: Cluster
    attempts: list[Attempt] = field(default_factory=list)  # in the order that they started
    starts: list[float] = field(default_factory=list)  # of each round
    blocks: list[list[tuple[int, ...]]] = field(default_factory=list)  # by round and map task
    reducers: list[int] = field(default_factory=list)  # how many each round has
    seconds: float = 0
    failure: Literal["no-replica", "no-machine"] | None = None

    @cached_property
    def maps_end(self) -> dict[int, float]:
        """For each round, when its last map finished."""
        ends = dict.fromkeys(range(len(self.starts)), 0.0)
        for one in self.attempts:
            if one.task.kind == "map" and one.finished:
                ends[one.round] = max(ends[one.round], one.end)
        return ends

    @cached_property
    def by_task(self) -> dict[tuple[int, Task], list[Attempt]]:
        """Each task's attempts in order of their start, by its round's index and the task."""
        found = defaultdict(list)
        for one in self.attempts:
            found[one.round, one.task].append(one)
        return dict(found)

    @cached_property
    def outage(self) -> Outage | None:
        """When the job had no master, if the master died before the job's end."""
        down = outage(self.cluster)
        return down if down.start < self.seconds else None

    def state(self, round: int, task: Task, time: float) -> tuple[State, list[Attempt]]:
        """What the master's table says of a task at a time, and the attempts that it names."""
        if self.outage and self.outage.start <= time < self.outage.end:
            return "unknown", []
        attempts = self.by_task.get((round, task), [])
        if running := [one for one in attempts if one.start <= time < one.end]:
            return "running", running
        finished = (one for one in attempts if one.finished and one.end <= time)
        done = [one for one in finished if not one.cause or time < one.decided]
        return "done" if done else "idle", done

    @cached_property
    def writers(self) -> list[Attempt]:
        """The attempts that began to write a round's output, each to its own temporary file."""
        return [
            one for one in self.attempts if one.reducing is not None or not self.reducers[one.round]
        ]

    @property
    def wasted(self) -> float:
        """The seconds for which slots were held by attempts that came to nothing."""
        return round(sum(one.end - one.start for one in self.attempts if one.cause), 3)

    @property
    def counters(self) -> dict[str, int]:
        """Hadoop's JobCounter. It counts a retried map as not local, wherever it runs."""
        counted = Counter[str]()
        for attempt in self.attempts:
            kind = f"{attempt.task.kind.upper()}S"
            counted[f"TOTAL_LAUNCHED_{kind}"] += 1
            counted[f"NUM_{attempt.outcome.upper()}_{kind}"] += 1
            if attempt.locality:
                # To a new master, each of its maps is a first try.
                is_retry = attempt.again not in (None, "master-died", "forgotten")
                counted[_BY_LOCALITY["remote" if is_retry else attempt.locality]] += 1
        totals = ("TOTAL_LAUNCHED", "NUM_FAILED", "NUM_KILLED")
        names = [f"{total}_{kind}" for total in totals for kind in ("MAPS", "REDUCES")]
        return {name: counted[name] for name in (*names, *_BY_LOCALITY.values())}


_BY_LOCALITY = {"local": "DATA_LOCAL_MAPS", "rack": "RACK_LOCAL_MAPS", "remote": "OTHER_LOCAL_MAPS"}
