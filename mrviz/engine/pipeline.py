"""A whole job, in the order that the data flows."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from mrviz.engine.combine import combine_again_stage, combine_stage, merge_spills_stage
from mrviz.engine.comparators import Comparators
from mrviz.engine.map import map_stage, refused, settle_type
from mrviz.engine.partition import partition_stage
from mrviz.engine.probe import fields_looked_at
from mrviz.engine.reduce import reduce_stage, segment_sizes, shuffle_stage
from mrviz.engine.runner import Runner
from mrviz.engine.scenario import Job, Scenario
from mrviz.engine.sort import sort_stage
from mrviz.engine.split import split_stage
from mrviz.engine.tasks import Tasks, short
from mrviz.engine.trace import Failure, JobFailed, Trace
from mrviz.engine.writables import is_type
from mrviz.engine.write import count, write_stage
from mrviz.limits import COMMAND_LINE, Limits


def run(scenario: Scenario, limits: Limits = COMMAND_LINE) -> Trace:
    """Run the job. If it fails, the trace says why and holds everything up to there."""
    trace = Trace(scenario)
    trace.splits = split_stage(scenario.files, scenario.settings, limits.splits)
    try:
        with open_tasks(trace, limits) as tasks:
            try:
                _run_stages(trace, tasks)
            finally:
                trace.printed = tasks.runner.printed
    except JobFailed as failed:
        trace.failure = failed.failure
    return trace


def _run_stages(trace: Trace, tasks: Tasks) -> None:
    # A stage yields one result for each task, so a failure keeps the earlier tasks' results.
    trace.mapped.extend(map_stage(tasks))
    if trace.scenario.settings.reducers:
        order = prepare_segments(trace, tasks)
        trace.segment_bytes = [segment_sizes(trace, segments) for segments in trace.segments]
        trace.merged.extend(shuffle_stage(trace, order.sort, order.ties))
        trace.reduced.extend(reduce_stage(tasks, order.group))
    trace.outputs = write_stage(tasks)
    trace.counters = count(trace)


def prepare_segments(trace: Trace, tasks: Tasks) -> Comparators:
    """All that a map task does with its pairs before the reducers fetch them."""
    _settle_types(trace, tasks)
    trace.looks_at = fields_looked_at(tasks)
    order = Comparators(tasks)
    trace.partitions.extend(partition_stage(tasks, order))
    trace.spills.extend(sort_stage(tasks, order.sort, order.ties))
    trace.combined.extend(combine_stage(tasks, order))
    trace.merges.extend(merge_spills_stage(tasks, order))
    trace.segments.extend(combine_again_stage(tasks, order))
    return order


def _settle_types(trace: Trace, tasks: Tasks) -> None:
    trace.key_type = settle_type(tasks, "key", trace.pairs.keys)
    trace.value_type = settle_type(tasks, "value", trace.pairs.values)
    if "double" in trace.key_type:
        for pair, key in enumerate(trace.pairs.keys):
            if any(field != field for field in (key if isinstance(key, tuple) else (key,))):
                raise refused(tasks, pair, "The mapper wrote NaN in a key. NaN cannot be sorted.")


@contextmanager
def open_tasks(trace: Trace, limits: Limits) -> Iterator[Tasks]:
    """Load the job, and see that it has the right shape."""
    with closing(_runner(trace.scenario.job, limits)) as runner:
        tasks = Tasks(trace, runner)
        trace.defined, tasks.declared = runner.describe()
        if "mapper" not in trace.defined:
            message = "The job has no mapper. Add: def mapper(offset, line, context):"
            raise JobFailed(Failure("load", message))
        for name, kind in tasks.declared.items():
            if kind is not None and not is_type(kind):
                message = (
                    f'{name} is {short(kind)}. Use "text", "int", "long", "double", '
                    "or a tuple of them."
                )
                raise JobFailed(Failure("load", message, line=tasks.line_of(name)))
        yield tasks


def _runner(job: Job, limits: Limits) -> Runner:
    if not job.sandboxed:
        return Runner(job, limits.pairs)
    from mrviz.engine.sandbox import SandboxRunner  # the command line never needs it

    return SandboxRunner(job, limits.pairs)
