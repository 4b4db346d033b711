"""A pool of worker processes, with a queue of the work that waits for them.

Work starts in the order that its users began to wait. Long work may fill all the workers but one,
so quick work never waits behind it.
"""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any

from mrviz.model.limits import TransientError
from mrviz.runners.worker import OutOfMemory, Work, Worker


@dataclass(eq=False)
class QueuedWork:
    work: Work
    is_long: bool
    since: float = field(default_factory=time.monotonic)  # when its user began to wait
    result: Future[Any] = field(default_factory=Future)
    is_cancelled: bool = False
    seconds: float = 0.0  # of processor time, once it has ended


class Pool:
    def __init__(self, size: int, modules: Sequence[str] = ()) -> None:
        """Allow up to `size` workers, which import `modules` ahead of their first work."""
        self._size, self._modules = size, modules
        self._lock = threading.Lock()
        self._waiting: list[QueuedWork] = []
        self._running: set[QueuedWork] = set()
        self._idle: list[Worker] = []

    def submit(self, queued: QueuedWork) -> QueuedWork:
        with self._lock:
            self._waiting.append(queued)
            self._waiting.sort(key=lambda waiting: waiting.since)
            self._start_what_fits()
        return queued

    def cancel(self, queued: QueuedWork) -> None:
        with self._lock:
            queued.is_cancelled = True
            if queued in self._waiting:
                self._waiting.remove(queued)
                queued.result.set_exception(CancelledError())

    def number_in_queue(self, queued: QueuedWork) -> int | None:
        """Return the work's position in the queue, from 1, or None once it has started."""
        with self._lock:
            competing = [one for one in self._waiting if queued.is_long or not one.is_long]
            return competing.index(queued) + 1 if queued in competing else None

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().end()

    def _start_what_fits(self) -> None:
        for queued in list(self._waiting):
            if len(self._running) == self._size:
                return
            if queued.is_long and sum(one.is_long for one in self._running) == self._size - 1:
                continue
            self._waiting.remove(queued)
            self._running.add(queued)
            # The worker that finished last is the likeliest to still hold this user's trace.
            worker = self._idle.pop() if self._idle else None
            threading.Thread(target=self._run, args=(queued, worker), daemon=True).start()

    def _run(self, queued: QueuedWork, worker: Worker | None) -> None:
        """Do the work in a worker, set its result, and start whatever waits next."""
        result, error = None, None
        try:
            is_reused = bool(worker and worker.is_reusable())
            worker = worker if worker and is_reused else self._new_worker()
            try:
                result = worker.do(queued.work, lambda: queued.is_cancelled)
            except OutOfMemory:
                if not is_reused:
                    raise
                worker = self._new_worker()  # memory left by earlier work must not count
                result = worker.do(queued.work, lambda: queued.is_cancelled)
        except Exception as raised:
            error = raised
        if worker:
            queued.seconds = worker.seconds
        if worker and not worker.is_reusable():
            worker.end()
            worker = None
        with self._lock:
            self._running.remove(queued)
            self._idle.extend(filter(None, [worker]))
            self._start_what_fits()
        if error is None:
            queued.result.set_result(result)
        else:
            queued.result.set_exception(error)

    def _new_worker(self) -> Worker:
        try:
            return Worker(self._modules)
        except (OSError, EOFError) as error:
            raise TransientError(f"This machine could not start a worker: {error}") from None
