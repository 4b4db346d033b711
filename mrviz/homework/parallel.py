"""Does many pieces of work on all the machine's cores. One that fails never stops the rest."""

import os
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import as_completed
from contextlib import contextmanager
from types import ModuleType
from typing import Any, TypeVar

from tqdm import tqdm

from mrviz.model.limits import TransientError
from mrviz.runners.pool import Pool, QueuedWork
from mrviz.runners.worker import Work

Key = TypeVar("Key")
MACHINE_FAULTS = (TransientError, MemoryError, OSError)  # these say nothing about a submission
_WORKER_MODULES = ["mrviz.job_files", "mrviz.teach.marking", "mrviz.runners.sandbox.wasm_runtime"]


def in_parallel(works: Mapping[Key, Work], title: str = "") -> dict[Key, Any]:
    """Return each work's result, or the error that stopped it. A title asks for a progress bar."""
    with _main_module_hidden():
        results = _done(works, os.cpu_count() or 1, title)
        # The machine may have been short of memory for a while, so these run again, one by one.
        again = {key: works[key] for key in works if isinstance(results[key], MACHINE_FAULTS)}
        return results | _done(again, 1, "")


def _done(works: Mapping[Key, Work], workers: int, title: str) -> dict[Key, Any]:
    pool = Pool(workers, _WORKER_MODULES)
    queue = [QueuedWork(work, is_long=False) for work in works.values()]
    try:
        results = [pool.submit(queued).result for queued in queue]
        for _ in tqdm(as_completed(results), title, len(results), unit=" jobs", disable=not title):
            pass
    finally:  # after Ctrl-C too
        for queued in reversed(queue):
            pool.cancel(queued)
        pool.close()
    return {key: one.exception() or one.result() for key, one in zip(works, results)}


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Keep new workers from running the teacher's script again, as multiprocessing would."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main
