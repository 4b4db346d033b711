"""Decide which reducer gets each pair."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import mmh3

from mrviz.engine.comparators import Comparators, own_order
from mrviz.engine.map import about_record, record_of
from mrviz.engine.tasks import Tasks, short
from mrviz.engine.trace import Failure, JobFailed, Trace
from mrviz.engine.writables import Type, as_text, hash_code
from mrviz.limits import Refusal

SAMPLE_SIZE = 1000


def mask(code: int) -> int:
    """Clear the sign bit, so that the remainder cannot be negative."""
    return code & 0x7FFFFFFF


def partition_stage(tasks: Tasks, order: Comparators) -> Iterator[list[int]]:
    trace = tasks.trace
    reducers = trace.scenario.settings.reducers
    rule = Rule(tasks, order, reducers)
    trace.cut_points, trace.assigned = rule.cut_points, rule.assigned
    for n, calls in enumerate(trace.mapped):
        partitions, failure = rule.partitions(trace.map_name(n), calls.outputs)
        chosen_freely = trace.partitioner in ("job", "manual")
        wrong = _first_illegal(partitions, reducers) if chosen_freely else None
        if wrong is not None:
            pair = calls.outputs[wrong]
            message = (
                f"Illegal partition for {as_text(trace.pairs.keys[pair])[:200]} "
                f"({short(partitions[wrong])}). With {reducers} reducers, a partition is a "
                f"whole number from 0 to {reducers - 1}."
            )
            line = None if trace.pairs.keys[pair] in rule.assigned else tasks.line_of("partitioner")
            failure = Failure("partition", message, trace.map_name(n), line=line, pairs=[pair])
        yield partitions if wrong is None else partitions[:wrong]
        if failure:
            place = record_of(trace, failure.pairs[0])
            raise JobFailed(replace(failure, place=place, record=about_record(trace, *place)))


class _ByHash(dict[Any, int]):
    """HashPartitioner. Each key is hashed the first time that it is looked up."""

    def __init__(self, trace: Trace, reducers: int) -> None:
        self._trace, self._reducers = trace, reducers
        self._murmur = trace.partitioner == "murmur"

    def __missing__(self, key: Any) -> int:
        hashes = self._trace.hashes
        if (code := hashes.get(key)) is None:
            code = hashes[key] = self._hash(key)
        partition = self[key] = mask(code) % self._reducers
        return partition

    def _hash(self, key: Any) -> int:
        if self._murmur:
            return mmh3.hash(as_text(key).encode(errors="replace"))
        return hash_code(key, self._trace.key_type)


class Rule:
    """The partitioner that the settings choose, for a number of reducers."""

    def __init__(self, tasks: Tasks, order: Comparators, reducers: int) -> None:
        self.tasks, self.trace, self.order, self.reducers = tasks, tasks.trace, order, reducers
        self.assigned: dict[Any, int] = {}
        self.cut_points: list[Any] = []
        self._by_hash = _ByHash(self.trace, reducers)
        if reducers > 1 and self.trace.partitioner == "range":
            given = self.trace.scenario.settings.cut_points
            self.cut_points = self._read_cut_points(given) if given else self._sample_cut_points()

    def partitions(self, task: str, pairs: range | list[int]) -> tuple[list[Any], Failure | None]:
        trace, failure = self.trace, None
        if self.reducers == 1:  # Hadoop does not call the partitioner at all
            return [0] * len(pairs), None
        keys = trace.pairs.keys_of(pairs)
        if trace.partitioner in ("job", "manual") and "partitioner" in trace.defined:
            found, failure = self.tasks.ask("partition", task, "partitioner", pairs, self.reducers)
        elif trace.partitioner == "range":
            found = list(map(self._by_range(task, pairs, keys).__getitem__, keys))
        else:
            found = list(map(self._by_hash.__getitem__, keys))
        if trace.partitioner == "manual":
            self._assign(set(keys))
            found = list(map(self.assigned.get, keys, found))
        return found, failure

    def _assign(self, keys: set[Any]) -> None:
        """A composite key may be named in full, or by its first field."""
        by_name = dict(self.trace.scenario.settings.assign)
        for key in keys:
            for name in map(as_text, (key[0], key) if isinstance(key, tuple) else (key,)):
                if name in by_name:
                    self.assigned[key] = by_name[name]

    def _by_range(self, task: str, pairs: range | list[int], keys: list[Any]) -> dict[Any, int]:
        """TotalOrderPartitioner: a key's partition is the number of cut points at or before it."""
        if isinstance(self.trace.key_type, tuple) and self.trace.scenario.settings.cut_points:
            cuts = list(map(own_order, self.cut_points))
            return {key: bisect_right(cuts, own_order(key[0])) for key in set(keys)}
        cuts = self.order.sort.of_keys(self.cut_points)
        ranks = dict(zip(keys, self.order.sort.of(task, pairs)))
        with self.order.sort.comparing(task):
            return {key: bisect_right(cuts, rank) for key, rank in ranks.items()}

    def _sample_cut_points(self) -> list[Any]:
        """Cut an even sample of the keys into equal shares, as InputSampler does."""
        written = sum(len(calls.outputs) for calls in self.trace.mapped)
        sample = list(range(0, written, max(1, written // SAMPLE_SIZE)))
        ranks = self.order.sort.of("the sampler", sample)
        with self.order.sort.comparing("the sampler"):
            ranked = sorted(zip(ranks, sample), key=lambda item: item[0])
        cuts, place = [], 0
        for share in range(1, self.reducers):
            last = place
            place = max(place, round(share * len(ranked) / self.reducers))
            while place < len(ranked) and ranked[place][0] == ranked[last][0]:
                place += 1
            if place < len(ranked):
                cuts.append(self.trace.pairs.keys[ranked[place][1]])
        return cuts

    def _read_cut_points(self, given: tuple[str, ...]) -> list[Any]:
        if len(given) != self.reducers - 1:
            raise Refusal(
                f"The range partitioner needs one cut point fewer than it has reducers. You gave "
                f"{len(given)} for {self.reducers} reducers. Change either, or give no cut "
                "points and they are sampled."
            )
        kind = self.trace.key_type
        cuts = [_read_key(text, kind[0] if isinstance(kind, tuple) else kind) for text in given]
        composite = isinstance(kind, tuple)
        ranks = list(map(own_order, cuts)) if composite else self.order.sort.of_keys(cuts)
        with self.order.sort.comparing("the sampler"):
            if ranks != sorted(set(ranks)):
                raise Refusal("Give the cut points in the order that the keys sort, each once.")
        return cuts


def _read_key(text: str, kind: Type) -> Any:
    try:
        return text if kind == "text" else float(text) if kind == "double" else int(text)
    except ValueError:
        raise Refusal(f"The job's keys are {kind}, but the cut point {text!r} is not.") from None


def _first_illegal(partitions: list[Any], reducers: int) -> int | None:
    if set(map(type, partitions)) <= {int} and set(partitions) <= set(range(reducers)):
        return None
    legal = (type(found) is int and 0 <= found < reducers for found in partitions)
    return list(legal).index(False)
