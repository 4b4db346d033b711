"""Shuffle the segments to the reducers, merge them, and call the reducer for each group."""

from collections.abc import Iterator, Sequence

from mrviz.engine.comparators import Comparator, Ties
from mrviz.engine.sort import group_ends, merge
from mrviz.engine.tasks import Tasks
from mrviz.engine.trace import Calls, JobFailed, Run, Trace
from mrviz.engine.writables import SEGMENT_TRAILER, total_size


def segment_sizes(trace: Trace, segments: list[Run]) -> list[int]:
    """The bytes that each reducer fetches from one map task. It fetches empty segments too."""
    sizes = [SEGMENT_TRAILER] * trace.scenario.settings.reducers
    for segment in segments:
        keys, values = trace.pairs.keys_of(segment.pairs), trace.pairs.values_of(segment.pairs)
        sizes[segment.partition] += total_size(keys, trace.key_type, framed=True)
        sizes[segment.partition] += total_size(values, trace.value_type, framed=True)
    return sizes


def shuffle_stage(trace: Trace, order: Comparator, ties: Ties) -> Iterator[Sequence[int]]:
    fetched: list[list[Run]] = [[] for _ in range(trace.scenario.settings.reducers)]
    for segments in trace.segments:
        for segment in segments:
            fetched[segment.partition].append(segment)
    for partition, segments in enumerate(fetched):
        yield merge(f"reducer {partition}", segments, order, ties)


def reduce_stage(tasks: Tasks, grouping: Comparator) -> Iterator[Calls]:
    for partition, pairs in enumerate(tasks.trace.merged):
        task = f"reducer {partition}"
        ends = group_ends(task, pairs, grouping)
        made, failure = tasks.reduce_with("reduce", task, "reducer", "", pairs, ends)
        yield made
        if failure:
            raise JobFailed(failure)
