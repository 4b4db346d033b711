"""`mrviz mark`: marks a class, and writes the marks, the feedback and the gradebook."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from mrviz.cli import marks_file, output
from mrviz.homework import whole_class
from mrviz.homework.contents import may_be_work
from mrviz.homework.entries import Entry
from mrviz.homework.feedback import feedback_files, gradescope_results
from mrviz.homework.gradebook import Gradebook
from mrviz.homework.parallel import MACHINE_FAULTS
from mrviz.homework.rows import Row, as_csv
from mrviz.homework.submissions import find_submissions, named_entries
from mrviz.homework.summary import summary
from mrviz.model.limits import Refusal
from mrviz.views.words import listed, plural


def mark_all(args: argparse.Namespace) -> None:
    """Refuse all that can be refused before anyone is marked. Then mark, write and report."""
    exercise, reads = whole_class.load_exercise(args.exercise)
    if args.column and not args.gradebook:
        raise Refusal("--column names a column of a gradebook, so give --gradebook too.")
    gradebook = Gradebook(args.gradebook, args.column) if args.gradebook else None
    filled = args.gradebook and args.gradebook.with_stem(f"{args.gradebook.stem}-filled")
    reads += [args.gradebook] if gradebook else []
    targets: list[Path] = [one for one in (args.output, filled, args.gradescope) if one]
    given = _submitted(args.files, reads, targets, args.feedback)
    submissions = find_submissions(given, is_one_students=bool(args.gradescope))
    if args.gradescope and len(submissions) > 1:
        raise Refusal(f"--gradescope is for one student, and there are {len(submissions):,} here.")

    output.tell_of_a_build()
    rows = whole_class.mark_class(exercise, submissions, shows_progress=True)
    marks = as_csv(whole_class.table(exercise, rows))
    if args.output:
        marks_file.save(marks.encode("utf-8-sig", "replace"), args.output)  # Excel needs the BOM
    else:
        output.show(marks)
    output.tell(*summary(rows))
    if args.gradescope:
        output.write_file(args.gradescope, gradescope_results(rows[0]).encode())
    if args.feedback:
        marks_file.save_feedback(feedback_files(exercise.title, rows), args.feedback)
        output.tell(f"mrviz: Wrote {plural(len(rows), 'file')} of feedback in {args.feedback}.")
    if gradebook:
        data, notes = gradebook.filled(rows)
        marks_file.save(data, filled)
        output.tell(*(f"mrviz: {note}" for note in [f"Wrote {filled}.", *notes]))
    _report(rows)


def _submitted(
    names: Sequence[str], reads: list[Path], targets: list[Path], feedback: Path | None
) -> list[Entry]:
    """List what was handed in, and refuse a target that cannot be written or would replace it."""
    paths, own_files = list(map(Path, names)), {path.resolve() for path in reads}
    if len({target.resolve() for target in targets}) < len(targets):
        raise Refusal("Two of the files to write have the same name. Give each its own.")
    if feedback:
        marks_file.refuse_a_folder_with_other_files(feedback)
    written = [*targets, feedback.resolve()] if feedback else targets

    def is_teachers(path: Path) -> bool:
        is_own = not path.is_symlink() and path.resolve() in own_files
        return is_own or any(marks_file.holds_marks(path, target) for target in written)

    everything = named_entries(paths, lambda path: False)
    work = [Path(file.path) for one in everything for file in one.files() if may_be_work(file)]
    for target in targets:
        output.refuse_to_overwrite(target, [*reads, *work])
        marks_file.refuse_if_unwritable(target)
    return named_entries(paths, is_teachers)


def _report(rows: Sequence[Row]) -> None:
    passed = sum(row.result == "pass" for row in rows)
    if unmarked := [row.student.name for row in rows if row.result == "review"]:
        output.tell(f"mrviz: Please review what could not be marked: {listed(unmarked, 8)}.")
    output.tell(f"mrviz: {passed:,} of {plural(len(rows), 'submission')} passed.")
    if lost := [row.student.name for row in rows if isinstance(row.error, MACHINE_FAULTS)]:
        raise Refusal(f"A fault of this machine stopped the marking of {listed(lost)}. Try again.")
