"""Simulates one round as Hadoop's application master does: it places tasks, and retries them.

At each moment it handles finishes, then deaths, then placements, and then speculation.
heartbeats.py says when it hears of a death, and when it is dead itself.
"""

import math
from bisect import insort
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from typing import Literal

from mrviz.cluster import speculation
from mrviz.cluster.heartbeats import heartbeats, outage
from mrviz.cluster.name_node import NameNode
from mrviz.cluster.progress import Running, RunningReducer
from mrviz.cluster.timeline import MOST_FAILURES, Attempt, Cause, Locality
from mrviz.cluster.waiting import NEAREST_FIRST, WaitingMaps
from mrviz.cluster.workload import Workload
from mrviz.model.cluster import Cluster
from mrviz.model.failure import Task

_MOST_FOR_REDUCERS = 0.5  # of the slots, while maps wait: job.reduce.rampup.limit
_MOST_PREEMPTED = 0.5  # of the slots, at one time: job.reduce.preemption.limit
_SCAN_DIVISOR = 500  # the gap between scans for stragglers grows by 1 s every so many seconds
_SECONDS_TO_FAIL = 1  # for a map to find that its block is gone


class JobMaster:
    def __init__(
        self,
        cluster: Cluster,
        work: Workload,
        blocks: Sequence[tuple[int, ...]],
        round: int,
        now: float,
    ) -> None:
        self.cluster, self.work, self.blocks, self.round = cluster, work, blocks, round
        self.now = self.began = self.next_scan = now
        self.heartbeats, self.outage = heartbeats(cluster), outage(cluster)
        self.dies = [beats.stop for beats in self.heartbeats]
        self.slowdown = [dict(cluster.slow).get(name, 1) for name in cluster.names]
        self.free = {
            machine: list(range(cluster.slots))
            for machine, beats in enumerate(self.heartbeats)
            if now < min(beats.stop, beats.given_up)
        }
        self.attempts: list[Attempt] = []
        self.running: dict[Task, list[Running]] = {}
        self.done: dict[str, dict[int, Attempt]] = {"map": {}, "reduce": {}}
        self.tasks = {"map": len(work.maps), "reduce": len(work.reducers)}
        self.name_node = NameNode(cluster, blocks)
        self.last_cause: dict[Task, Cause] = {}
        self.failure: Literal["no-replica", "no-machine"] | None = None
        self._queue_all()

    def _queue_all(self) -> None:
        """Queue each task that is not done, as a master does when it starts."""
        maps, reducers = (
            [n for n in range(self.tasks[kind]) if n not in done]
            for kind, done in self.done.items()
        )
        # A job asks where its blocks are only once, when it starts.
        homes = {block: self.name_node.ever_held(block, self.began) for block in maps}
        self.new_maps, self.new_reducers = WaitingMaps(self.cluster, homes), deque(reducers)
        self.retries = deque[int]()
        self.failures = Counter[Task]()
        self.reducers_may_start = False

    def run(self) -> None:
        while True:
            self._finish()
            if not self._is_over():
                self._take_deaths()
            if self._is_over():
                break
            if not self.outage.start <= self.now < self.outage.end:
                self._preempt()
                self._assign_tasks()
                self._speculate()
            self.now = self._next_moment()
        for one in list(self._all()):
            self._stop(one, "job-ended")

    def _is_over(self) -> bool:
        last = "reduce" if self.work.reducers else "map"
        return bool(self.failure) or len(self.done[last]) == self.tasks[last]

    def _all(self) -> Iterator[Running]:
        return (one for attempts in self.running.values() for one in attempts)

    def _reducers(self) -> list[RunningReducer]:
        return [one for one in self._all() if isinstance(one, RunningReducer)]

    def _next_moment(self) -> float:
        moments = [one.due for one in self._all() if one.due <= one.died]
        moments += [*self.dies, *(beats.given_up for beats in self.heartbeats), *self.outage]
        if self.cluster.speculation and any(map(self._may_speculate, self.done)):
            step = 1 + int(self.now - self.began) // _SCAN_DIVISOR
            moments.append(max(self.next_scan, math.floor(self.now) + step))
        return min(moment for moment in moments if moment > self.now)

    # Finishes.

    def _finish(self) -> None:
        ending = [one for one in self._all() if one.due == self.now <= one.died]
        reducers = self._reducers() if ending else []
        for one in ending:
            task = one.attempt.task
            if one not in self.running.get(task, ()):  # its copy ended at the same moment
                continue
            if task.kind == "map" and not self._has_replica(
                task.number, self.now - _SECONDS_TO_FAIL / 2
            ):
                self._stop(one, "no-replica")
                continue
            self.done[task.kind][task.number] = one.attempt
            for other in list(self.running[task]):
                self._stop(other, None if other is one else "outrun")
            for reducer in reducers if task.kind == "map" else ():
                reducer.fetch(one.attempt, self.now)

    def _stop(self, one: Running, cause: Cause | None) -> None:
        attempt, task = one.attempt, one.attempt.task
        attempt.end = attempt.decided = self.now
        attempt.cause, attempt.finished = cause, cause is None
        reached = min(self.now, one.died)
        if cause and attempt.merging is not None and attempt.merging >= reached:
            attempt.merging = None
        if cause and attempt.reducing is not None and attempt.reducing >= reached:
            attempt.reducing = None
        self.running[task].remove(one)
        if attempt.machine in self.free:
            insort(self.free[attempt.machine], attempt.slot)
        if cause == "no-replica":
            self.failures[task] += 1
            if self.failures[task] == MOST_FAILURES:
                self.failure = "no-replica"
        if not self.running[task]:
            del self.running[task]
            if cause and task.number not in self.done[task.kind]:
                self._queue_again(task, cause)

    def _queue_again(self, task: Task, cause: Cause) -> None:
        self.last_cause[task] = cause
        (self.retries if task.kind == "map" else self.new_reducers).append(task.number)

    # Deaths.

    def _take_deaths(self) -> None:
        if self.now == self.outage.end:
            self._restart()
        for machine, beats in enumerate(self.heartbeats):
            if self.now not in (beats.stop, beats.given_up):
                continue
            self.free.pop(machine, None)
            outputs = [n for n, one in self.done["map"].items() if one.machine == machine]
            if self.now == beats.stop:
                self._cut_off(outputs)
            if self.now == beats.given_up:
                for one in [one for one in self._all() if one.attempt.machine == machine]:
                    self._stop(one, "given-up" if beats.is_mistaken else "machine-died")
                # With no reducers, a map's output is in HDFS. Otherwise it was on the machine.
                for number in outputs if self.work.reducers else ():
                    self._discard(self.done["map"][number], "output-lost")
        if self.now == self.outage.start:  # no attempt can finish without the master's consent
            for one in self._all():
                one.died = min(one.died, self.now)
        if all(beats.given_up <= self.now for beats in self.heartbeats):
            self.failure = "no-machine"

    def _restart(self) -> None:
        """Start as a new master, which knows at most the tasks that were done (MRAppMaster)."""
        for one in list(self._all()):
            self._stop(one, "master-died")
        if not self.cluster.recovery:
            for attempt in [one for done in self.done.values() for one in done.values()]:
                self._discard(attempt, "forgotten")
        self._queue_all()

    def _discard(self, finished: Attempt, cause: Cause) -> None:
        del self.done[finished.task.kind][finished.task.number]
        finished.cause, finished.decided = cause, self.now
        self._queue_again(finished.task, cause)

    def _cut_off(self, outputs: list[int]) -> None:
        """Stop all reading from a machine that has just died, before its death is noticed."""
        for one in self._all():
            if isinstance(one, RunningReducer):
                one.lose(outputs, self.now)
            elif self.now < one.died and not self._has_replica(one.attempt.task.number, self.now):
                one.due = min(one.due, self.now + _SECONDS_TO_FAIL)

    def _has_replica(self, block: int, at: float) -> bool:
        return bool(self.name_node.holders(block, at))

    # Placements.

    def _preempt(self) -> None:
        """Kill reducers that hold every slot, or they would wait for ever for a map that has none.

        As in RMContainerAllocator.preemptReducer, one is killed for each map that waits, up to half
        of the slots. A map on a dead machine counts as running until the death is noticed.
        """
        waiting = len(self.retries) + len(self.new_maps)
        if not waiting or any(self.free.values()) or any(t.kind == "map" for t in self.running):
            return
        alive = [one for one in self._reducers() if one.attempt.machine in self.free]
        alive.sort(key=lambda one: (one.progress(self.now), one.attempt.start))
        for one in alive[: min(waiting, math.ceil(_MOST_PREEMPTED * len(alive)))]:
            self._stop(one, "preempted")

    def _assign_tasks(self) -> None:
        while self.retries and (machine := self._emptiest()) is not None:
            self._start(Task("map", self.retries.popleft()), machine)
        for _ in range(self._reducers_to_admit()):
            if self.new_reducers and (machine := self._emptiest()) is not None:
                self._start(Task("reduce", self.new_reducers.popleft()), machine)
        for locality in NEAREST_FIRST:
            # One slot of each machine at a time, so that the tasks spread.
            candidates = [machine for machine, slots in self.free.items() if slots]
            while candidates and self.new_maps:
                candidates = [
                    machine for machine in candidates if self._start_a_map(locality, machine)
                ]

    def _start_a_map(self, locality: str, machine: int) -> bool:
        number = self.new_maps.take(locality, machine) if self.free[machine] else None
        if number is not None:
            self._start(Task("map", number), machine)
        return number is not None

    def _emptiest(self) -> int | None:
        open_ones = (machine for machine, slots in self.free.items() if slots)
        return max(open_ones, key=lambda machine: len(self.free[machine]), default=None)

    def _reducers_to_admit(self) -> int:
        """Count the reducers that may start now, by Hadoop's slow start.

        While maps wait, the reducers' share of the slots follows the maps' progress.
        """
        finished, maps = len(self.done["map"]), len(self.work.maps)
        self.reducers_may_start |= finished >= math.ceil(round(self.cluster.slow_start * maps, 6))
        if not (self.reducers_may_start and self.new_reducers):
            return 0
        if not (waiting := len(self.new_maps) + len(self.retries)):
            return len(self.new_reducers)
        slots, idle = len(self.free) * self.cluster.slots, sum(map(len, self.free.values()))
        share = int(slots * min(finished / maps, _MOST_FOR_REDUCERS))
        return max(share - len(self._reducers()), idle - waiting)

    def _start(self, task: Task, machine: int) -> Attempt:
        attempt = Attempt(task, self.round, machine, self.free[machine].pop(0), self.now)
        attempt.again = None if task in self.running else self.last_cause.get(task)
        slowdown, dies = self.slowdown[machine], self.dies[machine]
        if task.kind == "map":
            attempt.locality = self._locality(task.number, machine)
            seconds = self.work.maps[task.number] * self.work.reading.get(attempt.locality, 1)
            readable = self._has_replica(task.number, self.now)
            length = math.ceil(round(seconds * slowdown, 6)) if readable else _SECONDS_TO_FAIL
            one = Running(attempt, self.now + length, dies)
        else:
            work, maps = self.work.reducers[task.number], len(self.work.maps)
            one = reducer = RunningReducer(
                attempt, died=dies, work=work, slowdown=slowdown, maps=maps
            )
            for source in self.done["map"].values():
                if self.dies[source.machine] > self.now:
                    reducer.fetch(source, self.now)
        self.running.setdefault(task, []).append(one)
        self.attempts.append(attempt)
        return attempt

    def _locality(self, block: int, machine: int) -> Locality:
        homes = self.name_node.holders(block, self.now)
        if machine in homes:
            return "local"
        racks = map(self.cluster.rack_of, homes)
        return "rack" if self.cluster.rack_of(machine) in racks else "remote"

    # Speculation.

    def _may_speculate(self, kind: str) -> bool:
        waiting = (self.retries or self.new_maps) if kind == "map" else self.new_reducers
        has_begun = speculation.has_begun(len(self.done[kind]), self.tasks[kind])
        return has_begun and not waiting and any(self.free.values())

    def _speculate(self) -> None:
        if not self.cluster.speculation or self.now < self.next_scan:
            return
        for kind in filter(self._may_speculate, self.done):
            peers = [attempts for task, attempts in self.running.items() if task.kind == kind]
            finished = self.done[kind].values()
            found = speculation.straggler(peers, finished, self.tasks[kind], self.now)
            if found:
                slow, expected = found
                copy = self._start(slow.task, self._machine_for_a_copy(slow))
                copy.speculative, copy.expected = True, expected
                self.next_scan = self.now + speculation.AFTER_A_COPY

    def _machine_for_a_copy(self, slow: Attempt) -> int:
        """Choose the free slot that is nearest to a map's block, as a new map would.

        Among machines that are equally near, and for a reducer, the slow attempt's own comes last.
        """

        def rank(machine: int) -> tuple[int, bool, int]:
            is_map = slow.task.kind == "map"
            locality = self._locality(slow.task.number, machine) if is_map else "local"
            return NEAREST_FIRST.index(locality), machine == slow.machine, -len(self.free[machine])

        return min((machine for machine, slots in self.free.items() if slots), key=rank)
