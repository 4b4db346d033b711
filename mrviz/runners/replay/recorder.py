"""Records the job's own code as it runs, one statement to a step, through sys.settrace."""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import CO_OPTIMIZED
from types import FrameType
from typing import Any, Literal, NamedTuple

from mrviz.engine.failures import last_job_line
from mrviz.engine.source import files_of, parse
from mrviz.engine.values import Values, job_frame
from mrviz.model.failure import SOURCE_NAME
from mrviz.model.recording import MOST_STEPS, Ending, Step
from mrviz.runners.replay.variables import Snapshot, compared, snapshot

_LONGEST_PRINT = 500  # characters, for one step


class Progress(NamedTuple):
    """How much a task has read, written and printed so far."""

    read: int
    written: int
    printed: str


class RecordingFull(BaseException):
    """Ends a call that is known never to end by itself, once there is no room for more steps."""


class Recorder:
    """Adds a step when a statement starts, and fills it in when the next one does.

    A pair that a function yields is written after the function has paused. So the variables are
    taken as soon as the statement stops running, but the progress only when the next step begins.
    """

    def __init__(self, source: str, progress: Callable[[], Progress], is_endless: bool) -> None:
        self.steps: list[Step] = []
        self.ending: Ending = "whole"
        self.before = Progress(0, 0, "")  # when the recording started
        self.given: Values | None = None  # the values that the call was given, if any
        self._progress, self._is_endless = progress, is_endless
        self._statements = _statements(source)
        self._is_on = self._is_unwinding = False
        self._outer_tracer: Any = None  # a debugger's, for example
        self._stack: list[FrameType] = []
        self._running: FrameType | None = None  # the last step's, until its variables are taken
        self._seen: dict[FrameType, Snapshot] = {}
        self._printed = 0

    def start(self) -> None:
        """Record from here on. If this is called from within the job's code, that is included."""
        self.before = self._progress()
        self._printed, self._is_on = len(self.before.printed), True
        frame = job_frame(sys._getframe())
        while frame:
            if not _is_an_expression(frame):
                self._stack.insert(0, frame)
                self._seen[frame], frame.f_trace = snapshot(frame), self._on_event
            frame = job_frame(frame.f_back)
        if self._stack:
            self._add(self._stack[-1], "line")
        self._outer_tracer = sys.gettrace()
        sys.settrace(self._on_call)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Wrap the code within which `start` is called. The recording ends with that code."""
        try:
            yield
        except BaseException as error:
            frame, line = last_job_line(error)
            is_a_failure = not isinstance(error, RecordingFull | SystemExit)
            if self.ending == "cut" and frame and line and is_a_failure:
                self._add_the_failure(frame, line)
            raise
        finally:
            self._stop()

    def _stop(self) -> None:
        if self._is_on:
            self._is_on = False
            sys.settrace(self._outer_tracer)
            self._take_variables()
            self._take_progress()

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != SOURCE_NAME:
            return None
        # A comprehension is a part of its statement, and an import is one step.
        if self._stack and (_is_an_expression(frame) or not _has_locals(frame)):
            return None
        self._take_variables()
        self._stack.append(frame)
        if frame not in self._seen:  # or else it is a generator that goes on
            self._seen[frame] = snapshot(frame)
            arguments = (one for one in frame.f_locals.values() if type(one) is Values)
            self.given = self.given or next(arguments, None)
            if _has_locals(frame) and not _is_an_expression(frame):
                self._add(frame, "start")
        return self._on_event if self._is_on else None

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not self._is_on:
            return None
        if event == "line":
            self._is_unwinding = False
            if not self._goes_on_with_its_statement(frame):
                self._add(frame, "line")
        elif event == "exception":
            self._is_unwinding = not issubclass(argument[0], StopIteration | GeneratorExit)
        elif event == "return":
            self._take_variables()
            self._stack.pop()
            if self._stack and not self._is_unwinding:
                self._add(self._stack[-1], "return")
        return self._on_event

    def _goes_on_with_its_statement(self, frame: FrameType) -> bool:
        """Python reports each line of a long statement, and each turn of a comprehension."""
        if frame is not self._running or self.steps[-1].kind == "start":
            return False
        return self._statements.get(frame.f_lineno, (0, 0))[0] == self.steps[-1].line

    def _add(self, frame: FrameType, kind: Literal["start", "line", "return"]) -> None:
        if len(self.steps) == MOST_STEPS:
            self._stop()
            self.ending = "cut"
            if self._is_endless:
                raise RecordingFull
            return
        self._take_variables()
        self._take_progress()
        self._append(frame, frame.f_lineno, kind)

    def _append(
        self, frame: FrameType, line: int, kind: Literal["start", "line", "return"]
    ) -> None:
        name = frame.f_code.co_name if _has_locals(frame) else ""
        lines = self._statements.get(line, (line, line))
        self.steps.append(Step(*lines, name, kind, [], 0, 0, ""))
        self._running = frame

    def _add_the_failure(self, frame: FrameType, line: int) -> None:
        """Add the line that failed, though the steps that led to it were not recorded."""
        self.ending, self._seen[frame] = "cut-then-failed", snapshot(frame)
        self._printed = len(self._progress().printed)
        self._append(frame, line, "line")
        self._take_variables()
        self._take_progress()

    def _take_variables(self) -> None:
        if frame := self._running:
            now, self._running = snapshot(frame), None
            self.steps[-1].variables[:] = compared(now, self._seen[frame])
            self._seen[frame] = now

    def _take_progress(self) -> None:
        if self.steps:
            read, written, printed = self._progress()
            self.steps[-1] = self.steps[-1]._replace(
                read=read - self.before.read,
                written=written - self.before.written,
                printed=printed[self._printed : self._printed + _LONGEST_PRINT],
            )
            self._printed = len(printed)


def _has_locals(frame: FrameType) -> bool:
    """Whether the frame is a function's, and not that of a module or a class."""
    return bool(frame.f_code.co_flags & CO_OPTIMIZED)


def _is_an_expression(frame: FrameType) -> bool:
    """Whether the frame is that of a lambda or a comprehension."""
    return _has_locals(frame) and frame.f_code.co_name.startswith("<")


def _statements(source: str) -> dict[int, tuple[int, int]]:
    """For each line of the job, the first and last line of its statement or its block's heading.

    A line that holds a whole loop is left out, so that each turn of that loop is a step.
    """
    found: dict[int, tuple[int, int]] = {}
    loops: set[int] = set()
    for code in files_of(source).values():
        for node in ast.walk(parse(code)):
            if not isinstance(node, ast.stmt) or isinstance(node, ast.Match):
                continue
            last = node.end_lineno or node.lineno
            if body := getattr(node, "body", None):
                heading = (one for one in ast.iter_child_nodes(node) if isinstance(one, ast.expr))
                last = max([node.lineno, *(one.end_lineno or 0 for one in heading)])
                if isinstance(node, ast.For | ast.While) and body[0].lineno == last:
                    loops.add(last)
            found |= dict.fromkeys(range(node.lineno, last + 1), (node.lineno, last))
    return {line: lines for line, lines in found.items() if line not in loops}
