"""Sends a scenario into the sandbox, and reads the trace that comes out."""

import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol

from mrviz.engine import pipeline
from mrviz.engine.source import programs
from mrviz.engine.split import split_stage
from mrviz.model import limits as bounds
from mrviz.model.failure import Failure, JobFailed, Kind
from mrviz.model.limits import Limits, Refusal
from mrviz.model.recording import Recording
from mrviz.model.scenario import Scenario
from mrviz.model.trace import Trace
from mrviz.runners.key_queries import Answers, Query, answer
from mrviz.runners.replay import TaskReplay, replay
from mrviz.runners.sandbox import seeds
from mrviz.runners.sandbox.decode_trace import (
    read_answers,
    read_failure,
    read_recording,
    read_trace,
    rejecting_bad_data,
)
from mrviz.runners.sandbox.request import Request


class Runtime(Protocol):
    """What runs the guest: wasmtime on a computer, or the browser's WebAssembly on the site."""

    def run(self, request: Request) -> tuple[str, Kind]:
        """Return a fresh guest's reply, and the kind of failure that a stop in that reply means.

        Raises JobFailed if the guest had to be ended, and so left no reply.
        """

    def require_memory(self) -> None:
        """Refuse if the machine cannot give the memory that a job is promised."""


_runtime: Runtime | None = None
_runtime_lock = threading.Lock()


def use(runtime: Runtime) -> None:
    """Run every job in this runtime from now on."""
    global _runtime
    _runtime = runtime


def _current_runtime() -> Runtime:
    """The runtime that was given to `use`, or else wasmtime, which is loaded on first need."""
    global _runtime
    with _runtime_lock:
        if _runtime is None:
            from mrviz.runners.sandbox import build

            build.ensure()  # first, because it explains a missing wasmtime and the import does not
            from mrviz.runners.sandbox.wasm_runtime import WasmRuntime

            _runtime = WasmRuntime()
        return _runtime


def run(scenario: Scenario, limits: Limits, load: pipeline.Loader) -> Trace:
    """Run a scenario in the sandbox, within the sandbox's own limits."""
    limits = _within_the_sandbox(limits)
    trace = Trace(scenario, splits=split_stage(scenario.files, scenario.settings, limits))
    try:
        # The guest's Python may be newer, and a job must also work when it is saved as a file.
        programs(scenario.job.source)
        sent, stopped_for = _send(pipeline.run, (scenario, limits, load), scenario)
        with rejecting_bad_data():
            if "trace" in sent:
                trace = read_trace(sent["trace"], trace, limits)
            elif "failure" in sent:
                trace.failure = read_failure(sent["failure"], trace)
            refusal = str(sent.get("refusal", ""))[:500]
        if refusal:
            raise Refusal(refusal)
        if not (trace.failure or "trace" in sent):
            trace.failure = Failure("garbled")
        if trace.failure and trace.failure.kind == "time":
            for one in (trace, *trace.rounds[-1:]):
                one.failure = one.failure and replace(one.failure, kind=stopped_for)
    except JobFailed as failed:
        trace.failure = failed.failure
    if trace.failure and trace.failure.kind == "time" and (seconds := scenario.job.seconds):
        limit = "1 second" if seconds == 1 else f"{seconds:g} seconds"
        trace.failure = replace(trace.failure, facts={"limit": limit})
    if trace.failure and trace.failure.kind in ("memory", "garbled"):
        _current_runtime().require_memory()
    return trace


def ask(query: Query, about: Trace, details: Sequence[Any]) -> Answers:
    """Run a query from key_queries.py in the sandbox."""
    with suppress(JobFailed), rejecting_bad_data():
        sent = _send(answer, (query, about, details), about.scenario)[0]
        return read_answers(sent["answers"], max(bounds.MAX_REDUCERS, len(about.pairs)))
    return []


def record(task: TaskReplay, limits: Limits) -> Recording | None:
    """Run one task again in the sandbox, and record one call. None if that left no recording."""
    with suppress(JobFailed), rejecting_bad_data():
        sent = _send(replay, (task, _within_the_sandbox(limits)), task.trace.scenario)[0]
        return read_recording(sent["recording"])
    return None


def _within_the_sandbox(limits: Limits) -> Limits:
    pairs = min(limits.pairs, bounds.SANDBOX_PAIRS)
    return replace(limits, pairs=pairs, pairs_per_call=bounds.SANDBOX_PAIRS_PER_CALL)


def _send(
    function: Callable[..., Any], arguments: tuple[Any, ...], scenario: Scenario
) -> tuple[dict[str, Any], Kind]:
    """Call a function in the guest. Return its reply, and the failure kind that a stop means."""
    request = Request(function, arguments, scenario, seeds.next_seed())
    text, stopped_for = _current_runtime().run(request)
    with rejecting_bad_data():
        if len(text) > bounds.SANDBOX_TRACE_CHARACTERS:
            raise ValueError
        return dict(json.loads(text)), stopped_for
