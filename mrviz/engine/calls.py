"""The loops that call a job's functions. This file also runs in the sandbox.

Each takes a whole task's work at once, because a trip into the sandbox is slow.
"""

from typing import Any

from mrviz.helpers import Context

# One call may write this many pairs more than it has characters or values to read.
# That stops an endless loop long before it fills the memory.
PAIRS_PER_CALL = 1_000_000


def call_mapper(mapper: Any, context: Context, offsets: list[int], lines: list[str]) -> None:
    room = context._room
    for offset, line in zip(offsets, lines):
        context._room = min(room - len(context._keys), PAIRS_PER_CALL + len(line))
        _finish(context, mapper(offset, line, context))


def call_reducer(
    reducer: Any, context: Context, keys: list[Any], values: list[Any], ends: list[int]
) -> None:
    """`keys` has the key of each value. If a group has only one key, one a group is enough."""

    def read(n: int) -> Any:
        context.key = keys[n]  # Hadoop overwrites its one key object as each value is read
        return values[n]

    key_moves = len(keys) > len(ends)
    room = context._room
    start = 0
    for group, end in enumerate(ends):
        context._room = min(room - len(context._keys), PAIRS_PER_CALL + end - start)
        context.key = keys[start if key_moves else group]
        one_pass = map(read, range(start, end)) if key_moves else iter(values[start:end])
        _finish(context, reducer(context.key, one_pass, context))
        start = end


def call_on_keys(function: Any, context: Context, keys: list[Any], extra: list[Any]) -> None:
    for key in keys:
        context._values.append(function(key, *extra))


def _finish(context: Context, returned: Any) -> None:
    if isinstance(returned, (tuple, list)) and returned and not context._keys:
        raise TypeError("what this function returns is ignored. Use context.write(key, value)")
    context._ends.append(len(context._keys))


def identity(key: Any, values: Any, context: Context) -> None:
    """Hadoop's default reducer."""
    for value in values:
        context.write(context.key, value)
