"""The app's pages, by the path of their address."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mrviz.teach.lecture import lectures
from mrviz.ui.pages import course
from mrviz.ui.pages.embedded import EmbeddedPage
from mrviz.ui.pages.exercises import ExercisesPage
from mrviz.ui.pages.explore import ExplorePage
from mrviz.ui.pages.lecture_stop import LectureStopPage
from mrviz.ui.pages.page import Arrival, Page
from mrviz.ui.pages.practice import PracticePage
from mrviz.ui.state import routes
from mrviz.ui.state.addresses import Params, is_embedded, params_in, whole_number
from mrviz.ui.state.tab import Tab


class PageEntry(NamedTuple):
    title: str  # of its link in the header
    open: Callable[[Tab, Params, Arrival], Page]


_OF_A_LECTURE = "lecture", "stop"
PAGES = {
    "": PageEntry("Explore", ExplorePage),
    "course": PageEntry("Course", course.open_page),
    "edit": PageEntry("Your job", partial(ExplorePage, path="edit")),
    "practice": PageEntry("Practice", PracticePage),
    "exercises": PageEntry("Exercises", ExercisesPage),
}


def open_page(path: str, tab: Tab, params: Params, arrival: Arrival) -> Page:
    """The page at an address. An unknown path opens the first page."""
    lecture = lectures()[0].get(params["lecture"]) if "lecture" in params else None
    if lecture and path == "course" and "lesson" not in params:
        path, _, query = routes.stop_address(lecture, 0).partition("?")
        params = params | params_in(query)
    own = params if path == "course" else {n: params[n] for n in params if n not in _OF_A_LECTURE}
    page = PAGES.get(path, PAGES[""]).open(tab, dict(own), arrival)
    if is_embedded(params):
        return EmbeddedPage(page)
    stop = (whole_number(params.get("stop")) or 0) - 1
    if lecture and path != "course" and stop in range(len(lecture.stops)):
        route = routes.in_lecture(tab, lecture, stop)
        return LectureStopPage(page, lecture.stops[stop].title, route)
    return page


def _actions_of(page: type[Page]) -> set[str]:
    return set(page.actions).union(*map(_actions_of, page.__subclasses__()))


KNOWN_ACTIONS = _actions_of(Page)  # type: ignore[type-abstract]
