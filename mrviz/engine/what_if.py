"""Deal a run's shuffled pairs to other numbers of reducers, without running the job again."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from mrviz.engine.comparators import Comparators
from mrviz.engine.partition import Rule
from mrviz.engine.pipeline import open_tasks
from mrviz.engine.trace import JobFailed, Trace
from mrviz.limits import APP, Refusal


def busiest_loads(trace: Trace, reducer_counts: Iterable[int]) -> dict[int, int]:
    """The busiest reducer's pairs for each count at which the partitioner works."""
    shuffled = [pair for pairs in trace.merged for pair in pairs]
    keys = trace.pairs.keys_of(shuffled)
    weights, one_of_each = Counter(keys), dict(zip(keys, shuffled))
    busiest = {}
    try:
        with open_tasks(replace(trace, hashes=dict(trace.hashes)), APP) as tasks:
            order = Comparators(tasks)
            for reducers in reducer_counts:
                try:
                    rule = Rule(tasks, order, reducers)
                except Refusal:
                    continue
                partitions, failure = rule.partitions("setup", list(one_of_each.values()))
                if not failure and all(type(p) is int and 0 <= p < reducers for p in partitions):
                    loads = [0] * reducers
                    for key, partition in zip(one_of_each, partitions):
                        loads[partition] += weights[key]
                    busiest[reducers] = max(loads)
    except JobFailed:
        pass  # keep the counts that were tried before the job ran out of time
    return busiest
