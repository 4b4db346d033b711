"""Finds the faults that show in one run, with no other run to compare it with."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import Any

from mrviz import runners
from mrviz.analysis.faults import Cause
from mrviz.analysis.second_pass import second_passes
from mrviz.engine.source import definitions
from mrviz.engine.writables import as_text
from mrviz.model.failure import short
from mrviz.model.trace import Trace
from mrviz.runners.key_queries import equality_classes

MOST_COUNTERS = 120  # mapreduce.job.counters.max
_MOST_CALLS = 20_000  # later calls are not inspected


def causes_in(trace: Trace) -> list[Cause]:
    """The first example of each such fault, in the run or in any of its rounds."""
    detectors = [_too_many_counters] if trace.streams else _DETECTORS  # a script has no calls
    each = (chain.from_iterable(map(detect, [trace, *trace.rounds])) for detect in detectors)
    return [cause for causes in each for cause in islice(causes, 1)]


def line_of(trace: Trace, name: str | None) -> int | None:
    """The line of the job on which a part, such as the reducer, is defined."""
    statement = definitions(trace.scenario.job.source).get(trace.name_of(name or ""))
    return statement.lineno if statement else None


def comparator_classes(trace: Trace, name: str | None, keys: list[Any]) -> Sequence[Any]:
    """A value for each key. Two keys get equal values if the named comparator finds them equal."""
    rows = runners.ask(equality_classes, trace, keys, name) if name and keys else [keys]
    return rows[0] if rows and len(rows[0]) == len(keys) else keys


def _second_pass(trace: Trace) -> Iterator[Cause]:
    """Detect a second loop over a group's values, after the first has read them all."""
    for one in second_passes(trace):
        yield Cause("second-pass", {"name": one.name, "first": one.detail}, one.line)


def _hashed_partition(trace: Trace) -> Iterator[Cause]:
    """Detect a partitioner that calls hash() on text."""
    for kind, name, _, line, _ in trace.remarks:
        if kind == "hashed-text" and name == "partitioner":
            yield Cause("hashed-partition", {}, line)


def _too_many_counters(trace: Trace) -> Iterator[Cause]:
    if len(trace.job_counters) > MOST_COUNTERS:
        yield Cause("counters", {"count": f"{len(trace.job_counters):,}"})


def _changed_key(trace: Trace) -> Iterator[Cause]:
    """Detect a combiner that writes a key which is not in the group that it was given."""
    if trace.failure and trace.failure.stage.startswith("combine"):
        return  # what it wrote may not even be a key
    calls = (call for _, _, made in trace.combiner_calls() for call in made)
    sides = (map(trace.pairs.keys_of, call) for call in islice(calls, _MOST_CALLS))
    moved = [(given, key) for given, written in sides for key in written if key not in given]
    keys = list(dict.fromkeys(key for given, new in moved for key in (*given, new)))
    group = dict(zip(keys, comparator_classes(trace, trace.comparators.group, keys)))
    for given, new in moved:
        if group[new] not in {group[key] for key in given}:
            facts = {"given": short(given[0]), "written": short(new)}
            yield Cause("changed-key", facts, line_of(trace, trace.combiner))


def _broken_group(trace: Trace) -> Iterator[Cause]:
    """Detect a sort that puts other keys between the keys of one group."""
    names = trace.comparators
    if names.group == names.sort or trace.combiner:
        return
    for made in trace.reduced:
        keys = trace.pairs.keys_of([call.inputs[0] for call in islice(made, _MOST_CALLS)])
        first_calls: dict[Any, int] = {}
        for n, group in enumerate(comparator_classes(trace, names.group, keys)):
            if (first := first_calls.setdefault(group, n)) != n:
                shown = {"first": keys[first], "between": keys[first + 1], "last": keys[n]}
                facts = {name: short(key) for name, key in shown.items()}
                yield Cause("broken-group", facts, line_of(trace, names.sort or names.group))


def _lost_last_key(trace: Trace) -> Iterator[Cause]:
    """Detect a reducer that writes each key only in the next key's call, and so loses the last."""
    for made in trace.reduced if not trace.failure else ():
        if made.cleanup or not 1 < len(made) <= _MOST_CALLS:
            continue
        names = [first_field(trace.pairs.keys[call.inputs[0]]) for call in made]
        written = [[_as_line(trace, pair) for pair in call.outputs] for call in made]
        late = [
            _starts_with_word(before, line) and not _starts_with_word(name, line)
            for (before, name), lines in zip(pairwise(names), written[1:])
            for line in lines
        ]
        if late and all(late) and not written[0] and not _names_both(names, written):
            yield Cause("last-key", {"key": short(names[-1])}, line_of(trace, "reducer"))


def _names_both(names: list[str], written: list[list[str]]) -> bool:
    """Whether each call's lines name its own key too, as when each key is paired with the next."""
    return all(name in re.split(r"[\s,()]+", x) for name, xs in zip(names, written) for x in xs)


def first_field(key: Any) -> str:
    """The first field of a composite key, or a simple key, as text."""
    return as_text(key[0] if isinstance(key, tuple) else key)


def _as_line(trace: Trace, pair: int) -> str:
    parts = trace.pairs.keys[pair], trace.pairs.values[pair]
    return "\t".join(as_text(part) for part in parts if part is not None)


def _starts_with_word(name: str, line: str) -> bool:
    line = line.lstrip("(")
    return bool(name) and line.startswith(name) and not line[len(name) :][:1].isalnum()


_DETECTORS: tuple[Callable[[Trace], Iterator[Cause]], ...] = (
    _second_pass,
    _hashed_partition,
    _too_many_counters,
    _changed_key,
    _broken_group,
    _lost_last_key,
)
