"""Each reduce task cuts its sorted pairs into groups, and calls the reducer once for each group."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import Any

from mrviz.engine.context import TaskContext
from mrviz.engine.copying import fresh
from mrviz.engine.failures import JOB_ERRORS, at_pairs, failing_in
from mrviz.engine.job import HOOKS, LoadedJob, TaskCode
from mrviz.engine.order import Order
from mrviz.engine.values import one_pass
from mrviz.model.call_id import CallId
from mrviz.model.failure import JobFailed, Task
from mrviz.model.trace import Calls, Pairs, Trace

Group = tuple[Any, Iterator[Any], int]  # its first key, its values, and how many they are


def reduce_task(code: TaskCode, groups: Iterable[Group], size: int, context: TaskContext) -> None:
    """Hadoop's Reducer.run. A combiner runs in this loop too."""
    setup, reducer, cleanup = code
    context.call_hook("setup", setup, size)
    for key, values, length in groups:
        context.key = key
        context.start_call(length)
        returned = reducer(key, values, context)
        context.end_call(returned)
    context.call_hook("cleanup", cleanup, size)


def groups_of(
    table: Pairs,
    pairs: Sequence[int],
    ends: Sequence[int],
    keys_differ: bool,
    context: TaskContext,
    copies: bool = False,
    watched: bool = True,
) -> Iterator[Group]:
    """`ends` says where each group stops among the sorted `pairs`.

    The keys within one group can differ only in a job with a sort_key or a group_key. With
    `copies`, the job gets its own copy of each value. Values that are `watched` can be printed,
    and notice a second pass.
    """

    def read(pair: int, value: Any) -> Any:
        context.key = table.keys[pair]  # Hadoop overwrites its one key object with each value's
        return value

    every, reader = table.values_of(pairs), context.reader
    for start, end in pairwise([0, *ends]):
        source = unread = iter(items := every[start:end])
        if keys_differ:
            source = map(read, pairs[start:end], source)
        if copies:
            source = map(fresh, source)
        values = one_pass(items, unread, source, reader) if watched else source
        yield table.keys[pairs[start]], values, end - start


def identity(key: Any, values: Iterator[Any], context: TaskContext) -> None:
    """Hadoop's default reducer."""
    for value in values:
        context.write(context.key, value)


@failing_in("reduce")
def reduce_stage(job: LoadedJob, trace: Trace, order: Order) -> None:
    """From `trace.reduce_inputs` to `trace.reduced`."""
    stage_start = len(trace.pairs)
    for partition, pairs in enumerate(trace.reduce_inputs):
        task = Task("reduce", partition)
        with failing_in("group"):
            ends = order.group.group_ends(pairs, task)
        with job.environment(task), closing(job.context("reducer", stage_start)) as context:
            code = job.task_code("reducer", task, identity, HOOKS)
            context.first_call = CallId(trace.index, "reduce", partition)
            calls, failed = call_for_groups(job, code, task, pairs, ends, context)
        trace.reduced.append(calls)
        if failed:
            raise failed


def call_for_groups(
    job: LoadedJob,
    code: TaskCode,
    task: Task,
    pairs: Sequence[int],
    ends: Sequence[int],
    context: TaskContext,
) -> tuple[Calls, JobFailed | None]:
    """Run the job's reducer or combiner. Returns the calls that ended, and any failure."""
    # An mrjob class gets its values from its protocol, so those are the ones to watch.
    watched = not job.trace.is_mrjob and job.watches_values(context.part)
    groups = groups_of(
        job.trace.pairs, pairs, ends, job.has_comparator, context, job.reads_copies, watched
    )
    try:
        reduce_task(code, groups, len(pairs), context)
    except JOB_ERRORS as error:
        calls = context.take_calls(pairs, ends)
        if context.hook:
            return calls, job.failed_in_hook(error, f"{context.part}_{context.hook}", task)
        group = pairs[ends[len(calls) - 1] if calls else 0 : ends[len(calls)]]
        return calls, job.failed(error, context.part, task, **at_pairs(job.trace, group))
    return context.take_calls(pairs, ends), None
