"""An attempt while it runs: when it will finish, and how far it has come."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field

from mrviz.cluster.timeline import Attempt
from mrviz.cluster.workload import Reducing


@dataclass(eq=False, slots=True)
class Running:
    attempt: Attempt
    due: float = math.inf  # when it will finish, as far as that is known
    died: float = math.inf  # when its machine or the master dies, after which it gets no further

    def progress(self, now: float) -> float:
        start = self.attempt.start
        return (min(now, self.died) - start) / (self.due - start)

    def expected_end(self, now: float) -> float | None:
        """LegacyTaskRuntimeEstimator: the rest will go as fast as it has gone so far."""
        start, done = self.attempt.start, self.progress(now)
        return round(start + (now - start) / done, 6) if done else None


@dataclass(eq=False, slots=True)
class RunningReducer(Running):
    """A reducer that fetches each map's output in turn, and then merges and reduces."""

    work: Reducing = field(kw_only=True)
    slowdown: float = field(kw_only=True)
    maps: int = field(kw_only=True)
    fetched: dict[int, float] = field(default_factory=dict)  # when each map's output is in
    busy_until: float = 0

    def fetch(self, source: Attempt, now: float) -> None:
        if (map_task := source.task.number) in self.fetched:
            return
        self.attempt.sources[map_task] = source
        seconds = self.work.fetch * self.work.shares.get(map_task, 0) * self.slowdown
        self.fetched[map_task] = self.busy_until = max(self.busy_until, now) + seconds
        if len(self.fetched) == self.maps:
            attempt = self.attempt
            attempt.merging = max(now, math.ceil(self.busy_until - 1e-6))
            attempt.reducing = attempt.merging + math.ceil(self.work.merge * self.slowdown)
            self.due = attempt.reducing + math.ceil(self.work.reduce * self.slowdown)

    def lose(self, map_tasks: list[int], now: float) -> None:
        """Drop the unfinished fetches from these map tasks, whose machine has died."""
        for task in map_tasks:
            if self.fetched.get(task, now) > now:
                del self.fetched[task]
                self.attempt.merging = self.attempt.reducing = None
                self.due, self.busy_until = math.inf, max(self.fetched.values(), default=now)

    def progress(self, now: float) -> float:
        """Fetching, merging and reducing each count as a third."""
        now, merging, reducing = min(now, self.died), self.attempt.merging, self.attempt.reducing
        if merging is None or reducing is None or now < merging:
            return bisect_right(list(self.fetched.values()), now) / self.maps / 3
        if now < reducing:
            return (1 + (now - merging) / (reducing - merging)) / 3
        return (2 + (now - reducing) / (self.due - reducing)) / 3
