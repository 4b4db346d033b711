"""Compares two runs' output. Line order and floating-point rounding do not count."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any

from mrviz.engine.mrjob import protocols
from mrviz.engine.rounds import output_pairs
from mrviz.engine.writables import as_text
from mrviz.engine.write import output_line
from mrviz.model.trace import Trace, rounds_of

_DECIMAL = re.compile(r"(-?\d+\.\d+(?:[eE][-+]?\d+)?|-?\d+[eE][-+]\d+)")
_WHOLE_FLOAT = re.compile(r"(?<![\w.])(-?\d+)\.0(?![\w.])")
TOLERANCE = 1e-9


def output_lines(trace: Trace) -> list[str]:
    """The lines of all the part files, in order."""
    return "".join(trace.outputs.values()).split("\n")[:-1]


def comparable_lines(trace: Trace) -> list[str]:
    """The output as marking compares it. An mrjob class's lines lose their JSON quotes."""
    if (pairs := _decoded_pairs(trace)) is None:
        return output_lines(trace)
    return "".join(output_line(*pair) for pair in pairs if pair != (None, None)).split("\n")[:-1]


def comparable_pairs(trace: Trace) -> Iterable[tuple[Any, Any]] | None:
    """The pairs behind `comparable_lines`. None if the job wrote only lines, as a script does."""
    if trace.streams or trace.is_mrjob:
        return _decoded_pairs(trace)
    return output_pairs(rounds_of(trace)[-1])


def _decoded_pairs(trace: Trace) -> list[tuple[Any, Any]] | None:
    """Read an mrjob class's output back, if its protocol keeps the types of keys and values."""
    last = rounds_of(trace)[-1].round
    if not (last and (protocol := protocols.WITH_TYPES.get(last.protocol))):
        return None
    pairs = []
    try:
        for text in trace.outputs.values():
            lines = text.split("\n")[:-1]
            part = [protocol().read(line.encode()) for line in lines]
            # Quotes and escapes change the order of texts: "a b" comes before "a".
            keys = [line.partition("\t")[0] for line in lines]
            is_by_text = keys == sorted(keys) and all(isinstance(key, str) for key, _ in part)
            pairs += sorted(part, key=itemgetter(0)) if is_by_text else part
        as_text(pairs)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None  # it holds something that no plain function could write, such as a set
    return pairs


def changed_lines(ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """The lines of each answer that the other lacks."""
    only_ours = list((Counter(ours) - Counter(theirs)).elements())
    only_theirs = list((Counter(theirs) - Counter(ours)).elements())
    for parse in (_text_and_decimals, _without_point_zero):
        only_ours, only_theirs = _unmatched(only_ours, only_theirs, parse)
    return only_ours, only_theirs


def _unmatched(
    ours: list[str],
    theirs: list[str],
    parse: Callable[[str], tuple[tuple[str, ...], list[float]]],
) -> tuple[list[str], list[str]]:
    """The lines of each side that match none of the other's.

    Two lines match if `parse` finds the same words in both, and numbers that are close.
    """
    candidates, unmatched = defaultdict(list), []
    for line in theirs:
        words, numbers = parse(line)
        candidates[words].append((numbers, line))
    for line in ours:
        words, numbers = parse(line)
        close = (entry for entry in candidates[words] if all(map(_close, entry[0], numbers)))
        if match := next(close, None):
            candidates[words].remove(match)
        else:
            unmatched.append(line)
    return unmatched, [line for entries in candidates.values() for _, line in entries]


def same_answer(one: Trace, other: Trace) -> bool:
    """Whether both runs wrote the same lines, or both failed."""
    if one.failure or other.failure:
        return bool(one.failure) == bool(other.failure)
    return changed_lines(output_lines(one), output_lines(other)) == ([], [])


def _text_and_decimals(line: str) -> tuple[tuple[str, ...], list[float]]:
    """Split a line into its decimal numbers and the text between them."""
    parts = _DECIMAL.split(line)
    return tuple(parts[::2]), list(map(float, parts[1::2]))


def _without_point_zero(line: str) -> tuple[tuple[str, ...], list[float]]:
    """Parse a line as text only, with 2.0 written as 2."""
    return (_WHOLE_FLOAT.sub(r"\1", line),), []


def _close(one: float, other: float) -> bool:
    """Whether two numbers differ only by rounding.

    Large numbers must agree in more digits, or two timestamps would count as equal.
    """
    is_near = math.isclose(one, other, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return is_near and math.isclose(one, other, rel_tol=1e-12, abs_tol=1e-3)
