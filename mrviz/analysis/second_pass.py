"""Finds where a job reads a key's values again, after it has used them up."""

import ast

from mrviz.engine.source import parse
from mrviz.model.failure import Remark
from mrviz.model.trace import Trace

_MAY_STOP_EARLY = {"iter", "islice", "takewhile", "dropwhile", "zip", "zip_longest", "batched"}


def second_passes(trace: Trace) -> list[Remark]:
    """The engine's remarks on a second pass, if the pass before it has read all the values."""
    found = (one for one in trace.remarks if one.kind == "second-pass" and one.detail.isdecimal())
    return [one for one in found if _reads_to_the_end(trace, int(one.detail))]


def _reads_to_the_end(trace: Trace, line: int) -> bool:
    """Whether the code on this line reads all the values, and is not meant to stop early."""
    around = [
        node
        for node in ast.walk(parse(trace.scenario.job.source))
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    statement = max(around, key=lambda node: node.lineno, default=ast.Pass())
    if isinstance(statement, ast.For) and any(map(_breaks, statement.body)):
        return False
    head = getattr(statement, "iter", None) or getattr(statement, "test", None) or statement
    names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(head)}
    return not names & _MAY_STOP_EARLY


def _breaks(node: ast.AST) -> bool:
    if isinstance(node, ast.For | ast.While):  # its break ends only the inner loop
        return False
    return isinstance(node, ast.Break) or any(map(_breaks, ast.iter_child_nodes(node)))
