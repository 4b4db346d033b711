"""Encodes the result of a run as JSON. Change it together with decode_trace.py."""

import base64
import json
from array import array
from collections.abc import Sequence
from typing import Any

from mrviz.engine.failures import failure_from
from mrviz.model.failure import Failure
from mrviz.model.limits import MAX_NESTING, SANDBOX_TRACE_CHARACTERS, Refusal
from mrviz.model.recording import Recording
from mrviz.model.trace import Calls, Segment, Trace

Result = Trace | Recording | Failure | Refusal | list[list[int]]
_PLAIN = frozenset({str, int, float, bool, type(None)})
_LONGEST_NUMBER = 10_000  # bits; Python refuses to print one that is much longer


def encode_reply(result: Result) -> str:
    try:
        text = json.dumps(_tagged(result), separators=(",", ":"), check_circular=False)
    except MemoryError:
        text = ""
    except Exception as error:
        return encode_reply(failure_from(error))
    return text if 0 < len(text) <= SANDBOX_TRACE_CHARACTERS else encode_reply(Failure("output"))


def _tagged(result: Result) -> dict[str, Any]:
    if isinstance(result, Trace):
        return {"trace": _trace(result)}
    if isinstance(result, Recording):
        return {"recording": result}
    if isinstance(result, Failure):
        return {"failure": _failure(result)}
    if isinstance(result, Refusal):
        return {"refusal": str(result)}
    return {"answers": list(map(_numbers, result))}


def _trace(trace: Trace) -> dict[str, Any]:
    """Encode a trace, without the scenario and the splits, which the host already has."""
    return {
        "keys": _items(trace.pairs.keys),
        "values": _items(trace.pairs.values),
        "defined": sorted(trace.defined),
        "key_type": trace.key_type,
        "value_type": trace.value_type,
        "mapped": list(map(_calls, trace.mapped)),
        "partitions": list(map(_numbers, trace.partitions)),
        "spills": _tasks(trace.spills, []),
        "combined": _tasks(trace.combined, trace.spills),
        "merged_spills": _tasks(trace.merged_spills, trace.combined),
        "segments": _tasks(trace.segments, trace.merged_spills),
        "segment_bytes": trace.segment_bytes,
        "reduce_inputs": list(map(_numbers, trace.reduce_inputs)),
        "reduced": list(map(_calls, trace.reduced)),
        "outputs": trace.outputs,
        "raw_outputs": {name: data.decode("latin-1") for name, data in trace.raw_outputs.items()},
        "counters": trace.counters,
        "failure": trace.failure and _failure(trace.failure),
        "hashes": list(trace.hashes.items()),
        "cut_points": trace.cut_points,
        "assigned": list(trace.assigned.items()),
        "job_counters": trace.job_counters,
        "labels": list(trace.labels.items()),
        "prints": [(text, str(call or "")) for text, call in trace.prints],
        "remarks": trace.remarks,
        "rounds": list(map(_trace, trace.rounds)),
        "round": trace.round and vars(trace.round) | {"side": _item(trace.round.side, 0)},
    }


def _items(column: Sequence[Any], depth: int = 0) -> Sequence[Any]:
    kinds = set(map(type, column))
    whole = column if kinds == {int} else [n for n in column if type(n) is int]
    if kinds <= _PLAIN and max(map(int.bit_length, whole), default=0) <= _LONGEST_NUMBER:
        return column
    return [_item(item, depth) for item in column]


def _item(item: Any, depth: int) -> Any:
    """Encode a key or a value. A tuple becomes an array, and other containers get a tag."""
    if isinstance(item, tuple) and _PLAIN.issuperset(map(type, item)):
        return item
    if isinstance(item, tuple | list) and depth < MAX_NESTING:
        inside = _items(item, depth + 1)
        return {"list": inside} if isinstance(item, list) else inside
    if isinstance(item, dict) and depth < MAX_NESTING:
        return {"keys": list(item), "values": _items(list(item.values()), depth + 1)}
    is_number = isinstance(item, int) and item.bit_length() <= _LONGEST_NUMBER
    is_plain = is_number or item is None or isinstance(item, str | float)
    return item if is_plain else {"opaque": type(item).__name__}


def _numbers(numbers: Sequence[int]) -> list[int] | str:
    if isinstance(numbers, range):
        return [numbers.start, numbers.stop]
    return base64.b64encode(array("I", numbers)).decode()


def _calls(calls: Calls) -> list[Any]:
    parts = calls.inputs, calls.input_ends, calls.outputs, calls.output_ends
    hooks = [None if one is None else len(one) for one in (calls.setup, calls.cleanup)]
    return [*map(_numbers, parts), *hooks]


def _tasks(tasks: list[list[Segment]], before: list[list[Segment]]) -> list[Any]:
    """Encode each task's segments, or null if the stage left them as they were in `before`."""
    return [
        None if before and segments is before[n] else list(map(_segment, segments))
        for n, segments in enumerate(tasks)
    ]


def _segment(segment: Segment) -> list[Any]:
    calls = None if segment.calls is None else _calls(segment.calls)
    return [segment.partition, segment.spill, _numbers(segment.pairs), calls]


def _failure(failure: Failure) -> dict[str, Any]:
    return vars(failure) | {"facts": dict(failure.facts), "pairs": _numbers(failure.pairs)}
