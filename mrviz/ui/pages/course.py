"""The course: the list of lessons, and the way into each."""

from collections.abc import Iterator
from functools import partial
from html import escape
from itertools import groupby, starmap

from mrviz.teach.course import built_in_lessons, own_lessons, own_names, renamed
from mrviz.teach.lesson import Lesson
from mrviz.ui.compute.requests import ReadLesson
from mrviz.ui.compute.results import ResultNeeded
from mrviz.ui.nodes import Node, html
from mrviz.ui.pages.lesson import LessonPage, address_to_go_on, is_finished
from mrviz.ui.pages.page import Arrival, Page
from mrviz.ui.parts import controls
from mrviz.ui.parts.controls import element, link, notice, say
from mrviz.ui.state.addresses import Params
from mrviz.ui.state.tab import Tab
from mrviz.views import markup


def open_page(tab: Tab, params: Params, arrival: Arrival) -> Page:
    """The lesson that the parameters name, or else the list of lessons."""
    asked, course = params.get("lesson"), built_in_course()
    lessons = own_lessons(partial(_read, tab))[0] if asked in own_names() else course
    for n, lesson in enumerate(lessons):
        if lesson.name == asked:
            return LessonPage(tab, lessons, n, params)
    return CoursePage(tab, course, [f"There is no lesson {asked[:60]!r}."] if asked else [])


def built_in_course() -> list[Lesson]:
    """The built-in lessons, with another name for any whose name a teacher's lesson has taken."""
    taken = own_names()
    return [renamed(lesson, taken, f"built-in-{lesson.name}") for lesson in built_in_lessons()]


def _read(tab: Tab, file: str, data: bytes) -> Lesson:
    return tab.results.get(ReadLesson(file, data))


class CoursePage(Page):
    path = "course"

    def __init__(self, tab: Tab, course: list[Lesson], problems: list[str]) -> None:
        super().__init__(tab)
        self.course, self.problems = course, problems
        self.own: list[Lesson] | None = None  # the teacher's lessons, once they have been read
        self.own_problems: list[str] = []

    def params(self) -> Params:
        return {}

    def apply_results(self) -> None:
        try:
            self.own, self.own_problems = own_lessons(partial(_read, self.tab))
        except ResultNeeded as needed:
            # They may have to wait for the sandbox, so the built-in course is shown first.
            self.tab.results.defer(needed.request)

    def render(self) -> list[Node]:
        said = [notice(problem, "bad") for problem in self.problems + self.own_problems]
        said.append(markup.tag("h1", "Learn MapReduce by predicting it", "mv-headline"))
        if self.own is not None:
            said.append(controls.row(*self._next_steps(self.own)))
        if self.own:
            said += [markup.heading("Your teacher's lessons"), self._cards(self.own)]
        return [html("welcome", *said), html("contents", self._cards(self.course))]

    def _next_steps(self, own: list[Lesson]) -> Iterator[str]:
        tab = self.tab
        if waiting := [one for one in own + self.course if not is_finished(tab, one)]:
            label = "Go on" if tab.finished else "Start the first lesson"
            yield link(label, address_to_go_on(tab, waiting[0]), "mv-button mv-main")
            yield say(
                "In each lesson you predict what a tiny job will do, watch it, and then change it."
            )
        else:
            yield notice("You have finished the course. Now test yourself, or write a job.", "good")
        if all(is_finished(tab, one) for one in self.course if one.unit == self.course[0].unit):
            yield link("Practice questions", "practice", "mv-button")
            yield link("Jobs to write", "exercises", "mv-button")

    def _cards(self, lessons: list[Lesson]) -> str:
        def card(n: int, lesson: Lesson) -> str:
            done = is_finished(self.tab, lesson)
            words = element("div", markup.heading(f"{n}. {lesson.title}", lesson.about))
            state = element(
                "span", escape("Done" if done else "Open"), css="mv-done" if done else "mv-button"
            )
            target = f"./{address_to_go_on(self.tab, lesson)}"
            return element("a", words, state, href=target, data_go="", css="mv-card")

        units = groupby(enumerate(lessons, 1), lambda numbered: numbered[1].unit)
        return "".join(
            markup.heading(unit) + controls.row(*starmap(card, each), css="mv-cards")
            for unit, each in units
        )
