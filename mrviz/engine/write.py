"""Write the part files (TextOutputFormat), and add up Hadoop's counters."""

from collections.abc import Iterable, Iterator
from typing import Any

from mrviz.engine.map import refused
from mrviz.engine.tasks import Tasks, short
from mrviz.engine.trace import Calls, Run, Trace
from mrviz.engine.writables import as_text, total_size


def output_line(key: Any, value: Any) -> str:
    """A key or a value of None is left out, as NullWritable is."""
    if key is None or value is None:
        return f"{as_text(value if key is None else key)}\n"
    return f"{as_text(key)}\t{as_text(value)}\n"


def writers(trace: Trace) -> list[tuple[str, Calls]]:
    """Each part file's name, and the calls whose output it holds."""
    if trace.scenario.settings.reducers:
        return [(f"part-r-{n:05}", calls) for n, calls in enumerate(trace.reduced)]
    return [(f"part-m-{s.task:05}", calls) for s, calls in zip(trace.splits, trace.mapped)]


def write_stage(tasks: Tasks) -> dict[str, str]:
    parts = {
        name: "".join(part_lines(tasks, n, calls)).encode(errors="replace").decode()
        for n, (name, calls) in enumerate(writers(tasks.trace))
    }
    return dict(sorted(parts.items()))


def part_lines(tasks: Tasks, n: int, calls: Calls) -> Iterator[str]:
    table = tasks.trace.pairs
    for pair in calls.outputs:
        key, value = table.keys[pair], table.values[pair]
        try:
            if key is not None or value is not None:
                yield output_line(key, value)
        except (TypeError, ValueError, RecursionError):
            why = (
                f"The pair {short(key)}, {short(value)} cannot be written to a part file. "
                "Write text, numbers, or tuples or lists of them."
            )
            if not tasks.trace.scenario.settings.reducers:
                raise refused(tasks, pair, why) from None
            tasks.refuse("reduce", f"reducer {n}", "reducer", calls, pair, why)


def combiner_runs(trace: Trace) -> list[tuple[int, Run, Calls]]:
    """Every run that the combiner wrote, with its map task's place and its calls."""
    spills = [(n, run) for n, runs in enumerate(trace.combined) for run in runs]
    merges = [(n, r) for n, runs in enumerate(trace.segments) for r in runs if r.spill is None]
    return [(n, run, run.calls) for n, run in spills + merges if run.calls is not None]


def count(trace: Trace) -> dict[str, int]:
    def pairs_in(tasks: Iterable[list[Run]]) -> int:
        return sum(len(run.pairs) for runs in tasks for run in runs)

    def bytes_in(pairs: range) -> int:
        keys, values = trace.pairs.keys_of(pairs), trace.pairs.values_of(pairs)
        return total_size(keys, trace.key_type) + total_size(values, trace.value_type)

    mapped = [calls.outputs for calls in trace.mapped]
    combines = [calls for _, _, calls in combiner_runs(trace)]
    shuffled_bytes = sum(map(sum, trace.segment_bytes))
    received = sum(map(len, trace.merged))
    rewritten = (runs for n, runs in enumerate(trace.segments) if trace.spill_count(n) > 1)
    return {
        "MAP_INPUT_RECORDS": sum(map(len, trace.mapped)),
        "MAP_OUTPUT_RECORDS": sum(map(len, mapped)),
        "MAP_OUTPUT_BYTES": sum(map(bytes_in, mapped)) if trace.reduced else 0,
        "MAP_OUTPUT_MATERIALIZED_BYTES": shuffled_bytes,
        "COMBINE_INPUT_RECORDS": sum(len(calls.inputs) for calls in combines),
        "COMBINE_OUTPUT_RECORDS": sum(len(calls.outputs) for calls in combines),
        "SPILLED_RECORDS": pairs_in(trace.combined) + pairs_in(rewritten) + received,
        "SHUFFLED_MAPS": len(trace.splits) * len(trace.reduced),
        "REDUCE_SHUFFLE_BYTES": shuffled_bytes,
        "REDUCE_INPUT_GROUPS": sum(map(len, trace.reduced)),
        "REDUCE_INPUT_RECORDS": received,
        "REDUCE_OUTPUT_RECORDS": sum(len(calls.outputs) for calls in trace.reduced),
    }
