"""HDFS's name node: which machines hold each block, and the new replicas that it orders.

This depends only on where the blocks start and on when machines die, and not on the job's tasks.
So it is all worked out before the tasks are. Machines and blocks are known by their numbers.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from mrviz.model.cluster import Cluster

SILENCE = 5  # seconds until the name node counts a machine as dead. HDFS takes over ten minutes
COPY_SECONDS = 4


class Copy(NamedTuple):
    """One try at making a new replica."""

    block: int
    source: int
    target: int
    start: float
    end: float
    arrives: bool  # false if the source or the target dies before the end


class NameNode:
    def __init__(self, cluster: Cluster, blocks: Sequence[tuple[int, ...]]) -> None:
        """`blocks` has the machines that each block was written to."""
        self.cluster, self.blocks = cluster, blocks
        deaths = dict(cluster.kill)
        self.dies = [deaths.get(name, math.inf) for name in cluster.names]
        self.copies: dict[int, list[Copy]] = defaultdict(list)  # by block, in order of time
        if cluster.new_replicas and deaths:
            self._replicate()

    def ever_held(self, block: int, at: float = math.inf) -> tuple[int, ...]:
        """The machines that have had a replica by this time, dead or alive."""
        copies = self.copies.get(block, ())
        return (*self.blocks[block], *(c.target for c in copies if c.arrives and c.end <= at))

    def holders(self, block: int, at: float) -> list[int]:
        """The living machines from which the block can be read at this time."""
        return [machine for machine in self.ever_held(block, at) if self.dies[machine] > at]

    def listed(self, block: int, at: float) -> list[int]:
        """The machines in the name node's table. It hears of a death only after a silence."""
        return [m for m in self.ever_held(block, at) if self.dies[m] + SILENCE > at]

    def nearest(self, block: int, reader: int, at: float) -> int | None:
        """The replica that a machine reads: its own, else one in its rack, else any."""
        rack_of = self.cluster.rack_of
        return min(
            self.holders(block, at),
            key=lambda machine: (machine != reader, rack_of(machine) != rack_of(reader)),
            default=None,
        )

    def _replicate(self) -> None:
        """Copy each block that has too few replicas, starting with those that have the fewest."""
        notices = {at + SILENCE for at in self.dies if at < math.inf}
        moments = set(notices)
        sending: dict[int, Copy] = {}  # by source. A machine sends one block at a time
        # For each machine, a heap of the blocks that it could send, under their counts of replicas.
        queues: dict[int, list[tuple[int, int]]] = defaultdict(list)
        while moments:
            moments.remove(now := min(moments))
            ended = [sending.pop(m).block for m, copy in list(sending.items()) if copy.end == now]
            for block in range(len(self.blocks)) if now in notices else ended:
                if (count := len(self.listed(block, now))) < self.cluster.replicas:
                    for machine in self.holders(block, now):
                        heappush(queues[machine], (count, block))
            for source, queue in sorted(queues.items()):
                while queue and source not in sending and self.dies[source] > now:
                    count, block = heappop(queue)
                    if copy := self._order_copy(block, count, source, now):
                        sending[source] = copy
                        moments.add(copy.end)

    def _order_copy(self, block: int, count: int, source: int, now: float) -> Copy | None:
        """Start a copy of a block that was queued with `count` replicas, if it still needs one."""
        listed, copies = self.listed(block, now), self.copies[block]
        if len(listed) != count or (copies and copies[-1].end > now):
            return None
        target = self._target(block, listed, source, now)
        if target is None:
            return None
        end = now + COPY_SECONDS
        arrives = min(self.dies[source], self.dies[target]) >= end
        copies.append(Copy(block, source, target, now, end, arrives))
        return copies[-1]

    def _target(self, block: int, listed: list[int], source: int, now: float) -> int | None:
        """Pick the machine for a new replica (BlockPlacementPolicyDefault.chooseTargetInOrder).

        The second and the third replica go to another rack if the block is in only one. Otherwise
        the third goes to the source's rack. Hadoop picks at random. Here the machines take turns.
        """
        rack_of = self.cluster.rack_of
        free = [m for m, dies in enumerate(self.dies) if dies > now and m not in listed]
        is_in_one_rack = len(set(map(rack_of, listed))) == 1
        wanted = [m for m in free if (rack_of(m) != rack_of(source)) == is_in_one_rack]
        choices = wanted if wanted and len(listed) < 3 else free
        return choices[block % len(choices)] if choices else None
