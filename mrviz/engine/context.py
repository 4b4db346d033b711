"""The `context` that a mapper, combiner, reducer or hook is given."""

from array import array
from collections.abc import Callable, Generator, Iterator, Sequence
from types import GeneratorType
from typing import Any, Literal

from mrviz.engine.copying import UNCHANGING, copied
from mrviz.engine.side import Side
from mrviz.model.call_id import CallId, Hook
from mrviz.model.failure import LimitReached, Remark, short
from mrviz.model.limits import Limits
from mrviz.model.trace import Calls, Trace

_PAIR = (tuple, list)


class TaskContext:
    """`write` adds a pair to the trace. The engine marks where each call starts and ends, so the
    trace knows which call wrote which pairs."""

    def __init__(
        self, trace: Trace, limits: Limits, part: str, stage_start: int, file: str = ""
    ) -> None:
        """It is for `part`, such as "mapper". This stage's first pair is `stage_start`."""
        self.file, self.part = file, part
        self.key: Any = None
        self.side = Side(trace)
        self.hook: Hook | Literal[""] = ""  # the one that is running
        self.first_call: CallId | None = None  # of those that are being made, if any are
        self.reader = trace, part
        self._trace, self._limits = trace, limits
        self._keys, self._values = trace.pairs.keys, trace.pairs.values
        self._texts: dict[str, str] = {}
        self._start = self._first = len(trace.pairs)
        self._ends = array("I")
        self._hooks: dict[str, range] = {}
        self._stage_stop = self._stop = stage_start + limits.pairs
        if limits.halt_at is not None:
            self.stop_at(limits.halt_at)

    # What the job calls.

    def write(self, key: Any, value: Any) -> None:
        if len(self._keys) >= self._stop:
            most = {"stage": f"{self._limits.pairs:,}", "call": f"{self._limits.pairs_per_call:,}"}
            raise LimitReached("too-many-pairs", **most)
        if type(value) not in UNCHANGING:
            value = copied(value)
        # Equal texts share one object. That halves the memory and speeds every later stage.
        self._keys.append(self._texts.setdefault(key, key) if type(key) is str else copied(key))
        self._values.append(value)

    def count(self, name: str, n: int = 1) -> None:
        if not isinstance(n, int):
            raise TypeError("context.count adds whole numbers only")
        self._trace.job_counters[str(name)] += n

    def label(self, number: int, text: str) -> None:
        self._trace.labels[int(number)] = str(text)

    # What the engine calls.

    def stop_at(self, pair: int) -> None:
        self._stage_stop = self._stop = min(self._stage_stop, pair)

    def start_call(self, input_size: int) -> None:
        """Limit what this call may write, so that an endless loop is stopped early."""
        stop = len(self._keys) + input_size + self._limits.pairs_per_call
        self._stop = stop if stop < self._stage_stop else self._stage_stop

    def end_call(self, returned: object) -> None:
        if returned is not None:
            self._take(returned)
        self._ends.append(len(self._keys) - self._first)

    def call_hook(self, hook: Hook, function: Callable[..., Any] | None, input_size: int) -> None:
        if function:
            self.hook, start = hook, len(self._keys)
            self.start_call(input_size)
            if (returned := function(self)) is not None:
                self._take(returned)
            self.hook, self._hooks[hook] = "", range(start, len(self._keys))

    def running_call(self) -> CallId | None:
        return self.first_call and self.first_call._replace(call=self.hook or len(self._ends))

    def _take(self, returned: object) -> None:
        if isinstance(returned, GeneratorType):
            self._write_yielded(returned)
            return
        # Hadoop takes no pair from a return. One that only ends the call early is no slip.
        if isinstance(returned, tuple | list) and returned and len(self._keys) == self._start:
            raise ReturnedPairs
        wrote = len(self._keys) > self._ended()
        holds_pairs = isinstance(returned, tuple | list | dict | Iterator)
        if bool(returned) if holds_pairs else not (wrote or isinstance(returned, bool)):
            shown = "several items" if isinstance(returned, Iterator) else short(returned)
            name = self._trace.name_of(f"{self.part}_{self.hook}" if self.hook else self.part)
            self._trace.remark(Remark("returned", name, shown))

    def _write_yielded(self, pairs: Generator[Any, None, None]) -> None:
        write = self.write
        for pair in pairs:
            try:
                if not isinstance(pair, _PAIR) or len(pair) != 2:
                    raise LimitReached("not-a-pair", item=short(pair))
                write(*pair)
            except LimitReached as reached:
                pairs.throw(reached)  # so that the traceback has the line of the yield
                raise

    def _ended(self) -> int:
        """The number of the first pair after the calls and hooks that have ended."""
        hooks = (written.stop for written in self._hooks.values())
        return max([self._first + (self._ends[-1] if self._ends else 0), *hooks])

    def take_calls(self, inputs: Sequence[int], input_ends: Sequence[int]) -> Calls:
        """The calls since this was last asked. One that did not end leaves no output."""
        outputs = range(self._first, self._ended())
        del self._keys[outputs.stop :], self._values[outputs.stop :]
        calls = Calls(inputs, input_ends, outputs, self._ends, **self._hooks)
        self._first, self._ends, self._hooks = outputs.stop, array("I"), {}
        self.first_call = None
        return calls

    def close(self) -> None:
        """A job may keep its context. What it writes there after the task goes nowhere."""
        self._keys, self._values = [], []


class ReturnedPairs(Exception):
    """A function returned its pairs and wrote none. Hadoop would lose them without a word."""
