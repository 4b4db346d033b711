"""Follows a pair back to its lines, or on to the output, to test that a trace holds enough."""

from collections.abc import Iterable
from functools import cached_property

from mrviz.model.trace import Call, Trace


class Lineage:
    """A pair that a call wrote comes from everything that the call was given."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        made = [calls for _, _, calls in trace.combiner_calls()] + trace.reduced
        self._calls = [call for calls in made for call in calls]

    @cached_property
    def _writer(self) -> dict[int, Call]:
        return {pair: call for call in self._calls for pair in call.outputs}

    @cached_property
    def _reader(self) -> dict[int, Call]:
        return {pair: call for call in self._calls for pair in call.inputs}

    def records(self, pairs: Iterable[int]) -> list[tuple[int, int]]:
        """The records behind the pairs, each as its split's index and its index in that split."""
        found, waiting = set(), set(pairs)
        while waiting:
            found |= {self._trace.record_of(p) for p in waiting if p not in self._writer}
            calls = {id(call): call for p in waiting if (call := self._writer.get(p))}
            waiting = {pair for call in calls.values() for pair in call.inputs}
        return sorted(found)

    def results(self, pairs: Iterable[int]) -> list[int]:
        """The pairs in the part files that these pairs went into."""
        found, waiting = set(), set(pairs)
        while waiting:
            found |= {pair for pair in waiting if pair not in self._reader}
            calls = {id(call): call for p in waiting if (call := self._reader.get(p))}
            waiting = {pair for call in calls.values() for pair in call.outputs}
        return sorted(found)
