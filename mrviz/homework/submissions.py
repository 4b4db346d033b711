"""Finds each student's submission in the zips, folders and files that a teacher names."""

import glob
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from mrviz.homework import plain_folders
from mrviz.homework.entries import MAX_DOWNLOAD_BYTES, Entry, from_disk, is_clutter, opened_zip
from mrviz.homework.platforms import Student, by_student
from mrviz.inputs.disk import distinct_names
from mrviz.model.limits import Refusal


class Submission(NamedTuple):
    student: Student  # no two have the same name
    entries: Sequence[Entry]


def find_submissions(given: Sequence[Entry], is_one_students: bool = False) -> list[Submission]:
    """Find the submissions. With `is_one_students`, all that no platform named is a single one."""
    if len(given) == 1 and given[0].suffix == ".zip":
        given = [_unwrapped(opened_zip(given[0], MAX_DOWNLOAD_BYTES))]
    downloads = {one: _download(one, 1 if len(given) == 1 or one.suffix else 2) for one in given}
    students, others = by_student([e for one in given for e in downloads[one] or [one]])
    loose = [one for one in others if one in downloads]
    beside = [
        one for one in others if one not in downloads
    ]  # in a download, but not the platform's
    if is_one_students:
        groups = [others] if others else []
    else:
        groups = plain_folders.among_named(loose, len(given) == 1)
        groups += plain_folders.in_a_class(beside)
    found = [Submission(*one) for one in sorted(students.items(), key=lambda one: one[0][:2])]
    found += [
        Submission(Student(name), group) for name, group in zip(_names(groups, loose), groups)
    ]
    if not found:
        raise Refusal(f"There is no submission in {given[0].path if given else 'what was named'}.")
    return _with_distinct_names(found)


def named_entries(given: Sequence[Path], is_teachers: Callable[[Path], bool]) -> list[Entry]:
    """List what the teacher named. `is_teachers` tells what to skip, such as the exercise."""
    paths = [path for one in given for path in _matches(one)]
    is_alone = len(paths) == 1
    paths = [
        p.resolve() if p.name in ("", "..") or (is_alone and p.is_symlink()) else p for p in paths
    ]
    if not is_alone:  # they may come from class/*, so they are filtered as a folder is
        paths = [p for p in paths if not is_clutter(p.name)]
        paths = [p for p in paths if p.suffix == ".py" or not is_teachers(p)]
    return [from_disk(path, is_teachers) for path in paths]


def _matches(path: Path) -> list[Path]:
    """Expand a pattern such as class/*, because the shell on Windows does not."""
    if path.exists() or path.is_symlink():
        return [path]
    if found := sorted(glob.glob(str(path))):
        return list(map(Path, found))
    raise Refusal(f"There is no file or folder {path}.")


def _download(entry: Entry, least_students: int) -> list[Entry]:
    """Return what a platform's download holds, packed or not. Return nothing for anything else."""
    if by_student([entry])[0]:
        return []
    if entry.suffix == ".zip":
        with suppress(Refusal):  # it is then taken for a student's, whose row gives the reason
            entry = opened_zip(entry, MAX_DOWNLOAD_BYTES)
    inside = []
    for one in _unwrapped(entry).children or ():  # a folder may still hold the download's zip
        is_a_zip_on_disk = one.suffix == ".zip" and isinstance(one.path, Path)
        inside += (_download(one, 2) if is_a_zip_on_disk else []) or [one]
    return inside if len(by_student(inside)[0]) >= least_students else []


def _unwrapped(entry: Entry) -> Entry:
    """Step into a folder's only folder, as in a zip that was made of a whole folder."""
    match entry.children:
        case [only] if only.is_folder and not by_student([only])[0]:
            return _unwrapped(only)
    return entry


def _names(groups: list[list[Entry]], named: Sequence[Entry]) -> list[str]:
    """Name plain submissions. Beside students' folders, a class's folder lends its name too."""
    paths = {entry.path for entry in named}
    shows_folders = any(group[0].path in paths and group[0].is_folder for group in groups)
    names = distinct_names([group[0].path.as_posix() for group in groups])
    for n, (first, *others) in enumerate(groups):
        if shows_folders and first.path not in paths and names[n] == first.name:
            names[n] = PurePath(*first.path.parts[-2:]).as_posix()
        names[n] = " + ".join([names[n], *(one.name for one in others)])
    return names


def _with_distinct_names(found: list[Submission]) -> list[Submission]:
    """Put the id after each name that several students have."""
    counts = Counter(student.name for student, _ in found)
    return [
        Submission(student._replace(name=f"{student.name} ({student.id})"), entries)
        if counts[student.name] > 1 and student.id
        else Submission(student, entries)
        for student, entries in found
    ]
