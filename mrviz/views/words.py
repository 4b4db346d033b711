"""Formats keys, values, numbers and lists as text for the screen."""

import math
import re
from collections.abc import Sequence
from typing import Any

from mrviz.engine.partition import mask
from mrviz.engine.writables import as_text
from mrviz.model.trace import Opaque, Trace

_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
_SIGNS = {"\t": "→", "\n": "↵", "\r": "␍"}
_INFINITY = re.compile(r"(?<=\[)Infinity(?=[,\]])")  # as a list's first item; shown as ∞
_LONG_FRACTION = re.compile(r"(?<![\w.])-?\d+\.\d{9,}(?:[eE][-+]?\d{1,2})?(?!\w|\.\d)")


def plural(n: int, noun: str, nouns: str | None = None) -> str:
    """A count with its noun, such as “1 pair” or “2 pairs”."""
    return f"{n:,} {noun if n == 1 else nouns or noun + 's'}"


def listed(items: Sequence[str], most: int = 4) -> str:
    """Join items as in “a, b and c”. Those after the first `most` are only counted."""
    if len(items) > most:
        return f"{', '.join(items[:most])} and {len(items) - most:,} more"
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def clip(text: str, length: int = 120) -> str:
    """Shorten text, and replace each invisible character with a visible one."""
    cut = text if len(text) <= length else text[: length - 1] + "…"
    return _INVISIBLE.sub(lambda found: _SIGNS.get(found[0], "·"), cut)


def rounded(text: str) -> str:
    """Round each long fraction in a text to two decimals or three digits, and mark it with ≈."""

    def shorten(found: re.Match[str]) -> str:
        number = float(found[0])
        if not math.isfinite(number):
            return found[0]
        return f"≈{round(number, 2)}" if abs(number) >= 1 else f"≈{number:.3g}"

    return _INFINITY.sub("∞", _LONG_FRACTION.sub(shorten, text))


def show(trace: Trace, item: Any, length: int = 120) -> str:
    """A key or a value as text. A hash that the job labelled shows its label and first digits."""
    if isinstance(item, tuple):
        return clip(f"({', '.join(show(trace, field, length) for field in item)})", length)
    if isinstance(item, Opaque):
        return f"<{clip(item.type_name, length)}>"
    if type(item) is int and item in trace.labels:
        return f"{clip(trace.labels[item], length)} #{item % 2**64 >> 48:04x}"
    try:
        text = as_text(_first_items(item, length))
        return clip(text if isinstance(item, str) else rounded(text), length) or '""'
    except (TypeError, ValueError, RecursionError):
        return f"<{type(item).__name__}>"


def _first_items(item: Any, most: int) -> Any:
    """The start of a list. The text is clipped later, so the rest need not be formatted."""
    return item[:most] if isinstance(item, list) else item


def fields(trace: Trace, key: Any) -> list[str]:
    """Each field of a key as text."""
    return [show(trace, field) for field in (key if isinstance(key, tuple) and key else (key,))]


def is_in_quotes(name: str, shown: str) -> bool:
    """Whether a key as it is shown, or its first field, is this name in quotes, as mrjob has it."""
    return shown.partition(_SIGNS["\t"])[0] == f'"{name}"'


def show_pair(trace: Trace, pair: int) -> str:
    return f"{show(trace, trace.pairs.keys[pair])}: {show(trace, trace.pairs.values[pair])}"


def which_fields(trace: Trace, role: str) -> str:
    """Name the fields of a composite key that the partition, sort, group or combine looks at."""
    looked_at = trace.looks_at.get(role)
    if looked_at is None or len(looked_at) == len(trace.key_type):
        return "the whole key"
    if not looked_at:
        return "no field of the key"
    names = ["first", "second", "third", "fourth", "fifth"]
    named = [names[n] if n < len(names) else f"{n + 1}th" for n in looked_at]
    return f"only the key's {listed(named)} {'fields' if len(named) > 1 else 'field'}"


def why_partition(trace: Trace, key: Any, partition: int) -> str:
    """A sentence on why this key went to this partition."""
    reducers, name = trace.scenario.settings.reducers, show(trace, key, 40)
    if reducers == 1:
        return "There is one reducer, so every key goes to partition 0."
    if key in trace.assigned:
        return f"{name} was sent to partition {partition} by hand."
    if trace.partitioner == "range":
        cuts = [show(trace, cut, 30) for cut in trace.cut_points]
        after = [f"at or after {cuts[partition - 1]}"] if partition else []
        before = [f"before {cuts[partition]}"] if partition < len(cuts) else []
        where = " and ".join(after + before) or "in the only range"
        return f"{name} sorts {where}, so it goes to partition {partition}."
    if key not in trace.hashes:
        return f"The job's partitioner returns {partition} for {name}."
    code = trace.hashes[key]
    masked = f", or {mask(code)} with the sign bit cleared" if code < 0 else ""
    return (
        f"The hash of {name} is {code}{masked}. Divided by {reducers} it leaves {partition}, "
        f"so it goes to partition {partition}."
    )
