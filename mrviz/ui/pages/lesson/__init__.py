"""The page of a lesson's part. base.py has what every kind of part shares."""

from mrviz.teach.lesson import Lesson, ScalePart, TypedGoal
from mrviz.ui.pages.lesson.base import Position
from mrviz.ui.pages.lesson.with_blank import BlankPage
from mrviz.ui.pages.lesson.with_controls import ControlsPage
from mrviz.ui.pages.lesson.with_scale import ScalePage
from mrviz.ui.pages.page import Page
from mrviz.ui.state.addresses import Params, whole_number
from mrviz.ui.state.routes import Route
from mrviz.ui.state.tab import Tab


def lesson_page(tab: Tab, lesson: Lesson, route: Route, params: Params) -> Page:
    """Open the part that the parameters name, at the phase that they name."""
    asked = whole_number(params.get("part")) or 1
    index = asked - 1 if asked <= len(lesson.parts) else 0
    part, position = lesson.parts[index], Position(lesson, index, route)
    page: ScalePage | BlankPage | ControlsPage
    if isinstance(part, ScalePart):
        page = ScalePage(tab, position, part)
    elif isinstance(part.goal, TypedGoal):
        page = BlankPage(tab, position, part, part.goal)
    else:
        page = ControlsPage(tab, position, part, part.goal)
    page.restore(params)
    return page
