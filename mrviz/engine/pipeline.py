"""A whole job, in the order that the data flows.

Each stage reads what the stage before it left in the trace, and adds its own result, task by task.
So a job that fails keeps all that it had done by then.

The stages pass pair numbers, and not keys and values. If the mapper's second pair is ("rain", 1),
then that is pair 1, and its key is `trace.pairs.keys[1]`. What a combiner or a reducer writes is a
new pair, with the next number.

A Streaming job differs only in the stages that run the user's code.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from mrviz.engine import combine
from mrviz.engine.counters import count
from mrviz.engine.driver import Result, drive
from mrviz.engine.job import LoadedJob
from mrviz.engine.map import map_stage
from mrviz.engine.order import Order
from mrviz.engine.pair_types import settle_types
from mrviz.engine.partition import partition_stage
from mrviz.engine.reduce import reduce_stage
from mrviz.engine.rounds import new_round, output_pairs
from mrviz.engine.shuffle import shuffle_stage
from mrviz.engine.sort import merge_spills_stage, sort_stage
from mrviz.engine.split import split_stage
from mrviz.engine.streaming import stages as streaming
from mrviz.engine.write import write_stage
from mrviz.model.failure import JobFailed, LimitReached
from mrviz.model.limits import COMMAND_LINE, Limits
from mrviz.model.scenario import Scenario
from mrviz.model.trace import Round, Trace

Loader = Callable[[Trace, Limits], LoadedJob]


def run(scenario: Scenario, limits: Limits = COMMAND_LINE, load: Loader = LoadedJob) -> Trace:
    """Run the job in this process. If it fails, `trace.failure` says why."""
    trace = Trace(scenario, splits=split_stage(scenario.files, scenario.settings, limits))
    try:
        job = load(trace, limits)
        if "driver" in trace.defined:
            drive(job, lambda plan: run_round(trace, plan, limits, load))
            last = trace.rounds[-1]
            trace.outputs, trace.counters = last.outputs, last.counters
            trace.job_counters = last.job_counters
        else:
            with finding_the_write(trace, limits, load):
                run_stages(job, trace)
    except JobFailed as failed:
        trace.failure = failed.failure
    return trace


def run_stages(job: LoadedJob, trace: Trace) -> None:
    (streaming.map_stage if trace.streams else map_stage)(job, trace)
    if trace.scenario.settings.reducers:  # with none, the map tasks write the part files
        order = prepare_segments(job, trace)
        shuffle_stage(trace, order)
        (streaming.reduce_stage if trace.streams else reduce_stage)(job, trace, order)
    write_stage(job, trace)
    trace.counters, trace.value_bytes = count(trace), []


def prepare_segments(job: LoadedJob, trace: Trace) -> Order:
    """All that a map task does with its pairs. It leaves a sorted segment for each reducer."""
    settle_types(job, trace)
    order, combining = Order(job, trace), streaming if trace.streams else combine
    partition_stage(job, trace, order)
    sort_stage(trace, order)  # one bufferful at a time; each is written to disk as a spill
    combining.combine_stage(job, trace, order)
    merge_spills_stage(trace, order)  # only in a task with 2 or more spills
    combining.combine_again_stage(job, trace, order)  # only in a task with 3 or more
    return order


def run_round(whole: Trace, plan: Round, limits: Limits, load: Loader) -> Result:
    """Each round is a whole job of its own, and leaves its own trace."""
    if sum(len(earlier.pairs) for earlier in whole.rounds) > limits.pairs_in_all_rounds:
        raise LimitReached("too-many-pairs-in-all", most=f"{limits.pairs_in_all_rounds:,}")
    trace = new_round(whole, plan, limits)
    whole.rounds.append(trace)
    try:
        with finding_the_write(trace, limits, load):
            run_stages(load(trace, limits), trace)
    except JobFailed as failed:
        trace.failure = replace(failed.failure, round=(plan.number, plan.name))
        raise JobFailed(replace(trace.failure, pairs=(), record_index=None, written=None)) from None
    finally:
        whole.include(trace)
    return Result(Counter({**trace.job_counters, **trace.counters}), lambda: output_pairs(trace))


@contextmanager
def finding_the_write(trace: Trace, limits: Limits, load: Loader) -> Iterator[None]:
    """Gives a failure over a written pair the line of the job that wrote it.

    Noting the line of every pair would slow all jobs. So this one is run again, up to that pair.
    """
    try:
        yield
    except JobFailed as failed:
        if failed.failure.written is None:
            raise
        again = Trace(trace.scenario, round=trace.round, splits=trace.splits)
        try:
            run_stages(load(again, replace(limits, halt_at=failed.failure.written)), again)
        except JobFailed as halted:
            if halted.failure.kind == "too-many-pairs" and halted.failure.line:
                raise JobFailed(replace(failed.failure, line=halted.failure.line)) from None
        raise
