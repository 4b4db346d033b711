"""The order of a course's lessons and exercises, and a student's progress along it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mrviz.teach.course import built_in_lessons, own_lessons, own_names, renamed
from mrviz.teach.exercise_file import exercises, own_exercises
from mrviz.teach.lesson import Lesson
from mrviz.ui.compute.requests import ReadLesson
from mrviz.ui.state.addresses import Params, address, whole_number
from mrviz.ui.state.saved_state import SavedState
from mrviz.ui.state.tab import Tab


class Item(NamedTuple):
    """A lesson or an exercise, at its place in a course."""

    name: str
    number: int | None  # of a lesson. An exercise has none
    title: str
    about: str
    unit: str
    address: str  # where the student goes on with it
    is_done: bool


def built_in_course() -> list[Lesson]:
    """The built-in lessons, with another name for any whose name a teacher's lesson has taken."""
    taken = own_names()
    return [renamed(lesson, taken, f"built-in-{lesson.name}") for lesson in built_in_lessons()]


def own_course(tab: Tab) -> tuple[list[Lesson], list[str]]:
    """The teacher's lessons, and the mistakes in their files. May raise ResultNeeded."""
    lessons, problems = own_lessons(lambda file, data: tab.results.get(ReadLesson(file, data)))
    known = exercises() | own_exercises()[0]
    return lessons, problems + [
        f"The lesson {lesson.name}, exercises: There is no exercise {name!r}."
        for lesson in lessons
        for name in lesson.exercises
        if name not in known
    ]


def course_with(tab: Tab, lesson: str | None) -> list[Lesson]:
    """The course in which to look for a lesson: the teacher's, or else the built-in one."""
    return own_course(tab)[0] if lesson in own_names() else built_in_course()


def lesson_params(name: str, part: int = 0) -> Params:
    return {"lesson": name} | ({"part": str(part + 1)} if part else {})


def part_key(lesson: Lesson, part: int) -> str:
    """The name of a lesson's part among the things that a student has finished."""
    return f"{lesson.name}/{part}"


def items_of(tab: Tab, lessons: Sequence[Lesson]) -> list[Item]:
    """Each lesson, followed by the exercises that it prepares."""
    return list(_items(tab, lessons))


def _items(tab: Tab, lessons: Sequence[Lesson]) -> Iterator[Item]:
    own, of_the_teacher = own_exercises()[0], own_names()
    for number, lesson in enumerate(lessons, 1):
        parts = range(len(lesson.parts))
        last = whole_number(tab.saved.entries.get(SavedState.lesson_key(lesson.name))) or 0
        waiting = [n for n in (*parts[last:], *parts) if part_key(lesson, n) not in tab.finished]
        where = address("course", lesson_params(lesson.name, waiting[0] if waiting else 0))
        yield Item(lesson.name, number, lesson.title, lesson.about, lesson.unit, where, not waiting)
        known = exercises() | (own if lesson.name in of_the_teacher else {})
        for name in filter(known.__contains__, lesson.exercises):
            # A teacher's exercise with the same name moves the built-in one aside.
            shown = f"built-in-{name}" if name in own and known[name] is not own[name] else name
            where = address("exercises", {"exercise": shown})
            is_done = SavedState.exercise_key(shown) in tab.finished
            about = "Write a whole job yourself."
            yield Item(shown, None, known[name].title, about, lesson.unit, where, is_done)


def next_to_do(tab: Tab, items: Sequence[Item]) -> Item | None:
    """The first unfinished item from the lesson that was last open on, or else before it."""
    last = tab.saved.entries.get(SavedState.LAST_LESSON)
    start = next((n for n, item in enumerate(items) if item.number and item.name == last), 0)
    return next((item for item in (*items[start:], *items) if not item.is_done), None)


def after_exercise(tab: Tab, exercise: str) -> Item | None:
    """What follows an exercise in a course. None if no course has it, or if it is the last."""
    course = own_course(tab)[0] if exercise in own_exercises()[0] else built_in_course()
    items = items_of(tab, course)
    here = (n for n, item in enumerate(items) if not item.number and item.name == exercise)
    return next(iter(items[next(here, len(items)) + 1 :]), None)
