"""The app's pages, by the path of their address."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mrviz.ui.pages import course
from mrviz.ui.pages.embedded import EmbeddedPage
from mrviz.ui.pages.exercises import ExercisesPage
from mrviz.ui.pages.explore import ExplorePage
from mrviz.ui.pages.page import Arrival, Page
from mrviz.ui.pages.practice import PracticePage
from mrviz.ui.state.addresses import Params, is_embedded
from mrviz.ui.state.tab import Tab


class PageEntry(NamedTuple):
    title: str  # of its link in the header
    open: Callable[[Tab, Params, Arrival], Page]


PAGES = {
    "": PageEntry("Explore", ExplorePage),
    "course": PageEntry("Course", course.open_page),
    "edit": PageEntry("Your job", partial(ExplorePage, path="edit")),
    "practice": PageEntry("Practice", PracticePage),
    "exercises": PageEntry("Exercises", ExercisesPage),
}


def open_page(path: str, tab: Tab, params: Params, arrival: Arrival) -> Page:
    """The page at an address. An unknown path opens the first page."""
    page = PAGES.get(path, PAGES[""]).open(tab, dict(params), arrival)
    return EmbeddedPage(page) if is_embedded(params) else page


def _actions_of(page: type[Page]) -> set[str]:
    return set(page.actions).union(*map(_actions_of, page.__subclasses__()))


KNOWN_ACTIONS = _actions_of(Page)  # type: ignore[type-abstract]
