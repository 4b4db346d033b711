"""Runs and their views, cached for all users. The key is the whole scenario, input and code
included, so nobody can be handed a run that they did not ask for."""

import json
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

from mrviz.engine import pipeline
from mrviz.engine.scenario import Job, Scenario
from mrviz.engine.trace import Trace
from mrviz.limits import APP, MB
from mrviz.ui.turns import let_the_next_go
from mrviz.views.figure.scene import build_scene
from mrviz.views.stages import StageView, stage_view

T = TypeVar("T")
CACHE_BYTES = 400 * MB
_VIEWS_KEPT = 16
# Seconds. A quick job keeps its turn: beside another rerun, each call into the sandbox would wait.
_QUICK_SANDBOX = 0.04


class Run:
    """A trace, and what has been made from it so far."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._made: LRUCache[Hashable, Any] = LRUCache(_VIEWS_KEPT)

    def once(self, name: Hashable, make: Callable[[], T]) -> T:
        with _lock:
            found: T | None = self._made.get(name)
        if found is None:
            found = make()
            with _lock:
                self._made[name] = found
        return found

    def scene(self, find: str = "", stop: str | None = None) -> str:
        def make() -> str:
            scene = build_scene(self.trace, find, stop)
            return json.dumps(scene, separators=(",", ":"), check_circular=False)

        return self.once(("scene", find, stop), make)

    def stage(self, name: str) -> StageView:
        return self.once(("stage", name), lambda: stage_view(self.trace, name, trace_of))

    def weight(self) -> int:
        """Roughly the bytes that it holds."""
        trace = self.trace
        lines = sum(len(split.lines) for split in trace.splits)
        text = sum(len(file.data) for file in trace.scenario.files)
        text += sum(map(len, trace.outputs.values()))
        estimate = 400_000 + 120 * (len(trace.pairs.keys) + lines) + 4 * text
        return min(estimate, CACHE_BYTES)


_lock = threading.Lock()
_runs: LRUCache[Scenario, Run] = LRUCache(CACHE_BYTES, getsizeof=Run.weight)


def run_of(scenario: Scenario) -> Run:
    with _lock:
        found = _runs.get(scenario)
    if found is None:
        if scenario.job.sandboxed:
            let_the_next_go(after=_QUICK_SANDBOX)
        found = Run(pipeline.run(scenario, APP))
        with _lock:
            _runs[scenario] = found
    return found


def forget_failures(job: Job) -> None:
    """Run means run again: a job may have hit the time limit only because the server was busy."""
    with _lock:
        for scenario in [scenario for scenario in _runs if scenario.job == job]:
            if _runs[scenario].trace.failure:
                del _runs[scenario]


def trace_of(scenario: Scenario) -> Trace:
    return run_of(scenario).trace


def fresh_trace(scenario: Scenario) -> Trace:
    """For the many runs behind an export, which would push everyone else's out of the cache."""
    return pipeline.run(scenario, APP)
