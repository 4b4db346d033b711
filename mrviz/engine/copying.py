"""Hadoop turns a pair into bytes as it is written, so a later change to it has no effect.

The reader builds its own object from those bytes, so what it changes has no effect either.
"""

from typing import Any

from mrviz.engine.values import Values
from mrviz.model.failure import LimitReached, short
from mrviz.model.limits import MAX_NESTING

UNCHANGING = frozenset({str, int, float, bool, type(None)})


def copied(item: Any, depth: int = 0) -> Any:
    """The item as it is now. One that no pair can hold is left as it is, to be refused later."""
    if not isinstance(item, tuple | list | dict):
        if type(item) is Values:  # failures.py adds the job's own name for them
            raise LimitReached("not-a-list", name="values", use="Writing them", wanted="a list")
        if depth and item is not None and not isinstance(item, str | int | float):
            raise LimitReached("unwritable", item=f"The item {short(item)}")
        return item
    if depth >= MAX_NESTING:
        raise LimitReached("too-deep")
    if isinstance(item, dict):
        if not UNCHANGING.issuperset(map(type, item)):
            odd = next(key for key in item if type(key) not in UNCHANGING)
            raise LimitReached("unwritable", item=f"A dict with the key {short(odd)}")
        return dict(zip(item, copied(list(item.values()), depth)))
    if UNCHANGING.issuperset(map(type, item)):
        return item if isinstance(item, tuple) else list(item)
    inside = [one if type(one) in UNCHANGING else copied(one, depth + 1) for one in item]
    return tuple(inside) if isinstance(item, tuple) else inside


def fresh(item: Any) -> Any:
    """A reader's own copy of something that was written."""
    return item if type(item) in UNCHANGING else copied(item)
