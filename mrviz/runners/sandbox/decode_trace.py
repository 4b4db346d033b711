"""Decodes and validates the guest's reply, which a job could have forged.

Every value must have its type, and every number must lie within what it counts or points at.
"""

import base64
import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, TypeVar, get_args

from mrviz.engine.rounds import new_round
from mrviz.engine.source import FUNCTIONS
from mrviz.engine.writables import is_type
from mrviz.model.call_id import CallId
from mrviz.model.failure import Failure, JobFailed, Kind, Record, Remark, Task
from mrviz.model.limits import (
    MAX_JOB_CHARACTERS,
    MAX_REDUCERS,
    MAX_ROUNDS,
    Limits,
)
from mrviz.model.recording import (
    MOST_STEPS,
    MOST_VALUES,
    MOST_VARIABLES,
    Ending,
    Recording,
    Step,
    Variable,
)
from mrviz.model.trace import (
    Calls,
    Opaque,
    Pairs,
    Round,
    Segment,
    Trace,
    Type,
    mapped_pairs,
    pairs_in,
    rounds_of,
    writers,
)

T = TypeVar("T")
_STAGES_THAT_WRITE = 4  # map, combine, combine again and reduce
_LONGEST_TEXT = 2000  # in a failure
_MOST_REMARKS = 100
_PART = re.compile(r"part-([mr]-)?\d{5}", re.ASCII)


@contextmanager
def rejecting_bad_data() -> Iterator[None]:
    """Turn any error in decoding a reply into the failure "garbled"."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise JobFailed(Failure("garbled")) from None


def read_answers(sent: Any, most: int) -> list[list[int]]:
    """Decode the answer to a query. Each number must be below `most`."""
    return [list(_numbers(row, most)) for row in _typed(list, sent)]


def read_recording(sent: Any) -> Recording:
    """Decode the steps of one call."""
    steps, values, value_count, writes, written_before, ending = _typed(list, sent)
    _require(len(_typed(list, steps)) <= MOST_STEPS + 1 and ending in get_args(Ending))
    _require(max(len(_typed(list, values)), len(_typed(list, writes))) <= MOST_VALUES)
    return Recording(
        [_step(*step) for step in steps],
        list(map(_text, values)),
        _below(2**31, value_count),
        list(map(_text, writes)),
        _below(2**31, written_before),
        ending,
    )


def _step(
    line: Any,
    last_line: Any,
    function: Any,
    kind: Any,
    variables: Any,
    read: Any,
    written: Any,
    printed: Any,
) -> Step:
    _require(kind in ("start", "line", "return") and len(_typed(list, variables)) <= MOST_VARIABLES)
    lines = _below(MAX_JOB_CHARACTERS, line), _below(MAX_JOB_CHARACTERS, last_line)
    shown = [
        Variable(_text(name), _text(text), _typed(bool, changed), _text(was))
        for name, text, changed, was in variables
    ]
    return Step(
        *lines,
        _text(function),
        kind,
        shown,
        _below(2**31, read),
        _below(2**31, written),
        _text(printed),
    )


def read_failure(sent: Any, trace: Trace) -> Failure:
    task, record, index, line = (sent[name] for name in ("task", "record", "record_index", "line"))
    _require(sent["kind"] in get_args(Kind))
    _require(not task or task[0] in ("map", "reduce", "sampler"))
    if index:
        n = _below(len(trace.splits), index[0])
        index = n, _below(len(trace.splits[n].lines), index[1])
    return Failure(
        sent["kind"],
        {_text(name): _text(fact) for name, fact in sent["facts"].items()},
        _text(sent["stage"]),
        Task(task[0], _below(2**31, task[1])) if task else None,
        _line(line),
        Record(_text(record[0]), _below(2**31, record[1]), _text(record[2])) if record else None,
        index or None,
        _text(sent["key"]),
        list(_numbers(sent["pairs"], len(trace.pairs))) or (),
        None if sent["written"] is None else _below(len(trace.pairs), sent["written"]),
        _text(sent["hook"]),
        sent["round"] and (_below(MAX_ROUNDS + 1, sent["round"][0]), _text(sent["round"][1])),
    )


def read_trace(sent: Any, start: Trace, limits: Limits) -> Trace:
    """Decode a trace. Its scenario and splits are taken from `start`, and not from the guest."""
    pairs = Pairs(_column(sent["keys"]), _column(sent["values"]))
    _require(len(pairs.values) == len(pairs) <= _STAGES_THAT_WRITE * limits.pairs)
    trace = Trace(start.scenario, pairs, splits=start.splits, round=start.round)
    trace.failure = read_failure(sent["failure"], trace) if sent["failure"] else None
    trace.defined = frozenset(FUNCTIONS).intersection(sent["defined"])
    trace.key_type, trace.value_type = _type(sent["key_type"]), _type(sent["value_type"])
    if "driver" in trace.defined and not trace.round:
        _read_rounds(sent["rounds"], trace, limits)
    else:
        _read_stages(sent, trace)
    trace.outputs = {name: _typed(str, text) for name, text in sent["outputs"].items()}
    _require(all(map(_PART.fullmatch, trace.outputs)))
    _require(trace.outputs.keys() <= writers(rounds_of(trace)[-1]).keys())
    trace.raw_outputs = {name: text.encode("latin-1") for name, text in sent["raw_outputs"].items()}
    _require(not trace.raw_outputs or trace.raw_outputs.keys() == trace.outputs.keys())
    trace.counters = _table(sent["counters"].items(), str, int)
    trace.hashes = {_item(key): _typed(int, code) for key, code in sent["hashes"]}
    trace.cut_points = _column(sent["cut_points"])
    trace.assigned = {_item(key): _typed(int, reducer) for key, reducer in sent["assigned"]}
    trace.job_counters = Counter(_table(sent["job_counters"].items(), str, int))
    trace.labels = _table(sent["labels"], int, str)
    for text, call in sent["prints"]:
        trace.add_print(_typed(str, text), CallId.parse(call))
    trace.remarks = [_remark(*remark) for remark in sent["remarks"][:_MOST_REMARKS]]
    return trace


def _read_rounds(sent: Any, whole: Trace, limits: Limits) -> None:
    _require(len(_typed(list, sent)) <= MAX_ROUNDS)
    for n, one in enumerate(sent):
        _require(not (whole.rounds and whole.rounds[-1].failure))
        start = new_round(whole, _round(one["round"], n), limits)
        whole.rounds.append(read_trace(one, start, limits))


def _round(sent: Any, index: int) -> Round:
    side, reducers = _typed(dict, _item(sent["side"])), sent["reducers"]
    return Round(
        index + 1,
        _text(sent["name"]),
        _table(sent["functions"].items(), str, str),
        tuple(_below(index, source) for source in sent["sources"]),
        None if reducers is None else _below(MAX_REDUCERS + 1, reducers),
        {_text(name): value for name, value in side.items()},
        sent["key_type"] and _type(sent["key_type"]),
        sent["value_type"] and _type(sent["value_type"]),
        properties=_table(sent["properties"].items(), str, str),
        protocol=_text(sent["protocol"]),
    )


def _remark(kind: Any, name: Any, detail: Any, line: Any, variable: Any) -> Remark:
    return Remark(_text(kind), _text(name), _text(detail), _line(line), _text(variable))


def _line(sent: Any) -> int | None:
    return None if sent is None else _below(MAX_JOB_CHARACTERS, sent)


def _read_stages(sent: Any, trace: Trace) -> None:
    reducers, written = trace.scenario.settings.reducers, len(trace.pairs)
    sorting = len(trace.splits) if reducers else 0

    def each(name: str, tasks: int, read: Callable[[int, Any], T]) -> list[T]:
        """Decode a list with one item for each task. It may be shorter if the job failed."""
        items = _typed(list, sent[name])
        _require(len(items) <= tasks if trace.failure else len(items) == tasks)
        return [read(n, item) for n, item in enumerate(items)]

    def segment(partition: Any, spill: Any, pairs: Any, calls: Any) -> Segment:
        spill = None if spill is None else _below(written, spill)
        made = None if calls is None else _calls(calls, written, written)
        return Segment(_below(reducers, partition), spill, _numbers(pairs, written), made)

    def segments(name: str, before: list[list[Segment]]) -> list[list[Segment]]:
        def task(n: int, item: Any) -> list[Segment]:
            return before[n] if item is None else [segment(*one) for one in item]

        tasks = each(name, sorting, task)
        combined = (one.calls for task in tasks for one in task if one.calls is not None)
        _require(max(pairs_in(tasks), _size(combined)) <= written)
        return tasks

    lines = [len(split.lines) for split in trace.splits]
    trace.mapped = each("mapped", len(lines), lambda n, item: _calls(item, lines[n], written))
    trace.partitions = each("partitions", sorting, lambda _, item: list(_numbers(item, reducers)))
    trace.spills = segments("spills", [])
    trace.combined = segments("combined", trace.spills)
    trace.merged_spills = segments("merged_spills", trace.combined)
    trace.segments = segments("segments", trace.merged_spills)
    trace.segment_bytes = each(
        "segment_bytes", sorting, lambda _, item: [_below(2**40, item[p]) for p in range(reducers)]
    )
    trace.reduce_inputs = each("reduce_inputs", reducers, lambda _, item: _numbers(item, written))
    trace.reduced = each("reduced", reducers, lambda _, item: _calls(item, written, written))
    mapped = mapped_pairs(trace)
    _require(max(mapped, sum(map(len, trace.reduce_inputs)), _size(trace.reduced)) <= written)


def _size(made: Iterable[Calls]) -> int:
    return sum(len(calls.inputs) + len(calls.outputs) for calls in made)


def _calls(sent: Any, readable: int, written: int) -> Calls:
    inputs, outputs = _numbers(sent[0], readable), _numbers(sent[2], written)
    if not isinstance(outputs, range):
        raise TypeError
    input_ends = _numbers(sent[1], len(inputs) + 1)
    output_ends = _numbers(sent[3], len(outputs) + 1)
    _require(all(a < b for a, b in pairwise([0, *input_ends])))
    _require(all(a <= b for a, b in pairwise(output_ends)) and len(output_ends) <= len(input_ends))
    first, last = (None if n is None else _below(len(outputs) + 1, n) for n in sent[4:6])
    setup = None if first is None else outputs[:first]
    cleanup = None if last is None else outputs[len(outputs) - last :]
    _require((output_ends[-1] if output_ends else first or 0) + (last or 0) == len(outputs))
    return Calls(inputs, input_ends, outputs, output_ends, setup, cleanup)


def _numbers(sent: Any, most: int) -> Sequence[int]:
    """Decode a sequence of whole numbers, each from 0 and below `most`."""
    if isinstance(sent, list):
        return range(_below(most + 1, sent[0]), _below(most + 1, sent[1]))
    numbers = array("I", base64.b64decode(sent))
    _require(max(numbers, default=-1) < most)
    return numbers


def _column(sent: Any) -> list[Any]:
    kinds = set(map(type, _typed(list, sent)))
    if kinds == {str}:  # equal texts share one object, as they do in the engine
        return list(map({}.setdefault, sent, sent))
    return list(map(_item, sent)) if kinds & {list, dict} else list(sent)


def _item(sent: Any) -> Any:
    if isinstance(sent, list):
        return tuple(map(_item, sent))
    if isinstance(sent, dict) and "keys" in sent:
        return dict(zip(sent["keys"], map(_item, sent["values"]), strict=True))
    if isinstance(sent, dict):
        return list(map(_item, sent["list"])) if "list" in sent else Opaque(_text(sent["opaque"]))
    return sent


def _type(sent: Any) -> Type:
    kind: Type = _item(sent)
    _require(is_type(kind))
    return kind


def _table(items: Any, key_type: type[Any], value_type: type[T]) -> dict[Any, T]:
    return {_typed(key_type, key): _typed(value_type, value) for key, value in items}


def _text(sent: Any) -> str:
    return _typed(str, sent)[:_LONGEST_TEXT]


def _below(most: int, sent: Any) -> int:
    _require(0 <= _typed(int, sent) < most)
    return int(sent)


def _typed(kind: type[T], sent: Any) -> T:
    if type(sent) is not kind:
        raise TypeError
    return sent


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError
