"""The sentences that a timeline's captions have about new replicas."""

from collections.abc import Iterator

from mrviz.cluster.name_node import NameNode
from mrviz.cluster.timeline import Timeline


def replica_events(timeline: Timeline) -> Iterator[tuple[float, str, str]]:
    """The time, the kind and the sentence of each, for the blocks that the running round reads."""
    if not timeline.cluster.new_replicas:
        return
    names, ends = timeline.cluster.names, [*timeline.starts[1:], timeline.seconds]
    for blocks, start, end in zip(timeline.blocks, timeline.starts, ends):
        by_block = NameNode(timeline.cluster, blocks).copies
        for copy in (copy for block in sorted(by_block) for copy in by_block[block]):
            block, source, target = f"block {copy.block}", names[copy.source], names[copy.target]
            if start <= copy.start < end:
                said = f"The name node has {source} copy {block} to {target}."
                yield copy.start, "replicate", said
            if start <= copy.end < end and copy.arrives:
                yield copy.end, "replicated", f"{target} now holds a new replica of {block}."
            elif start <= copy.end < end:
                said = f"The copy of {block} from {source} to {target} fails, as one of them died."
                yield copy.end, "not-replicated", said
