"""Lists the lessons: the built-in course, and those in a teacher's own folder."""

import os
import pickle
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from pathlib import Path

from mrviz.model.limits import Refusal
from mrviz.teach.lesson import Lesson
from mrviz.teach.lesson_file import lesson_name, read_lesson
from mrviz.views.view import ShippedCode

OWN_LESSONS = "MRVIZ_LESSONS"  # the environment variable that names the teacher's folder
LECTURES = "lectures"  # the folder of lectures, within that one
# Reading a lesson runs its jobs, so the site's builder does that once, and adds this file.
READ_BEFOREHAND = Path(__file__).parent / "lessons.pickle"
Reader = Callable[[str, bytes], Lesson]


def read_folder(folder: Path, read: Reader = read_lesson) -> tuple[list[Lesson], list[str]]:
    """Read a folder's lessons in order of file name, and list the mistakes in its files."""
    lessons, problems = list[Lesson](), list[str]()
    for path in toml_files(folder):
        try:
            lesson = read(path.name, path.read_bytes())
            lessons.append(renamed(lesson, {one.name for one in lessons}, path.stem))
            problems += lesson.warnings
        except Refusal as refusal:
            problems.append(str(refusal))
        except OSError as error:
            problems.append(f"Cannot read {path.name}: {error.strerror}.")
    if not (lessons or problems or toml_files(folder / LECTURES)):
        problems.append(f"{folder.name} holds no .toml file.")
    return lessons, problems


def renamed(lesson: Lesson, taken: Collection[str], spare: str) -> Lesson:
    """Give the lesson the name `spare` if its own is taken.

    A lesson's link and its students' progress depend on its name, so no two may share one.
    """
    return replace(lesson, name=spare) if lesson.name in taken else lesson


def toml_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.toml"))


@cache
def built_in_lessons() -> list[Lesson]:
    if READ_BEFOREHAND.exists():
        return list(pickle.loads(READ_BEFOREHAND.read_bytes()))
    paths = sorted((Path(__file__).parent / "lessons").glob("*.toml"))
    return [read_lesson(path.name, path.read_bytes(), ShippedCode) for path in paths]


def own_folder() -> Path | None:
    """Return the teacher's folder of lessons, if there is one."""
    folder = os.environ.get(OWN_LESSONS)
    return Path(folder) if folder else None


def names_in(folder: Path) -> set[str]:
    """Return the names that a folder's lessons may have, without reading their files."""
    return {name for path in toml_files(folder) for name in (lesson_name(path.name), path.stem)}


def own_names() -> set[str]:
    return names_in(folder) if (folder := own_folder()) else set()


def own_lessons(read: Reader) -> tuple[list[Lesson], list[str]]:
    """Read the teacher's lessons afresh, so that an edit shows after a reload."""
    return read_folder(folder, read) if (folder := own_folder()) else ([], [])
