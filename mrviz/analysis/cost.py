"""What a round costs, in the terms of chapter 2 of Mining of Massive Datasets.

The book's "reducer" is one call of the reducer, and not a reduce task. Both measures count the
pairs that are shuffled, so they come after any combiner.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mrviz import runners
from mrviz.engine.constants import constants_of, with_constants
from mrviz.model.limits import APP
from mrviz.model.trace import Trace

_MOST_PAIRS = 20_000  # a run that shuffles more than this is not repeated with another value


class Cost(NamedTuple):
    reducer_size: int
    replication_rate: float


def shuffled(trace: Trace) -> int:
    return sum(map(len, trace.reduce_inputs))


def records_read(trace: Trace) -> int:
    return sum(len(split.lines) for split in trace.splits)


def replication_rate(trace: Trace) -> float:
    """Return the pairs that one round shuffles for each record that it reads."""
    return shuffled(trace) / (records_read(trace) or 1)


def reducer_size(trace: Trace) -> int:
    """Return the most values in any one group of a round."""
    bounds = (pairwise([0, *calls.input_ends]) for calls in trace.reduced)
    return max((end - start for task in bounds for start, end in task), default=0)


def costs_by_value(trace: Trace, constant: str) -> dict[int, Cost]:
    """Run a job of one round again, with powers of two as the value of one of its constants.

    A greater value must shuffle no more than a smaller one. Of several values with one cost, only
    the run's own is kept, or else the least.
    """
    scenario, job = trace.scenario, trace.scenario.job
    now = int(constants_of(job.source)[constant].value)

    def cost_of(run: Trace) -> Cost:
        return Cost(reducer_size(run), replication_rate(run))

    def runs(powers: range) -> Iterator[tuple[int, Cost]]:
        last = trace
        for value in (2**power for power in powers if 2**power != now):
            if shuffled(last) > _MOST_PAIRS or (value > now and replication_rate(last) <= 1):
                return
            source = with_constants(job.source, ((constant, str(value)),))
            last = runners.run(replace(scenario, job=replace(job, source=source)), APP)
            if last.failure:
                return
            yield value, cost_of(last)

    bits = now.bit_length()
    others = [*runs(range(min(bits, 12) - 1, -1, -1)), *runs(range(bits, bits + 12))]
    values = {cost: value for value, cost in sorted(others, reverse=True)} | {cost_of(trace): now}
    return dict(sorted((value, cost) for cost, value in values.items()))
