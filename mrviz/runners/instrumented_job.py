"""Loads a job with instrumentation, so that the check can observe it and imitate a cluster.

Observations go into the trace's remarks. The job may run in the sandbox, so this module is built
into the sandbox too.
"""

import ast
import re
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from hashlib import blake2b
from types import CodeType
from typing import Any

from mrviz.engine.context import TaskContext
from mrviz.engine.job import Function, LoadedJob
from mrviz.engine.source import compiled, new_tree
from mrviz.engine.streaming import python
from mrviz.engine.streaming.pipe import Feed, Pipe, Ran
from mrviz.engine.streaming.task import as_input
from mrviz.engine.values import job_frame
from mrviz.model.failure import SOURCE_NAME, Remark, Task
from mrviz.model.limits import Limits
from mrviz.model.trace import Trace

_TEXT_OR_FLOAT = re.compile(r'"(?:[^"\\]|\\.)*"|(\d+\.\d+(?:e[-+]\d+)?)')  # in JSON
_SET = "__set__"
_MAKE_SETS = ("copy", "difference", "intersection", "symmetric_difference", "union")
_SET_OPERATORS = ("__and__", "__or__", "__sub__", "__xor__")


@dataclass(frozen=True)
class ScriptInput:
    """Lines that the check feeds to a Streaming script, in place of the reducer's real input."""

    lines: Sequence[str]
    part: str = "reducer"  # the script that reads the lines
    round: int = 0  # the index of the round, in a pipeline

    def in_place_of_the_reducer(self, pipe: Pipe) -> Pipe:
        def changed(part: str, feeds: Sequence[Feed]) -> Generator[Ran, None, None]:
            if part != "reducer":
                return pipe(part, feeds)
            return pipe(self.part, [feed._replace(data=as_input(self.lines)) for feed in feeds])

        return changed


@dataclass(frozen=True)
class Instrumentation:
    """The instrumentation for one run. Call it to load a job, as with `LoadedJob`.

    Python's hash of a text differs from process to process. An instrumented job gets a hash that
    depends only on `salt` and the task.
    """

    salt: int = 0  # with any but 0, each task hashes text in its own way
    reverses_sets: bool = False  # a set of texts is read in order, or in the opposite order
    nudge: float = 1.0  # multiplies each float among the mapper's values, to imitate rounding
    # Given an empty list, the run keeps one copy of the job in it, which the driver and all tasks
    # share. So each sees the globals that the others changed, as in one ordinary program.
    shared_copy: list[dict[str, Any]] | None = None
    script_input: ScriptInput | None = None

    def __call__(self, trace: Trace, limits: Limits) -> LoadedJob:
        job = _InstrumentedJob(trace, limits, self)
        if self.script_input and self.script_input.round == trace.index:
            job.pipe = self.script_input.in_place_of_the_reducer(partial(python.pipe, job))
        return job


class _InstrumentedJob(LoadedJob):
    def __init__(self, trace: Trace, limits: Limits, instrumentation: Instrumentation) -> None:
        self._instrumentation, self._calling = instrumentation, ""
        self._set = _set_type(instrumentation.reverses_sets)
        super().__init__(trace, limits)

    def module_for(self, task: Task | None, source: str) -> tuple[CodeType, dict[str, Any]]:
        names = super().module_for(task, source)[1]
        salt = self._instrumentation.salt and (self._instrumentation.salt, task)
        replacements = {"hash": self._hash_with(salt), "set": self._set, _SET: self._set}
        return _compile_with_set_calls(source), names | replacements

    def random_seed(self, task: Task | None) -> str:
        """No seed, because the check must see that a job's answer depends on chance."""
        return ""

    def _copy_for(self, task: Task | None) -> dict[str, Any]:
        if (shared := self._instrumentation.shared_copy) is None:
            return super()._copy_for(task)
        if not shared:
            shared.append(super()._copy_for(task))
        return shared[0]

    def context(self, name: str, stage_start: int, file: str = "") -> TaskContext:
        context = super().context(name, stage_start, file)
        if name == "mapper" and self._instrumentation.nudge != 1:
            write, factor = context.write, self._instrumentation.nudge
            nudged = _nudged_in_json if self.trace.is_mrjob else _nudged
            vars(context)["write"] = lambda key, value: write(key, nudged(value, factor))
        return context

    def prepared(self, name: str, function: Function) -> Function:
        def call(*arguments: Any) -> Any:
            self._calling = name
            return function(*arguments)

        return call

    def _hash_with(self, salt: object) -> Callable[[Any], int]:
        def hashed(item: Any) -> int:
            caller = sys._getframe(1)
            if not _contains_text(item) or caller.f_code.co_name == "__hash__":
                return hash(item)
            line = own.f_lineno if (own := job_frame(caller)) else None
            self.trace.remark(Remark("hashed-text", self._calling, line=line))
            parts = sorted(map(ascii, item)) if isinstance(item, frozenset) else item
            digest = blake2b(ascii((salt, parts)).encode(), digest_size=8).digest()
            return int.from_bytes(digest, signed=True)

        return hashed


def _contains_text(item: Any) -> bool:
    if isinstance(item, tuple | frozenset):
        return any(map(_contains_text, item))
    return isinstance(item, str | bytes)


def _nudged(item: Any, factor: float) -> Any:
    if type(item) in (tuple, list):
        return type(item)(_nudged(one, factor) for one in item)
    if isinstance(item, dict):
        return {key: _nudged(value, factor) for key, value in item.items()}
    return item * factor if isinstance(item, float) else item


def _nudged_in_json(item: Any, factor: float) -> Any:
    def nudged(found: re.Match[str]) -> str:
        return repr(float(found[1]) * factor) if found[1] else found[0]

    return item and _TEXT_OR_FLOAT.sub(nudged, item)


@lru_cache
def _set_type(reverses: bool) -> type:
    """Make a set type that yields texts in sorted order, or in the reverse of that."""

    class SetType(type):
        def __instancecheck__(cls, item: object) -> bool:
            return isinstance(item, set)

    def in_order(self: set[Any]) -> Iterator[Any]:
        items = list(set.__iter__(self))
        if any(map(_contains_text, items)):
            items.sort(key=ascii, reverse=reverses)
        return iter(items)

    def returning_this_type(name: str) -> Callable[..., Any]:
        def method(*sets: Any) -> Any:
            result = getattr(set, name)(*sets)
            return result if result is NotImplemented else made(result)

        return method

    methods = {name: returning_this_type(name) for name in (*_MAKE_SETS, *_SET_OPERATORS)}
    shown = {"__repr__": lambda self: f"{{{repr(list(self))[1:-1]}}}" if self else "set()"}
    made: type = SetType("set", (set,), methods | shown | {"__iter__": in_order})
    return made


class _SetLiteralsToCalls(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        if not isinstance(node, ast.Set | ast.SetComp):
            return node
        return ast.copy_location(ast.Call(ast.Name(_SET, ast.Load()), [node], []), node)


@lru_cache(maxsize=64)
def _compile_with_set_calls(source: str) -> CodeType:
    """Compile the job so that a set in braces gets the type from `_set_type` too."""
    if "{" not in source:
        return compiled(source)
    code, tree = compiled(source), new_tree(source)
    if not any(isinstance(node, ast.Set | ast.SetComp) for node in ast.walk(tree)):
        return code
    return compile(
        ast.fix_missing_locations(_SetLiteralsToCalls().visit(tree)), SOURCE_NAME, "exec"
    )
