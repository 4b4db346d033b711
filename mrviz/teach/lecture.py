"""Reads the lectures. A lecture is a row of lessons and other pages that a clicker follows.

docs/lessons.md describes its file.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from mrviz.model.limits import Refusal
from mrviz.teach.course import LECTURES, built_in_lessons, names_in, own_folder, toml_files
from mrviz.teach.fields import Fields

FORMAT = 1
_PAGES = {"": "", "index": "", "edit": "edit", "practice": "practice", "exercises": "exercises"}


@dataclass(frozen=True)
class Stop:
    """One item of a lecture: a lesson, or else a link to another page."""

    lesson: str
    address: str  # of the link, from the app's first page on
    title: str  # of the link
    minute: int | None
    point: str


@dataclass(frozen=True)
class Lecture:
    number: str
    title: str
    stops: list[Stop]


def lectures() -> tuple[dict[str, Lecture], list[str]]:
    """Read every lecture afresh, by its number, and list the mistakes in the teacher's files.

    A teacher's lecture takes the place of a built-in one with the same number.
    """
    folder = own_folder()
    own, problems = own_lectures(folder) if folder else ({}, [])
    built_in = _read_folder(Path(__file__).parent / LECTURES, _built_in_names())[0]
    return dict(sorted((built_in | own).items(), key=lambda item: int(item[0]))), problems


def own_lectures(lessons: Path) -> tuple[dict[str, Lecture], list[str]]:
    """Read the lectures within a teacher's folder of lessons, and list their mistakes."""
    own, built_in = names_in(lessons), _built_in_names()
    moved = {f"built-in-{name}" for name in own & built_in}
    return _read_folder(lessons / LECTURES, own | built_in | moved)


def _built_in_names() -> set[str]:
    return {lesson.name for lesson in built_in_lessons()}


def _read_folder(folder: Path, lessons: Collection[str]) -> tuple[dict[str, Lecture], list[str]]:
    found, problems = dict[str, Lecture](), []
    for path in toml_files(folder):
        file = f"{LECTURES}/{path.name}"
        try:
            if not (digits := re.match(r"\d{1,4}", path.name)):
                raise Refusal(f"{file}: Start the file's name with the lecture's number.")
            if (number := str(int(digits[0]))) in found:
                raise Refusal(f"{file}: Another file is lecture {number} already.")
            found[number] = _lecture(number, Fields.parse(file, path.read_bytes()), lessons)
        except Refusal as refusal:
            problems.append(str(refusal))
        except OSError as error:
            problems.append(f"Cannot read {file}: {error.strerror}.")
    return found, problems


def _lecture(number: str, top: Fields, lessons: Collection[str]) -> Lecture:
    if top.get("format", int) != FORMAT:
        raise top.fault("format", f"This mrviz reads format {FORMAT}.")
    top.only("format", "title", "stop")
    stops: list[Stop] = []
    for fields in top.children("stop", 1):
        stop = _stop(fields, lessons)
        if stop.lesson and stop.lesson in (earlier.lesson for earlier in stops):
            raise fields.fault("lesson", "An earlier stop has this lesson.")
        stops.append(stop)
    return Lecture(number, top.get("title", str), stops)


def _stop(fields: Fields, lessons: Collection[str]) -> Stop:
    fields.only(*(("link", "title") if "link" in fields.table else ("lesson",)), "minute", "point")
    minute = fields.whole("minute", 0) if "minute" in fields.table else None
    point = fields.get("point", str, "")
    if "link" in fields.table:
        return Stop("", _address(fields), fields.get("title", str), minute, point)
    if (lesson := fields.get("lesson", str)) not in lessons:
        raise fields.fault("lesson", f"There is no lesson {lesson!r}.")
    return Stop(lesson, "", "", minute, point)


def _address(fields: Fields) -> str:
    """Read a link as it was copied from any server or site, and keep its page and its query."""
    try:
        link = urlsplit(fields.get("link", str))
    except ValueError as error:
        raise fields.fault("link", f"It is not a link: {error}.") from None
    if (page := link.path.rpartition("/")[2].removesuffix(".html")) not in _PAGES:
        pages = "Explore, the editor, Practice or Exercises"
        raise fields.fault("link", f'Give a link to {pages}. For a lesson, write lesson = "NAME".')
    return f"{_PAGES[page]}?{link.query}"
