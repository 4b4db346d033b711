"""Write the part files (TextOutputFormat): one line for each pair, and one file for each task."""

from collections.abc import Iterator
from typing import Any

from mrviz.engine.failures import at_pairs, at_source_of
from mrviz.engine.job import LoadedJob
from mrviz.engine.streaming.options import options_of
from mrviz.engine.streaming.properties import OUTPUT_SEPARATOR
from mrviz.engine.writables import as_bytes, as_text
from mrviz.model.failure import Failure, JobFailed, Task, short
from mrviz.model.trace import Calls, Trace, writers


def output_line(key: Any, value: Any, separator: str = "\t") -> str:
    """A key or a value of None is left out, as NullWritable is."""
    if key is None or value is None:
        return f"{as_text(value if key is None else key)}\n"
    return f"{as_text(key)}{separator}{as_text(value)}\n"


def separator_of(trace: Trace) -> str:
    """What stands between a key and its value in the part files."""
    return options_of(trace).get(OUTPUT_SEPARATOR, "\t") if trace.streams else "\t"


def write_stage(job: LoadedJob, trace: Trace) -> None:
    """From `trace.reduced` to `trace.outputs`. With no reducers, it is from `trace.mapped`."""
    parts = {}
    for name, (task, calls) in writers(trace).items():
        text = "".join(part_lines(job, task, calls))
        # Half of a surrogate pair cannot be saved. It becomes a question mark, as in Java.
        data = as_bytes(text) if trace.streams else text.encode(errors="replace")
        parts[name] = data.decode(errors="replace")
        if job.has_raw_bytes:
            trace.raw_outputs[name] = data
    trace.outputs = parts


def part_lines(job: LoadedJob, task: Task, calls: Calls) -> Iterator[str]:
    table, separator = job.trace.pairs, separator_of(job.trace)
    for pair in calls.outputs:
        key, value = table.keys[pair], table.values[pair]
        try:
            if key is not None or value is not None:
                yield output_line(key, value, separator)
        except (TypeError, ValueError, RecursionError):
            raise _unwritable(job, task, calls, pair) from None


def _unwritable(job: LoadedJob, task: Task, calls: Calls, pair: int) -> JobFailed:
    trace = job.trace
    facts = {"item": f"The pair {short(trace.pairs.keys[pair])}, {short(trace.pairs.values[pair])}"}
    if task.kind == "map":
        where, line = at_source_of(trace, pair), job.line_of("mapper")
    elif hook := calls.hook_that_wrote(pair):
        where, line = {"hook": f"reducer_{hook}"}, job.line_of(f"reducer_{hook}")
    else:
        group = calls[calls.call_that_wrote(pair)].inputs
        where, line = at_pairs(trace, group), job.line_of("reducer")
    where["task"] = task
    return JobFailed(Failure("unwritable", facts, task.kind, line=line, written=pair, **where))
