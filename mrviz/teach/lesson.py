"""A lesson and its parts. In each part a student predicts, watches, and then reaches a goal."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from mrviz.cluster.scale import Scale
from mrviz.model.cluster import Cluster
from mrviz.model.trace import Trace
from mrviz.teach.blank import Blank
from mrviz.teach.facts import Facts, fact, fill
from mrviz.teach.right_answer import RightAnswer
from mrviz.views.view import View

START = "start"  # a stop before the first step: only the bytes and the cuts are shown
Needs = tuple[tuple[str, str], ...]
_NUMBER = re.compile(r"\d+(\.\d+)?")
_BOUND = re.compile(r"at (most|least) (\d+)")


@dataclass(frozen=True)
class Choice:
    text: str
    why: str
    right: bool


@dataclass(frozen=True)
class Goal:
    """A goal that the student reaches with controls."""

    text: str
    controls: list[str]
    needs: Needs  # each fact, and its value or "at most N" or "at least N"
    solution: View
    done: str  # its {facts} are filled in from the run that reached the goal

    def is_met(self, trace: Trace, cluster: Cluster | None = None) -> bool:
        return closing_text(trace, self.needs, self.done, cluster) is not None


@dataclass(frozen=True)
class TypedGoal:
    """A goal that the student reaches by typing the lines that a job lacks."""

    text: str
    blank: Blank
    start: str  # what the blank holds at first
    opening: View  # the run with that in the blank
    hint: str
    solved: str  # what the solution puts in the blank
    solution: View
    wanted: RightAnswer
    done: str


@dataclass(frozen=True)
class ScaleGoal:
    """A goal that the student reaches with the sliders of a Scale."""

    text: str
    controls: list[str]
    needs: Needs
    solution: Scale
    done: str


def closing_text(
    trace: Trace, needs: Needs, done: str, cluster: Cluster | None = None
) -> str | None:
    """Return a goal's closing text if this run reaches the goal, and otherwise None."""
    facts = partial(fact, trace, cluster=cluster)
    return fill(done, facts) if are_met(needs, facts) else None


def typed_closing_text(trace: Trace, wanted: RightAnswer, done: str) -> str | None:
    """Return a typed goal's closing text if this run wrote the wanted lines, and otherwise None."""
    is_right = not trace.failure and not any(wanted.differences(wanted.lines_of(trace)))
    return fill(done, partial(fact, trace)) if is_right else None


def are_met(needs: Needs, facts: Facts) -> bool:
    return all(_meets(facts(name), wanted) for name, wanted in needs)


def can_meet(value: str, wanted: str) -> bool:
    """Whether a need is written so that a fact like this could meet it. ">= 3" is not."""
    return not _NUMBER.fullmatch(value) or bool(
        _NUMBER.fullmatch(wanted) or _BOUND.fullmatch(wanted)
    )


def _meets(value: str, wanted: str) -> bool:
    if not (bound := _BOUND.fullmatch(wanted)):
        return value == wanted
    number, limit = float(value) if _NUMBER.fullmatch(value) else None, int(bound[2])
    return number is not None and (number <= limit if bound[1] == "most" else number >= limit)


@dataclass(frozen=True)
class Question:
    ask: str
    fact: str
    choices: list[Choice]
    explain: str


@dataclass(frozen=True)
class Part:
    """A part about a job's run."""

    intro: list[str]  # its short steps, which come before the question
    question: Question
    goal: Goal | TypedGoal
    view: View
    versions: Mapping[str, View]  # of the job, by title
    stop: str
    reveal: str


@dataclass(frozen=True)
class ScalePart:
    """A part about much data on many machines. It runs no job."""

    intro: list[str]
    question: Question
    goal: ScaleGoal
    scale: Scale


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    about: str
    parts: list[Part | ScalePart]
    unit: str = ""  # the heading that it stands under
    exercises: Sequence[str] = ()  # the names of those that come after it in the course
    warnings: Sequence[str] = ()  # likely mistakes in its file


def with_job_of(view: View, version: View) -> View:
    """Return `view` with the job of `version`. Its input and settings stay."""
    return replace(view, job=version.job, sample=version.sample, code=version.code)
