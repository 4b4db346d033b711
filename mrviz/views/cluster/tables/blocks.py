"""The name node's table of blocks, with the latest read, write or copy of each.

A round's table has the blocks that it reads. The last round's also has the job's part files.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mrviz.cluster.blocks import written_block
from mrviz.cluster.name_node import SILENCE, NameNode
from mrviz.cluster.timeline import Attempt, Timeline
from mrviz.model.failure import Task
from mrviz.model.trace import Trace, rounds_of, writers
from mrviz.views.cluster.tables.timed import AT_FIRST, Change, Contents, Note, Tone
from mrviz.views.words import plural

_COLUMNS = ("Block", "Replicas", "Latest use")
_MOST_NAMES = 6
_MOST_COUNTED = 20_000  # blocks, over all the notes. A large job gets fewer notes


class Use(NamedTuple):
    """A read, a write or a copy of a block, with what its row says during it and after it."""

    start: float
    end: float
    during: str
    after: str


def contents(trace: Trace, timeline: Timeline, round: int) -> Contents:
    inputs = NameNode(timeline.cluster, timeline.blocks[round])
    return Contents(_COLUMNS, _rows(trace, timeline, round, inputs), _notes(inputs))


def _rows(
    trace: Trace, timeline: Timeline, round: int, inputs: NameNode
) -> Iterator[Iterator[Change]]:
    cluster, run = timeline.cluster, rounds_of(trace)[round]
    for block in range(len(inputs.blocks)):
        readers = timeline.by_task.get((round, Task("map", block)), [])
        reads = [use for reader in readers for use in _reads(inputs, block, reader)]
        yield _row(inputs, block, f"block {block}", [Use(AT_FIRST, AT_FIRST, "", ""), *reads])
    if run is not rounds_of(trace)[-1]:
        return
    committed = {
        file: one
        for file, (task, _) in writers(run).items()
        for one in timeline.by_task.get((round, task), [])
        if one.outcome == "succeeded"
    }
    pipelines = [written_block(cluster, one, one.task.number) for one in committed.values()]
    outputs = NameNode(cluster, pipelines)
    for block, (file, writer) in enumerate(committed.items()):
        path = _names(outputs, pipelines[block], " → ")
        yield _row(outputs, block, file, [Use(writer.end, writer.end, "", f"written {path}")])


def _reads(node: NameNode, block: int, reader: Attempt) -> Iterator[Use]:
    """What one attempt reads. If that replica's machine dies, it turns to the next nearest."""
    names, machine = node.cluster.names, reader.machine
    name, end = names[machine], min(reader.end, node.dies[machine])
    times = [reader.start, *sorted({at for at in node.dies if reader.start < at < end}), end]
    for start, stop in pairwise(times):
        source = node.nearest(block, machine, start)
        if source is None:
            yield Use(start, stop, f"{name} finds none", f"{name} found none")
        else:
            which = "its own" if source == machine else f"from {names[source]}"
            after = f"{name} read {which}" if reader.finished else f"{name} stopped reading"
            yield Use(start, stop, f"{name} reads {which}", after)


def _copies(node: NameNode, block: int) -> Iterator[Use]:
    for copy in node.copies.get(block, ()):
        path = _names(node, (copy.source, copy.target), " → ")
        after = f"copied {path}" if copy.arrives else "copy failed"
        yield Use(copy.start, copy.end, f"copying {path}", after)


def _row(node: NameNode, block: int, name: str, uses: list[Use]) -> Iterator[Change]:
    """A block's row, from its first use on. It is marked while the block has too few replicas."""
    first, uses = uses[0].start, [*uses, *_copies(node, block)]
    notices = (node.dies[machine] + SILENCE for machine in node.ever_held(block))
    times = {at for at in notices if first <= at < math.inf}
    for time in times.union(*((use.start, use.end) for use in uses)):
        # A use that is under way comes before one that has ended.
        begun = (use for use in uses if use.start <= time)
        latest = max(begun, key=lambda use: (min(use.end, time), use.end > time, use.start))
        is_busy, listed = time < latest.end, node.listed(block, time)
        replicas = _names(node, sorted(listed), " ") or "none"
        tone: Tone = "bad" if len(listed) < len(node.blocks[block]) else "busy" if is_busy else ""
        yield Change(time, [name, replicas, latest.during if is_busy else latest.after], tone)


def _names(node: NameNode, machines: Sequence[int], between: str) -> str:
    names = [node.cluster.names[machine] for machine in machines]
    more = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    return between.join(names[:_MOST_NAMES]) + more


def _blocks_have(count: int) -> str:
    return plural(count, "input block has", "input blocks have")


def _notes(node: NameNode) -> Iterator[Note]:
    """Say what the name node knows of the input's blocks, whenever that changes."""
    yield Note(AT_FIRST, "What the name node knows of each block.")
    changes = {at + SILENCE for _, at in node.cluster.kill}
    ends = sorted({copy.end for copies in node.copies.values() for copy in copies})
    step = len(ends) * len(node.blocks) // _MOST_COUNTED + 1
    for time in sorted(changes.union(ends[::step], ends[-1:])):
        counts = [(len(node.listed(n, time)), len(at)) for n, at in enumerate(node.blocks)]
        if lost := sum(not now for now, _ in counts):
            yield Note(time, f"{_blocks_have(lost)} no replica left.", "bad")
        elif short := sum(now < at_first for now, at_first in counts):
            yield Note(time, f"{_blocks_have(short)} too few replicas.", "bad")
        else:
            yield Note(time, "Every input block has all its replicas.")
