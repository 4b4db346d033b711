"""The check's hints: things that Hadoop allows, but that a job's author often did not want."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from mrviz.analysis.mistakes import likely_mistakes
from mrviz.engine.writables import as_text
from mrviz.model.failure import Remark
from mrviz.model.trace import Call, Trace, rounds_of

_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?", re.ASCII)


def hints(plain: Trace) -> list[Remark]:
    """The hints for a run that has at most one reducer and no combiner."""
    found = likely_mistakes(plain)
    if plain.failure:
        return found
    if not any(plain.outputs.values()):
        found.append(Remark("no-output"))
    last = rounds_of(plain)[-1]
    calls = [call for made in last.reduced for call in made]
    keys = last.pairs.keys_of([call.inputs[0] for call in calls])
    return [*found, *_ungrouped(last, calls, keys), *_numbers_as_text(last, keys)]


def _ungrouped(trace: Trace, calls: list[Call], keys: list[Any]) -> Iterator[Remark]:
    """Detect a composite key whose job probably needs a group_key."""
    is_composite = isinstance(trace.key_type, tuple) and len(trace.key_type) > 1
    if not (is_composite and "reducer" in trace.defined) or trace.comparators.group:
        return
    if not (first := _repeated([key[0] for key in keys])):
        return
    if all(len(call.inputs) == 1 for call in calls):
        yield Remark("single-values", detail=first)
        return
    writing = zip(keys, (trace.pairs.keys_of(call.outputs) for call in calls))
    if again := _repeated([key[0] for key, written in writing if key[0] in written]):
        yield Remark("split-group", detail=again)


def _repeated(items: list[Any]) -> str:
    """The first item that occurs more than once, as text, or an empty text."""
    return next((as_text(item) for item, n in Counter(items).items() if n > 1), "")


def _numbers_as_text(trace: Trace, keys: list[Any]) -> Iterator[Remark]:
    """Detect keys that hold numbers as text, and so are not sorted by size."""
    if trace.comparators.sort:
        return
    if trace.comparators.group:  # the later fields differ within a call
        keys = trace.pairs.keys_of(trace.reduce_inputs[0]) if trace.reduce_inputs else []
    rows = [key if isinstance(key, tuple) else (key,) for key in keys]
    for field, column in enumerate(zip(*rows)):
        if all(isinstance(item, str) and _NUMBER.fullmatch(item) for item in column):
            for one, other in pairwise(rows):
                if one[:field] == other[:field] and float(one[field]) > float(other[field]):
                    kind = "text-numbers-in-a-script" if trace.streams else "text-numbers"
                    kind = "text-numbers-in-mrjob" if trace.is_mrjob else kind
                    yield Remark(kind, detail=f"{one[field]} comes before {other[field]}")
                    return
