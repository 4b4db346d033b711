"""Which machines hold each block (BlockPlacementPolicyDefault). Here a block is one split."""

from collections.abc import Sequence

from mrviz.cluster.timeline import Attempt
from mrviz.model.cluster import Cluster


def replicas(cluster: Cluster, writer: int, alive: Sequence[int], turn: int) -> tuple[int, ...]:
    """Pick a block's machines: the writer, one in another rack, and a third in that rack.

    Hadoop picks among the machines that qualify at random. Here, they take turns.
    """
    homes = [writer]
    while len(homes) < cluster.replicas and (free := [m for m in alive if m not in homes]):
        racks = [cluster.rack_of(home) for home in homes]
        wanted = [m for m in free if (cluster.rack_of(m) == racks[-1]) == (len(homes) == 2)]
        others = wanted if wanted and len(homes) < 3 else free
        after = sorted(others, key=lambda machine: (machine <= homes[-1], machine))
        homes.append(after[turn % len(after)])
    return tuple(homes)


def written_block(cluster: Cluster, writer: Attempt, turn: int) -> tuple[int, ...]:
    """Place an attempt's part file. Its data passes through the machines in this order."""
    dead = {name for name, at in cluster.kill if at <= writer.end}
    alive = [machine for machine, name in enumerate(cluster.names) if name not in dead]
    return replicas(cluster, writer.machine, alive, turn)


def input_blocks(cluster: Cluster, count: int) -> list[tuple[int, ...]]:
    """Place the input's blocks as if each machine in turn wrote one, before any died."""
    machines = range(cluster.machines)
    kinds = range(min(count, cluster.machines**2))
    made = [replicas(cluster, n % len(machines), machines, n // len(machines)) for n in kinds]
    return [made[n % len(made)] for n in range(count)]
