"""Decides a student's row from the marks of their candidates, which are the jobs in their files."""

from collections.abc import Mapping

from mrviz.homework.contents import Contents
from mrviz.homework.parallel import MACHINE_FAULTS
from mrviz.homework.platforms import Student
from mrviz.homework.rows import Row, rounded
from mrviz.job_files import JobText
from mrviz.model.limits import Refusal
from mrviz.runners.worker import OutOfMemory
from mrviz.teach.marking import Mark
from mrviz.views.words import listed

Found = list[JobText] | BaseException  # the candidates, or what stopped the search for them
_MAX_CANDIDATES = 10


def to_mark(found: Found) -> list[JobText]:
    return found if isinstance(found, list) and len(found) <= _MAX_CANDIDATES else []


def row_of(
    student: Student, contents: Contents, found: Found, by_code: Mapping[str, Mark | BaseException]
) -> Row:
    """Give the score that all the candidates agree on, or else ask for a review."""

    def row(mark: Mark | None, note: str = "") -> Row:
        return Row(student, mark, " ".join([note, *contents.problems[:5]]).strip())

    if isinstance(found, BaseException):
        return _stopped(student, found)
    if not found:
        return row(None, "" if contents.problems else _no_job([*contents.texts, *contents.others]))
    if not to_mark(found):
        return row(None, f"It holds {len(found)} jobs, and at most {_MAX_CANDIDATES} are marked.")
    marks = []
    for job in found:
        if isinstance(mark := by_code[job.code], BaseException):
            return _stopped(student, mark)
        if mark.unsupported:
            return row(None, f"{job.files[0]} could not be run. {mark.unsupported}")
        marks.append(mark)
    first, names = marks[0], [job.files[0] for job in found]
    if any(mark.score != first.score for mark in marks):
        scores = [f"{name} gets {rounded(mark.score)}" for name, mark in zip(names, marks)]
        return row(None, f"It holds jobs with different scores: {listed(scores, len(scores))}.")
    if contents.problems and not first.passed:  # the file that was not read may be the real work
        return row(None, f"{names[0]} gets {rounded(first.score)}, but there may be another job.")
    if names[1:]:
        return row(first, f"{listed(names)} get the same score. This result is the first one's.")
    return row(first)


def _no_job(files: list[str]) -> str:
    said = f"There is no job to run. It holds {listed(files, 12) or 'nothing'}."
    if any(name.lower().endswith(".ipynb") for name in files):
        return f"{said} A notebook's job must be in a %%mrviz cell, or in %%writefile cells."
    return said


def _stopped(student: Student, error: BaseException) -> Row:
    if isinstance(error, MACHINE_FAULTS):
        return Row(student, None, "A fault of this machine stopped its marking.", error)
    if isinstance(error, Refusal):  # from the worker's own limits, and worded for the app
        lacks = "memory" if isinstance(error, OutOfMemory) else "time"
        return Row(student, None, f"Its marking took more {lacks} than one job is given.")
    return Row(
        student, None, f"It could not be marked, because of a {type(error).__name__}.", error
    )
