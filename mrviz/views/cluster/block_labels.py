"""The label that says which blocks a machine holds, and how it changes with the time."""

import math
from collections import defaultdict

from mrviz.cluster.name_node import NameNode
from mrviz.cluster.timeline import Timeline
from mrviz.views.words import plural

_MOST_BLOCKS = 6


def block_labels(timeline: Timeline, stop: float | None) -> list[list[tuple[float, str]]]:
    """For each machine, its labels with their times. They are about the running round's input."""
    labels: list[dict[float, str]] = [{} for _ in timeline.cluster.names]
    ends = [*timeline.starts[1:], math.inf]
    for blocks, start, end in zip(timeline.blocks, timeline.starts, ends):
        node, held = NameNode(timeline.cluster, blocks), defaultdict(list)
        for block in range(len(blocks)):
            for machine in node.ever_held(block, start):
                held[machine].append(block)
        for machine, by_time in enumerate(labels):
            by_time[start] = _in_words(held[machine])
        copies = (copy for each in node.copies.values() for copy in each if copy.arrives)
        for copy in sorted(copies, key=lambda copy: copy.end):
            if start < copy.end < end:
                held[copy.target].append(copy.block)
                labels[copy.target][copy.end] = _in_words(held[copy.target])
    return [[one for one in each.items() if stop is None or one[0] <= stop] for each in labels]


def _in_words(blocks: list[int]) -> str:
    if not 0 < len(blocks) <= _MOST_BLOCKS:
        return plural(len(blocks), "block") if blocks else "no block"
    return f"{'blocks' if len(blocks) > 1 else 'block'} {' '.join(map(str, sorted(blocks)))}"
