"""What runs in Spark's executors: the engine's own stages, on a batch of records at a time."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, groupby, islice
from typing import Any

from mrviz.engine import pipeline
from mrviz.engine.map import map_stage, settle_type
from mrviz.engine.runner import Runner
from mrviz.engine.scenario import Scenario
from mrviz.engine.tasks import Tasks
from mrviz.engine.trace import JobFailed, Split, Trace
from mrviz.engine.writables import Type
from mrviz.engine.write import part_lines
from mrviz.limits import COMMAND_LINE, Refusal
from mrviz.views.words import describe_failure

BATCH = 20_000  # records; to the combiner, each batch is one more spill
MARK = "mrviz-error:"
Record = tuple[str, int, str]  # file, offset, line
# Sorted by (partition, rank, map task, place), which is the built-in engine's order.
Shuffled = tuple[tuple[int, Any, int, int], tuple[Any, Any, Any]]


@dataclass(frozen=True)
class Plan:
    scenario: Scenario  # with no files
    key_type: Type | None = None

    def guarded(self, work: Iterator[Any]) -> Iterator[Any]:
        """Only an error's text gets back to the driver, so mark it for finding there."""
        try:
            yield from work
        except JobFailed as failed:
            raise RuntimeError(MARK + json.dumps([1, describe_failure(failed.failure)])) from None
        except Refusal as refusal:
            raise RuntimeError(MARK + json.dumps([2, str(refusal)])) from None

    def key_types(self, index: int, records: Iterable[Record]) -> Iterator[Type]:
        for tasks in self._mapped(index, records):
            if tasks.trace.pairs.keys:
                yield settle_type(tasks, "key", tasks.trace.pairs.keys)

    def map_only(self, index: int, records: Iterable[Record]) -> Iterator[str]:
        for tasks in self._mapped(index, records):
            yield from part_lines(tasks, 0, tasks.trace.mapped[0])

    def map_side(self, index: int, records: Iterable[Record]) -> Iterator[Shuffled]:
        places = count()
        for tasks in self._mapped(index, records):
            trace = tasks.trace
            order = pipeline.prepare_segments(trace, tasks)
            for run in trace.segments[0]:
                task, table = trace.map_name(0), trace.pairs
                ranks, groups = order.sort.of(task, run.pairs), order.group.of(task, run.pairs)
                pairs = zip(groups, table.keys_of(run.pairs), table.values_of(run.pairs))
                for rank, pair in zip(ranks, pairs):
                    yield (run.partition, rank, index, next(places)), pair

    def reduce_side(self, index: int, merged: Iterable[Shuffled]) -> Iterator[str]:
        runner = Runner(self.scenario.job, COMMAND_LINE.pairs)
        groups = (list(group) for _, group in groupby((p for _, p in merged), lambda p: p[0]))
        while True:
            tasks, ends = self._tasks(runner), []
            for group in groups:
                _, keys, values = zip(*group)
                ends.append(tasks.trace.pairs.add(keys, values).stop)
                if ends[-1] >= BATCH:
                    break
            if not ends:
                return
            task, pairs = f"reducer {index}", range(ends[-1])
            made, failure = tasks.reduce_with("reduce", task, "reducer", "", pairs, ends)
            if failure:
                raise JobFailed(failure)
            yield from part_lines(tasks, index, made)

    def _mapped(self, index: int, records: Iterable[Record]) -> Iterator[Tasks]:
        runner, waiting = Runner(self.scenario.job, COMMAND_LINE.pairs), iter(records)
        while batch := list(islice(waiting, BATCH)):
            files, offsets, lines = zip(*batch)
            tasks = self._tasks(runner)
            tasks.trace.splits = [Split(files[0], offsets[0], 0, offsets, lines, index)]
            tasks.trace.mapped.extend(map_stage(tasks))
            yield tasks

    def _tasks(self, runner: Runner) -> Tasks:
        tasks = Tasks(Trace(self.scenario), runner)
        tasks.trace.defined, tasks.declared = runner.describe()
        tasks.declared["key_type"] = tasks.declared["key_type"] or self.key_type
        return tasks
