"""Makes the methods of one mrjob step into the functions that the engine's stages call.

mrjob runs on Hadoop Streaming, so Hadoop sees only the lines that its protocols write. The pairs in
the trace are those lines, cut at a tab. So they are sorted, partitioned and measured as on Hadoop.
"""

from collections.abc import Callable, Iterator
from functools import partial
from types import GeneratorType
from typing import Any

from mrviz.engine.context import TaskContext
from mrviz.engine.mrjob.library import MRJob
from mrviz.engine.mrjob.protocols import ValueProtocol
from mrviz.engine.streaming.properties import MAP_KEY_FIELDS
from mrviz.engine.values import one_pass
from mrviz.engine.writables import as_bytes
from mrviz.model.failure import LimitReached, Task, short
from mrviz.model.trace import Round

Function = Callable[..., Any]
ARGUMENTS = {"mapper": "self, key, value"} | dict.fromkeys(
    ("combiner", "reducer"), "self, key, values"
)


class StepCalls:
    """The mapper, the combiner or the reducer of a step, with its hooks, in one task."""

    def __init__(self, job: MRJob, plan: Round, role: str, task: Task) -> None:
        steps = job.steps()
        self._job, self._role, self._step = job, role, steps[plan.number - 1]
        inner = job.internal_protocol()
        last = job.output_protocol() if plan.number == len(steps) else inner
        shuffled = inner if self._step.has("reducer") else last
        self._fields = int(plan.properties.get(MAP_KEY_FIELDS, "1"))
        self._ends_the_round = task.kind == "reduce" or plan.reducers == 0
        self._writes = last if self._ends_the_round else shuffled
        self._reads = shuffled if role != "mapper" else inner
        self._reads_the_input = role == "mapper" and not plan.sources
        if self._reads_the_input:
            self._reads = job.input_protocol()

    def functions(
        self, prepare: Callable[[str, Function], Function], watched: bool
    ) -> tuple[Function | None, Function, Function | None]:
        """Return the setup, the function for each record or group, and the cleanup.

        `watched` is as in `groups_of`.
        """
        role, method = self._role, self._step.methods.get(self._role)
        if role == "mapper":
            each = self._mapper(prepare(role, method) if method else _same_pair)
        else:
            each = self._reducer(prepare(role, method) if method else _same_pairs, watched)
        return self._hook("setup"), each, self._hook("cleanup")

    def _hook(self, hook: str) -> Function | None:
        method = self._step.methods.get(f"{self._role}_{hook}")
        return partial(self._call, method) if method else None

    def _mapper(self, method: Function) -> Function:
        def mapper(key: Any, value: Any, context: TaskContext) -> None:
            # The key of an input line is its offset, which mrjob does not pass on.
            line = value if self._reads_the_input else _joined(key, value)
            self._call(method, context, *self._read(line))

        return mapper

    def _reducer(self, method: Function, watched: bool) -> Function:
        # A line that was all key gets no tab back, as it would then have a field too many.
        no_value = None if self._fields > 1 or isinstance(self._reads, ValueProtocol) else ""

        def reducer(key: Any, values: Iterator[str], context: TaskContext) -> None:
            lines = (_joined(context.key, value or no_value) for value in values)
            keys, items = zip(*map(self._read, lines))
            unread = iter(items)
            given = one_pass(items, unread, unread, context.reader) if watched else unread
            self._call(method, context, keys[0], given)

        return reducer

    def _call(self, method: Function, context: TaskContext, *arguments: Any) -> None:
        self._job._mrviz_context = context
        pairs = method(*arguments) or ()
        for pair in pairs if hasattr(pairs, "__iter__") else [pairs]:
            try:
                context.write(*self._cut(self._line(pair)))
            except LimitReached as reached:
                if isinstance(pairs, GeneratorType):
                    pairs.throw(reached)  # so that the traceback has the line of the yield
                raise

    def _read(self, line: str) -> tuple[Any, Any]:
        try:
            key, value = self._reads.read(as_bytes(line))
        except (ValueError, SyntaxError) as error:
            facts = {"protocol": type(self._reads).__name__, "error": str(error)}
            raise LimitReached("protocol-read", item=short(line), **facts) from None
        return key, value

    def _line(self, pair: Any) -> str:
        try:
            key, value = pair
        except (TypeError, ValueError):
            raise LimitReached("not-a-pair", item=short(pair)) from None
        try:
            return str(self._writes.write(key, value), "utf-8", "surrogateescape")
        except (TypeError, ValueError, AttributeError) as error:
            facts = {"protocol": type(self._writes).__name__, "error": str(error)}
            raise LimitReached("protocol-write", item=short(pair), **facts) from None

    def _cut(self, line: str) -> tuple[str, str | None]:
        """Cut a line into Hadoop's key and value. In a part file, a line may have no value."""
        if self._ends_the_round:
            key, tab, value = line.partition("\t")
            return key, value if tab else None
        fields = line.split("\t", self._fields)
        return "\t".join(fields[: self._fields]), "".join(fields[self._fields :])


def _joined(key: str, value: str | None) -> str:
    return key if value is None else f"{key}\t{value}"


def _same_pair(key: Any, value: Any) -> Iterator[tuple[Any, Any]]:
    yield key, value


def _same_pairs(key: Any, values: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
    return ((key, value) for value in values)
