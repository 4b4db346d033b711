"""The range partitioner (TotalOrderPartitioner). Each reducer gets a range of the sorted keys.

A cut point is the key at which a range starts.
"""

import json
from bisect import bisect_right
from operator import itemgetter
from typing import Any

from mrviz.engine.order import SAMPLER, Comparator, java_order
from mrviz.model.limits import Refusal
from mrviz.model.trace import Trace, Type, mapped_pairs

SAMPLE_SIZE = 1000


def sample_of(trace: Trace) -> range:
    """Pairs from all over the map output, evenly spaced."""
    written = mapped_pairs(trace)
    return range(0, written, max(1, written // SAMPLE_SIZE))


class Ranges:
    def __init__(self, trace: Trace, comparator: Comparator, reducers: int) -> None:
        self._trace, self._comparator = trace, comparator
        given = trace.scenario.settings.cut_points
        # A cut point that a user types for a composite key stands for its first field.
        self._by_first_field = bool(given) and isinstance(trace.key_type, tuple)
        with comparator.comparing(SAMPLER):
            self.cut_points = self._read(given, reducers) if given else self._sample(reducers)
            self._cuts = list(map(self._rank, self.cut_points))
            if given and self._cuts != sorted(set(self._cuts)):
                raise Refusal("Give the cut points in the order that the keys sort, each once.")

    def partition(self, key: Any) -> int:
        """A key's partition is the number of cut points at or before it."""
        try:
            return bisect_right(self._cuts, self._rank(key[0] if self._by_first_field else key))
        except (TypeError, RecursionError) as error:
            raise self._comparator.unordered(error, SAMPLER) from None

    def _rank(self, key: Any) -> Any:
        return java_order(key) if self._by_first_field else self._comparator.rank(key, SAMPLER)

    def _sample(self, reducers: int) -> list[Any]:
        """Cut a sorted sample of the keys into equal shares, as InputSampler does."""
        sample = list(sample_of(self._trace))
        ranked = sorted(zip(self._comparator.ranks(sample, SAMPLER), sample), key=itemgetter(0))
        cuts, index = [], 0
        for share in range(1, reducers):
            last = index
            index = max(index, round(share * len(ranked) / reducers))
            while index < len(ranked) and ranked[index][0] == ranked[last][0]:
                index += 1
            if index < len(ranked):
                cuts.append(self._trace.pairs.keys[ranked[index][1]])
        return cuts

    def _read(self, given: tuple[str, ...], reducers: int) -> list[Any]:
        if len(given) != reducers - 1:
            raise Refusal(
                f"The range partitioner needs one cut point fewer than it has reducers. You gave "
                f"{len(given)} for {reducers} reducers. Change either, or give no cut "
                "points and they are sampled."
            )
        kind, first_key = self._trace.key_type, "".join(map(str, self._trace.pairs.keys[:1]))
        if self._trace.is_mrjob and first_key.startswith('"'):  # the keys are texts, as JSON
            return [text if text.startswith('"') else json.dumps(text) for text in given]
        return [_read_key(text, kind[0] if isinstance(kind, tuple) else kind) for text in given]


def _read_key(text: str, kind: Type) -> Any:
    try:
        return text if kind == "text" else float(text) if kind == "double" else int(text)
    except ValueError:
        raise Refusal(f"The job's keys are {kind}, but the cut point {text!r} is not.") from None
