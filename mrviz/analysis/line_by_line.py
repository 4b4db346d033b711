"""Records one call of a finished run line by line, by running its task again."""

from collections.abc import Sequence
from dataclasses import replace

from mrviz import runners
from mrviz.analysis.calls import batches, failed_call, read_and_written
from mrviz.model.call_id import CallId
from mrviz.model.limits import APP
from mrviz.model.recording import Recording
from mrviz.model.trace import Calls, Split, Trace
from mrviz.runners.replay import Batch, TaskReplay

_ENDLESS = ("time", "memory", "too-many-pairs", "too-many-lines")


def record_call(trace: Trace, call: CallId, calls: Calls) -> Recording | None:
    """Record a call that is among `calls`, in a round's trace. None if that left no recording."""
    if trace.streams and (call.step, call.call) == ("map", "cleanup"):
        call = call._replace(call=max(0, len(calls.input_ends) - 1))  # it follows the last line
    own = _with_only_the_task(trace, call)
    earlier = [] if trace.streams else _earlier_batches(trace, call)
    run = [_batch(trace, own, step, made) for step, made in (*earlier, (call.step, calls))]
    failure, failed = trace.failure, failed_call(trace)
    if trace.streams:  # a script runs to its end, whichever line it is recorded from
        wrote: Sequence[int] = calls.outputs
        fails = failed is not None and failed._replace(call=0) == call._replace(call=0)
    else:
        wrote = range(calls.outputs.start, read_and_written(calls, call).outputs.stop)
        fails = call == failed
    fails = fails and failure is not None and failure.written is None
    pairs = list(zip(trace.pairs.keys_of(wrote), trace.pairs.values_of(wrote)))
    is_endless = fails and failure is not None and failure.kind in _ENDLESS
    return runners.record(TaskReplay(own, call, run, pairs, fails, is_endless), APP)


def _with_only_the_task(trace: Trace, call: CallId) -> Trace:
    """A new trace with no input but the call's own split. The other splits stay, empty."""
    splits = [Split(one.file, one.start, one.length, (), (), one.task) for one in trace.splits]
    if call.step != "reduce":
        splits[call.task] = trace.splits[call.task]
    return Trace(replace(trace.scenario, files=()), round=trace.round, splits=splits)


def _earlier_batches(trace: Trace, call: CallId) -> list[tuple[str, Calls]]:
    """What a combiner's task has run before the call's segment. That may have set its globals."""
    if not call.step.startswith("combine"):
        return []
    every = (
        one for step in ("map", "combine", "combine-again") for one in batches(trace, step).items()
    )
    own = [(first, calls) for first, calls in every if first.task == call.task]
    stop = [first for first, _ in own].index(call._replace(call=0))
    return [(first.step, calls) for first, calls in own[:stop]]


def _batch(trace: Trace, into: Trace, step: str, calls: Calls) -> Batch:
    """Copy the pairs that some calls read into the trace of the replay."""
    read = () if step == "map" else calls.inputs
    pairs = into.pairs.add(trace.pairs.keys_of(read), trace.pairs.values_of(read))
    return Batch(step, pairs, calls.input_ends)
