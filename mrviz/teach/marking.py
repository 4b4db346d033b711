"""Marks a job: turns what marking_rules.py finds into a score and a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from mrviz import runners
from mrviz.analysis.faults import Report
from mrviz.model.limits import APP
from mrviz.runners.sandbox import seeds
from mrviz.teach.answer_key import SAME_FOR_ALL, AnswerKey, Case, Part, answer_key, new_cases
from mrviz.teach.exercise import PART_NAMES, Exercise
from mrviz.teach.marking_rules import NOT_EARNED, Finding, Trial, wrong_on
from mrviz.teach.right_answer import RightAnswer
from mrviz.views.view import View
from mrviz.views.words import plural

_FRESH_DRAWS = 3  # of new inputs, in search of one that shows a student a fault


class PartResult(NamedTuple):
    """How a job did in one part of the marking."""

    name: str
    passed: bool
    score: float
    points: float
    hint: str
    said: str  # why it did not pass, for the student
    cause: str  # the same for the teacher alone, as it may quote a hidden input


@dataclass(frozen=True)
class Mark:
    """The result of marking one job. If no part carries points, the whole is worth 1."""

    results: tuple[PartResult, ...]
    score: float
    out_of: float
    verdict: str  # for the student
    cause: str  # for the teacher alone
    view: View  # the run to look at
    expected: RightAnswer  # in that run
    report: Report | None  # of the check, if that is what the verdict is about
    faults: tuple[str, ...]  # that the check found
    shuffled: int | None  # the most pairs, on the example or a test
    overrun: str  # the part of the budget that the job went past
    untried: tuple[Part, ...]  # the hidden tests, on the site
    unsupported: str = ""  # what mrviz could not run of a job that may well be right

    @property
    def passed(self) -> bool:
        return self.score == self.out_of


def mark(exercise: Exercise, code: str, seed: str = SAME_FOR_ALL) -> Mark:
    """Mark a job. `seed` chooses the new inputs."""
    return mark_against(answer_key(exercise, seed), code)


def mark_against(key: AnswerKey, code: str) -> Mark:
    with seeds.repeatable():
        trial = Trial(key, code)
        return _scored(trial, trial.findings())


def mark_for_a_student(exercise: Exercise, code: str) -> Mark:
    """Give the same score as `mark`, but show none of the new inputs that count.

    A student who saw those could type their answers in.
    """
    key, name = answer_key(exercise), PART_NAMES["new"]
    with seeds.repeatable():
        trial = Trial(key, code)
        findings = trial.findings()
        if (found := findings[name]) and found.case and found.case in key.new and exercise.line:
            findings[name] = _on_a_fresh_input(exercise, trial.code, found.case)
    return _scored(trial, findings)


def _on_a_fresh_input(exercise: Exercise, code: str, failed: Case) -> Finding:
    """Look for another input on which the job is wrong. Each edit of the code gets other ones."""
    random = Random(code)
    for case in (one for _ in range(_FRESH_DRAWS) for one in new_cases(exercise, random)):
        if found := wrong_on(case, runners.run(case.exercise.scenario(code), APP)):
            return found
    said = "on a new input. Think of a case that the example does not have."
    return Finding(said, case=replace(failed, is_hidden=True))


def _scored(trial: Trial, findings: dict[str, Finding | None]) -> Mark:
    key = trial.key
    results = tuple(_result(part, findings[part.name], trial.starts) for part in key.parts)
    failed = [(part, found) for part in key.parts if (found := findings[part.name])]
    score, out_of = _sum(one.score for one in results), _sum(one.points for one in results)
    if not out_of:
        score, out_of = int(not failed), 1
    # The verdict is about the first real fault, and one that costs points if there is any.
    failed.sort(key=lambda one: (one[1] is NOT_EARNED, not one[0].points))
    first = failed[0][1] if failed else Finding("")
    verdict, cause = _verdict(trial, first, score == out_of)
    shown = first.case if first.case and not first.case.is_hidden else key.example
    return Mark(
        results,
        score,
        out_of,
        verdict,
        cause,
        shown.exercise.view(trial.code),
        shown.wanted,
        first.report,
        tuple(fault for _, found in failed for fault in found.faults),
        trial.shuffled,
        first.overrun,
        key.untried,
        trial.unsupported,
    )


def _result(part: Part, found: Finding | None, starts: bool) -> PartResult:
    said, cause = map(_capitalised, (found.said, found.cause or found.said) if found else ("", ""))
    score = 0 if found else part.points
    # A job that cannot start never read the test's input, so a hint about that would mislead.
    hint = part.hint if starts else ""
    return PartResult(part.name, not found, score, part.points, hint, said, cause)


def _verdict(trial: Trial, first: Finding, has_full_marks: bool) -> tuple[str, str]:
    """Return the verdict for the student, and the cause for the teacher."""
    if not first.said:
        others = len(trial.answers) - 1
        where = f"the example and {plural(others, 'other input')}" if others else "the example"
        passed = "Passed so far" if trial.key.untried else "Passed"
        return f"{passed}: right on {where}, and the check found no fault.", ""
    are_right = len(trial.right) == len(trial.answers) and not first.case
    start = "The answers are right, but " if are_right else ""
    cause = _capitalised(start + (first.cause or first.said))
    said = f"{first.said.partition('.')[0]}." if first.report else first.said  # the report has more
    if has_full_marks:
        return f"Passed, but with a fault that costs no points: {said}", cause
    return (start or "Not yet, ") + said, cause


def _sum(points: Iterable[float]) -> float:
    """Add points up, so that 0.1 and 0.2 make 0.3."""
    return round(sum(points), 6)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
