"""Runs one task of a finished run again, and records one of its calls line by line.

The job may run in the sandbox, so this package is built into the sandbox too.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from itertools import accumulate, islice
from typing import Any, NamedTuple

from mrviz.engine import map as mapping
from mrviz.engine import reduce
from mrviz.engine.failures import JOB_ERRORS
from mrviz.engine.job import HOOKS, LoadedJob, TaskCode
from mrviz.engine.streaming import python
from mrviz.engine.streaming.pipe import cut, lines_in
from mrviz.engine.streaming.task import Script, map_feed, mapper_script, pairs_feed
from mrviz.engine.values import how_many_read, items_of
from mrviz.model.call_id import ROLES, CallId
from mrviz.model.failure import JobFailed, Task
from mrviz.model.limits import Limits
from mrviz.model.recording import DIFFERS, MOST_VALUES, Recording
from mrviz.model.trace import Opaque, Trace
from mrviz.runners.replay.recorder import Progress, Recorder, RecordingFull
from mrviz.runners.replay.variables import as_python

Pair = tuple[Any, Any]


class Batch(NamedTuple):
    """The calls that a task makes for one split or one sorted segment."""

    step: str
    pairs: range  # its input, in the replay's trace; empty for a mapper
    ends: Sequence[int]  # where each call's input stops


class TaskReplay(NamedTuple):
    """All that is needed to run one task again, as far as one call."""

    trace: Trace  # with the job, the task's split and the pairs that the task reads
    call: CallId
    # The last has the call. A combiner shares its globals with its mapper, so that runs first.
    batches: list[Batch]
    wrote: list[Pair]  # what the last batch wrote in the run, up to the end of the call
    fails: bool  # whether it then failed
    is_endless: bool  # whether that failure was a limit, such as that on time


class _WatchedJob(LoadedJob):
    def watches_values(self, part: str) -> bool:
        return True


def replay(task: TaskReplay, limits: Limits) -> Recording:
    """Record the call. If the task does not do what it did in the run, the recording says so."""
    try:
        job = _WatchedJob(task.trace, limits)
        return (_ScriptReplay if task.trace.streams else _FunctionReplay)(job, task).record()
    except JobFailed:
        return DIFFERS


def _task_of(task: TaskReplay) -> Task:
    number = task.call.task
    return Task("reduce", number) if task.call.step == "reduce" else task.trace.map_task(number)


def _part_for(trace: Trace, step: str) -> str:
    return (trace.combiner or "") if ROLES[step] == "combiner" else ROLES[step]


def _agrees(task: TaskReplay, wrote: list[Pair], has_failed: bool) -> bool:
    """Whether the replay did what the run did. A call that failed left no pairs to compare."""
    # A limit on time or memory need not be reached at the same place again.
    has_failed = has_failed or task.is_endless
    if has_failed != task.fails or (len(wrote) > len(task.wrote) and not has_failed):
        return False
    return wrote[: len(task.wrote)] == task.wrote or (
        len(wrote) >= len(task.wrote)
        and all(all(map(_is_same, *both)) for both in zip(wrote, task.wrote))
    )


def _is_same(item: Any, original: Any) -> bool:
    """NaN is not equal to itself, and an Opaque stands for an object that stayed in the sandbox."""
    return bool(item == original or isinstance(original, Opaque) or repr(item) == repr(original))


class _FunctionReplay:
    def __init__(self, job: LoadedJob, task: TaskReplay) -> None:
        self._job, self._task, self._trace = job, task, task.trace
        self._recorder = Recorder(task.trace.scenario.job.source, self._progress, task.is_endless)
        self._has_started = False
        self._code: dict[str, TaskCode] = {}

    def record(self) -> Recording:
        *earlier, last = self._task.batches
        pairs, has_failed = self._trace.pairs, False
        try:
            for batch in earlier:
                self._run(batch, is_recorded=False)
        except JOB_ERRORS:
            return DIFFERS
        start = len(pairs)
        try:
            with self._recorder.watching():
                self._run(last, is_recorded=True)
        except (*JOB_ERRORS, RecordingFull):
            has_failed = True
        wrote = list(zip(pairs.keys[start:], pairs.values[start:]))
        if not (self._has_started and _agrees(self._task, wrote, has_failed)):
            return DIFFERS
        values = items_of(given) if (given := self._recorder.given) else ()
        before = self._recorder.before.written - start
        writes = [
            f"{as_python(key)}: {as_python(value)}" for key, value in wrote[before:][:MOST_VALUES]
        ]
        recorder = self._recorder
        texts = list(map(as_python, values[:MOST_VALUES]))
        return Recording(recorder.steps, texts, len(values), writes, before, recorder.ending)

    def _run(self, batch: Batch, is_recorded: bool) -> None:
        job, trace, task = self._job, self._trace, _task_of(self._task)
        split = trace.splits[self._task.call.task] if task.kind == "map" else None
        part = _part_for(trace, batch.step)
        context = job.context(part, len(trace.pairs), split.file if split else "")
        with job.environment(task, split):
            inputs: Iterable[Any]
            run: Callable[..., None]
            if split and batch.step == "map":
                code = job.task_code(part, task, mapping.identity, HOOKS)
                run, inputs, size = mapping.map_task, mapping.records_of(split), split.length
            else:
                hooks = HOOKS if batch.step == "reduce" else ()
                if batch.step not in self._code:  # an mrjob object serves all of a step's segments
                    self._code[batch.step] = job.task_code(part, task, reduce.identity, hooks)
                code = self._code[batch.step]
                run, size = reduce.reduce_task, len(batch.pairs)
                inputs = reduce.groups_of(
                    trace.pairs, batch.pairs, batch.ends, job.has_comparator, context, copies=True
                )
            if is_recorded:
                inputs = self._up_to_the_call(inputs)
                code = code if self._task.call.call == "cleanup" else code._replace(cleanup=None)
                if self._task.call.call == "setup":
                    self._start()
            run(code, inputs, size, context)

    def _up_to_the_call(self, inputs: Iterable[Any]) -> Iterator[Any]:
        """Yield the records or groups as far as the call's own, and start recording before it."""
        call, rest = self._task.call.call, iter(inputs)
        if call == "cleanup":
            yield from rest
            self._start()
        elif call != "setup":
            yield from islice(rest, call)
            own = next(rest)
            self._start()
            yield own

    def _start(self) -> None:
        self._has_started = True
        self._trace.printed, self._trace.prints = "", []  # earlier calls may have reached the limit
        self._recorder.start()

    def _progress(self) -> Progress:
        read = how_many_read(given) if (given := self._recorder.given) else 0
        return Progress(read, len(self._trace.pairs), self._trace.printed)


class _ScriptReplay(python.Streams):
    """A script is one program, so it is recorded from the call's first line to its own end."""

    def __init__(self, job: LoadedJob, task: TaskReplay) -> None:
        trace, (step, pairs, ends), call = task.trace, task.batches[-1], task.call.call
        self._script = mapper_script(job) if step == "map" else Script(job, _part_for(trace, step))
        self._feed = pairs_feed(trace, _task_of(task), pairs)
        if step == "map":
            self._feed = map_feed(trace, trace.splits[task.call.task])
        super().__init__(self._feed.data)
        self._job, self._task, self._lines = job, task, self._feed.data.split(b"\n")[:-1]
        self._first_line = ends[call - 1] if isinstance(call, int) and call else 0
        self._recorder = Recorder(trace.scenario.job.source, self._progress, task.is_endless)

    def running(self) -> AbstractContextManager[None]:
        if not self._first_line:
            self._recorder.start()
        return self._recorder.watching()

    def before_a_line(self) -> None:
        if self._first_line and len(self.printed_by_then) == self._first_line:
            self.log.forget_messages()  # earlier ones may have reached the limit
            self._recorder.start()
        super().before_a_line()

    def _progress(self) -> Progress:
        """What is written is counted in bytes here, and turned into lines at the end."""
        python.flush()
        read = min(len(self.printed_by_then), len(self._lines))
        return Progress(read, self.output.tell(), self.log.first_messages())

    def record(self) -> Recording:
        has_failed = True
        with suppress(RecordingFull):
            ran = python.run(self._job, self._script.part, self._feed, self)
            has_failed = bool(ran.failure or self._script.failure_of(self._feed, ran))
        printed, recorder = self.output.getvalue(), self._recorder
        lines = lines_in(printed)
        wrote = list(zip(*cut(lines, *self._script.cut_at))) if self._is_heard() else []
        if not _agrees(self._task, wrote, has_failed):
            return DIFFERS
        starts = [0, *accumulate(map(len, printed.splitlines(keepends=True)))][:-1]
        offset = recorder.before.written
        before = bisect_left(starts, offset)
        steps = [
            step._replace(written=bisect_left(starts, offset + step.written) - before)
            for step in recorder.steps
        ]
        given = self._lines[self._first_line :]
        values = [as_python(line.decode(errors="replace")) for line in given[:MOST_VALUES]]
        writes = [line[:200] for line in lines[before:][:MOST_VALUES]]
        return Recording(steps, values, len(given), writes, before, recorder.ending)

    def _is_heard(self) -> bool:
        """Hadoop ignores what a reducer with no input prints."""
        return bool(self._lines) or self._task.call.step == "map"
