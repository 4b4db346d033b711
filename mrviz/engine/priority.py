"""Keeps one student's endless loop from slowing the class."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pydantic_monty import MontySession

FULL_SPEED_SECONDS = 0.25


@contextmanager
def giving_way(session: MontySession) -> Iterator[None]:
    """A sandbox worker that runs for long gets only the spare time of one core."""
    worker, slowed = session.worker_pid, threading.Event()

    def slow_down() -> None:
        with suppress(OSError):  # it has already ended
            if sys.platform == "linux":  # where each thread has a priority of its own
                slowed.set()
                for thread in map(int, os.listdir(f"/proc/{worker}/task")):
                    os.sched_setscheduler(thread, os.SCHED_IDLE, os.sched_param(0))
                    os.sched_setaffinity(thread, [max(os.sched_getaffinity(0))])

    timer = threading.Timer(FULL_SPEED_SECONDS, slow_down)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        # Only root could speed it up again, so have the pool replace it.
        if slowed.is_set() and worker and session.worker_pid == worker:
            with suppress(OSError):
                os.kill(worker, signal.SIGTERM)
