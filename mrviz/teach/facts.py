"""The facts that a lesson can read from a run. Each has a name, and some a key: `partition C`.

A fact is about the last round, unless it starts with a round's number: `round 2 shuffled`.
"""

import re
from collections.abc import Callable, Iterable

from mrviz.analysis.answers import output_lines
from mrviz.analysis.cost import records_read, reducer_size, replication_rate
from mrviz.engine.writables import as_text
from mrviz.model.cluster import Cluster
from mrviz.model.limits import Refusal
from mrviz.model.trace import Trace, round_of, rounds_of, total
from mrviz.teach.cluster_facts import OF_A_CLUSTER
from mrviz.teach.rerun_facts import OF_RERUNS
from mrviz.views.cluster.facts import timeline_of
from mrviz.views.failures import cause
from mrviz.views.figure.pictures import node_numbers
from mrviz.views.words import rounded

Facts = Callable[[str], str]  # gives the value of a fact, by its name
FAILS = "fails"
_IN_A_ROUND = re.compile(r"round ([1-9]\d{0,3}) (.+)")
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def _listed(items: Iterable[object]) -> str:
    return ", ".join(str(item).replace("\t", " ") for item in items) or "nothing"


def _keys(trace: Trace) -> list[str]:
    return [line.partition("\t")[0] for line in output_lines(trace)]


def _partitions(trace: Trace, key: str) -> str:
    chosen = (
        partition
        for calls, partitions in zip(trace.mapped, trace.partitions)
        for written, partition in zip(trace.pairs.keys_of(calls.outputs), partitions)
        if as_text(written) == key
    )
    return _listed(sorted(set(chosen)))


def _values(trace: Trace, key: str) -> str:
    calls = (call.inputs for made in trace.reduced for call in made)
    groups = (pairs for pairs in calls if as_text(trace.pairs.keys[pairs[0]]) == key)
    return _listed(as_text(value) for pairs in groups for value in trace.pairs.values_of(pairs))


def _results(trace: Trace, key: str) -> str:
    split = (line.partition("\t") for line in output_lines(trace))
    return _listed(value for written, _, value in split if written == key)


def _counter(trace: Trace, name: str) -> int:
    counters = trace.counters | trace.job_counters
    if name not in counters:
        raise Refusal(f"There is no counter {name!r}. There are: {', '.join(counters)}.")
    return counters[name]


def _group_keys(trace: Trace) -> str:
    firsts = [call.inputs[0] for calls in trace.reduced for call in calls]
    return _listed(map(as_text, trace.pairs.keys_of(firsts)))


def _read_back(trace: Trace) -> int:
    """Count the pairs that rounds read from the part files of earlier rounds."""
    return sum(records_read(one) for one in trace.rounds if one.round and one.round.sources)


def _largest(trace: Trace) -> str:
    numbers = node_numbers(trace)
    return _listed(key for key in sorted(numbers) if numbers[key] == max(numbers.values()))


_PLAIN: dict[str, Callable[[Trace], object]] = {
    "output": lambda trace: _listed(output_lines(trace)),
    "answer": lambda trace: _listed(sorted(output_lines(trace))),
    "keys": lambda trace: _listed(_keys(trace)),
    "maps": lambda trace: len(trace.splits),
    "idle-maps": lambda trace: sum(not split.lines for split in trace.splits),
    "lines-read": lambda trace: _listed(len(split.lines) for split in trace.splits),
    "offsets": lambda trace: _listed(offset for split in trace.splits for offset in split.offsets),
    "spills": lambda trace: max(map(trace.spill_count, range(len(trace.spills))), default=0),
    "combiner-calls": lambda trace: sum(len(calls) for _, _, calls in trace.combiner_calls()),
    "shuffled": lambda trace: trace.counters["REDUCE_INPUT_RECORDS"],
    "reducers": lambda trace: len(trace.reduced),
    "idle-reducers": lambda trace: sum(not pairs for pairs in trace.reduce_inputs),
    "loads": lambda trace: _listed(map(len, trace.reduce_inputs)),
    "busiest": lambda trace: max(map(len, trace.reduce_inputs), default=0),
    "calls": lambda trace: trace.counters["REDUCE_INPUT_GROUPS"],
    "replication-rate": lambda trace: str(replication_rate(trace)).removesuffix(".0"),
    "reducer-size": reducer_size,
    "groups": _group_keys,
    "largest": _largest,
    "sum": lambda trace: f"{sum(node_numbers(trace).values()):.3g}",
}
_OF_ALL_ROUNDS: dict[str, Callable[[Trace], object]] = {
    "rounds": lambda trace: len(rounds_of(trace)),
    "all-read": lambda trace: total(trace, "MAP_INPUT_RECORDS"),
    "all-read-back": _read_back,
    "all-shuffled": lambda trace: total(trace, "REDUCE_INPUT_RECORDS"),
    "all-bytes": lambda trace: total(trace, "REDUCE_SHUFFLE_BYTES"),
}
_OF_A_KEY: dict[str, Callable[[Trace, str], object]] = {
    "partition": _partitions,
    "hash": lambda trace, key: _listed(h for k, h in trace.hashes.items() if as_text(k) == key),
    "values": _values,
    "result": _results,
    "counter": _counter,
}


def fact(trace: Trace, asked: str, cluster: Cluster | None = None) -> str:
    """Return a fact as text. Every fact of a failed run is the word `fails`, except `error`."""
    index = None
    if in_round := _IN_A_ROUND.fullmatch(asked):
        index, asked = int(in_round[1]) - 1, in_round[2]
    name, _, key = asked.partition(" ")
    if asked == "error":
        return cause(trace.failure) if trace.failure else "nothing"
    plain = [*_PLAIN, *_OF_ALL_ROUNDS, *([*OF_A_CLUSTER, *OF_RERUNS] if cluster else ())]
    if name not in (_OF_A_KEY if key else plain):
        known = ", ".join([*plain, "error", *(f"{name} KEY" for name in _OF_A_KEY)])
        raise Refusal(f"There is no fact {asked!r}. There are: {known}.")
    timeline = timeline_of(trace, cluster) if cluster else None
    if trace.failure or (timeline and timeline.failure):
        return FAILS
    if timeline and name in OF_A_CLUSTER:
        return str(OF_A_CLUSTER[name](timeline)).removesuffix(".0")
    if timeline and name in OF_RERUNS:
        return _listed(OF_RERUNS[name](trace, timeline))
    if name in _OF_ALL_ROUNDS:
        return str(_OF_ALL_ROUNDS[name](trace))
    if index is not None and index >= len(rounds_of(trace)):
        return _listed([])
    one = round_of(trace, index)
    return str(_OF_A_KEY[name](one, key) if key else _PLAIN[name](one))


def about_absent_keys(text: str, facts: Facts) -> list[str]:
    """List the facts in a text that are about a key which the run does not have."""
    of_keys = (asked for asked in _PLACEHOLDER.findall(text) if " " in asked)
    return [asked for asked in of_keys if facts(asked) == _listed([])]


def fill(text: str, facts: Facts) -> str:
    """Replace each {fact} in the text by its value."""
    return _PLACEHOLDER.sub(lambda found: rounded(facts(found[1])), text)
