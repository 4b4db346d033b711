"""Functions that a worker process can import."""

import os
import time


def wait_for_file(path):
    while not path.exists():
        sum(range(100_000))  # or else the worker would be taken as hung
        time.sleep(0.01)
    return os.getpid()


def spin(started):
    started.touch()
    while True:
        pass


def fill_memory(size):
    held = b"x" * size
    while held:
        pass


_kept = []


def keep_memory(size):
    _kept.append(b"x" * size)
    until = time.process_time() + 0.3  # long enough to be looked at
    while time.process_time() < until:
        pass
    return os.getpid()
