"""Gives each task its own copy of the job, and calls the job's functions in it."""

import ast
import builtins
import io
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from mrviz.engine import calls
from mrviz.engine.scenario import Job
from mrviz.engine.trace import Failure, JobFailed
from mrviz.helpers import Context
from mrviz.limits import MAX_JOB_CHARACTERS, MAX_PRINTED_CHARACTERS

FUNCTIONS = (
    "mapper",
    "reducer",
    "combiner",
    "partitioner",
    "sort_key",
    "group_key",
    "combiner_group_key",
)
DECLARATIONS = ("key_type", "value_type")
NO_YIELD = (
    "A job cannot use yield. Call context.write(key, value) instead, or in a helper, return a list."
)
_SOURCE_NAME = "<job>"


@dataclass(frozen=True)
class Batch:
    """What one loop in calls.py gave. After an error it holds the work up to there."""

    keys: list[Any]
    values: list[Any]
    ends: list[int]
    counters: dict[str, int]
    labels: dict[int, str]
    error: str | None = None
    line: int | None = None


class Runner:
    """Runs a trusted job in this process."""

    pairs_per_call = calls.PAIRS_PER_CALL

    def __init__(self, job: Job, max_pairs: int) -> None:
        self.max_pairs = max_pairs
        self.printed = ""
        self._tree = parse(job.source)
        self._code: Any = None
        self._modules: dict[str, dict[str, Any]] = {}

    def describe(self) -> tuple[frozenset[str], dict[str, Any]]:
        """The functions that the job defines, and the types that it declares."""
        module = self._module("setup")
        defined = frozenset(name for name in FUNCTIONS if module.get(name) is not None)
        return defined, {name: module.get(name) for name in DECLARATIONS}

    def call(
        self, task: str, loop: Callable[..., None], name: str, file: str, room: int, *work: Any
    ) -> Batch:
        """Run `loop` on the job's function `name`, in the copy of the job that `task` owns."""
        function = self._module(task).get(name) or calls.identity
        context = Context(file, room)
        error, line = None, None
        try:
            loop(function, context, *work)
        except (Exception, SystemExit) as raised:
            error, line = _describe(raised)
        written = context._keys, context._values, context._ends
        return Batch(*written, context._counters, context._labels, error, line)

    def close(self) -> None:
        self._modules.clear()

    def note_printed(self, text: str) -> None:
        self.printed += text[: MAX_PRINTED_CHARACTERS - len(self.printed)]

    def _module(self, task: str) -> dict[str, Any]:
        if task not in self._modules:
            # A dataclass looks up its module by this name, so it must be one that exists.
            module: dict[str, Any] = {"__name__": "builtins", "print": self._print}
            try:
                self._code = self._code or compile(self._tree, _SOURCE_NAME, "exec")
                exec(self._code, module)
            except (Exception, SystemExit) as raised:
                message, line = _describe(raised)
                raise JobFailed(Failure("load", message, line=line)) from None
            self._modules[task] = module
        return self._modules[task]

    def _print(self, *items: object, **options: Any) -> None:
        buffer = io.StringIO()
        builtins.print(*items, **{**options, "file": buffer})
        self.note_printed(buffer.getvalue())


@lru_cache(maxsize=64)
def parse(source: str) -> ast.Module:
    """Read the job's source without running it."""
    if len(source) > MAX_JOB_CHARACTERS:
        message = f"The job is longer than {MAX_JOB_CHARACTERS:,} characters, which is the limit."
        raise JobFailed(Failure("load", message))
    try:
        tree = ast.parse(source, _SOURCE_NAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as raised:
        message, line = _describe(raised)
        raise JobFailed(Failure("load", message, line=line)) from None
    for function in tree.body:
        if isinstance(function, ast.FunctionDef) and function.name in FUNCTIONS:
            for node in ast.walk(function):
                if isinstance(node, ast.Yield | ast.YieldFrom):
                    raise JobFailed(Failure("load", NO_YIELD, line=node.lineno))
    return tree


def declared_table(job: Job) -> str | None:
    """The job's `table = "..."`. It is read from the source, as the input is prepared first."""
    with suppress(JobFailed):
        for statement in reversed(parse(job.source).body):
            match statement:
                case ast.Assign([ast.Name("table")], ast.Constant(str(kind))):
                    return kind
    return None


def _describe(raised: BaseException) -> tuple[str, int | None]:
    if isinstance(raised, SyntaxError) and raised.filename == _SOURCE_NAME:
        return f"{type(raised).__name__}: {raised.msg}", raised.lineno
    frames = traceback.walk_tb(raised.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == _SOURCE_NAME]
    return f"{type(raised).__name__}: {raised}", lines[-1] if lines else None
