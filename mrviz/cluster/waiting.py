"""The map tasks that wait for a slot, and which of them a machine should get."""

from collections import defaultdict, deque
from collections.abc import Mapping

from mrviz.model.cluster import Cluster

NEAREST_FIRST = ("local", "rack", "remote")


class WaitingMaps:
    """The map tasks that have not started yet, queued by machine, by rack, and all together."""

    def __init__(self, cluster: Cluster, blocks: Mapping[int, tuple[int, ...]]) -> None:
        """`blocks` has the machines that hold each task's block."""
        self._cluster, self._left = cluster, set(blocks)
        self._queues: dict[tuple[str, int], deque[int]] = defaultdict(deque)
        for task, homes in blocks.items():
            for name in {
                self._name(locality, home) for locality in NEAREST_FIRST for home in homes
            }:
                self._queues[name].append(task)

    def __len__(self) -> int:
        return len(self._left)

    def _name(self, locality: str, machine: int) -> tuple[str, int]:
        return locality, {"local": machine, "rack": self._cluster.rack_of(machine)}.get(locality, 0)

    def take(self, locality: str, machine: int) -> int | None:
        """Remove and return the first task whose block has this locality for the machine."""
        queue = self._queues[self._name(locality, machine)]
        while queue:
            if (task := queue.popleft()) in self._left:
                self._left.remove(task)
                return task
        return None
