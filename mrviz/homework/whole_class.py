"""Marks a whole class: reads each submission, finds its jobs, marks them and makes its row."""

import os
from collections.abc import Sequence
from pathlib import Path

from mrviz import runners
from mrviz.homework.candidates import row_of, to_mark
from mrviz.homework.contents import contents_of
from mrviz.homework.parallel import in_parallel
from mrviz.homework.rows import Cells, Row, cells
from mrviz.homework.submissions import Submission, find_submissions, named_entries
from mrviz.inputs.disk import PathLike
from mrviz.job_files import jobs_among
from mrviz.model.limits import APP, Refusal
from mrviz.runners.worker import Work
from mrviz.teach.answer_key import answer_key
from mrviz.teach.exercise import Exercise
from mrviz.teach.exercise_file import exercises, read_exercise, verify_solution
from mrviz.teach.marking import mark_against


def mark(exercise: PathLike, *submissions: PathLike) -> list[Cells]:
    """Mark a class, and return the rows of `mrviz mark`. Each is a dict, by the columns' titles.

    `exercise` is a file or a built-in exercise's name. `submissions` are zips, folders or files.
    """
    loaded, reads = load_exercise(os.fspath(exercise))
    own_files = {path.resolve() for path in reads}
    given = named_entries(
        list(map(Path, submissions)), lambda p: not p.is_symlink() and p.resolve() in own_files
    )
    return table(loaded, mark_class(loaded, find_submissions(given)))


def load_exercise(name: str) -> tuple[Exercise, list[Path]]:
    """Return a built-in exercise or the one in a file, with the files that were read."""
    if name in exercises():
        return exercises()[name], []
    if not Path(name).is_file():
        known = ", ".join(exercises())
        raise Refusal(f"There is no exercise file {name}. The built-in exercises are: {known}.")
    reads = [Path(name)]
    return read_exercise(Path(name), reads), reads


def mark_class(
    exercise: Exercise, submissions: Sequence[Submission], shows_progress: bool = False
) -> list[Row]:
    """Mark everyone. Refuse at once if the exercise has a mistake, or the sandbox cannot run."""
    if exercise.file:
        verify_solution(exercise)
    else:
        runners.run(exercise.scenario(exercise.solution), APP)
    contents = {student: contents_of(entries) for student, entries in submissions}
    # A student's text could keep even this step busy for ever, so workers do it, within limits.
    found = in_parallel({who: Work(jobs_among, (it.texts,)) for who, it in contents.items()})
    key, codes = (
        answer_key(exercise),
        [job.code for jobs in found.values() for job in to_mark(jobs)],
    )
    works = {code: Work(mark_against, (key, code), exercise.seconds_to_mark) for code in codes}
    marks = in_parallel(works, "Marking" if shows_progress else "")
    return [row_of(student, contents[student], found[student], marks) for student in contents]


def table(exercise: Exercise, rows: Sequence[Row]) -> list[Cells]:
    parts = answer_key(exercise).parts
    out_of = sum(part.points for part in parts) or 1
    return [cells(row, [part.name for part in parts], out_of) for row in rows]
