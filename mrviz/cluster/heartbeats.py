"""When the master gives up on each machine, and when it is dead itself.

Both follow from the cluster alone. Machines are known by their numbers, and infinity means never.
"""

import math
from typing import NamedTuple

from mrviz.model.cluster import USUAL_TIMEOUT, Cluster


class Heartbeats(NamedTuple):
    """One machine's heartbeats, and what the master makes of them."""

    gap: float  # the seconds from one to the next
    stop: float  # the machine's time of death
    given_up: float  # when the master counts it as dead
    is_mistaken: bool  # whether that is only because it is slow


class Outage(NamedTuple):
    """The time from the master's death until a new master starts."""

    start: float
    end: float


def outage(cluster: Cluster) -> Outage:
    start = math.inf if cluster.master_dies is None else cluster.master_dies
    return Outage(start, start + cluster.timeout)


def heartbeats(cluster: Cluster) -> list[Heartbeats]:
    return [_of_one_machine(cluster, name) for name in cluster.names]


def _of_one_machine(cluster: Cluster, name: str) -> Heartbeats:
    # A slow machine's heartbeats are slow too, but never too slow for the usual timeout.
    gap = min(dict(cluster.slow).get(name, 1), USUAL_TIMEOUT)
    dies = dict(cluster.kill).get(name, math.inf)
    # As in AbstractLivelinessMonitor, a heartbeat that comes just at the timeout is in time.
    is_mistaken = cluster.timeout < min(gap, dies)
    expires = cluster.timeout + (0 if is_mistaken else dies)
    down = outage(cluster)
    return Heartbeats(
        gap, dies, down.end if down.start < expires < down.end else expires, is_mistaken
    )
