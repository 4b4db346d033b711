"""The kinds of work that a page can ask for. A request says what is wanted, and not where it runs.

Computing a request may raise Refusal, with a message for the user.
"""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from mrviz.analysis.probe import run_and_probe
from mrviz.inputs.prepare import prepare
from mrviz.inputs.text import as_utf8
from mrviz.inputs.upload import Prepared, Upload
from mrviz.model.limits import APP, Refusal
from mrviz.model.option_style import OptionStyle
from mrviz.model.scenario import Scenario
from mrviz.teach.answer_key import PublishedExercise, answer_key
from mrviz.teach.exercise import Exercise
from mrviz.teach.exercise_file import verify_solution
from mrviz.teach.lesson import Lesson
from mrviz.teach.lesson_file import read_lesson
from mrviz.teach.marking import Mark, mark_for_a_student
from mrviz.teach.right_answer import RightAnswer
from mrviz.ui.compute.run import Run, RunSummary

T = TypeVar("T")


class Request(ABC, Generic[T]):
    """Work whose result is a T. A request and its result must both be fit for pickle."""

    @abstractmethod
    def compute(self) -> T:
        """Do the work in this process."""

    @property
    def key(self) -> Hashable:
        """Requests with equal keys have equal results.

        All users share one cache, so a key must hold all the input and the code that bear on the
        result. Then nobody can be handed a result that they did not ask for.
        """
        return self


@dataclass(frozen=True)
class PrepareFiles(Request[tuple[Prepared, ...]]):
    """Turn a user's input and side files into the ones that a job reads."""

    table: str | None
    inputs: tuple[Upload, ...]
    side: tuple[Upload, ...]
    choices: tuple[tuple[str, str], ...]

    def compute(self) -> tuple[Prepared, ...]:
        chosen = dict(self.choices)
        return prepare(self.table, self.inputs, chosen, APP, OptionStyle.BOXES, self.side)


@dataclass(frozen=True)
class RunJob(Request[Run]):
    scenario: Scenario

    def compute(self) -> Run:
        trace = run_and_probe(self.scenario, APP)
        return Run(self.scenario, RunSummary.of(trace), trace)


class Derive(Request[T]):
    """Call a function. An argument that is a Run reaches it as that run's trace."""

    def __init__(self, function: Callable[..., T], *arguments: Any) -> None:
        self.function, self.arguments = function, arguments
        self.runs = [one for one in arguments if isinstance(one, Run)]

    def compute(self) -> T:
        return self.function(*(a.trace() if isinstance(a, Run) else a for a in self.arguments))

    @property
    def key(self) -> Hashable:
        # The id stands for a run, so that a cached result does not keep its trace in memory.
        return self.function, *(a.id if isinstance(a, Run) else a for a in self.arguments)


@dataclass(frozen=True)
class ReadLesson(Request[Lesson]):
    """Read a teacher's lesson file. That runs its jobs, which may bring any code and input."""

    file: str
    data: bytes

    def compute(self) -> Lesson:
        return read_lesson(self.file, self.data)

    def has_own_code(self) -> bool:
        """Whether the file has a field that brings or changes code."""
        fields = re.search(r"\b(code|with|add|function)\W*=", as_utf8(self.data).decode())
        return fields is not None


@dataclass(frozen=True)
class SolveExercise(Request[dict[str, RightAnswer]]):
    """Find the answers that students see: the example's under "", and each visible test's.

    A teacher's solution is marked first.
    """

    exercise: Exercise

    def compute(self) -> dict[str, RightAnswer]:
        exercise = self.exercise
        with _logging_refusals():
            if exercise.file and not isinstance(exercise, PublishedExercise):
                verify_solution(exercise)
            tests = answer_key(exercise).tests if exercise.tests else {}
            shown = {name: case.wanted for name, case in tests.items() if not case.is_hidden}
            return {"": exercise.right_answer(), **shown}

    @property
    def key(self) -> Hashable:
        return SolveExercise, repr(self.exercise)


@dataclass(frozen=True)
class MarkJob(Request[Mark]):
    exercise: Exercise
    code: str

    def compute(self) -> Mark:
        with _logging_refusals():
            return mark_for_a_student(self.exercise, self.code)

    @property
    def key(self) -> Hashable:
        return MarkJob, repr(self.exercise), self.code


@contextmanager
def _logging_refusals() -> Iterator[None]:
    """Write a refusal to the server's terminal. Students are shown only a part of it."""
    try:
        yield
    except Refusal as refusal:
        sys.stderr.write(f"mrviz: {refusal}\n")
        raise
