"""The lessons on offer: the built-in course, and a teacher's own folder."""

import os
from functools import cache, lru_cache
from pathlib import Path

from mrviz.limits import Refusal
from mrviz.teach.lesson import Lesson, read_lesson

OWN_LESSONS = "MRVIZ_LESSONS"  # the environment variable that names the teacher's folder
_read_once = lru_cache(maxsize=200)(read_lesson)


def read_folder(folder: Path) -> tuple[list[Lesson], list[str]]:
    """The lessons in order of file name, and what is wrong with the files that are left out."""
    lessons, problems = [], []
    for path in sorted(folder.glob("[!.]*.toml")):
        try:
            lessons.append(_read_once(path.name, path.read_bytes()))
        except Refusal as refusal:
            problems.append(str(refusal))
        except OSError as error:
            problems.append(f"Cannot read {path.name}: {error.strerror}.")
    return lessons, problems or [f"{folder.name} holds no .toml file."] * (not lessons)


@cache
def built_in_lessons() -> list[Lesson]:
    paths = sorted((Path(__file__).parent / "lessons").glob("*.toml"))
    return [read_lesson(path.name, path.read_bytes()) for path in paths]


def own_lessons() -> tuple[list[Lesson], list[str]]:
    """Read on every visit, so that a teacher sees an edit after a reload."""
    folder = os.environ.get(OWN_LESSONS)
    return read_folder(Path(folder)) if folder else ([], [])
