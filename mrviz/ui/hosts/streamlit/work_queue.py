"""The server's worker processes, and each user's place in the queue for them."""

import os
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import cache
from typing import Any

from mrviz.model.limits import MOST_WORKERS, Refusal, TransientError
from mrviz.runners.pool import Pool, QueuedWork
from mrviz.runners.sandbox import build
from mrviz.runners.worker import Work

_POLL_SECONDS = 0.1  # how soon a waiting user's next click is noticed
_QUICK_SECONDS = 0.5
_PRELOADED = (
    "mrviz.ui.hosts.streamlit.worker_entry",
    "mrviz.runners.sandbox.host",
    "mrviz.runners.sandbox.wasm_runtime",
)
WORKERS = min((os.cpu_count() or 1) + 1, MOST_WORKERS)


@cache
def pool() -> Pool:
    return Pool(WORKERS, _PRELOADED)


class QueueClient:
    """One user of the queue. They have one piece of work at a time, and a new one cancels it."""

    def __init__(self) -> None:
        self._queued: QueuedWork | None = None
        self._key: Hashable = None  # of that work
        self._report: Callable[[str], None] = lambda text: None
        self._waiting_since: float | None = None
        self._turn = threading.Lock()
        # True if this user's last run in the sandbox was slow. Their next then counts as slow too.
        self._was_slow = False

    @contextmanager
    def reporting_to(self, report: Callable[[str], None]) -> Iterator[None]:
        """Wrap the work for one page. During a wait, `report` is often called with its cause.

        If `report` raises, the wait ends but the work goes on, in case it is asked for again.
        """
        self._report, self._waiting_since = report, None
        yield
        self.cancel()

    def cancel(self) -> None:
        if queued := self._queued:
            self._queued = None
            pool().cancel(queued)

    def run_in_turn(self, work: Work, is_slow: bool, needs_sandbox: bool) -> Any:
        """Like `run`, but wait for this user's earlier work to end. Any thread may call this."""
        with self._turn:
            self._waiting_since = None
            return self.run(work, object(), is_slow, needs_sandbox)

    def run(self, work: Work, key: Hashable, is_slow: bool, needs_sandbox: bool = False) -> Any:
        """Wait for a worker to do the work. If work with this key is under way, wait for that."""
        if key != self._key:
            self.cancel()
        if needs_sandbox:
            self._wait_for_the_sandbox()
        # All the work for one page keeps the place in the queue that its first piece had.
        self._waiting_since = self._waiting_since or time.monotonic()
        if not (queued := self._queued):
            queued = QueuedWork(work, is_slow or self._was_slow, self._waiting_since)
            self._queued, self._key = pool().submit(queued), key
        while not wait([queued.result], _POLL_SECONDS).done:
            number = pool().number_in_queue(queued)
            self._report(
                f"The server is busy. You are number {number} in the queue." if number else ""
            )
        self._report("")
        self._queued = self._key = None
        if needs_sandbox and not is_slow:
            self._was_slow = queued.seconds > _QUICK_SECONDS
        return queued.result.result()

    def _wait_for_the_sandbox(self) -> None:
        began, built = _sandbox_build()
        while not wait([built], _POLL_SECONDS).done:
            self._report(
                "Setting up the sandbox, where new jobs run safely. This happens only once, and "
                f"takes about a minute. Seconds so far: {time.monotonic() - began:.0f}."
            )
        built.result()


@cache
def warm_up() -> None:
    """Start a worker and the sandbox's build, and wait for neither."""
    pool().submit(QueuedWork(Work(int), is_long=False))
    _sandbox_build()


_build: tuple[float, Future[None]] | None = None
_build_lock = threading.Lock()


def _sandbox_build() -> tuple[float, Future[None]]:
    """When the sandbox's build began, and its outcome. A build that left nothing starts again."""
    global _build
    with _build_lock:
        if _build is None or _left_nothing(_build[1]):
            _build = time.monotonic(), Future()
            threading.Thread(target=_build_sandbox, args=[_build[1]], daemon=True).start()
        return _build


def _left_nothing(built: Future[None]) -> bool:
    return built.done() and (built.exception() is not None or not build.is_built())


def _build_sandbox(built: Future[None]) -> None:
    try:
        build.ensure()
        build.load(build.engine())  # loading it shows that it is whole
        built.set_result(None)
    except Exception as error:
        said = str(error) if isinstance(error, Refusal) else f"The sandbox cannot start. {error}"
        # Students may read this, and the server's paths are not for them.
        hidden = said.replace(str(build.cache_folder()), "the cache folder")
        built.set_exception(TransientError(hidden))
