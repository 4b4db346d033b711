"""Decides where each request is computed: in the server's own process, or in a worker.

The server is one Python process, so whatever it computes holds up every user. It computes only what
is sure to be quick: a job that comes with mrviz, on a small input, and the figures of such a run.
All else goes to a worker, and so does any kind of request that this module does not know.
"""

import math
from dataclasses import replace
from typing import Any

from mrviz.engine.source import definitions
from mrviz.engine.split import can_split, split_stage
from mrviz.inputs.packing import is_workbook
from mrviz.model import limits
from mrviz.model.limits import APP, Refusal
from mrviz.model.scenario import Scenario
from mrviz.runners.worker import Work
from mrviz.ui.compute.cache import ResultCache, input_bytes, size_of_run
from mrviz.ui.compute.functions import RUN_THE_JOB_MANY_TIMES
from mrviz.ui.compute.requests import (
    Derive,
    MarkJob,
    PrepareFiles,
    ReadLesson,
    Request,
    RunJob,
    SolveExercise,
)
from mrviz.ui.compute.run import Run
from mrviz.ui.hosts.streamlit.work_queue import QueueClient
from mrviz.ui.hosts.streamlit.worker_entry import compute_in_worker

_SMALL_INPUT = 8_000  # bytes that the server reads itself
_SMALL_INPUT_FOR_ROUNDS = 400  # less, because a job with a driver may read its input many times
_FEW_SEGMENTS = 500  # the most pieces that the settings may cut such an input into
_LARGE_INPUT = 200_000  # work on more bytes than this is slow

cache = ResultCache()


def compute(client: QueueClient, request: Request[Any]) -> Any:
    """Compute a request for a page. `client` is the user's place in the queue of workers."""
    if _is_light(request):
        return request.compute()
    work = Work(compute_in_worker, (request,), _most_seconds(request))
    result = client.run(work, request.key, _is_slow(request), _needs_sandbox(request))
    if isinstance(request, RunJob):
        result = replace(result, scenario=request.scenario)
        if size_of_run(result) > limits.LARGE_RUNS_BYTES:
            raise Refusal(
                f"This run leaves more than {limits.LARGE_RUNS_BYTES // limits.MB} MB to keep, "
                "which is the limit. Use less input or fewer rounds, or use mrviz on the command "
                "line."
            )
    return result


def download(client: QueueClient, request: Request[Any]) -> Any:
    """Compute a file that a user saves. It is not cached, and it has more time than a page has."""
    work = Work(compute_in_worker, (request,), limits.DOWNLOAD_SECONDS)
    needs_sandbox = _needs_sandbox(request)
    return client.run_in_turn(work, needs_sandbox or _bytes(request) > _LARGE_INPUT, needs_sandbox)


def _most_seconds(request: Request[Any]) -> float:
    if isinstance(request, MarkJob | SolveExercise):
        return request.exercise.seconds_to_mark
    return limits.WORKER_SECONDS


def _is_light(request: Request[Any]) -> bool:
    match request:
        case RunJob(scenario):
            return _is_light_run(scenario)
        case Derive(function=function, runs=runs):  # a pickled run was too heavy for the server
            return not (function in RUN_THE_JOB_MANY_TIMES or any(run.is_pickled for run in runs))
        case PrepareFiles(table, inputs, side):
            # A packed file or a workbook may be far larger than it looks.
            is_packed = any(is_workbook(f.data) or not can_split(f.name) for f in (*inputs, *side))
            return not is_packed and (table is None or _bytes(request) <= _SMALL_INPUT)
        case SolveExercise(exercise):
            return not exercise.file
    return False


def _is_light_run(scenario: Scenario) -> bool:
    size, settings = input_bytes(scenario), scenario.settings
    # A constant can make a job do any amount of work.
    if scenario.job.sandboxed or settings.constants or size > _SMALL_INPUT:
        return False
    if size > _SMALL_INPUT_FOR_ROUNDS and "driver" in definitions(scenario.job.source):
        return False
    splits = len(split_stage(scenario.files, settings, APP))
    return splits * settings.reducers + size / (settings.spill_every or math.inf) <= _FEW_SEGMENTS


def _is_slow(request: Request[Any]) -> bool:
    """Slow work may not take the last free worker, so that quick work never waits behind it."""
    match request:
        case Derive(function=function) if function in RUN_THE_JOB_MANY_TIMES:
            return True
        case RunJob() | Derive() | PrepareFiles() | ReadLesson():
            return _bytes(request) > _LARGE_INPUT
    return True


def _needs_sandbox(request: Request[Any]) -> bool:
    match request:
        case RunJob() | Derive() | PrepareFiles():
            return any(scenario.job.sandboxed for scenario in _scenarios(request))
    return not isinstance(request, ReadLesson) or request.has_own_code()


def _scenarios(request: Request[Any]) -> list[Scenario]:
    runs: list[Run] = request.runs if isinstance(request, Derive) else []
    return [request.scenario] if isinstance(request, RunJob) else [run.scenario for run in runs]


def _bytes(request: Request[Any]) -> int:
    if isinstance(request, PrepareFiles):
        return sum(len(file.data) for file in (*request.inputs, *request.side))
    return sum(map(input_bytes, _scenarios(request)))
