"""Describes why a job stopped, as data. views/failures.py turns that into a sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

SOURCE_NAME = "<job>"  # the job's file name in a traceback
Kind = Literal[
    # The job could not be loaded.
    "too-long",
    "no-mapper",
    "streaming",
    "unknown-type",
    # One of the job's functions went wrong.
    "error",
    "signature",
    "recursion",
    "one-pass",
    "not-a-list",
    "returned",
    "not-a-pair",
    "no-side",
    "only-in-a-driver",
    "not-in-a-task",
    # The job's driver went wrong.
    "no-rounds",
    "not-top-level",
    "not-in-a-driver",
    "no-reducers",
    # A Streaming script went wrong.
    "no-mapper-script",
    "cannot-start",
    "exit-status",
    "unread-input",
    "too-many-lines",
    "timeout",
    # An mrjob class went wrong.
    "not-in-mrjob",
    "mrjob-classes",
    "mrjob-options",
    "mrjob-jobconf",
    "no-steps",
    "protocol-read",
    "protocol-write",
    # What the job wrote or returned breaks a rule of Hadoop's.
    "unsendable",
    "mixed-types",
    "nan-key",
    "illegal-partition",
    "unordered",
    "combiner-type",
    "unwritable",
    # The job reached a limit.
    "too-many-pairs",
    "too-deep",
    "too-many-rounds",
    "too-many-steps",
    "repeating-rounds",
    "too-many-pairs-in-all",
    "time",
    "memory",
    "output",
    # What came back from the sandbox was not a trace.
    "garbled",
]


class Task(NamedTuple):
    """Identifies one task of a job.

    The sampler runs before the map tasks, and picks cut points for the range partitioner.
    """

    kind: Literal["map", "reduce", "sampler"]
    number: int = 0


class Record(NamedTuple):
    file: str
    offset: int
    line: str  # shortened by `short`


@dataclass(frozen=True)
class Failure:
    kind: Kind
    facts: Mapping[str, str] = field(default_factory=dict)  # fill in the kind's sentence
    stage: str = ""  # "load", "driver", or the name of a step
    task: Task | None = None
    line: int | None = None  # in the job's source
    record: Record | None = None  # what a mapper was reading
    record_index: tuple[int, int] | None = None  # which split has that record, and where in it
    key: str = ""  # the key that any other function was called with, shortened by `short`
    pairs: Sequence[int] = ()  # the pairs at fault
    written: int | None = None  # the pair that should not have been written
    hook: str = ""  # the hook that failed, such as "mapper_setup", if one did
    round: tuple[int, str] | None = None  # its number, from 1, and its name


class Remark(NamedTuple):
    """Something that a job did which did not stop it, but may be a mistake."""

    kind: str  # views/remarks.py lists them
    name: str = ""  # of the job's function
    detail: str = ""
    line: int | None = None
    variable: str = ""  # the job's own name for what the remark is about


class JobFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.kind)
        self.failure = failure


class LimitReached(BaseException):
    """Raised when a job breaks a limit or a rule. `except Exception` in a job misses it."""

    def __init__(self, kind: Kind, **facts: str) -> None:
        super().__init__(kind)
        self.kind, self.facts = kind, facts


def short(item: Any, length: int = 60) -> str:
    """Return the `repr` of a key, a value or a line, cut to fit in a sentence."""
    try:
        text = repr(item)
    except (ValueError, RecursionError):
        text = "a huge value"
    return text if len(text) <= length else text[: length - 1] + "…"
