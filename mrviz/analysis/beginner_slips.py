"""Finds the mistakes of a first job, such as a reducer that is indented or a print for a write."""

import ast
import re
from collections.abc import Iterator

from mrviz.engine.source import FUNCTIONS, used_names
from mrviz.model.failure import Remark, short
from mrviz.model.trace import Trace, rounds_of

_NUMBER = re.compile(r"\s*-?\d+(\.\d+)?\s*")
_VALUES_INSPECTED = 50


def beginner_slips(trace: Trace, tree: ast.Module) -> Iterator[Remark]:
    """`tree` is the job's own code, without its helper modules."""
    functions = {one.name: one for one in tree.body if isinstance(one, ast.FunctionDef)}
    yield from _nested_parts(functions, used_names(tree))
    yield from _prints_for_writes(functions)
    yield from _numbers_left_as_text(rounds_of(trace)[-1])


def _nested_parts(functions: dict[str, ast.FunctionDef], used: set[str]) -> Iterator[Remark]:
    """Detect a part that the job lacks, because its def is indented inside another function."""
    for name, outer in functions.items():
        for inner in (one for one in ast.walk(outer) if isinstance(one, ast.FunctionDef)):
            if inner.name in FUNCTIONS and inner.name not in used.union(functions):
                yield Remark("nested", inner.name, name, inner.lineno)


def _prints_for_writes(functions: dict[str, ast.FunctionDef]) -> Iterator[Remark]:
    """Detect a mapper or a reducer that prints, and has no way to write a pair."""
    for name in ("mapper", "reducer"):
        if name not in functions or f"{name}_cleanup" in functions:
            continue
        nodes = list(ast.walk(function := functions[name]))
        names = [one for one in nodes if isinstance(one, ast.Name)]
        contexts = {one.arg for one in function.args.args[2:]}
        gives_pairs = any(isinstance(one, ast.Yield | ast.YieldFrom | ast.Return) for one in nodes)
        prints = [one.lineno for one in names if one.id == "print"]
        if prints and not gives_pairs and not any(one.id in contexts for one in names):
            yield Remark("print-for-write", name, line=min(prints))


def _numbers_left_as_text(trace: Trace) -> Iterator[Remark]:
    """Detect a reducer or a combiner that failed to calculate with values such as '3'."""
    failure = trace.failure
    error = failure.facts.get("error", "") if failure and failure.pairs else ""
    if failure and error.startswith("TypeError") and "str" in error:
        values = trace.pairs.values_of(failure.pairs[:_VALUES_INSPECTED])
        if all(isinstance(value, str) and _NUMBER.fullmatch(value) for value in values):
            yield Remark("text-values", detail=short(values[0]))
