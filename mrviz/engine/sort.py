"""Sort, merge and group: the three things that Hadoop does with a comparator."""

import heapq
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from operator import itemgetter
from typing import Any

from mrviz.engine.comparators import Comparator, Ties
from mrviz.engine.tasks import Tasks
from mrviz.engine.trace import Run

_no_pairs = array("I").__copy__  # four bytes for a pair's number, where a list takes forty


def sort_stage(tasks: Tasks, order: Comparator, ties: Ties) -> Iterator[list[Run]]:
    """Each time a map task's buffer is full, it sorts the pairs by partition and key."""
    trace = tasks.trace
    for n, (calls, partitions) in enumerate(zip(trace.mapped, trace.partitions)):
        task, pairs = trace.map_name(n), calls.outputs
        ranks = order.of(task, pairs)
        full = trace.scenario.settings.spill_every or len(pairs) or 1
        runs: list[Run] = []
        for spill, start in enumerate(range(0, len(pairs), full)):
            buffer = slice(start, start + full)
            with order.comparing(task):
                runs += _sort(spill, pairs[buffer], partitions[buffer], ranks[buffer], ties)
        yield runs


def _sort(
    spill: int, pairs: range, partitions: list[int], ranks: list[Any], ties: Ties
) -> Iterator[Run]:
    # Keys repeat a lot, so it is faster to pile up equal keys and sort only the piles.
    piles: dict[int, dict[Any, array[int]]] = {p: defaultdict(_no_pairs) for p in set(partitions)}
    for pair, partition, rank in zip(pairs, partitions, ranks):
        piles[partition][rank].append(pair)
    for partition, pile in sorted(piles.items()):
        by_rank = sorted(pile.items(), key=itemgetter(0))
        in_order = ties.deal_each(list(map(itemgetter(1), by_rank)))
        ends = array("I", accumulate(map(len, in_order)))
        yield Run(partition, spill, joined(in_order), key_ends=ends)


def merge(task: str, runs: Sequence[Run], order: Comparator, ties: Ties) -> Sequence[int]:
    """Take the smallest pair at the front of any run, until all are empty.

    This trusts each run to be sorted. If a combiner changed the keys, it stays out of order.
    """
    if len(runs) == 1:
        return runs[0].pairs
    ranked = [zip(order.of(task, run.pairs), run.pairs) for run in ties.deal(runs)]
    with order.comparing(task):
        if order.tasks.trace.key_type == "null" and not order.function:
            return joined(run.pairs for run in ties.deal(runs))  # None cannot be compared
        return array("I", map(itemgetter(1), heapq.merge(*ranked, key=itemgetter(0))))


def group_ends(task: str, pairs: Sequence[int], grouping: Comparator) -> list[int]:
    """Where each group stops. A group is a row of neighbours that compare as equal."""
    groups = groupby(grouping.of(task, pairs))
    return list(accumulate(len(list(group)) for _, group in groups))


def joined(parts: Iterable[Sequence[int]]) -> Sequence[int]:
    whole = _no_pairs()
    for part in parts:
        whole.extend(part)
    return whole
