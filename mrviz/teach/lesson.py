"""A lesson and its parts. In each part a student predicts, watches, and then reaches a goal."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mrviz.model.cluster import Cluster
from mrviz.model.trace import Trace
from mrviz.teach.facts import fact, fill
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
    text: str
    controls: list[str]
    needs: Needs  # each fact, and its value or "at most N" or "at least N"
    solution: View
    done: str  # its {facts} are filled in from the run that reached the goal

    def is_met(self, trace: Trace, cluster: Cluster | None = None) -> bool:
        return closing_text(trace, self.needs, self.done, cluster) is not None


def closing_text(
    trace: Trace, needs: Needs, done: str, cluster: Cluster | None = None
) -> str | None:
    """Return a goal's closing text if this run reaches the goal, and otherwise None."""
    is_met = all(_meets(fact(trace, name, cluster), wanted) for name, wanted in needs)
    return fill(done, trace, cluster) if is_met else None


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
class Part:
    intro: list[str]  # its short steps, which come before the question
    view: View
    versions: Mapping[str, View]  # of the job, by title
    stop: str
    reveal: str
    ask: str
    choices: list[Choice]
    explain: str
    goal: Goal


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    about: str
    parts: list[Part]
    unit: str = ""  # the heading that it stands under
    exercises: Sequence[str] = ()  # the names of those that come after it in the course
    warnings: Sequence[str] = ()  # likely mistakes in its file


def with_job_of(view: View, version: View) -> View:
    """Return `view` with the job of `version`. Its input and settings stay."""
    return replace(view, job=version.job, sample=version.sample, code=version.code)
