"""The trace: the record of a run, from which every table, chart and caption is made.

Each pair is stored once, in `Trace.pairs`. Everything else refers to it by its number there.
"""

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mrviz.model.call_id import CallId
from mrviz.model.failure import Failure, Remark, Task
from mrviz.model.job_text import Section
from mrviz.model.limits import MAX_PRINTED_CHARACTERS
from mrviz.model.scenario import Scenario
from mrviz.model.streaming import script_rounds

# Of a key or a value: "text", "int", "long", "double" or "null". A tuple of them is a composite.
# A value may also be a "list", a "dict", or "json", which is any mix.
Type = str | tuple[str, ...]


@dataclass(frozen=True)
class Opaque:
    """A placeholder for an object that a job wrote, and that cannot leave the sandbox."""

    type_name: str


@dataclass(frozen=True)
class Pairs:
    """A run's pairs, as two columns. An object for each pair would take triple the memory."""

    keys: list[Any] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.keys)

    def add(self, keys: Sequence[Any], values: Sequence[Any]) -> range:
        start = len(self.keys)
        self.keys.extend(keys)
        self.values.extend(values)
        return range(start, len(self.keys))

    def keys_of(self, pairs: Sequence[int]) -> list[Any]:
        return _pick(self.keys, pairs)

    def values_of(self, pairs: Sequence[int]) -> list[Any]:
        return _pick(self.values, pairs)


def _pick(column: list[Any], pairs: Sequence[int]) -> list[Any]:
    if isinstance(pairs, range):
        return column[pairs.start : pairs.stop]
    return [column[pair] for pair in pairs]


@dataclass(frozen=True)
class Split:
    """A range of a file's bytes, and the records that its map task reads.

    The part file of an earlier round has a `source`. Its records are that round's pairs.
    """

    file: str
    start: int
    length: int
    offsets: Sequence[int]
    lines: Sequence[str]
    task: int = 0  # its map task's number. Hadoop numbers them from the largest split down
    source: "Source | None" = None


class Source(NamedTuple):
    """The pairs of an earlier round that a split reads."""

    round: int  # its index among the rounds
    table: Pairs
    pairs: range


class Call(NamedTuple):
    inputs: Sequence[int]  # pairs; for a mapper, the index of the record in its split
    outputs: range


@dataclass(frozen=True, slots=True)
class Calls:
    """Successive calls of one function. The `ends` say where each call's pairs stop.

    With input_ends [2, 3], the first call read inputs[0:2] and the second read inputs[2:3].
    A task's hooks are not counted as calls, but what they wrote is among the outputs.

    A Streaming script is not called. Each of its "calls" is a record or a group that it reads, and
    `cleanup` holds the pairs that can be traced only to the task as a whole.
    """

    inputs: Sequence[int]
    input_ends: Sequence[int]
    outputs: range
    output_ends: Sequence[int]  # shorter than input_ends if the task failed
    setup: range | None = None  # what each hook wrote, if it ran
    cleanup: range | None = None

    def __len__(self) -> int:
        return len(self.output_ends)

    def __getitem__(self, n: int) -> Call:
        read = self.input_ends[n - 1] if n else 0
        written = self.output_ends[n - 1] if n else len(self.setup or ())
        return Call(
            self.inputs[read : self.input_ends[n]], self.outputs[written : self.output_ends[n]]
        )

    def __iter__(self) -> Iterator[Call]:
        return map(self.__getitem__, range(len(self)))

    def call_of(self, index: int) -> int:
        """Return the number of the call that reads `inputs[index]`."""
        return bisect_right(self.input_ends, index)

    def hooks(self) -> dict[str, range]:
        """Return the pairs that each hook wrote, for the hooks that ran."""
        ran = {"setup": self.setup, "cleanup": self.cleanup}
        return {name: written for name, written in ran.items() if written is not None}

    def hook_that_wrote(self, pair: int) -> str:
        return next((name for name, written in self.hooks().items() if pair in written), "")

    def call_that_wrote(self, pair: int) -> int:
        """Return the number of the call that wrote a pair. No hook may have written it."""
        return bisect_right(self.output_ends, pair - self.outputs.start)


@dataclass(frozen=True, slots=True)
class Segment:
    """One partition's pairs in a map task's spill, or in its final output, in order."""

    partition: int
    spill: int | None  # None once several spills are merged
    pairs: Sequence[int]
    calls: Calls | None = None  # the combiner calls that wrote these pairs
    # Where each run of equal keys stops. The sort records this, so the combiner need not search.
    key_ends: Sequence[int] = field(default=(), compare=False)


def pairs_in(tasks: Iterable[list[Segment]]) -> int:
    return sum(len(segment.pairs) for segments in tasks for segment in segments)


def joined(parts: Iterable[Sequence[int]]) -> Sequence[int]:
    """Concatenate several sequences of pair numbers."""
    whole = array("I")
    for part in parts:
        whole.extend(part)
    return whole


class ComparatorNames(NamedTuple):
    """The job's function for each comparison. None means the key's own order."""

    sort: str | None
    group: str | None
    combiner_group: str | None


@dataclass(frozen=True)
class Round:
    """What a driver asked for in one call of `context.run`, or one step of a job with none."""

    number: int  # from 1
    name: str
    functions: Mapping[str, str]  # the name of the job's function for each part, such as "mapper"
    sources: tuple[int, ...] = ()  # the indexes of the rounds whose output it reads
    reducers: int | None = None  # if the driver set a number for this round
    side: Mapping[str, Any] = field(default_factory=dict)
    key_type: Type | None = None
    value_type: Type | None = None
    # For a step of an mrjob class: its Hadoop properties, and the protocol of its part files.
    properties: Mapping[str, str] = field(default_factory=dict)
    protocol: str = ""  # empty if it is one of the job's own


class Print(NamedTuple):
    """What a job printed in one call, or outside any call if `call` is None."""

    text: str
    call: CallId | None


@dataclass
class Trace:
    """The record of one run, filled stage by stage. A failure leaves the later lists short.

    A job with a driver leaves one trace for each round. They are the `rounds` of a trace that has
    no stages of its own, only the splits of the input and the last round's outputs and counters.
    """

    scenario: Scenario
    pairs: Pairs = field(default_factory=Pairs)
    defined: frozenset[str] = frozenset()  # the functions that the job has
    key_type: Type = "text"
    value_type: Type = "text"
    rounds: list["Trace"] = field(default_factory=list)
    round: Round | None = None  # set if this trace is one round of a job with a driver

    # One item for each map task, in the order of the input.
    splits: list[Split] = field(default_factory=list)
    mapped: list[Calls] = field(default_factory=list)
    partitions: list[list[int]] = field(default_factory=list)  # of each pair that the task wrote
    spills: list[list[Segment]] = field(default_factory=list)  # sorted
    combined: list[list[Segment]] = field(default_factory=list)  # the same, after any combiner
    merged_spills: list[list[Segment]] = field(default_factory=list)  # one for each partition
    segments: list[list[Segment]] = field(default_factory=list)  # what the reducers fetch
    segment_bytes: list[list[int]] = field(default_factory=list)

    # One item for each reducer.
    reduce_inputs: list[Sequence[int]] = field(default_factory=list)  # fetched and merged
    reduced: list[Calls] = field(default_factory=list)

    outputs: dict[str, str] = field(default_factory=dict)
    # The exact bytes of the outputs, if a Streaming script printed some that are not UTF-8.
    raw_outputs: dict[str, bytes] = field(default_factory=dict)
    counters: dict[str, int] = field(default_factory=dict)
    failure: Failure | None = None
    value_bytes: MutableSequence[int] = field(default_factory=list, compare=False)  # see sizes.py

    # Why each key went where it did.
    hashes: dict[Any, int] = field(default_factory=dict)
    cut_points: list[Any] = field(default_factory=list)
    assigned: dict[Any, int] = field(default_factory=dict)
    # The fields of a composite key that each stage looks at. analysis/probe.py fills this in.
    looks_at: dict[str, tuple[int, ...]] = field(default_factory=dict)

    # What the job counted, labelled and printed, and the remarks on it.
    job_counters: Counter[str] = field(default_factory=Counter)
    labels: dict[int, str] = field(default_factory=dict)
    printed: str = ""
    prints: list[Print] = field(default_factory=list)  # the same text, call by call
    remarks: list[Remark] = field(default_factory=list)

    def remark(self, new: Remark) -> None:
        """Add a remark, unless the same line of the same function already has one like it."""
        origin = new.kind, new.name, new.line
        if all(origin != (old.kind, old.name, old.line) for old in self.remarks):
            self.remarks.append(new)

    def add_print(self, text: str, call: CallId | None = None) -> None:
        """Add what the job printed, up to the limit."""
        if text := text[: MAX_PRINTED_CHARACTERS - len(self.printed)]:
            self.printed += text
            if self.prints and self.prints[-1].call == call:
                text = self.prints.pop().text + text
            self.prints.append(Print(text, call))

    def include(self, one: "Trace") -> None:
        """Add one round's functions, printed text and remarks to the whole job's trace."""
        self.defined |= one.defined
        printed, room = one.prints, MAX_PRINTED_CHARACTERS - len(self.printed)
        one.printed, one.prints = "", []
        for text, call in printed:
            self.add_print(text, call)
            one.add_print(text[: room - len(one.printed)], call)  # the limit is for all rounds
        for remark in one.remarks:
            self.remark(remark)

    def name_of(self, part: str) -> str:
        """Return the name of the job's function for a part, such as "mapper"."""
        return self.round.functions.get(part, "") if self.round else part

    @property
    def streams(self) -> bool:
        return self.scenario.job.streams

    @property
    def is_mrjob(self) -> bool:
        return self.scenario.job.is_mrjob

    @property
    def index(self) -> int:
        """This trace's index among the rounds of its job."""
        return self.round.number - 1 if self.round else 0

    @property
    def scripts(self) -> Mapping[str, Section]:
        """The Streaming scripts of this run by part. In a pipeline, they are this round's."""
        return next(iter(script_rounds(self.scenario.job.source)[self.index :]), {})

    def part_file(self, task: Task) -> str:
        """Name a task's output file. Streaming uses Hadoop's older API, with no m or r."""
        kind = "" if self.streams or self.is_mrjob else f"{task.kind[0]}-"
        return f"part-{kind}{task.number:05}"

    @property
    def combiner(self) -> str | None:
        """The name of the job's function that runs as the combiner."""
        settings = self.scenario.settings
        name = {"job": "combiner", "reducer": "reducer"}.get(settings.combiner)
        return name if settings.reducers and name in self.defined else None

    @property
    def partitioner(self) -> str:
        """The partitioner in force. A job that has none gets Hadoop's hash."""
        chosen = self.scenario.settings.partitioner
        return "hash" if chosen == "job" and "partitioner" not in self.defined else chosen

    @property
    def comparators(self) -> ComparatorNames:
        settings = self.scenario.settings
        sort = "sort_key" if "sort_key" in self.defined else None
        if not settings.secondary_sort and "group_key" in self.defined:
            sort = "group_key"

        def or_sort(name: str, wanted: bool) -> str | None:
            return name if wanted and name in self.defined else sort

        # The combiner never uses the reducer's grouping.
        combiner_group = or_sort("combiner_group_key", settings.combiner_grouping)
        return ComparatorNames(sort, or_sort("group_key", settings.grouping), combiner_group)

    def combiner_calls(self) -> list[tuple[int, Segment, Calls]]:
        """List each segment that the combiner wrote, with its split's index and its calls."""
        first = [(n, one) for n, task in enumerate(self.combined) for one in task]
        again = [(n, one) for n, task in enumerate(self.segments) for one in task]
        made = first + [(n, one) for n, one in again if one.spill is None]
        return [(n, one, one.calls) for n, one in made if one.calls is not None]

    def spill_count(self, map_index: int) -> int:
        spilled = self.spills[map_index]
        return (spilled[-1].spill or 0) + 1 if spilled else 0

    def map_task(self, map_index: int) -> Task:
        return Task("map", self.splits[map_index].task)

    def split_of(self, pair: int) -> int:
        """Return the index of the split whose map task wrote `pair`."""
        return bisect_right(self.mapped, pair, key=lambda calls: calls.outputs.stop)

    def record_of(self, pair: int) -> tuple[int, int] | None:
        """Return the indexes of the split and record behind `pair`. None if a hook wrote it."""
        calls = self.mapped[n := self.split_of(pair)]
        return None if calls.hook_that_wrote(pair) else (n, calls.call_that_wrote(pair))


def rounds_of(trace: Trace) -> list[Trace]:
    """Return the trace of each round. A job with no driver has one round: itself."""
    return trace.rounds or [trace]


def round_of(trace: Trace, index: int | None) -> Trace:
    """Return the round at this index. With None, or past the end, it is the last round."""
    return rounds_of(trace)[: None if index is None else index + 1][-1]


def total(trace: Trace, counter: str) -> int:
    """Sum one of Hadoop's counters over all the rounds."""
    return sum(one.counters.get(counter, 0) for one in rounds_of(trace))


def writers(trace: Trace) -> dict[str, tuple[Task, Calls]]:
    """Return the task and the calls that write each part file, in order of name."""
    if trace.scenario.settings.reducers:
        tasks = [(Task("reduce", n), calls) for n, calls in enumerate(trace.reduced)]
    else:
        tasks = [(trace.map_task(n), calls) for n, calls in enumerate(trace.mapped)]
    tasks.sort(key=lambda writer: writer[0].number)
    return {trace.part_file(task): (task, calls) for task, calls in tasks}


def mapped_pairs(trace: Trace) -> int:
    """Count the pairs that the mappers wrote. They are the first ones in `trace.pairs`."""
    return sum(len(calls.outputs) for calls in trace.mapped)
