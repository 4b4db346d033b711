"""The facts that a lesson can read about the blocks of a cluster, in the job's last round."""

from collections.abc import Callable

from mrviz.cluster.blocks import written_block
from mrviz.cluster.name_node import NameNode
from mrviz.cluster.timeline import Timeline


def _name_node(run: Timeline) -> NameNode:
    return NameNode(run.cluster, run.blocks[-1])


def _far_sources(run: Timeline) -> str:
    """The machines whose replicas are read from another machine, in order of time."""
    node, last = _name_node(run), len(run.starts) - 1
    far = (a for a in run.attempts if a.round == last and a.locality in ("rack", "remote"))
    sources = (node.nearest(one.task.number, one.machine, one.start) for one in far)
    return ", ".join(run.cluster.names[one] for one in sources if one is not None) or "nothing"


def _pipeline(run: Timeline) -> tuple[int, ...]:
    """The machines that the first part file is written to, in order."""
    done = [a for a in run.attempts if a.round == len(run.starts) - 1 and a.outcome == "succeeded"]
    writer = min(done, key=lambda a: (a.task.kind == "map", a.task.number), default=None)
    return written_block(run.cluster, writer, 0) if writer else ()


def _new_replicas(run: Timeline) -> int:
    copies = (copy for each in _name_node(run).copies.values() for copy in each)
    return sum(copy.arrives and copy.end <= run.seconds for copy in copies)


def _rescued(run: Timeline) -> int:
    """Count the blocks that are left, at the end, only on machines that got a new replica."""
    node = _name_node(run)
    left = ((node.holders(block, run.seconds), first) for block, first in enumerate(node.blocks))
    return sum(bool(holders) and set(holders).isdisjoint(first) for holders, first in left)


OF_THE_BLOCKS: dict[str, Callable[[Timeline], object]] = {
    "read-from": _far_sources,
    "other-rack-reads": lambda run: sum(a.locality == "remote" for a in run.attempts),
    "pipeline": lambda run: ", ".join(run.cluster.names[one] for one in _pipeline(run)),
    "pipeline-racks": lambda run: len(set(map(run.cluster.rack_of, _pipeline(run)))),
    "new-replicas": _new_replicas,
    "rescued-blocks": _rescued,
}
