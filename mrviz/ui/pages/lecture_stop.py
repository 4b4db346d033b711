"""Another page as a stop of a lecture: that page, under a bar with the way back and on."""

from collections.abc import Mapping
from typing import ClassVar

from mrviz.ui.messages import Action
from mrviz.ui.nodes import Node, html
from mrviz.ui.pages.exercises import ExercisesPage
from mrviz.ui.pages.explore import ExplorePage
from mrviz.ui.pages.page import Handler, Page
from mrviz.ui.pages.practice import PracticePage
from mrviz.ui.parts import controls
from mrviz.ui.parts.controls import link
from mrviz.ui.state.addresses import Params
from mrviz.ui.state.routes import Route


class LectureStopPage(Page):
    def __init__(self, inner: Page, title: str, route: Route) -> None:
        super().__init__(inner.tab)
        self.inner, self.title, self.route, self.path = inner, title, route, inner.path

    def _pass_on(self, action: Action) -> None:
        if handler := self.inner.actions.get(action.kind):
            handler(self.inner, action)

    actions: ClassVar[Mapping[str, Handler]] = dict.fromkeys(
        {*ExplorePage.actions, *PracticePage.actions, *ExercisesPage.actions}, _pass_on
    )

    def after_action(self) -> None:
        self.inner.after_action()
        self.path = self.inner.path

    def apply_results(self) -> None:
        self.inner.apply_results()

    def after_carried_work(self) -> None:
        self.inner.after_carried_work()

    def come_back_from(self, previous: Page) -> None:
        if isinstance(previous, LectureStopPage) and previous.route == self.route:
            self.inner.come_back_from(previous.inner)

    def params(self) -> Params:
        return self.inner.params() | self.route.kept

    def view_switch(self) -> str:
        return self.inner.view_switch()

    def render(self) -> list[Node]:
        route = self.route
        back = link(*route.before, data_clicker_back="") if route.before else ""
        ways = controls.row(back, link(*route.after, data_clicker=""), css="mv-row mv-aside")
        bar = controls.row(controls.title_group(route.label, self.title), ways, css="mv-head")
        # A clicker presses the first button that is meant for it, so the page's own come first.
        # The style sheet moves the bar to the top.
        return [*self.inner.render(), html("lecture-stop", bar)]
