"""Each map task reads one split, and calls the mapper once for each record in it."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import repeat
from typing import Any

from mrviz.engine.context import TaskContext
from mrviz.engine.copying import fresh
from mrviz.engine.failures import JOB_ERRORS, at_record, failing_in
from mrviz.engine.job import HOOKS, LoadedJob, TaskCode
from mrviz.engine.sort import most_pairs_to_spill, too_many_segments
from mrviz.model.call_id import CallId
from mrviz.model.trace import Split, Trace

Record = tuple[Any, Any, int]  # a key, a value, and about how much there is to read in it


def map_task(code: TaskCode, records: Iterable[Record], size: int, context: TaskContext) -> None:
    """Hadoop's Mapper.run."""
    setup, mapper, cleanup = code
    context.call_hook("setup", setup, size)
    for key, value, length in records:
        context.start_call(length)
        returned = mapper(key, value, context)
        context.end_call(returned)
    context.call_hook("cleanup", cleanup, size)


def records_of(split: Split) -> Iterator[Record]:
    """Each line with its offset, or each pair as an earlier round wrote it."""
    if not split.source:
        return zip(split.offsets, split.lines, map(len, split.lines))
    _, table, pairs = split.source
    keys, values = table.keys_of(pairs), table.values_of(pairs)
    return zip(map(fresh, keys), map(fresh, values), repeat(split.length))


def identity(key: Any, value: Any, context: TaskContext) -> None:
    """Hadoop's default mapper, for a round that is given none."""
    context.write(key, value)


@failing_in("map")
def map_stage(job: LoadedJob, trace: Trace, hooks: tuple[str, ...] = HOOKS) -> None:
    """From `trace.splits` to `trace.mapped`."""
    most = most_pairs_to_spill(trace.scenario.settings, job.limits)
    for n, split in enumerate(trace.splits):
        task, error = trace.map_task(n), None
        context = job.context("mapper", stage_start=0, file=split.file)
        with job.environment(task, split), closing(context):
            code = job.task_code("mapper", task, identity, hooks)
            context.stop_at(most + 1)
            context.first_call = CallId(trace.index, "map", n)
            try:
                map_task(code, records_of(split), split.length, context)
            except JOB_ERRORS as raised:
                error = raised
            if len(trace.pairs) > most:
                raise too_many_segments(job.limits)
            # For the trace alone: which record gave which pairs. Each call read one record.
            records = len(split.lines)
            calls = context.take_calls(range(records), range(1, records + 1))
        trace.mapped.append(calls)
        if error is not None and context.hook:
            raise job.failed_in_hook(error, f"mapper_{context.hook}", task)
        if error is not None:
            raise job.failed(error, "mapper", **at_record(trace, n, len(calls)))
