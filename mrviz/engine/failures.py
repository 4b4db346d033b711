"""Turns what went wrong into a Failure that says where. None of this is part of MapReduce."""

import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from mrviz.engine.side import NoSuchSide
from mrviz.model.failure import Failure, JobFailed, Kind, LimitReached, Record, short
from mrviz.model.trace import Trace

SOURCE_NAME = "<job>"  # the job's file name in a traceback
JOB_ERRORS = (Exception, SystemExit, LimitReached)  # all that a job's own code may end in
_LONGEST_ERROR = 1000
_TOO_LONG = re.compile("index-sized|too long")  # as Python says of "x" * 10**30
_NOTEBOOK_COMMAND = re.compile(r"(%%?|!)[A-Za-z]\w*")  # such as %%mrviz or !pip
_ONE_PASS = re.compile(r"'(map|\w*iterator)' (has no len|object is not (subscriptable|reversible))")


@contextmanager
def failing_in(name: str) -> Iterator[None]:
    """Notes a step's name in any failure that comes out of the code that it wraps."""
    try:
        yield
    except JobFailed as failed:
        raise JobFailed(replace(failed.failure, stage=failed.failure.stage or name)) from None


def failure_from(error: BaseException, **where: Any) -> Failure:
    """The failure for an error, with the job's last line in its traceback."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == SOURCE_NAME]
    line, text = next(filter(None, reversed(lines)), None), str(error)[:_LONGEST_ERROR]
    if isinstance(error, NoSuchSide):
        return Failure("no-side", error.facts, line=line, **where)
    if isinstance(error, LimitReached):
        return Failure(error.kind, error.facts, line=line, **where)
    if isinstance(error, AttributeError) and (kind := _missing_from_a_context(error)):
        return Failure(kind, {"name": str(error.name)[:_LONGEST_ERROR]}, line=line, **where)
    if isinstance(error, SyntaxError) and error.filename == SOURCE_NAME:
        line, text = error.lineno, error.msg
        if command := _NOTEBOOK_COMMAND.match(error.text or ""):
            text = f"{command[0]} is a command for a notebook, and not Python. Delete its line"
    facts = {"error": f"{type(error).__name__}: {text}"}
    return Failure(_kind(error, text) if line else "error", facts, line=line, **where)


def _missing_from_a_context(error: AttributeError) -> Kind | None:
    """The kind of failure, if the job asked its context for something that it does not have."""
    owner = type(error.obj)
    if owner.__module__ == "mrviz.engine.context" and owner.__name__ == "TaskContext":
        return "only-in-a-driver" if error.name in ("counters", "run") else "not-in-a-task"
    if owner.__module__ == "mrviz.engine.driver" and owner.__name__ == "DriverContext":
        return "not-in-a-driver"
    return None


def _kind(error: BaseException, text: str) -> Kind:
    if isinstance(error, RecursionError):
        return "recursion"
    too_long = isinstance(error, OverflowError) and _TOO_LONG.search(text)
    if isinstance(error, MemoryError) or too_long:
        return "memory"
    return "one-pass" if _ONE_PASS.search(text) else "error"


def at_record(trace: Trace, n: int, record: int) -> dict[str, Any]:
    """The fields of a Failure that point at one record of split `n`."""
    split = trace.splits[n]
    where: dict[str, Any] = {"task": trace.map_task(n), "record_index": (n, record)}
    if split.source:
        return where | {"key": short(split.source.table.keys[split.source.pairs[record]])}
    return where | {"record": Record(split.file, split.offsets[record], short(split.lines[record]))}


def at_source_of(trace: Trace, pair: int) -> dict[str, Any]:
    """The fields that point at the record for which the mapper wrote `pair`."""
    if record := trace.record_of(pair):
        return at_record(trace, *record)
    n = trace.split_of(pair)
    return {"task": trace.map_task(n), "hook": f"mapper_{trace.mapped[n].hook_that_wrote(pair)}"}


def at_pairs(trace: Trace, pairs: Sequence[int]) -> dict[str, Any]:
    """The fields that point at one pair, or at a group."""
    return {"key": short(trace.pairs.keys[pairs[0]]), "pairs": list(pairs)}
