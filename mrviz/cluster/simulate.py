"""A job's rounds on a cluster, one after another. The same input always gives the same timeline."""

from collections.abc import Sequence

from mrviz.cluster.blocks import input_blocks, written_block
from mrviz.cluster.job_master import JobMaster
from mrviz.cluster.timeline import Timeline
from mrviz.cluster.workload import Workload
from mrviz.model.cluster import Cluster

Blocks = list[tuple[int, ...]]  # for each map task, the machines that hold its block


def simulate(
    rounds: Sequence[Workload], cluster: Cluster, blocks: Blocks | None = None
) -> Timeline:
    """Simulate the rounds on a cluster. `blocks` overrides where the input is stored."""
    masters: list[JobMaster] = []
    for index, work in enumerate(rounds):
        now = masters[-1].now if masters else 0
        homes = _written(work, masters) or blocks or input_blocks(cluster, len(work.maps))
        masters.append(master := JobMaster(cluster, work, homes, index, now))
        master.run()
        if master.failure:
            break
    return Timeline(
        cluster,
        [attempt for master in masters for attempt in master.attempts],
        [master.began for master in masters],
        [list(master.blocks) for master in masters],
        [len(master.work.reducers) for master in masters],
        masters[-1].now,
        masters[-1].failure,
    )


def _written(work: Workload, masters: list[JobMaster]) -> Blocks:
    """Place an earlier round's output in HDFS, with each first replica where it was written."""
    blocks = []
    for number, (index, task) in sorted(work.written_by.items()):
        master = masters[index]
        writer = master.done[task.kind][task.number]
        blocks.append(written_block(master.cluster, writer, number))
    return blocks
