"""Loads a job. Each task gets its own copy of it, as each Hadoop task has its own JVM."""

import ast
import io
import sys
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any

from mrviz.engine.context import ReturnedPairs
from mrviz.engine.failures import JOB_ERRORS, SOURCE_NAME, failing_in, failure_from
from mrviz.engine.writables import is_type
from mrviz.model.failure import Failure, JobFailed, Task, short
from mrviz.model.limits import MAX_JOB_CHARACTERS, MAX_PRINTED_CHARACTERS, Limits
from mrviz.model.trace import Trace, Type

Function = Callable[..., Any]
FUNCTIONS = {  # that a job can define, and the arguments that each gets
    "mapper": "offset, line, context",
    "reducer": "key, values, context",
    "combiner": "key, values, context",
    "partitioner": "key, reducers",
    "sort_key": "key",
    "group_key": "key",
    "combiner_group_key": "key",
}


class LoadedJob:
    """What the job defines and what it prints are noted in the trace."""

    @failing_in("load")
    def __init__(self, trace: Trace, limits: Limits) -> None:
        self.trace, self.limits = trace, limits
        self._code = compiled(trace.scenario.job.source)
        self._copies: dict[Task | None, dict[str, Any]] = {}
        names = self._copy_for(None)
        trace.defined = frozenset(name for name in FUNCTIONS if names.get(name) is not None)
        if "mapper" not in trace.defined:
            raise JobFailed(Failure("no-mapper"))
        self.key_type = self._declared("key_type")
        self.value_type = self._declared("value_type")

    def function(self, name: str, task: Task | None) -> Any:
        """The job's function, from the task's own copy of the job. None if it has none."""
        return self._copy_for(task).get(name)

    def line_of(self, name: str | None) -> int | None:
        """Where the job defines a name, for a fault that raises no error inside the job."""
        for statement in reversed(parse(self.trace.scenario.job.source).body):
            match statement:
                case ast.FunctionDef(found) | ast.Assign([ast.Name(found), *_]) if found == name:
                    return statement.lineno
        return None

    def failed(self, error: BaseException, name: str, task: Task, **where: Any) -> JobFailed:
        """The failure for an error that came out of a call of the job's function `name`."""
        failure = failure_from(error, task=task, **where)
        if failure.line is not None:
            return JobFailed(failure)
        where |= {"task": task, "line": self.line_of(name)}
        if isinstance(error, ReturnedPairs):
            return JobFailed(Failure("returned", **where))
        if isinstance(error, TypeError):  # no line of the job ran, so the call itself was wrong
            facts = {**failure.facts, "name": name, "arguments": FUNCTIONS[name]}
            return JobFailed(Failure("signature", facts, **where))
        return JobFailed(Failure(failure.kind, failure.facts, **where))

    def _copy_for(self, task: Task | None) -> dict[str, Any]:
        if task not in self._copies:
            # A dataclass looks up its module by this name, so it must be one that exists.
            names: dict[str, Any] = {"__name__": "builtins", "print": self._print}
            try:
                exec(self._code, names)
            except JOB_ERRORS as error:
                raise JobFailed(failure_from(error, task=task)) from None
            self._copies[task] = names
        return self._copies[task]

    def _declared(self, name: str) -> Type | None:
        kind: Type | None = self._copy_for(None).get(name)
        if kind is not None and not is_type(kind):
            facts = {"name": name, "type": short(kind)}
            raise JobFailed(Failure("unknown-type", facts, line=self.line_of(name)))
        return kind

    def _print(self, *items: object, file: Any = None, **options: Any) -> None:
        if file not in (None, sys.stdout, sys.stderr):
            print(*items, file=file, **options)
            return
        text = io.StringIO()
        print(*items, file=text, **options)
        self.trace.printed += text.getvalue()[: MAX_PRINTED_CHARACTERS - len(self.trace.printed)]


@lru_cache(maxsize=64)
@failing_in("load")
def parse(source: str) -> ast.Module:
    """Read the job's source without running it."""
    if len(source) > MAX_JOB_CHARACTERS:
        raise JobFailed(Failure("too-long"))
    try:
        return ast.parse(source, SOURCE_NAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise JobFailed(failure_from(error)) from None


@lru_cache(maxsize=64)
@failing_in("load")
def compiled(source: str) -> CodeType:
    tree = parse(source)
    for function in tree.body:
        is_called = isinstance(function, ast.FunctionDef) and function.name in FUNCTIONS
        if is_called and (line := _line_that_yields(function)):
            raise JobFailed(Failure("yield", line=line))
    try:
        return compile(tree, SOURCE_NAME, "exec")
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise JobFailed(failure_from(error)) from None


def _line_that_yields(function: ast.stmt) -> int | None:
    """A function inside this one may yield, so those are not searched."""
    waiting = list(ast.iter_child_nodes(function))
    for node in waiting:
        if isinstance(node, ast.Yield | ast.YieldFrom):
            return node.lineno
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            waiting.extend(ast.iter_child_nodes(node))
    return None
