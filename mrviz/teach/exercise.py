"""A write-the-job exercise: its task, its inputs, and the answers that its solution gives."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

from mrviz import runners
from mrviz.inputs.prepare import prepare
from mrviz.inputs.upload import Upload
from mrviz.model import options
from mrviz.model.failure import Failure
from mrviz.model.limits import APP, SANDBOX_SECONDS, WORKER_SECONDS, Refusal, TransientError
from mrviz.model.scenario import InputFile, Job, Scenario, Settings
from mrviz.teach.right_answer import Exact, RightAnswer
from mrviz.teach.variants import Files, lines_of, text_of
from mrviz.views.failures import describe_failure
from mrviz.views.view import View, start_view

Input = str | tuple[Upload, ...]  # one text, or files with names of their own
POOL = re.compile(r"\{(\w+)\}")
# The parts of the marking other than tests, by their names in the `points` of an exercise's file.
PART_NAMES = {
    "example": "The example",
    "new": "New inputs",
    "needs": "The method",
    "budget": "The budget",
    "check": "The check",
}
_USUAL_SPLITS = 16  # at most, for a long input
_PACKED_ENDING = re.compile(r"\.(gz|bz2|deflate)$", re.IGNORECASE)


class Test(NamedTuple):
    """An input that the teacher wrote, beside the example."""

    name: str
    input: Input
    points: float = 0
    hint: str = ""
    is_hidden: bool = True  # no browser may learn anything of a hidden input
    field: str = ""  # where it stands in the exercise's file


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    task: str  # Markdown
    example: Input
    starter: str
    solution: str
    line: str = ""  # the shape of an input line: {pool} draws from a pool, {serial} never repeats
    pools: dict[str, list[object]] = field(default_factory=dict)
    needs: list[str] = field(default_factory=list)  # names from requirements.py
    side: dict[str, str] = field(default_factory=dict)
    settings: dict[str, object] = field(default_factory=dict)
    places: int | None = None  # the number of decimals to which an answer may be rounded
    tests: tuple[Test, ...] = ()
    budget: dict[str, int] = field(default_factory=dict)  # the most, by names from requirements.py
    file: str = ""  # set for a teacher's own exercise, whose solution must run in the sandbox
    points: dict[str, float] = field(default_factory=dict)  # by the names in PART_NAMES
    hints: list[str] = field(default_factory=list)
    exact: Exact | None = None
    seconds: float | None = None  # of processor time for one run, if not the sandbox's usual

    @property
    def seconds_to_mark(self) -> float:
        """The most processor time for marking one job, which may hang on every test."""
        each = self.seconds or SANDBOX_SECONDS
        return WORKER_SECONDS * max(1, each / SANDBOX_SECONDS) + 2 * each * len(self.tests)

    def without_secrets(self) -> "Exercise":
        """Return what a student may see: no solution, hidden test, or shape of the new inputs."""
        tests = tuple(test for test in self.tests if not test.is_hidden)
        return replace(self, solution="", line="", pools={}, tests=tests)

    def view(self, code: str) -> View:
        """Return the view of a student's code on the example."""
        uploads = self._uploads()
        side = tuple(Upload(name, text.encode()) for name, text in self.side.items()) or None
        view = replace(start_view("word-count"), code=code, uploads=uploads, side=side)
        lines = sum(upload.data.count(b"\n") for upload in uploads)
        usual = Settings(reducers=2, split_lines=max(3, -(-lines // _USUAL_SPLITS)))
        return replace(view, settings=options.apply(usual, self.settings), seconds=self.seconds)

    def _uploads(self) -> tuple[Upload, ...]:
        given = self.example
        return (Upload("input.txt", given.encode()),) if isinstance(given, str) else given

    def scenario(self, code: str | None = None) -> Scenario:
        """Return the scenario of a student's code, or else the solution, on the example."""
        if code is not None:
            return self.view(code).scenario
        job = Job(self.name, self.solution, sandboxed=bool(self.file), seconds=self.seconds)
        return replace(self.view(self.solution).scenario, job=job)

    def right_answer(self) -> RightAnswer:
        """Return the solution's answer to the example. Refuse if the solution fails."""
        result = _solved(self.scenario(), self.places, self.exact)
        if isinstance(result, Failure):
            raise Refusal(describe_failure(result))
        return result

    def answer(self) -> list[str]:
        return self.right_answer().lines

    def on(self, given: Input) -> "Exercise":
        """Return this exercise with another input as its example."""
        return replace(self, example=given)

    def on_lines(self, files: Files) -> "Exercise":
        return self.on(
            tuple(Upload(name, text_of(lines).encode()) for name, lines in files.items())
        )

    def example_lines(self) -> Files:
        try:
            files = tuple(one.file for one in prepare(None, self._uploads(), {}, APP))
        except Refusal:  # a workbook has lines only once it has been read as the solution's table
            files = self.scenario().files
        return lines_by_file(files)

    def unseen_input(self, random: Random, length: int) -> str:
        """Generate an input of `length` random lines, in the shape of `line`."""
        each = self.line.count("{serial}") or 1
        serials = random.sample(range(1, 200 * each), length * each)

        def draw(found: re.Match[str]) -> str:
            return str(
                serials.pop() if found[1] == "serial" else random.choice(self.pools[found[1]])
            )

        return "".join(POOL.sub(draw, self.line) + "\n" for _ in range(length))


def lines_by_file(files: Iterable[InputFile]) -> Files:
    """Return each file's lines, under the name that it has once it is unpacked."""
    return {
        _PACKED_ENDING.sub("", file.name): lines_of(file.data.decode("utf-8-sig")) for file in files
    }


@lru_cache(maxsize=128)
def _solved(scenario: Scenario, places: int | None, exact: Exact | None) -> RightAnswer | Failure:
    trace = runners.run(scenario, APP)
    return trace.failure or RightAnswer.of(trace, places, exact)


@contextmanager
def mistake_in(file: str, name: str, problem: str) -> Iterator[None]:
    """Turn a refusal into a mistake in one field of an exercise's file.

    Only the first line of the new refusal is fit for students. The rest may quote what is secret,
    or name a path on the server.
    """
    try:
        yield
    except TransientError:  # a fault of the machine, and not of the file
        raise
    except Refusal as refusal:
        raise Refusal(f"{file}, {name}: {problem}\n  {refusal}") from None
