"""A part of a lesson that shows a job's run. Its two kinds of goal are in the subclasses."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from mrviz import links
from mrviz.teach.lesson import START, Part
from mrviz.ui.nodes import Box, Node, box
from mrviz.ui.pages.lesson.base import LessonPage, Position
from mrviz.ui.pages.page import Handler, on_state
from mrviz.ui.parts import comparison, controls
from mrviz.ui.parts.controls import element
from mrviz.ui.parts.figure import cut_bytes, figure
from mrviz.ui.state.addresses import Params
from mrviz.ui.state.run_state import NAVIGATION_ACTIONS, RunState
from mrviz.ui.state.tab import Tab
from mrviz.views.steps import STEPS
from mrviz.views.view import SHOWS, SYSTEMS, View


class RunPage(LessonPage):
    def __init__(self, tab: Tab, position: Position, part: Part) -> None:
        super().__init__(tab, position)
        self.part = part
        self.first_step = "split" if part.stop == START else part.stop
        unfitted = part.view.settings, part.goal.solution.settings
        self.state = RunState(tab, replace(part.view, step=self.first_step), unfitted=unfitted)

    actions: ClassVar[Mapping[str, Handler]] = {
        **LessonPage.actions,
        **on_state(NAVIGATION_ACTIONS),
    }

    def allows(self, name: str) -> bool:
        """Whether the student may now send the action that changes a setting."""
        return False

    def restore_goal(self, params: Params) -> None:
        """Take up the work at the goal that the parameters name."""

    def goal_params(self) -> Params:
        """The parameters that name the work at the goal."""
        return {}

    def restore(self, params: Params) -> None:
        super().restore(params)
        state = self.state
        state.play_to = None
        if self.trying:
            self.restore_goal(params)
        state.set_position({"step": self.first_step} | params)
        if params.get("show") in SHOWS:
            state.view = replace(state.view, show=params["show"])
        if params.get("beside") in (*SYSTEMS, ""):
            state.view = replace(state.view, beside=params["beside"])

    def params(self) -> Params:
        state, start = self.state, self.part.view
        position = state.position_params(self.first_step, start.round, start.time, start.watch)
        is_usual = state.view.show == self.usual_show()
        show = {"show": state.view.show} if state.view.show and not is_usual else {}
        beside = {} if state.view.beside == start.beside else {"beside": state.view.beside}
        return super().params() | self.goal_params() | position | show | beside

    def usual_show(self) -> str | None:
        """What this phase shows, until the student picks something else."""
        return self.part.view.show

    def _as_shown(self, view: View) -> View:
        """Another run, shown in the way that the student has picked."""
        return replace(view, show=self.state.view.show, beside=self.state.view.beside)

    def show_phase(self, is_going_back: bool) -> None:
        part, view = self.part, self.state.view
        if is_going_back:
            is_answered = self.answer is not None
            step, time = (part.reveal, None) if is_answered else (self.first_step, part.view.time)
            self.state.jump_to(replace(self._as_shown(part.view), step=step, time=time))
        elif self.trying:
            # The goal is about the whole run, so show at least as far as the answer.
            step = max(view.step, part.reveal, key=list(STEPS).index)
            pinned = view.as_pinned()
            self.state.jump_to(replace(view, step=step, call=None, time=None, pinned=pinned))
        else:
            start = replace(view, step=self.first_step, call=None, round=part.view.round)
            self.state.jump_to(replace(start, time=part.view.time), play_to=part.reveal)

    def show_solution(self) -> None:
        part, view = self.part, self.state.view
        solved = replace(self._as_shown(part.goal.solution), pinned=view.pinned, watch=view.watch)
        solved = solved if solved.program == part.view.program else replace(solved, round=None)
        time = 0 if solved.cluster else None
        self.state.jump_to(replace(solved, step=self.first_step, time=time), part.reveal)

    @property
    def shows(self) -> str:
        chosen = self.state.view.show or ("both" if self.tab.is_large else "figure")
        return chosen if chosen in self._titles() else next(iter(self._titles()))

    def _titles(self) -> dict[str, str]:
        first = {"cluster": "Cluster"} if self.part.view.cluster else {}
        both = {"both": "Before and after"} if self.trying else {}
        return first | {"figure": "Figure"} | both | {"code": "The job's code"}

    def view_switch(self) -> str:
        return controls.button_row("Show", "show", self._titles(), self.shows)

    def picture(self) -> Box:
        part, answered = self.part, self.answer is not None
        run, note = self.state.run()
        is_hidden = part.stop == START and not answered
        return box(
            "picture",
            cut_bytes(self.state, run if part.stop == START else None, answered),
            figure(
                self.state,
                None if is_hidden else run,
                "The figure appears once you have answered." if is_hidden else note,
                "cluster" if self.shows == "both" and part.view.cluster else self.shows,
                guided=True,
                offers_listings=bool(part.view.beside),
                stop=None if answered else part.stop,
                stop_round=part.view.round,
                stop_time=None if answered else part.view.time,
                allowed_faults=[name for name in ("kill", "slow") if self.allows(name)],
                can_assign_keys=self.allows("send"),
            ),
        )

    def beside_the_picture(self) -> Node | None:
        if self.shows == "both" and (run := self.state.run()[0]):
            return box("side", *comparison.side_by_side(self.state, run, ("At first", "Now")))
        return None

    def other_links(self) -> list[str]:
        target = f"./?{links.query(replace(self.state.view, show=None))}"
        return [element("a", "Open in Explore", href=target, target="_blank")]
