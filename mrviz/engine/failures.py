"""Turns what went wrong into a Failure that says where. None of this is part of MapReduce."""

import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from types import FrameType
from typing import Any

from mrviz.engine.side import NoSuchSide
from mrviz.engine.values import NotSubscriptable, name_of_values
from mrviz.model.failure import SOURCE_NAME, Failure, JobFailed, Kind, LimitReached, Record, short
from mrviz.model.trace import Trace

JOB_ERRORS = (Exception, SystemExit, LimitReached)  # all that a job's own code may end in
_LONGEST_ERROR = 1000
_TOO_LONG = re.compile("index-sized|too long")  # as Python says of "x" * 10**30
_NOTEBOOK_COMMAND = re.compile(r"(%%?|!)[A-Za-z]\w*")  # such as %%mrviz or !pip
_ONE_PASS = re.compile(
    r"'(map|Values|\w*iterator)' (has no len|object is not (subscriptable|reversible))"
)


@contextmanager
def failing_in(name: str) -> Iterator[None]:
    """Notes a step's name in any failure that comes out of the code that it wraps."""
    try:
        yield
    except JobFailed as failed:
        raise JobFailed(replace(failed.failure, stage=failed.failure.stage or name)) from None


def failure_from(error: BaseException, **where: Any) -> Failure:
    """The failure for an error, with the job's last line in its traceback."""
    (frame, line), text = last_job_line(error), str(error)[:_LONGEST_ERROR]
    if frame and (facts := _misused_values(error, frame)):
        return Failure("not-a-list", facts, line=line, **where)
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


def last_job_line(error: BaseException) -> tuple[FrameType | None, int | None]:
    """The frame and the line of the job's own code that are nearest to where an error arose."""
    steps = reversed(list(traceback.walk_tb(error.__traceback__)))
    own = ((frame, n) for frame, n in steps if n and frame.f_code.co_filename == SOURCE_NAME)
    return next(own, (None, None))


def _misused_values(error: BaseException, frame: FrameType) -> dict[str, str] | None:
    """The facts of the failure, if the job took its values for a list or for a single value."""
    is_written = isinstance(error, LimitReached) and error.kind == "not-a-list"
    is_misused = isinstance(error, TypeError | AttributeError) and "'Values'" in str(error)
    if not ((is_written or is_misused) and (name := name_of_values(frame))):
        return None
    if is_written:
        use = f"Writing {name}"
    elif isinstance(error, NotSubscriptable):
        use = f"{name}[{error.index}]"
    elif isinstance(error, AttributeError):
        use = f"{name}.{error.name}"
    elif "has no len" in str(error):
        use = f"len({name})"
    else:
        return {"name": name, "use": "This line", "wanted": "a list or a single value"}
    return {"name": name, "use": use, "wanted": "a list"}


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
