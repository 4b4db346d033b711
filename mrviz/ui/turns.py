"""Reruns take turns. Python runs one thread at a time, so reruns that overlap all finish late."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LONGEST_TURN = 0.08  # seconds; after that, a slow rerun goes on beside the next one
BUSY_RERUNS = 20  # in two seconds: more than one person makes

_began: deque[float] = deque(maxlen=BUSY_RERUNS)
_door = threading.Lock()
_last_ended = threading.Event()
_last_ended.set()
_mine: ContextVar[threading.Event] = ContextVar("turn")


@contextmanager
def turn() -> Iterator[None]:
    """A rerun that has had its turn does not queue again."""
    global _last_ended
    if _mine.get(None):
        yield
        return
    with _door:
        _last_ended.wait(LONGEST_TURN)
        ended = _last_ended = threading.Event()
        _began.append(time.monotonic())
    token = _mine.set(ended)
    try:
        yield
    finally:
        ended.set()
        _mine.reset(token)


def let_the_next_go(after: float = 0) -> None:
    """End this rerun's turn in `after` seconds, because it is about to wait for another process."""
    if ended := _mine.get(None):
        timer = threading.Timer(after, ended.set)
        timer.daemon = True
        timer.start()


def is_busy() -> bool:
    """Whether work that nobody has asked for yet would hold someone up."""
    return _door.locked() or (len(_began) == BUSY_RERUNS and time.monotonic() - _began[0] < 2)
