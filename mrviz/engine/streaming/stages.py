"""The stages that start a script (PipeMapper and PipeReducer). The others are as for any job."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import accumulate, pairwise

from mrviz.engine import combine, reduce
from mrviz.engine import map as mapping
from mrviz.engine.failures import at_record, failing_in
from mrviz.engine.job import LoadedJob
from mrviz.engine.order import Order
from mrviz.engine.sort import most_pairs_to_spill, too_many_segments
from mrviz.engine.streaming.options import options_of
from mrviz.engine.streaming.task import Script, map_feed, mapper_script, pairs_feed
from mrviz.model.call_id import CallId
from mrviz.model.failure import JobFailed, Task
from mrviz.model.trace import Calls, Segment, Trace


@failing_in("map")
def map_stage(job: LoadedJob, trace: Trace) -> None:
    """The script gets each line of its split, with no offset."""
    if options_of(trace).has_identity_mapper:
        return mapping.map_stage(job, trace)
    script = mapper_script(job)
    with closing(script.run([map_feed(trace, split) for split in trace.splits])) as results:
        for n, (feed, ran) in enumerate(results):
            records = len(trace.splits[n].lines)
            try:
                written = script.take(
                    feed, ran, CallId(trace.index, "map", n), range(1, records + 1)
                )
            except JobFailed as failed:
                trace.mapped.append(Calls(range(records), range(1, records + 1), _none(trace), ()))
                reading = len(ran.printed_by_then or ()) - 1
                where = at_record(trace, n, reading) if 0 <= reading < records else {}
                raise JobFailed(replace(failed.failure, **where)) from None
            trace.mapped.append(_by_line(records, written, ran.printed, ran.printed_by_then))
            if len(trace.pairs) > most_pairs_to_spill(trace.scenario.settings, job.limits):
                raise too_many_segments(job.limits)


@failing_in("combine")
def combine_stage(job: LoadedJob, trace: Trace, order: Order) -> None:
    _combine(job, order, "combine", trace.spills, trace.combined, least_spills=1)


@failing_in("combine-again")
def combine_again_stage(job: LoadedJob, trace: Trace, order: Order) -> None:
    _combine(
        job,
        order,
        "combine-again",
        trace.merged_spills,
        trace.segments,
        combine.MIN_SPILLS_TO_COMBINE_AGAIN,
    )


def _combine(
    job: LoadedJob,
    order: Order,
    step: str,
    tasks: list[list[Segment]],
    into: list[list[Segment]],
    least_spills: int,
) -> None:
    """The script starts once for each segment. What it prints is not sorted again."""
    trace = job.trace
    due = [bool(trace.combiner) and trace.spill_count(n) >= least_spills for n in range(len(tasks))]
    feeds = [
        pairs_feed(trace, trace.map_task(n), segment.pairs)
        for n, segments in enumerate(tasks)
        for segment in (segments if due[n] else ())
    ]
    script = Script(job, trace.combiner or "")
    with closing(script.run(feeds)) as results:
        for n, segments in enumerate(tasks):
            into.append([] if due[n] else segments)
            for index, segment in enumerate(segments if due[n] else ()):
                ends = order.combiner_group.group_ends(segment.pairs, trace.map_task(n))
                written = script.take(*next(results), CallId(trace.index, step, n, index), ends)
                calls = _by_key(trace, segment.pairs, ends, written)
                into[-1].append(Segment(segment.partition, segment.spill, calls.outputs, calls))


@failing_in("reduce")
def reduce_stage(job: LoadedJob, trace: Trace, order: Order) -> None:
    """The script gets all its task's pairs as sorted lines. Nothing marks where a key ends."""
    if "reducer" not in trace.defined:
        return reduce.reduce_stage(job, trace, order)
    inputs, script = trace.reduce_inputs, Script(job, "reducer")
    feeds = [pairs_feed(trace, Task("reduce", n), pairs) for n, pairs in enumerate(inputs)]
    with closing(script.run(feeds)) as results:
        for pairs, (feed, ran) in zip(inputs, results):
            ends = order.group.group_ends(pairs, feed.task)
            trace.reduced.append(Calls(pairs, ends, _none(trace), ()))  # in case it has failed
            # Hadoop starts to listen only with the first pair. With none, it hears nothing.
            first = CallId(trace.index, "reduce", feed.task.number)
            written = script.take(feed, ran, first, ends, is_heard=bool(pairs))
            trace.reduced[-1] = _by_key(trace, pairs, ends, written)


# For the trace alone: where each printed pair came from, as far as that can be known.


def _none(trace: Trace) -> range:
    return range(len(trace.pairs), len(trace.pairs))


def _by_line(
    records: int, written: range, printed: bytes, printed_by_then: Sequence[int] | None
) -> Calls:
    """A pair belongs to the line that was last read. After the last, it belongs to the task."""
    ends = [0] * (records + 1)
    if printed_by_then is not None:
        starts = [0, *accumulate(map(len, printed.splitlines(keepends=True)))][:-1]
        ends = [bisect_left(starts, size) for size in printed_by_then]
        ends += [len(written)] * (records + 1 - len(ends))
    setup, rest = written[: ends[0]] or None, written[ends[-1] :] or None
    return Calls(range(records), range(1, records + 1), written, array("I", ends[1:]), setup, rest)


def _by_key(trace: Trace, pairs: Sequence[int], ends: Sequence[int], written: range) -> Calls:
    """If every pair has a group's key, in order, it belongs to that group. Or else to the task."""
    keys = trace.pairs.keys
    group_of = {str(keys[pairs[end - 1]]): n for n, end in enumerate(ends)}
    groups = [group_of.get(key, -1) for key in trace.pairs.keys_of(written)]
    if len(group_of) < len(ends) or any(a > b for a, b in pairwise([0, *groups])):
        return Calls(pairs, ends, written, array("I", [0] * len(ends)), cleanup=written or None)
    stops = (bisect_left(groups, n + 1) for n in range(len(ends)))
    return Calls(pairs, ends, written, array("I", stops))
