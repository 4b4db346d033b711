"""The figure alone, for a frame in slides or in a course page. `embed=1` opens it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from mrviz.ui.messages import Action
from mrviz.ui.nodes import Node, box, html
from mrviz.ui.pages.page import Handler, Page, on_state
from mrviz.ui.parts import controls, settings
from mrviz.ui.parts.figure import figure
from mrviz.ui.parts.header import OFFLINE
from mrviz.ui.state import addresses
from mrviz.ui.state.addresses import EMBED, Params
from mrviz.ui.state.editable_run import EditableRunState
from mrviz.ui.state.run_state import NAVIGATION_ACTIONS, SETTING_ACTIONS, RunState
from mrviz.views import markup
from mrviz.views.view import start_view

_SHOWS = {"figure": "Figure", "cluster": "Cluster"}
_NO_FIGURE = "This address has no figure of its own, so the first built-in job is shown."


class EmbeddedPage(Page):
    path = ""
    has_header = False

    def __init__(self, whole: Page) -> None:
        """`whole` is the page that the address opens without `embed`."""
        super().__init__(tab := whole.tab)
        state = getattr(whole, "state", None)
        if isinstance(state, EditableRunState):
            self.state = state
        elif isinstance(state, RunState):
            self.state = EditableRunState(tab, state.view, state.problems, state.unfitted)
            self._approve(Action("run"))  # the code is the course's own, and not a link's
        else:
            problems = getattr(whole, "problems", [])
            self.state = EditableRunState(tab, start_view(), [*problems, _NO_FIGURE])
        self.state.view = replace(self.state.view, pinned=None)

    def _approve(self, action: Action) -> None:
        for code in self.state.codes():
            self.tab.saved.approve(code)

    actions: ClassVar[Mapping[str, Handler]] = {
        **on_state(NAVIGATION_ACTIONS),
        **on_state(SETTING_ACTIONS),
        "run": _approve,
    }

    def after_action(self) -> None:
        addresses.save_long_job(self.state.view, self.tab.saved)

    def apply_results(self) -> None:
        self.state.settle_round()

    def params(self) -> Params:
        return addresses.params_of(self.state.view)[0] | EMBED

    def render(self) -> list[Node]:
        state = self.state
        offline = html("offline", markup.tag("p", OFFLINE, "mv-news mv-offline"))
        if state.awaits_approval:
            return [self._code_to_approve(), offline]
        run, note = state.run()
        is_timeline = state.view.cluster and state.view.show in (None, "cluster")
        shows = "cluster" if is_timeline else "figure"
        drawn = figure(
            state,
            run,
            " ".join([*state.problems, note]).strip(),
            shows,
            alone=True,
            shows_settings=True,
            can_assign_keys=True,
            allowed_faults=("kill", "slow"),
        )
        return [box("embedded", self._cluster_controls(shows), drawn), offline]

    def _cluster_controls(self, shows: str) -> Node | None:
        """The way between the figure and the timeline, which has no control for the reducers."""
        if not self.state.view.cluster:
            return None
        reducers = settings.CONTROLS["reducers"](self.state) if shows == "cluster" else ""
        switch = controls.button_row("Show", "show", _SHOWS, shows)
        return html("views", controls.row(switch, reducers))

    def _code_to_approve(self) -> Node:
        ask = controls.say(self.state.run()[1]), controls.button("Run", "run", css="mv-main")
        lines = self.state.view.program_as_set.source.splitlines()
        return html("approval", controls.row(*ask), markup.lines_block(lines, most=len(lines)))
