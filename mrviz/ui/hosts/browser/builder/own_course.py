"""Prepares a teacher's lessons and exercises for the site."""

import pickle
import shutil
from pathlib import Path

from mrviz.model.limits import Refusal
from mrviz.teach.course import LECTURES, read_folder, toml_files
from mrviz.teach.lecture import own_lectures
from mrviz.teach.lesson import Lesson
from mrviz.teach.publishing import publish_folder
from mrviz.ui.compute.requests import ReadLesson
from mrviz.ui.hosts.browser.worker import LESSONS, PREPARED


def write_course(folder: Path, lessons: Path | None, exercises: Path | None) -> list[str]:
    """Fill `folder` with what `worker.open_course` reads. Returns warnings about the lessons.

    A file with a mistake is refused, because a teacher cannot mend it once it is published.
    """
    read: list[tuple[ReadLesson, Lesson]] = []

    def read_and_copy(file: str, data: bytes) -> Lesson:
        request = ReadLesson(file, data)
        read.append((request, request.compute()))
        (folder / LESSONS).mkdir(exist_ok=True)
        (folder / LESSONS / file).write_bytes(data)
        return read[-1][1]

    problems = read_folder(lessons, read_and_copy)[1] if lessons else []
    if lessons and (lessons / LECTURES).is_dir():
        problems += own_lectures(lessons)[1]
        (folder / LESSONS / LECTURES).mkdir(parents=True)
        for path in toml_files(lessons / LECTURES):
            shutil.copyfile(path, folder / LESSONS / LECTURES / path.name)
    warnings = [warning for _, lesson in read for warning in lesson.warnings]
    if mistakes := [problem for problem in problems if problem not in warnings]:
        raise Refusal("\n".join(mistakes))
    published = publish_folder(exercises) if exercises else {}
    (folder / PREPARED).write_bytes(pickle.dumps((read, published)))
    return warnings
