"""Finds a driver's loop among a job's rounds, and says why it stopped.

The trace has each round's counters, but not what the driver did with them. So the loop's tests are
read from the job's text and worked out on those counters. No code of the job runs here.
"""

import ast
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mrviz.engine.source import definitions
from mrviz.model.trace import Trace
from mrviz.views.words import clip, listed, plural

_BILLIONTHS = ", in billionths"
_OPERATORS: dict[type, Callable[[float, float], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_MOST_STEPS = 200  # in working out one test


class LoopEnd(NamedTuple):
    round: int  # the index of the last round that the loop started
    why: str  # one sentence


def shown_counter(name: str, value: float) -> tuple[str, float]:
    """A counter holds only whole numbers. One that counts billionths is shown as its fraction."""
    if name.endswith(_BILLIONTHS) and abs(value) < 1e300:
        return name.removesuffix(_BILLIONTHS), float(f"{value / 1e9:.3g}")
    return name, value


def opening_round(trace: Trace) -> int | None:
    """The round that a figure should open on, or None for the last.

    Rounds with no reducer after a loop only tidy up, so the loop's last round shows more.
    """
    end = loop_end(trace)
    later = trace.rounds[end.round + 1 :] if end else []
    return end.round if end and later and not any(one.reduced for one in later) else None


def loop_end(trace: Trace) -> LoopEnd | None:
    """Where the driver's last loop ended and why, if it has a loop and the job did not fail."""
    if trace.failure or not trace.rounds:
        return None
    top = definitions(trace.scenario.job.source)
    if not isinstance(driver := top.get("driver"), ast.FunctionDef):
        return None
    loops = [one for one in driver.body if isinstance(one, ast.For | ast.While) and _runs(one)]
    if not loops:
        return None
    loop = loops[-1]
    inside = _runs(loop)
    started = [_started_by(call, trace) for call in inside]
    ours = {index for each in started for index in each}
    others = {n for call in _runs(driver) if call not in inside for n in _started_by(call, trace)}
    if not ours or ours & others:
        return None
    passes = max(map(len, started))
    reason = next(_reasons(_Reader(trace, top, driver, loop), passes), "")
    why = f"because {reason}" if reason else f"having run {_times(passes)}"
    return LoopEnd(max(ours), f"The loop stopped after round {max(ours) + 1}, {why}.")


def _runs(node: ast.AST) -> list[ast.Call]:
    calls = (one for one in ast.walk(node) if isinstance(one, ast.Call))
    return [call for call in calls if getattr(call.func, "attr", "") == "run"]


def _started_by(call: ast.Call, trace: Trace) -> list[int]:
    """The rounds that a call of `context.run` may have started, by its name or its functions."""
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    plans = [(n, one.round) for n, one in enumerate(trace.rounds) if one.round]
    if isinstance(name := given.get("name"), ast.Constant):
        return [n for n, plan in plans if plan.name == name.value]
    parts = {part: getattr(given.get(part), "id", None) for part in ("mapper", "reducer")}
    return [n for n, plan in plans if all(plan.functions.get(p) == parts[p] for p in parts)]


class _Unknown(Exception):
    """An expression is not made of only counters and plain numbers."""


@dataclass
class _Reader:
    """Works out an expression of a loop, as it stood in the loop's last pass."""

    trace: Trace
    top: dict[str, ast.stmt]
    driver: ast.FunctionDef
    loop: ast.For | ast.While
    counters: dict[str, float] = field(default_factory=dict)  # those read so far
    steps: int = 0

    def number(self, node: ast.expr) -> float:
        match self.resolved(node):
            case ast.Constant(int() | float() as value):
                return float(value)
            case ast.UnaryOp(ast.Not(), operand):
                return not self.number(operand)
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return float(_OPERATORS[type(sign)](self.number(left), self.number(right)))
            case ast.Subscript(owner, ast.Constant(str(name))):
                self.counters[name] = float(self._counter(owner, name))
                return self.counters[name]
        raise _Unknown

    def resolved(self, node: ast.expr) -> ast.expr:
        """Follow a name to its one assignment, in the loop or else at the top of the job."""
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise _Unknown
        if not isinstance(node, ast.Name):
            return node
        if not _stores(self.driver, node.id):
            if value := getattr(self.top.get(node.id), "value", None):
                return self.resolved(value)
            raise _Unknown
        # The test of a while loop comes after all of the last pass. Any other use must come after
        # the assignment, or it would have the value of the pass before.
        is_in_the_test = node.lineno < self.loop.body[0].lineno
        for statement in self.loop.body if _stores(self.loop, node.id) == 1 else ():
            match statement:
                case ast.Assign([ast.Name(node.id)], value):
                    if is_in_the_test or statement.lineno < node.lineno:
                        return self.resolved(value)
        raise _Unknown

    def _counter(self, owner: ast.expr, name: str) -> int:
        match self.resolved(owner):
            case ast.Attribute(result, "counters"):
                if (call := self.resolved(result)) in _runs(self.loop):
                    assert isinstance(call, ast.Call)
                    last = self.trace.rounds[_started_by(call, self.trace)[-1]]
                    return {**last.job_counters, **last.counters}.get(name, 0)
        raise _Unknown


def _stores(node: ast.AST, name: str) -> int:
    names = (one for one in ast.walk(node) if isinstance(one, ast.Name))
    return sum(one.id == name and isinstance(one.ctx, ast.Store) for one in names)


def _reasons(reader: _Reader, passes: int) -> Iterator[str]:
    """Describe each way out of the loop that the last pass is seen to have taken."""
    loop = reader.loop
    exits = [
        (one.test, True)
        for one in loop.body
        if isinstance(one, ast.If) and isinstance(one.body[-1], ast.Break | ast.Return)
    ]
    exits += [(loop.test, False)] if isinstance(loop, ast.While) else []
    for test, leaves_if in exits:
        reader.counters, reader.steps = {}, 0
        with suppress(_Unknown, ArithmeticError, LookupError, TypeError):
            if bool(reader.number(test)) == leaves_if and reader.counters:
                yield _on_counters(reader, test)
    match loop:
        case ast.For(iter=ast.Call(ast.Name("range"), [count])):
            with suppress(_Unknown, ArithmeticError, LookupError, TypeError):
                if reader.number(count) == passes:
                    yield f"the driver runs it only {_times(passes)}"


def _on_counters(reader: _Reader, test: ast.expr) -> str:
    """Give the counters that a test read, and the limit if it compares one with a number."""
    shown = [shown_counter(*one) for one in reader.counters.items()]
    said = listed([f"the counter “{clip(name, 40)}” was {_plain(n)}" for name, n in shown])
    match test:
        case ast.Compare(left, _, [right]) if isinstance(reader.resolved(left), ast.Subscript):
            (name, value), *more = reader.counters.items()
            if not more and value and (limit := reader.number(right)) != value:
                side = "below" if value < limit else "above"
                return f"{said}, which is {side} {_plain(shown_counter(name, limit)[1])}"
    return said


def _plain(number: float) -> str:
    return f"{number:,.12f}".rstrip("0").rstrip(".")


def _times(count: int) -> str:
    return "once" if count == 1 else plural(count, "time")
