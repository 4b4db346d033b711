"""The loops that call a job's functions. This file also runs in the sandbox.

Each takes a whole task's work at once, because a trip into the sandbox is slow.
"""

from typing import Any

from mrviz.helpers import Context

# One call may write this many pairs more than it has characters or values to read.
# That stops an endless loop long before it fills the memory.
PAIRS_PER_CALL = 1_000_000


def call_mapper(mapper: Any, context: Context, offsets: list[int], lines: list[str]) -> None:
    room, written = context._room, 0
    for offset, line in zip(offsets, lines):
        most = PAIRS_PER_CALL + len(line)
        context._room = most if most < room - written else room - written  # min() is slower
        if (returned := mapper(offset, line, context)) is not None:
            _refuse_pairs(context, returned)
        context._ends.append(written := len(context._keys))


def call_reducer(
    reducer: Any, context: Context, keys: list[Any], values: list[Any], ends: list[int]
) -> None:
    """`keys` has the key of each value. If a group has only one key, one a group is enough."""

    def read(n: int) -> Any:
        context.key = keys[n]  # Hadoop overwrites its one key object as each value is read
        return values[n]

    key_moves = len(keys) > len(ends)
    room, written, start = context._room, 0, 0
    for group, end in enumerate(ends):
        most = PAIRS_PER_CALL + end - start
        context._room = most if most < room - written else room - written
        context.key = keys[start if key_moves else group]
        one_pass = map(read, range(start, end)) if key_moves else iter(values[start:end])
        if (returned := reducer(context.key, one_pass, context)) is not None:
            _refuse_pairs(context, returned)
        context._ends.append(written := len(context._keys))
        start = end


def call_on_keys(function: Any, context: Context, keys: list[Any], extra: list[Any]) -> None:
    for key in keys:
        context._values.append(function(key, *extra))


def _refuse_pairs(context: Context, returned: Any) -> None:
    if isinstance(returned, (tuple, list)) and returned and not context._keys:
        raise TypeError("what this function returns is ignored. Use context.write(key, value)")


def identity(key: Any, values: Any, context: Context) -> None:
    """Hadoop's default reducer."""
    for value in values:
        context.write(context.key, value)
