"""Decide which reducer gets each pair. The pairs for one reducer are a partition.

Hadoop's default is mask(hash of the key) % reducers, in `_by_hash`. The settings can choose another
hash (Murmur3), ranges of keys (ranges.py), the job's own partitioner, or a choice by hand.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import mmh3

from mrviz.engine.failures import JOB_ERRORS, at_pairs, at_source_of, failing_in
from mrviz.engine.job import LoadedJob
from mrviz.engine.order import Order
from mrviz.engine.ranges import Ranges
from mrviz.engine.writables import as_text, hash_code
from mrviz.model.failure import Failure, JobFailed, Task, short
from mrviz.model.trace import Trace


def mask(code: int) -> int:
    """Clear the sign bit, so that the remainder cannot be negative."""
    return code & 0x7FFFFFFF


@failing_in("partition")
def partition_stage(job: LoadedJob, trace: Trace, order: Order) -> None:
    """From `trace.mapped` to `trace.partitions`."""
    partitioner = Partitioner(job, order, trace.scenario.settings.reducers)
    for n, calls in enumerate(trace.mapped):
        partitions: list[int] = []
        trace.partitions.append(partitions)
        try:
            partitioner.deal(calls.outputs, trace.map_task(n), into=partitions)
        except JobFailed as failed:
            record = at_source_of(trace, failed.failure.pairs[0]) if failed.failure.pairs else {}
            raise JobFailed(replace(failed.failure, **record)) from None


class Partitioner:
    """The partitioner that the settings choose. It notes its reasons in the trace."""

    def __init__(self, job: LoadedJob, order: Order, reducers: int) -> None:
        self.job, self.trace, self.reducers = job, job.trace, reducers
        self._chosen = self.trace.partitioner
        self._by_hand = dict(self.trace.scenario.settings.assign)
        # Most keys come many times, and Hadoop's own rules always give a key the same partition.
        self._rule: Callable[[Any], int] = cache(self._by_hash)
        if self._chosen == "range" and reducers > 1:
            ranges = Ranges(self.trace, order.sort, reducers)
            self.trace.cut_points = ranges.cut_points
            self._rule = cache(ranges.partition)

    def deal(self, pairs: Sequence[int], task: Task, into: list[int]) -> None:
        """Add the partition of each pair to `into`."""
        keys = self.trace.pairs.keys_of(pairs)
        if self.reducers == 1:  # Hadoop does not call the partitioner at all
            into.extend([0] * len(keys))
        elif self._chosen in ("job", "manual"):
            self._deal_by_choice(pairs, keys, task, into)
        else:
            into.extend(map(self._rule, keys))

    def _by_hash(self, key: Any) -> int:
        """Hadoop's default, HashPartitioner."""
        if self._chosen == "murmur":
            code = mmh3.hash(as_text(key).encode(errors="replace"))
        else:
            code = hash_code(key, self.trace.key_type)
        self.trace.hashes[key] = code
        return mask(code) % self.reducers

    def _deal_by_choice(
        self, pairs: Sequence[int], keys: list[Any], task: Task, into: list[int]
    ) -> None:
        """The job's own partitioner and a choice by hand can both be wrong, so they are checked."""
        partitioner = self.job.function("partitioner", task)
        if self._chosen == "manual":
            self._note_assigned(set(keys))
        for pair, key in zip(pairs, keys):
            try:
                found = partitioner(key, self.reducers) if partitioner else self._rule(key)
            except JOB_ERRORS as error:
                where = at_pairs(self.trace, [pair])
                raise self.job.failed(error, "partitioner", task, **where) from None
            found = self.trace.assigned.get(key, found)
            if type(found) is not int or not 0 <= found < self.reducers:
                raise self._illegal(pair, key, found)
            into.append(found)

    def _note_assigned(self, keys: set[Any]) -> None:
        """A composite key may be named in full, or by its first field. mrjob's needs no quotes."""
        for key in keys:
            names = (key[0], key) if isinstance(key, tuple) else (key,)
            for name in (key.strip('"'), key) if self.trace.is_mrjob else map(as_text, names):
                if name in self._by_hand:
                    self.trace.assigned[key] = self._by_hand[name]

    def _illegal(self, pair: int, key: Any, found: object) -> JobFailed:
        facts = {"key": as_text(key)[:200], "found": short(found)}
        facts |= {"reducers": str(self.reducers), "last": str(self.reducers - 1)}
        line = None if key in self.trace.assigned else self.job.line_of("partitioner")
        return JobFailed(Failure("illegal-partition", facts, line=line, pairs=[pair]))
