"""Runs the engine: in this process, in the sandbox, in a worker process or on Spark."""

from dataclasses import replace
from functools import partial
from typing import Any

from mrviz.engine import pipeline
from mrviz.engine.job import LoadedJob
from mrviz.model.job_text import location
from mrviz.model.limits import COMMAND_LINE, Limits
from mrviz.model.recording import Recording
from mrviz.model.scenario import Scenario
from mrviz.model.trace import Trace
from mrviz.runners import replay
from mrviz.runners.instrumented_job import Instrumentation
from mrviz.runners.key_queries import Answers, Query, answer, trace_with_keys


def run(
    scenario: Scenario, limits: Limits = COMMAND_LINE, load: pipeline.Loader = LoadedJob
) -> Trace:
    """Run a job: in the sandbox if it is marked as sandboxed, and otherwise in this process."""
    if scenario.job.streaming and not scenario.job.sandboxed:
        from mrviz.runners import processes

        load = partial(processes.load, load if isinstance(load, Instrumentation) else None)
    if scenario.job.sandboxed:
        from mrviz.runners.sandbox import host  # most commands never need wasmtime

        trace = host.run(scenario, limits, load)
    else:
        trace = pipeline.run(scenario, limits, load)
    failure = trace.failure
    if failure and (in_a_file := location(scenario.job.source, failure.line or 0)):
        trace.failure = replace(failure, facts={**failure.facts, "in-a-script": in_a_file})
    return trace


def ask(query: Query, trace: Trace, keys: list[Any], *details: Any) -> Answers:
    """Run a query from key_queries.py on some keys, with the job of a finished run."""
    about = trace_with_keys(trace, keys)
    if not trace.scenario.job.sandboxed:
        return answer(query, about, details)
    from mrviz.runners.sandbox import host

    return host.ask(query, about, details)


def record(task: replay.TaskReplay, limits: Limits) -> Recording | None:
    """Run one task again where its code may run, and record one of its calls line by line.

    Returns None if the sandbox left no recording.
    """
    if not task.trace.scenario.job.sandboxed:
        return replay.replay(task, limits)
    from mrviz.runners.sandbox import host

    return host.record(task, limits)
