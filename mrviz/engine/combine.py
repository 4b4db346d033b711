"""The combiner is a reducer that runs inside a map task, so that fewer pairs cross the network."""

from collections.abc import Sequence
from contextlib import closing

from mrviz.engine.failures import failing_in
from mrviz.engine.job import LoadedJob
from mrviz.engine.order import Order
from mrviz.engine.pair_types import check_combined_types
from mrviz.engine.reduce import call_for_groups, identity
from mrviz.model.call_id import CallId
from mrviz.model.failure import Task
from mrviz.model.trace import Segment, Trace

MIN_SPILLS_TO_COMBINE_AGAIN = 3  # mapreduce.map.combine.minspills


@failing_in("combine")
def combine_stage(job: LoadedJob, trace: Trace, order: Order) -> None:
    """From `trace.spills` to `trace.combined`."""
    stage_start = len(trace.pairs)
    for n, segments in enumerate(trace.spills):
        if trace.combiner:
            _combine_task(job, order, "combine", n, segments, stage_start, into=trace.combined)
        else:
            trace.combined.append(segments)


@failing_in("combine-again")
def combine_again_stage(job: LoadedJob, trace: Trace, order: Order) -> None:
    """From `trace.merged_spills` to `trace.segments`."""
    stage_start = len(trace.pairs)
    for n, segments in enumerate(trace.merged_spills):
        if trace.combiner and trace.spill_count(n) >= MIN_SPILLS_TO_COMBINE_AGAIN:
            _combine_task(
                job, order, "combine-again", n, segments, stage_start, into=trace.segments
            )
        else:
            trace.segments.append(segments)


def _combine_task(
    job: LoadedJob,
    order: Order,
    step: str,
    n: int,
    segments: list[Segment],
    stage_start: int,
    into: list[list[Segment]],
) -> None:
    """Replace each segment of map task `n` with what the combiner writes for its groups.

    As in Hadoop, that is not sorted again.
    """
    trace, combined = job.trace, list[Segment]()
    task, name = trace.map_task(n), trace.combiner or ""
    groups = [_group_ends(segment, order, task) for segment in segments]
    context = job.context(name, stage_start, trace.splits[n].file)
    with job.environment(task, trace.splits[n]), closing(context):
        code = job.task_code(name, task, identity)
        into.append(combined)
        for index, (segment, ends) in enumerate(zip(segments, groups)):
            context.first_call = CallId(trace.index, step, n, index)
            calls, failed = call_for_groups(job, code, task, segment.pairs, ends, context)
            combined.append(Segment(segment.partition, segment.spill, calls.outputs, calls))
            if failed:
                raise failed
    check_combined_types(job, task, [segment.calls for segment in combined if segment.calls])


def _group_ends(segment: Segment, order: Order, task: Task) -> Sequence[int]:
    if order.combiner_group is order.sort and segment.key_ends:  # the sort has found the groups
        return segment.key_ends
    return order.combiner_group.group_ends(segment.pairs, task)
