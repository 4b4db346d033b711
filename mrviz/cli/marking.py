"""Marks a class's submissions, each in a worker process, and writes one row for each."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import as_completed
from pathlib import Path

from tqdm import tqdm

from mrviz import runners
from mrviz.cli import marks_file, output
from mrviz.cli.marks_file import Row
from mrviz.model.limits import APP, Refusal, TransientError
from mrviz.runners.pool import Pool, QueuedWork
from mrviz.runners.worker import OutOfMemory, Work
from mrviz.teach.exercise import Exercise
from mrviz.teach.exercise_file import exercises, read_exercise, verify_solution
from mrviz.teach.marking import mark
from mrviz.teach.submission_files import NeedsReview, may_be_work, read_submission
from mrviz.teach.submissions import Paths, find_submissions
from mrviz.views.words import listed, plural

_MACHINE_FAULTS = (TransientError, MemoryError, OSError)  # these say nothing about a submission
_WORKER_MODULES = [__name__, "mrviz.runners.sandbox.wasm_runtime"]


def mark_all(name: str, given: Sequence[str], target: Path | None) -> None:
    exercise, reads = _exercise(name)
    if target:
        inside = (path for one in given for path in Path(one).rglob("*") if path.is_file())
        output.refuse_to_overwrite(
            target, [*reads, *filter(may_be_work, [*map(Path, given), *inside])]
        )
        marks_file.refuse_if_unwritable(target)
    own_files = {path.resolve() for path in reads}

    def is_teachers(path: Path) -> bool:
        is_read = not path.is_symlink() and path.resolve() in own_files
        return is_read or bool(target and marks_file.holds_marks(path, target))

    found, notes = find_submissions(list(map(Path, given)), is_teachers)
    output.tell(*(f"mrviz: {note}" for note in notes))
    output.tell_of_a_build()
    _try_the_solution(exercise)
    results = _marked(exercise, found, os.cpu_count() or 1)
    # The machine may have been short of memory for a while, so these are tried again, one by one.
    if again := {name: found[name] for name in found if isinstance(results[name], _MACHINE_FAULTS)}:
        results |= _marked(exercise, again, 1)
    _report(results, target)


def _exercise(name: str) -> tuple[Exercise, list[Path]]:
    if name in exercises():
        return exercises()[name], []
    if not Path(name).is_file():
        known = ", ".join(exercises())
        raise Refusal(f"There is no exercise file {name}. The built-in exercises are: {known}.")
    reads = [Path(name)]
    return read_exercise(Path(name), reads), reads


def _try_the_solution(exercise: Exercise) -> None:
    """Refuse before anyone is marked if the exercise has a mistake, or the sandbox cannot run."""
    if exercise.file:
        verify_solution(exercise)
    else:
        runners.run(exercise.scenario(exercise.solution), APP)


def _marked(
    exercise: Exercise, submissions: Mapping[str, Paths], workers: int
) -> dict[str, Row | BaseException]:
    """Mark in parallel. Return each submission's row, or the error that stopped its marking."""
    pool = Pool(workers, _WORKER_MODULES)
    queue = [QueuedWork(Work(_row, (exercise, one)), is_long=False) for one in submissions.values()]
    try:
        results = [pool.submit(queued).result for queued in queue]
        for _ in tqdm(as_completed(results), "Marking", len(results), unit=" submissions"):
            pass
    finally:  # after Ctrl-C too
        for queued in reversed(queue):
            pool.cancel(queued)
        pool.close()
    return {name: one.exception() or one.result() for name, one in zip(submissions, results)}


def _row(exercise: Exercise, paths: Paths) -> Row:
    try:
        code, unread = read_submission(paths)
        marked = mark(exercise, code)
    except TransientError:
        raise
    except Refusal as refusal:
        return Row("review" if isinstance(refusal, NeedsReview) else "fail", str(refusal))
    others = listed([path.relative_to(paths[0]).as_posix() for path in unread], 12)
    cause = f"{marked.cause} The folder also holds {others}, unmarked." if others else marked.cause
    return Row("pass" if marked.passed else "fail", cause, marked.shuffled)


def _report(results: Mapping[str, Row | BaseException], target: Path | None) -> None:
    rows = {
        name: one if isinstance(one, Row) else Row("review", _why_not_marked(one))
        for name, one in results.items()
    }
    if target:
        marks_file.save(marks_file.as_csv(rows), target)
    else:
        output.show(marks_file.as_csv(rows))
    passed = sum(row.result == "pass" for row in rows.values())
    output.tell(f"mrviz: {passed:,} of {plural(len(rows), 'submission')} passed.")
    if unmarked := [name for name, row in rows.items() if row.result == "review"]:
        output.tell(f"mrviz: Please review what could not be marked: {listed(unmarked, 8)}.")
    if lost := [name for name, one in results.items() if isinstance(one, _MACHINE_FAULTS)]:
        raise Refusal(f"A fault of this machine stopped the marking of {listed(lost)}. Try again.")


def _why_not_marked(error: BaseException) -> str:
    if isinstance(error, _MACHINE_FAULTS):
        return f"A fault of this machine stopped its marking. {error}"
    if isinstance(error, Refusal):  # from the worker's own limits, and worded for the app
        lacks = "memory" if isinstance(error, OutOfMemory) else "time"
        return f"Its marking took more {lacks} than one submission is given."
    return f"It could not be marked. {type(error).__name__}: {error}"
