"""Runs each request in a fresh WebAssembly instance of the guest."""

import mmap
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import NoReturn

from wasmtime import Store, WasiConfig, WasmtimeError, component

from mrviz.model.failure import Failure, JobFailed, Kind
from mrviz.model.limits import MB, SANDBOX_BYTES, TransientError
from mrviz.runners.sandbox import build
from mrviz.runners.sandbox.clock import Clock, CutOff
from mrviz.runners.sandbox.request import Request

_POLL_SECONDS = 0.05
_THREAD_STACK = 4 * build.WASM_STACK


class WasmRuntime:
    """The loaded sandbox. It runs one request at a time, as the clock times the whole process."""

    def __init__(self) -> None:
        self._engine = build.engine()
        self._guest = build.load(self._engine)
        self._linker = self._link_host_functions()
        self._clock, self._lock = Clock(0), threading.Lock()
        # The guest gets a thread, so that the caller can watch the clock and take a Ctrl-C.
        self._thread = ThreadPoolExecutor(1, "sandbox")
        usual = threading.stack_size(_THREAD_STACK)
        try:
            self._thread.submit(int)  # starts it now, with that stack
        except RuntimeError as error:
            raise build.cannot_start(error) from None
        finally:
            threading.stack_size(usual)

    def run(self, request: Request) -> tuple[str, Kind]:
        """Return the guest's reply, and the kind of failure that a stop in that reply means."""
        encoded = request.encode()
        with self._lock:
            try:
                return self._run_once(encoded, clock := Clock(request.seconds)), "time"
            except CutOff as cut:
                return self._rerun_to_find_line(encoded, clock, cut.kind), cut.kind

    def require_memory(self) -> None:
        """Refuse if the machine cannot give the memory that a job is promised.

        Inside the sandbox, that looks just like a job that has used up its share.
        """
        try:
            mmap.mmap(-1, SANDBOX_BYTES, access=mmap.ACCESS_COPY).close()
        except OSError:
            raise TransientError(
                f"This machine cannot give the sandbox its {SANDBOX_BYTES // MB} MB of memory, "
                "which is no fault of the job. Close other programs, or raise the limit."
            ) from None

    def _rerun_to_find_line(self, request: str, first: Clock, kind: Kind) -> str:
        """Rerun a job that was cut off: once to find its last step, and once to stop there."""
        if kind != "garbled" and first.steps and first.last_tick_at < first.limit / 2:
            search = Clock(first.limit, search_from=first.steps)
            with suppress(CutOff):
                self._run_once(request, search)
            with suppress(CutOff):
                stopping = Clock(first.limit, first.steps, stop_at=search.steps)
                return self._run_once(request, stopping)
        raise JobFailed(Failure(kind))

    def _run_once(self, request: str, clock: Clock) -> str:
        """Return the guest's reply to an encoded request. Raise CutOff if it had to be ended."""
        store, self._clock = Store(self._engine), clock
        store.set_wasi(WasiConfig())  # which grants no folder, variable or socket
        store.set_limits(memory_size=SANDBOX_BYTES)
        store.set_epoch_deadline(1)
        running = self._thread.submit(self._call, store, request)
        try:
            while not wait([running], _POLL_SECONDS).done and not clock.is_overdue():
                pass
        finally:
            self._engine.increment_epoch()  # ends the guest, if it is still running
            wait([running])
        return running.result()

    def _call(self, store: Store, request: str) -> str:
        try:
            return str(self._start(store)(store, request))
        except WasmtimeError as error:
            cause = str(error).strip().rpartition("\n")[2]
            kinds: dict[str, Kind] = {"interrupt": "time", "stack exhausted": "recursion"}
            raise CutOff(next((kinds[k] for k in kinds if k in cause), "garbled")) from None
        finally:
            store.close()

    def _start(self, store: Store) -> component.Func:
        """Make a fresh guest. No code of the job has run yet, so an error here is not the job's."""
        try:
            run = self._linker.instantiate(store, self._guest).get_func(store, "run")
        except WasmtimeError as error:
            raise build.cannot_start(error) from None
        assert run
        return run

    def _link_host_functions(self) -> component.Linker:
        """Define all the functions of the host that the guest can call."""
        linker = component.Linker(self._engine)
        linker.add_wasip2()
        linker.allow_shadowing = True
        imports = self._guest.type.imports(self._engine)
        with linker.root() as root:
            root.add_func("tick", lambda _, steps: self._clock.tick(steps))
            root.add_func("finishing", lambda _: self._clock.finishing())
            # WASI's own clock has timers, and a guest that waits for one cannot be interrupted.
            with root.add_instance(next(n for n in imports if "monotonic-clock" in n)) as clock:
                clock.add_func("now", lambda _: time.monotonic_ns())
                clock.add_func("resolution", lambda _: 1)
                clock.add_func("subscribe-instant", _refuse_to_wait)
                clock.add_func("subscribe-duration", _refuse_to_wait)
        return linker


def _refuse_to_wait(*arguments: object) -> NoReturn:
    raise WasmtimeError("a timer would outlast an interrupt")
