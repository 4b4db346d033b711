"""Reads the variables of a running function, and tells which have changed."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from operator import is_
from types import FrameType, GeneratorType, ModuleType
from typing import Any, NamedTuple

from mrviz.engine.context import TaskContext
from mrviz.engine.mrjob.library import MRJob
from mrviz.engine.values import Values, how_many_read, items_of
from mrviz.model.recording import MOST_VARIABLES, Variable

_LONGEST_TEXT = 200
_MOST_ITEMS = 40  # that are written out in one value
_MOST_COMPARED = 5000  # a change within a larger container is seen only if its length changes
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}
_DICTS = (dict, Counter, defaultdict)
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_MRJOBS_OWN = ("arg_parser", "options")


class Held(NamedTuple):
    """What a variable held at one moment."""

    text: str
    items: list[Any]  # of a container that is too large for `text` to show all of it

    def differs_from(self, other: "Held") -> bool:
        return self.text != other.text or not all(map(is_, self.items, other.items))


Snapshot = dict[str, Held]


def snapshot(frame: FrameType) -> Snapshot:
    """Take the frame's variables, and those of the job's globals that its code names."""
    return {name: _held(item) for name, item in islice(_data_in(frame), MOST_VARIABLES)}


def compared(now: Snapshot, before: Snapshot) -> list[Variable]:
    """List the variables, each with what it was if it has changed."""
    variables = []
    for name, held in now.items():
        old = before.get(name)
        is_changed = old is None or held.differs_from(old)
        was = _clipped(old.text) if old and is_changed else ""
        variables.append(Variable(name, _clipped(held.text), is_changed, was))
    return variables


def as_python(item: Any) -> str:
    """Write a value as Python does, but briefly, and without reading from any iterator."""
    return _clipped(_held(item).text)


def _data_in(frame: FrameType) -> Iterator[tuple[str, Any]]:
    shared = frame.f_globals
    named = {name: shared[name] for name in frame.f_code.co_names if name in shared}
    own = dict(frame.f_locals)
    for name, item in (own | {n: one for n, one in named.items() if n not in own}).items():
        if isinstance(item, MRJob):
            kept = (one for one in vars(item).items() if not one[0].startswith("_mrviz"))
            fields = ((n, one) for n, one in kept if n not in _MRJOBS_OWN and not callable(one))
            yield from ((f"{name}.{n}", one) for n, one in fields)
        elif name.isidentifier() and not name.startswith("__") and _is_data(item):
            yield name, item


def _is_data(item: Any) -> bool:
    """Whether a variable is worth showing. The values have a place of their own."""
    return not (callable(item) or isinstance(item, ModuleType | TaskContext | Values))


def _held(item: Any) -> Held:
    items: list[Any] = []
    if type(item) in (*_BRACKETS, *_DICTS) and _MOST_ITEMS < len(item) <= _MOST_COMPARED:
        items = list(item.values() if isinstance(item, dict) else item)
    with suppress(Exception):  # the job's own __repr__ may fail, and so does that of a huge number
        return Held(_Writer().text(item), items)
    return Held(f"<{type(item).__name__}>", items)


def _clipped(text: str) -> str:
    """Cut out the middle of a long text. Its end is where a list or a text grows."""
    if len(text) <= _LONGEST_TEXT:
        return text
    return f"{text[: _LONGEST_TEXT - 50]} … {text[-47:]}"


class _Writer:
    """Writes one value, with at most _MOST_ITEMS items at all its depths together."""

    def __init__(self) -> None:
        self._room = _MOST_ITEMS

    def text(self, item: Any) -> str:
        kind: Any = type(item)
        if kind is str:
            return repr(item if len(item) <= 2000 else f"{item[:1000]}…{item[-1000:]}")
        if kind in _DICTS:
            entries = (f"{self.text(key)}: {self.text(value)}" for key, value in item.items())
            return f"{{{self._joined(entries, len(item))}}}"
        if kind in _BRACKETS and item:
            inside = self._joined(map(self.text, item), len(item))
            comma = "," if kind is tuple and len(item) == 1 else ""
            return f"{_BRACKETS[kind][0]}{inside}{comma}{_BRACKETS[kind][1]}"
        if kind is Values:
            return f"<{len(items_of(item)) - how_many_read(item):,} unread values>"
        if kind is GeneratorType:
            return "<generator>"
        if kind.__repr__ is object.__repr__ and (fields := getattr(item, "__dict__", None)):
            named = (f"{name}={self.text(value)}" for name, value in fields.items())
            return f"{kind.__name__}({self._joined(named, len(fields))})"
        return _ADDRESS.sub("", repr(item))

    def _joined(self, texts: Iterator[str], count: int) -> str:
        shown: list[str] = []
        while self._room > 0 and len(shown) < count:
            self._room -= 1
            shown.append(next(texts))
        rest = [f"and {count - len(shown):,} more"] if count > len(shown) else []
        return ", ".join(shown + rest)
