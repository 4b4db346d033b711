"""Call the mapper once for each record, and settle the types of the pairs that it writes."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from mrviz.engine import writables
from mrviz.engine.calls import call_mapper
from mrviz.engine.tasks import Tasks, first_misfit, short, type_name
from mrviz.engine.trace import Calls, Failure, JobFailed, Trace
from mrviz.engine.writables import Type


def map_stage(tasks: Tasks) -> Iterator[Calls]:
    trace = tasks.trace
    for n, split in enumerate(trace.splits):
        batch, written = tasks.write_with(
            "map", trace.map_name(n), call_mapper, "mapper", split.file, split.offsets, split.lines
        )
        records = len(split.lines)
        yield Calls(range(records), range(1, records + 1), written, batch.ends)
        if batch.error:
            raise _failed(trace, n, len(batch.ends), tasks.explain(batch.error), batch.line)


def settle_type(tasks: Tasks, part: str, column: list[Any]) -> Type:
    """The type of the map output's keys or values. All of them must have the same one."""
    declared: Type | None = tasks.declared[f"{part}_type"]
    found = writables.infer(column)
    if found and (not declared or not column or writables.fits(found, declared)):
        kind = declared or found
        # 1 and 1.0 must be one key. Values stay as written unless the job asks for doubles.
        if "double" in kind and (declared or part == "key"):
            column[:] = [writables.widen(item, kind) for item in column]
        return kind

    pair = first_misfit(column, declared) or 0
    wrote = writables.infer([column[pair]])
    if wrote is None:
        why = "Use text, a number of up to 64 bits, or a flat tuple of them."
    else:
        before = type_name(declared or writables.infer(column[:pair]))
        why = f"The job's {part} type is {before}, and all must be of one type."
    message = (
        f"The mapper wrote the {part} {short(column[pair])}, whose type is {type_name(wrote)}."
    )
    raise refused(tasks, pair, f"{message} {why}")


def refused(tasks: Tasks, pair: int, message: str) -> JobFailed:
    """The failure for a pair that a mapper should not have written."""
    return _failed(tasks.trace, *record_of(tasks.trace, pair), message, tasks.line_of("mapper"))


def record_of(trace: Trace, pair: int) -> tuple[int, int]:
    """The split, and the record in it, for which the mapper wrote `pair`."""
    n = bisect_right(trace.mapped, pair, key=lambda calls: calls.outputs.stop)
    return n, trace.mapped[n].call_that_wrote(pair)


def about_record(trace: Trace, n: int, record: int) -> str:
    split = trace.splits[n]
    return f"the line {short(split.lines[record])} at byte {split.offsets[record]} of {split.file}"


def _failed(trace: Trace, n: int, record: int, message: str, line: int | None) -> JobFailed:
    about = about_record(trace, n, record)
    return JobFailed(Failure("map", message, trace.map_name(n), about, line, place=(n, record)))
