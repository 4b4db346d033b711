"""Looks up the calls of a finished run by their names. A `trace` here is that of one round."""

from collections.abc import Iterator, Sequence

from mrviz.model.call_id import ROLES, CallId, Hook
from mrviz.model.trace import Call, Calls, Segment, Trace


def batches(trace: Trace, step: str, only: slice = slice(None)) -> dict[CallId, Calls]:
    """Each task's calls in a step, or each segment's for a combiner, under the first one's name.

    `only` picks some of the tasks.
    """
    if step in ("map", "reduce"):
        tasks = trace.mapped if step == "map" else trace.reduced
        return {CallId(trace.index, step, n): tasks[n] for n in range(len(tasks))[only]}
    is_first, found = step == "combine", {}
    given, made = (
        (trace.spills, trace.combined) if is_first else (trace.merged_spills, trace.segments)
    )
    script_failed = trace.streams and trace.failure and trace.failure.stage == step
    for n in range(min(len(given), len(made)))[only]:
        for index, segment in enumerate(made[n]):
            if segment.calls is not None and (is_first or segment.spill is None):
                found[CallId(trace.index, step, n, index)] = segment.calls
        if script_failed and (done := len(made[n])) < len(given[n]):
            unfinished = _unfinished(given[n][done], len(trace.pairs))
            found[CallId(trace.index, step, n, done)] = unfinished
    return found


def _unfinished(segment: Segment, next_pair: int) -> Calls:
    """The calls of a combiner script that failed on this segment. The trace keeps none."""
    return Calls(segment.pairs, [len(segment.pairs)], range(next_pair, next_pair), ())


def batch_of(trace: Trace, call: CallId) -> Calls | None:
    """The calls that this one is among, or None if the run did not make it."""
    calls = batches(trace, call.step, slice(call.task, call.task + 1)).get(call._replace(call=0))
    if calls is None or call == failed_call(trace):
        return calls
    if isinstance(call.call, str):
        return calls if call.call in calls.hooks() else None
    return calls if call.call < count_of(trace, call, calls) else None


def count_of(trace: Trace, first: CallId, calls: Calls) -> int:
    """How many calls of a batch were started, without its hooks."""
    failed = failed_call(trace)
    if failed and failed._replace(call=0) == first._replace(call=0) and type(failed.call) is int:
        return max(len(calls), failed.call + 1)
    return len(calls)


def read_and_written(calls: Calls, call: CallId) -> Call:
    """What a call or a hook read and wrote. One that failed has left no pairs."""
    nothing = calls.outputs[len(calls.outputs) :]
    if isinstance(call.call, str):
        return Call((), calls.hooks().get(call.call, nothing))
    if call.call < len(calls):
        return calls[call.call]
    bounds = [0, *calls.input_ends][call.call : call.call + 2] or [0]
    return Call(calls.inputs[bounds[0] : bounds[-1]], nothing)


def writer_of(trace: Trace, pair: int) -> CallId | None:
    """The call or the hook that wrote a pair."""
    for first, calls in _every_batch(trace):
        if pair in calls.outputs:
            hook = calls.hook_that_wrote(pair)
            if not hook:
                return first._replace(call=calls.call_that_wrote(pair))
            return first._replace(call="setup" if hook == "setup" else "cleanup")
    return None


def _every_batch(trace: Trace) -> Iterator[tuple[CallId, Calls]]:
    return (batch for step in ROLES for batch in batches(trace, step).items())


def failed_call(trace: Trace) -> CallId | None:
    """The call in which the job failed, or which wrote the pair that made it fail."""
    failure = trace.failure
    if not failure or not failure.task or failure.kind == "signature":
        return None
    if failure.written is not None:
        return writer_of(trace, failure.written)
    made = batches(trace, failure.stage, slice(-1, None)) if failure.stage in ROLES else {}
    if not made:
        return None
    first, calls = next(reversed(made.items()))
    if failure.hook:
        return first._replace(call="setup" if failure.hook.endswith("setup") else "cleanup")
    if trace.streams and first.step == "map":
        last = max(0, len(calls.input_ends) - 1)
        return first._replace(call=failure.record_index[1] if failure.record_index else last)
    is_unfinished = trace.streams or len(calls) < len(calls.input_ends)
    return first._replace(call=len(calls)) if is_unfinished else None


def part_called(trace: Trace, call: CallId) -> str:
    """The part of the job that a call runs, such as "reducer" or "mapper_setup"."""
    part = (trace.combiner or "") if ROLES[call.step] == "combiner" else ROLES[call.step]
    return f"{part}_{call.call}" if isinstance(call.call, str) and not trace.streams else part


def in_order(trace: Trace, step: str) -> Iterator[tuple[CallId, Sequence[int | Hook]]]:
    """A step's calls and hooks, as runs that each belong to one batch. A script has no hooks."""
    failed = failed_call(trace)
    for first, calls in batches(trace, step).items():
        hooks, count = set() if trace.streams else set(calls.hooks()), len(calls)
        if failed and failed._replace(call=0) == first:
            hooks |= {failed.call} if isinstance(failed.call, str) else set()
            count = count_of(trace, first, calls)
        yield first, ("setup",) if "setup" in hooks else ()
        yield first, range(count)
        yield first, ("cleanup",) if "cleanup" in hooks else ()
