"""A part of a lesson that shows much data on many machines, with sliders for its goal."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import ClassVar

from mrviz.cluster.scale import VALUES
from mrviz.model.limits import Refusal
from mrviz.teach.facts import fill
from mrviz.teach.lesson import ScalePart, are_met
from mrviz.ui.messages import Action
from mrviz.ui.nodes import Box, box, html
from mrviz.ui.pages.lesson.base import LessonPage, Position, progress_note
from mrviz.ui.pages.page import Handler
from mrviz.ui.parts import controls
from mrviz.ui.parts.figure import figure
from mrviz.ui.state.addresses import Params, whole_number
from mrviz.ui.state.run_state import RunState
from mrviz.ui.state.tab import Tab
from mrviz.views.cluster.scale import part_showing, scale_fact, scale_picture
from mrviz.views.view import start_view
from mrviz.views.words import plural

# Each slider's label, and the unit of its values.
_SLIDERS = {
    "terabytes": ("Data", "terabyte"),
    "machines": ("Machines", "machine"),
    "lifetime": ("A machine fails after", "day"),
}


class ScalePage(LessonPage):
    def __init__(self, tab: Tab, position: Position, part: ScalePart) -> None:
        super().__init__(tab, position)
        self.part, self.scale = part, part.scale
        # The figure draws nothing here, but Present and the clicker are its controls.
        self._no_run = RunState(tab, start_view())

    def restore(self, params: Params) -> None:
        super().restore(params)
        for name in self.part.goal.controls if self.trying else ():
            with suppress(KeyError, Refusal):
                self.scale = self.scale.with_values({name: params[name]})

    def params(self) -> Params:
        now, start = vars(self.scale), vars(self.part.scale)
        return super().params() | {name: str(now[name]) for name in now if now[name] != start[name]}

    def _slide(self, action: Action) -> None:
        name, index = action.target, whole_number(action.value)
        is_allowed = self.trying and name in self.part.goal.controls
        if is_allowed and index is not None and index < len(VALUES[name]):
            self.scale = self.scale.with_values({name: VALUES[name][index]})

    actions: ClassVar[Mapping[str, Handler]] = {**LessonPage.actions, "scale": _slide}

    def show_phase(self, is_going_back: bool) -> None:
        self.scale = self.part.scale

    def show_solution(self) -> None:
        self.scale = self.part.goal.solution

    def check_goal(self) -> str | None:
        goal, facts = self.part.goal, partial(scale_fact, self.scale)
        return fill(goal.done, facts) if are_met(goal.needs, facts) else None

    def goal_controls(self) -> Iterator[str]:
        for name in self.part.goal.controls:
            (label, unit), values = _SLIDERS[name], VALUES[name]
            titles = [plural(value, unit) for value in values]
            chosen = values.index(getattr(self.scale, name))
            yield controls.slider(label, f"scale.{name}", titles, chosen)

    def goal_status(self) -> str:
        return progress_note(self.scale == self.part.scale)

    def picture(self) -> Box:
        hidden = part_showing(self.question.fact) if self.answer is None else None
        drawn = html("scale", scale_picture(self.scale, hidden))
        return box("picture", drawn, figure(self._no_run, None, guided=True))
