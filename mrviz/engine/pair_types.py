"""Hadoop sends all the keys as one type, and all the values as one type. This checks a job."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from mrviz.engine import writables
from mrviz.engine.failures import at_pairs, at_source_of, failing_in
from mrviz.engine.job import LoadedJob
from mrviz.model.failure import Failure, JobFailed, Kind, Task, short
from mrviz.model.trace import Calls, Trace, Type

_IN_JSON = (str, int, float, list, dict, tuple, type(None))


@failing_in("map")
def settle_types(job: LoadedJob, trace: Trace) -> None:
    """The types are the ones that the job declares, or else the ones that its mapper wrote."""
    trace.key_type = settle_type(job, "key", job.key_type, trace.pairs.keys)
    trace.value_type = settle_type(job, "value", job.value_type, trace.pairs.values)
    job.reads_copies = writables.is_rich(trace.value_type)
    if "double" in trace.key_type:
        for pair, key in enumerate(trace.pairs.keys):
            if any(field != field for field in (key if isinstance(key, tuple) else (key,))):
                raise _refused(job, pair, "nan-key", {})


def settle_type(job: LoadedJob, part: str, declared: Type | None, column: list[Any]) -> Type:
    """`part` is "key" or "value", and `column` holds all of them."""
    found = _infer(part, column, declared)
    if found and (not declared or not column or writables.fits(found, declared)):
        kind = declared or found
        # 1 and 1.0 must be one key. Values stay as written unless the job asks for doubles.
        if "double" in kind and (declared or part == "key"):
            column[:] = [writables.widen(item, kind) for item in column]
        return kind

    pair = _first_misfit(part, column, declared) or 0
    facts = _about(part, column[pair], declared or writables.infer(column[:pair]))
    raise _refused(job, pair, "mixed-types" if facts["found"] else "unsendable", facts)


def check_combined_types(job: LoadedJob, task: Task, made: Sequence[Calls]) -> None:
    """What a combiner writes goes back into the shuffle, so it must have the mapper's types."""
    if not made:
        return
    trace, first, stop = job.trace, made[0].outputs.start, made[-1].outputs.stop
    for part, declared, kind, column in (
        ("key", job.key_type, trace.key_type, trace.pairs.keys),
        ("value", job.value_type, trace.value_type, trace.pairs.values),
    ):
        wrong = _first_misfit(part, column[first:stop], declared or _with_room_to_add(kind))
        if wrong is not None:
            pair = first + wrong
            calls = next(calls for calls in made if pair in calls.outputs)
            where = at_pairs(trace, calls[calls.call_that_wrote(pair)].inputs)
            where |= {"task": task, "line": job.line_of(trace.combiner), "written": pair}
            raise JobFailed(Failure("combiner-type", _about(part, column[pair], kind), **where))
        if "double" in kind and (declared or part == "key"):
            column[first:stop] = [writables.widen(item, kind) for item in column[first:stop]]


def _infer(part: str, column: Sequence[Any], wanted: Type | None) -> Type | None:
    if wanted == "json":  # what is inside a list, a dict or a tuple was checked as it was written
        return (
            wanted if all(issubclass(kind, _IN_JSON) for kind in set(map(type, column))) else None
        )
    found = writables.infer(column)
    return None if found and part == "key" and writables.is_rich(found) else found


def _with_room_to_add(kind: Type) -> Type:
    """A job that declares no type is not failed because a sum outgrows 32 bits."""
    if isinstance(kind, tuple):
        return tuple("long" if field == "int" else field for field in kind)
    return "long" if kind == "int" else kind


def _first_misfit(part: str, column: Sequence[Any], wanted: Type | None) -> int | None:
    """The index of the first item that is not of the wanted type, or of the others' type."""

    def spoiled(length: int) -> bool:
        found = _infer(part, column[:length], wanted)
        return found is None or (wanted is not None and not writables.fits(found, wanted))

    if not column or not spoiled(len(column)):
        return None
    return bisect_left(range(1, len(column) + 1), True, key=spoiled)


def _about(part: str, item: Any, wanted: Type | None) -> dict[str, str]:
    found, wanted = (writables.as_text(kind or "") for kind in (_infer(part, [item], None), wanted))
    return {"part": part, "item": short(item), "found": found, "wanted": wanted}


def _refused(job: LoadedJob, pair: int, kind: Kind, facts: dict[str, str]) -> JobFailed:
    where = at_source_of(job.trace, pair)
    return JobFailed(Failure(kind, facts, line=job.line_of("mapper"), written=pair, **where))
