"""Loads a job so that some of its map tasks run as later attempts, with other random numbers.

The job may run in the sandbox, so this module is built into the sandbox too.
"""

from dataclasses import dataclass

from mrviz.engine.job import LoadedJob
from mrviz.model.failure import Task
from mrviz.model.limits import Limits
from mrviz.model.trace import Trace


@dataclass(frozen=True)
class MapReruns:
    """Call it to load a job, as with `LoadedJob`."""

    earlier: tuple[int, ...]  # for each map task by number, how often it has run before

    def __call__(self, trace: Trace, limits: Limits) -> LoadedJob:
        return _RerunJob(trace, limits, self.earlier)


class _RerunJob(LoadedJob):
    def __init__(self, trace: Trace, limits: Limits, earlier: tuple[int, ...]) -> None:
        self._earlier = earlier
        super().__init__(trace, limits)

    def random_seed(self, task: Task | None) -> str:
        earlier = self._earlier[task.number] if task and task.kind == "map" else 0
        return self.seed_of_attempt(task, earlier)
