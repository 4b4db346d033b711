"""Each reduce task cuts its sorted pairs into groups, and calls the reducer once for each group."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from mrviz.engine.context import TaskContext
from mrviz.engine.failures import JOB_ERRORS, at_pairs, stage
from mrviz.engine.job import Function, LoadedJob
from mrviz.engine.order import Order
from mrviz.model.failure import JobFailed, Task
from mrviz.model.trace import Calls, Trace


def reduce_task(
    reducer: Function, keys: list[Any], values: list[Any], ends: Sequence[int], context: TaskContext
) -> None:
    """Hadoop's Reducer.run. `ends` says where each group stops. A combiner runs here too."""

    def read(n: int) -> Any:
        context.key = keys[n]  # Hadoop overwrites its one key object as each value is read
        return values[n]

    start = 0
    for end in ends:
        key = context.key = keys[start]
        if keys[start:end].count(key) == end - start:  # one key, so there is nothing to overwrite
            group: Iterator[Any] = iter(values[start:end])
        else:
            group = map(read, range(start, end))
        context.start_call(end - start)
        returned = reducer(key, group, context)
        context.end_call(returned)
        start = end


def identity(key: Any, values: Iterator[Any], context: TaskContext) -> None:
    """Hadoop's default reducer."""
    for value in values:
        context.write(context.key, value)


@stage("reduce")
def reduce_stage(job: LoadedJob, trace: Trace, order: Order) -> None:
    """From `trace.reduce_inputs` to `trace.reduced`."""
    stage_start = len(trace.pairs)
    for partition, pairs in enumerate(trace.reduce_inputs):
        task = Task("reduce", partition)
        with stage("group"):
            ends = order.group.group_ends(pairs, task)
        with closing(TaskContext(trace, job.limits, stage_start)) as context:
            calls, failed = call_for_groups(job, "reducer", task, pairs, ends, context)
        trace.reduced.append(calls)
        if failed:
            raise failed


def call_for_groups(
    job: LoadedJob,
    name: str,
    task: Task,
    pairs: Sequence[int],
    ends: Sequence[int],
    context: TaskContext,
) -> tuple[Calls, JobFailed | None]:
    """Run the job's reducer or combiner. Returns the calls that ended, and any failure."""
    function, table = job.function(name, task) or identity, job.trace.pairs
    try:
        reduce_task(function, table.keys_of(pairs), table.values_of(pairs), ends, context)
    except JOB_ERRORS as error:
        calls = context.take_calls(pairs, ends)
        group = pairs[ends[len(calls) - 1] if calls else 0 : ends[len(calls)]]
        return calls, job.failed(error, name, task, **at_pairs(job.trace, group))
    return context.take_calls(pairs, ends), None
