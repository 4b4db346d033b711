"""Where a lesson stands in a course or a lecture, and what comes before and after it."""

from collections.abc import Sequence
from typing import NamedTuple

from mrviz.teach.lecture import Lecture
from mrviz.teach.lesson import Lesson
from mrviz.ui.state.addresses import Params, address, params_in
from mrviz.ui.state.course_path import Item, course_with, items_of, lesson_params
from mrviz.ui.state.tab import Tab


class Link(NamedTuple):
    label: str
    address: str


class Route(NamedTuple):
    label: str  # such as "Lesson 3"
    kept: Params  # what the page's address keeps, so that the lecture goes on
    before: Link | None
    after: Link


def link_to(item: Item) -> Link:
    """The link that leads on to the next item of a course."""
    if item.number:
        return Link("Next lesson", address("course", lesson_params(item.name)))
    return Link("Next: an exercise", item.address)


def in_course(tab: Tab, lessons: Sequence[Lesson], index: int) -> Route:
    items = items_of(tab, lessons)
    following = items[[item.number for item in items].index(index + 1) + 1 :]
    before = None
    if index:
        earlier = lessons[index - 1]
        last_part = lesson_params(earlier.name, len(earlier.parts) - 1)
        before = Link("The lesson before", address("course", last_part))
    after = link_to(following[0]) if following else Link("Finish", "course")
    return Route(f"Lesson {index + 1}", {}, before, after)


def in_lecture(tab: Tab, lecture: Lecture, index: int) -> Route:
    """May raise ResultNeeded, if the stop before is a teacher's lesson."""
    before, after = None, Link("Finish", "course")
    if index:
        name = lecture.stops[index - 1].lesson
        parts = (len(one.parts) for one in course_with(tab, name) if one.name == name)
        before = Link("Back in the lecture", stop_address(lecture, index - 1, next(parts, 1) - 1))
    if index + 1 < len(lecture.stops):
        after = Link("Next in the lecture", stop_address(lecture, index + 1))
    label = f"Lecture {lecture.number} ({index + 1} of {len(lecture.stops)})"
    return Route(label, _kept(lecture, index), before, after)


def stop_address(lecture: Lecture, index: int, part: int = 0) -> str:
    stop = lecture.stops[index]
    if stop.lesson:
        return address("course", lesson_params(stop.lesson, part) | _kept(lecture, index))
    path, _, query = stop.address.partition("?")
    return address(path, params_in(query) | _kept(lecture, index))


def _kept(lecture: Lecture, index: int) -> Params:
    """A lesson's name says which stop it is. Any other page needs the stop's number."""
    is_lesson = lecture.stops[index].lesson
    return {"lecture": lecture.number} | ({} if is_lesson else {"stop": str(index + 1)})
