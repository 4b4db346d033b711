"""Finds where a job's functions, ifs and loops are, for "Line by line"."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from mrviz.engine.source import files_of, parse
from mrviz.views.code import source_lines


class Block(NamedTuple):
    """An if, a while or a for."""

    is_a_for: bool
    body: range  # its lines


class Outline:
    def __init__(self, source: str) -> None:
        self.blocks: dict[int, Block] = {}  # by first line. One on a single line is left out
        self.handlers: set[int] = set()  # the lines that may be the next to run after an error
        self._functions: list[range] = []  # each comes before those inside it
        self._files: dict[int, range] = {}  # by the line of the heading
        for heading, code in files_of(source).items():
            self._files[heading] = range(heading + 1, len(source_lines(code)) + 1)
            for node in ast.walk(parse(code)):
                self._add(node)

    def _add(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef():
                self._functions.append(_lines(node, node))
            case ast.If() | ast.While() | ast.For() if node.body[0].lineno > node.lineno:
                body = _lines(node.body[0], node.body[-1])
                self.blocks[node.lineno] = Block(isinstance(node, ast.For), body)
            case ast.ExceptHandler() | ast.With():
                self.handlers.add(node.lineno)
            case ast.Try(finalbody=[first, *_]):
                self.handlers.add(first.lineno)

    def lines_around(self, lines: Iterable[int]) -> list[int]:
        """The lines of each function that has one of these, or else of its whole file.

        A file's heading is included, so that it is clear whose lines they are.
        """
        shown = set[int]()
        for line in set(lines):
            for heading, file in self._files.items():
                if line in file:
                    shown.update(next((one for one in self._functions if line in one), file))
                    shown.add(heading)
        return sorted(shown - {0})


def _lines(first: ast.stmt, last: ast.stmt) -> range:
    return range(first.lineno, (last.end_lineno or last.lineno) + 1)
