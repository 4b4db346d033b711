"""The Course page: a student's progress, the way on, and every lesson and exercise."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from mrviz.teach.lecture import Lecture, lectures
from mrviz.teach.lesson import Lesson
from mrviz.ui.compute.results import ResultNeeded
from mrviz.ui.nodes import Node, html
from mrviz.ui.pages.lesson import lesson_page
from mrviz.ui.pages.page import Arrival, Page
from mrviz.ui.parts import controls
from mrviz.ui.parts.controls import element, link, notice, say
from mrviz.ui.state import routes
from mrviz.ui.state.addresses import Params, address
from mrviz.ui.state.course_path import (
    Item,
    built_in_course,
    course_with,
    items_of,
    next_to_do,
    own_course,
)
from mrviz.ui.state.tab import Tab
from mrviz.views import markup

_METHOD = "In each lesson you predict what a tiny job will do, watch it, and then change it."


def open_page(tab: Tab, params: Params, arrival: Arrival) -> Page:
    """The lesson that the parameters name, or else the Course page."""
    asked, number = params.get("lesson"), params.get("lecture")
    lessons, lecture = course_with(tab, asked), lectures()[0].get(number) if number else None
    in_lecture = [stop.lesson for stop in lecture.stops] if lecture else []
    for n, lesson in enumerate(lessons):
        if lesson.name == asked and lecture and asked in in_lecture:
            route = routes.in_lecture(tab, lecture, in_lecture.index(asked))
            return lesson_page(tab, lesson, route, params)
        if lesson.name == asked:
            return lesson_page(tab, lesson, routes.in_course(tab, lessons, n), params)
    missing = ("lesson", asked) if asked else ("lecture", number)
    return CoursePage(tab, [f"There is no {missing[0]} {missing[1][:60]!r}."] if missing[1] else [])


class CoursePage(Page):
    path = "course"

    def __init__(self, tab: Tab, problems: list[str]) -> None:
        super().__init__(tab)
        self.course = built_in_course()
        self.lectures, of_lectures = lectures()
        self.problems = problems + of_lectures
        self.own: list[Lesson] | None = None  # the teacher's lessons, once they have been read
        self.own_problems: list[str] = []

    def params(self) -> Params:
        return {}

    def apply_results(self) -> None:
        try:
            self.own, self.own_problems = own_course(self.tab)
        except ResultNeeded as needed:
            # They may have to wait for the sandbox, so the built-in course is shown first.
            self.tab.results.defer(needed.request)

    def render(self) -> list[Node]:
        own, built_in = items_of(self.tab, self.own or []), items_of(self.tab, self.course)
        following = None if self.own is None else next_to_do(self.tab, own + built_in)
        problems = (notice(problem, "bad") for problem in self.problems + self.own_problems)
        title = markup.tag("h1", "Learn MapReduce by predicting it", "mv-headline")
        progress = element("div", title, say(_METHOD), _progress(own + built_in), css="mv-stack")
        onwards = "" if self.own is None else self._way_on(following)
        units = [*_units(own, following, "Your teacher's lessons"), *_units(built_in, following)]
        return [
            html("course-start", *problems, controls.row(progress, onwards, css="mv-start")),
            html("course-units", controls.row(*units, css="mv-units"), *self._lectures()),
        ]

    def _way_on(self, item: Item | None) -> str:
        if item is None:
            done = notice("You have finished the course. Now test yourself.", "good")
            practice = link("Practice questions", "practice", "mv-button mv-main")
            return controls.row(done, practice, css="mv-next")
        kind = f"Lesson {item.number}" if item.number else "Exercise"
        words = say(kind, "mv-note"), markup.tag("h2", item.title), say(item.about)
        label = "Continue" if self.tab.finished else "Start"
        button = link(label, item.address, "mv-button mv-main")
        return controls.row(element("div", *words), button, css="mv-next")

    def _lectures(self) -> Iterator[str]:
        about = "A lecture leads through some of the lessons. Press Present, and use a clicker."
        yield markup.heading("For teachers: lectures", about)
        titles = {lesson.name: lesson.title for lesson in (*self.course, *(self.own or ()))}
        yield from (_lecture(lecture, titles) for lecture in self.lectures.values())


def _progress(items: Sequence[Item]) -> str:
    done = sum(item.is_done for item in items)
    bar = element("progress", value=done, max=len(items))
    words = f"{done} of {len(items)} lessons and exercises done"
    return element("label", bar, escape(words), css="mv-progress")


def _units(items: Sequence[Item], following: Item | None, owner: str = "") -> Iterator[str]:
    """A list for each unit. `owner` goes before the title of each."""
    for unit, each in groupby(items, lambda item: item.unit):
        rows = (element("li", _item(item, item is following)) for item in each)
        title = markup.heading(": ".join(filter(None, (owner, unit))))
        yield element("section", title, element("ol", *rows))


def _item(item: Item, is_next: bool) -> str:
    title = f"{item.number}. {item.title}" if item.number else f"Exercise: {item.title}"
    state = "Done" if item.is_done else "Next" if is_next else ""
    return element(
        "a",
        markup.tag("span", title),
        markup.tag("small", state) if state else "",
        href=f"./{item.address}",
        title=item.about or None,
        css=None if item.number else "mv-to-write",
        data_go="",
        data_state=state.lower() or None,
    )


def _lecture(lecture: Lecture, titles: dict[str, str]) -> str:
    rows = (
        element(
            "li",
            markup.tag("small", "" if stop.minute is None else f"Minute {stop.minute}"),
            link(
                stop.title or titles.get(stop.lesson, stop.lesson), routes.stop_address(lecture, n)
            ),
            markup.tag("span", stop.point),
        )
        for n, stop in enumerate(lecture.stops)
    )
    start = link(
        f"Lecture {lecture.number}: {lecture.title}", address("course", {"lecture": lecture.number})
    )
    plan = element("details", element("summary", "The plan"), element("ol", *rows))
    return controls.row(start, plan, css="mv-lecture")
