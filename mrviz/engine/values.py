"""The values that a reducer or a combiner is given. As in Hadoop, they can be read only once."""

import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import length_hint
from types import FrameType
from typing import Any, NoReturn

from mrviz.model.failure import SOURCE_NAME, Remark
from mrviz.model.trace import Trace

_MOST_SHOWN = 100
Reader = tuple[Trace, str]  # the trace that takes any remark, and "reducer" or "combiner"


class Values(chain[Any]):
    """An iterator that can be printed, and that adds a remark if the job loops over it twice.

    It inherits `__next__` from a class that is written in C, so that reading a value stays fast.
    `one_pass` makes it, because an `__init__` would slow every call.
    """

    __slots__ = ("_items", "_last_pass", "_reader", "_source", "_unread")
    _items: Sequence[Any]
    _unread: Iterator[Any]
    _source: Iterator[Any]
    _reader: Reader
    _last_pass: tuple[int, int] | None  # the job's line and instruction that began the last pass

    def __iter__(self) -> Any:
        caller = sys._getframe(1)
        is_own = caller.f_code.co_filename == SOURCE_NAME
        if frame := caller if is_own else job_frame(caller):
            here = frame.f_lineno, frame.f_lasti
            # A library's function may call iter() several times for one pass.
            if self._last_pass and (is_own or here != self._last_pass):
                (trace, part), first = self._reader, str(self._last_pass[0])
                trace.remark(Remark("second-pass", part, first, here[0], name_of_values(frame)))
            self._last_pass = here
        return self._source if is_own else self

    def __getitem__(self, index: object) -> NoReturn:
        raise NotSubscriptable(index)

    def __repr__(self) -> str:
        items, read = self._items, how_many_read(self)
        gone = f"already read: {_listed(items[:read])}; " if read else ""
        return f"[{_listed(items[read:])}] ({gone}these values can be read only once)"


def _listed(items: Sequence[Any]) -> str:
    rest = [f"and {len(items) - _MOST_SHOWN:,} more"] if len(items) > _MOST_SHOWN else []
    return ", ".join([*map(repr, items[:_MOST_SHOWN]), *rest])


class NotSubscriptable(TypeError):
    def __init__(self, index: object) -> None:
        super().__init__("'Values' object is not subscriptable")
        self.index = str(index) if type(index) is int else "…"


def one_pass(
    items: Sequence[Any], unread: Iterator[Any], source: Iterator[Any], reader: Reader
) -> Values:
    """Make the values of one call.

    `unread` is `iter(items)`. The job reads from `source`, which takes one item from `unread` for
    each value that it gives.
    """
    values = Values(source)
    values._items, values._unread, values._source = items, unread, source
    values._reader, values._last_pass = reader, None
    return values


def items_of(values: Values) -> Sequence[Any]:
    """Return all the values, read or not, and use none up."""
    return values._items


def how_many_read(values: Values) -> int:
    return len(values._items) - length_hint(values._unread)


def job_frame(frame: FrameType | None) -> FrameType | None:
    """Return this frame if it runs the job's own code, or else the nearest caller that does."""
    while frame and frame.f_code.co_filename != SOURCE_NAME:
        frame = frame.f_back
    return frame


def name_of_values(frame: FrameType) -> str:
    """Return the job's own name for the values in a frame, or "" if it has none there."""
    names = (name for name, item in frame.f_locals.items() if type(item) is Values)
    return next((name for name in names if name.isidentifier()), "")
