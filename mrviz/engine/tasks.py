"""The bookkeeping around a job's functions: it stores what they write and words their errors."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

from mrviz.engine import calls, writables
from mrviz.engine.runner import Batch, Runner
from mrviz.engine.trace import Calls, Failure, JobFailed, Trace
from mrviz.engine.writables import Type, as_text

_ONE_PASS = re.compile(r"'(map|\w*iterator)' (has no len|object is not (subscriptable|reversible))")


class Tasks:
    def __init__(self, trace: Trace, runner: Runner) -> None:
        self.trace = trace
        self.runner = runner
        self.declared: dict[str, Any] = {}
        self._written: dict[str, int] = {}

    def write_with(
        self, stage: str, task: str, loop: Callable[..., None], name: str, file: str, *work: Any
    ) -> tuple[Batch, range]:
        """Run a mapper, combiner or reducer, and add the pairs that it writes to the trace."""
        room = self.runner.max_pairs - self._written.get(stage, 0)
        batch = self.runner.call(task, loop, name, file, room, *work)
        self.trace.job_counters.update(batch.counters)
        self.trace.labels.update(batch.labels)
        # A call that fails leaves no output.
        kept = batch.ends[-1] if batch.ends else 0
        del batch.keys[kept:], batch.values[kept:]
        written = self.trace.pairs.add(batch.keys, batch.values)
        self._written[stage] = self._written.get(stage, 0) + len(written)
        return batch, written

    def reduce_with(
        self, stage: str, task: str, name: str, file: str, pairs: Sequence[int], ends: list[int]
    ) -> tuple[Calls, Failure | None]:
        """Call a reducer or combiner once for each group. The groups stop at `ends`."""
        table = self.trace.pairs
        names = self.trace.comparators
        key_moves = names.group if stage == "reduce" else names.combiner_group
        keyed = pairs if key_moves or not pairs else [pairs[start] for start in (0, *ends[:-1])]
        work = table.keys_of(keyed), table.values_of(pairs), ends
        batch, written = self.write_with(stage, task, calls.call_reducer, name, file, *work)
        made = Calls(pairs, array("I", ends), written, array("I", batch.ends))
        if batch.error is None:
            return made, None
        group = pairs[ends[len(made) - 1] if len(made) else 0 : ends[len(made)]]
        message = self.explain(batch.error)
        return made, Failure(stage, message, task, self.about(group[0]), batch.line, pairs=group)

    def ask(
        self, stage: str, task: str, name: str, pairs: Sequence[int], *extra: Any
    ) -> tuple[list[Any], Failure | None]:
        """What a partitioner or a comparator says of each pair's key."""
        keys = self.trace.pairs.keys_of(pairs)
        batch = self.runner.call(task, calls.call_on_keys, name, "", 0, keys, list(extra))
        if batch.error is None:
            return batch.values, None
        pair = pairs[len(batch.values)]
        failure = Failure(stage, batch.error, task, self.about(pair), batch.line, pairs=[pair])
        return batch.values, failure

    def about(self, pair: int) -> str:
        return f"the key {short(self.trace.pairs.keys[pair])}"

    def explain(self, error: str) -> str:
        if error == "OverflowError: too many pairs":
            return (
                f"Too many pairs. The limit is {self.runner.max_pairs:,} for a stage, and about "
                f"{self.runner.pairs_per_call:,} for one call. Look for a loop that never ends, "
                "or use less input."
            )
        if _ONE_PASS.search(error):
            return f"{error}. The values can be read only once, in order. Use list(values) first."
        return error

    def line_of(self, name: str) -> int | None:
        """Where the job defines a function, for a fault that raises no error inside it."""
        source = self.trace.scenario.job.source
        found = list(re.finditer(rf"^(def {name}\b|{name}\s*=)", source, re.MULTILINE))
        return source.count("\n", 0, found[-1].start()) + 1 if found else None

    def refuse(self, stage: str, task: str, name: str, made: Calls, pair: int, why: str) -> None:
        """Fail the job because a combiner or reducer wrote `pair`."""
        group = made[made.call_that_wrote(pair)].inputs
        record = self.about(group[0])
        raise JobFailed(Failure(stage, why, task, record, self.line_of(name), pairs=group))


def first_misfit(column: Sequence[Any], wanted: Type | None) -> int | None:
    """The place of the first item that is not of the wanted type, or of the others' type."""

    def spoiled(length: int) -> bool:
        found = writables.infer(column[:length])
        return found is None or (wanted is not None and not writables.fits(found, wanted))

    if not column or not spoiled(len(column)):
        return None
    return bisect_left(range(1, len(column) + 1), True, key=spoiled)


def type_name(kind: Type | None) -> str:
    return as_text(kind) if kind else "not one that Hadoop can send"


def short(item: Any, length: int = 60) -> str:
    try:
        text = repr(item)
    except (ValueError, RecursionError):
        text = "a huge value"
    return text if len(text) <= length else text[: length - 1] + "…"
