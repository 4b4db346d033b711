"""Reruns take turns. Python runs one thread at a time, so reruns that overlap all finish late."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_TURN = 0.08  # seconds; after that, a slow rerun goes on beside the next one

_door = threading.Lock()
_last_ended = threading.Event()
_last_ended.set()


@contextmanager
def turn() -> Iterator[None]:
    global _last_ended
    with _door:
        _last_ended.wait(LONGEST_TURN)
        ended = _last_ended = threading.Event()
    try:
        yield
    finally:
        ended.set()
