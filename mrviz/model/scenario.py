"""What to run: a job, its input and its settings, as one immutable value."""

from dataclasses import dataclass
from typing import Literal

from mrviz.model.job_text import is_mrjob
from mrviz.model.limits import MAX_REDUCERS, Refusal
from mrviz.model.streaming import Streaming, script_rounds

Combiner = Literal["job", "reducer", "none"]
Partitioner = Literal["job", "hash", "murmur", "range", "manual"]
Ties = Literal["arrival", "reversed", "shuffled"]
Constants = tuple[tuple[str, str], ...]  # each constant's name, and its new value as it was typed


@dataclass(frozen=True)
class Job:
    name: str
    source: str
    sandboxed: bool = False  # true for all code that came from a browser or a teacher's lesson file
    streaming: Streaming | None = None  # if it comes from Hadoop Streaming's command line
    seconds: float | None = None  # of processor time in the sandbox, if an exercise sets it

    @property
    def streams(self) -> bool:
        """Whether the job is made of Streaming scripts."""
        return bool(script_rounds(self.source))

    @property
    def is_mrjob(self) -> bool:
        """Whether the job is a class that is written for the mrjob library."""
        return is_mrjob(self.source)


@dataclass(frozen=True)
class InputFile:
    name: str
    data: bytes  # UTF-8


@dataclass(frozen=True)
class Settings:
    """How a job is run. The defaults are Hadoop's."""

    reducers: int = 1
    split_size: int | None = None
    split_lines: int | None = None
    spill_every: int | None = None
    combiner: Combiner = "job"
    partitioner: Partitioner = "job"
    cut_points: tuple[str, ...] = ()
    assign: tuple[tuple[str, int], ...] = ()
    grouping: bool = True
    combiner_grouping: bool = True
    secondary_sort: bool = True
    ties: Ties = "arrival"
    seed: int = 0
    constants: Constants = ()  # a scenario's job already has these values in its text

    def __post_init__(self) -> None:
        if not 0 <= self.reducers <= MAX_REDUCERS:
            raise Refusal(f"reducers must be from 0 to {MAX_REDUCERS}, not {self.reducers}.")
        if self.split_size is not None and self.split_lines is not None:
            raise Refusal("Give split-size or split-lines, not both.")
        for name in ("split_size", "split_lines", "spill_every"):
            value = getattr(self, name)
            if value is not None and value < 1:
                raise Refusal(f"{name.replace('_', '-')} must be 1 or more, not {value}.")


@dataclass(frozen=True)
class Scenario:
    job: Job
    files: tuple[InputFile, ...]
    settings: Settings = Settings()
    side: tuple[InputFile, ...] = ()  # the files that every task gets: Hadoop's distributed cache
