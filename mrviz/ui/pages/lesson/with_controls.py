"""A part of a lesson whose goal is reached with settings, or with another version of the job."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from textwrap import dedent
from typing import ClassVar

from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.limits import Refusal
from mrviz.teach.lesson import Goal, Part, closing_text, with_job_of
from mrviz.ui.compute.requests import Derive
from mrviz.ui.compute.run import Run
from mrviz.ui.messages import Action
from mrviz.ui.nodes import Box, box
from mrviz.ui.pages.lesson.base import Position, progress_note
from mrviz.ui.pages.lesson.with_run import RunPage
from mrviz.ui.pages.page import Handler
from mrviz.ui.parts import controls, settings
from mrviz.ui.parts.controls import notice, say
from mrviz.ui.parts.stage_tables import titled
from mrviz.ui.state.addresses import Params
from mrviz.ui.state.run_state import SETTING_ACTIONS
from mrviz.ui.state.tab import Tab
from mrviz.views import markup
from mrviz.views.cost import cost_in_brief, trade_off_charts

_COST_FACTS = "replication-rate", "reducer-size"
_MOST_CHANGED_LINES = 3  # more than this is read in the whole job
# A link names a version of the job by its title, so stored links still hold these earlier titles.
_RENAMED = {"Map-side join": "Join in memory"}


class ControlsPage(RunPage):
    def __init__(self, tab: Tab, position: Position, part: Part, goal: Goal) -> None:
        super().__init__(tab, position, part)
        self.goal = goal

    def restore_goal(self, params: Params) -> None:
        state, title = self.state, params.get("version", "")
        known = title if title in self.part.versions else _RENAMED.get(title, "")
        self._choose_version(Action("version", known))
        try:
            names = *options.NAMES, *(machines.BY_NAME if state.view.cluster else ())
            given = {name: params[name] for name in names if name in params}
            state.set_view(state.view.with_settings(given))
        except Refusal as refusal:
            state.problems = [f"Part of this link was ignored. {refusal}"]

    def goal_params(self) -> Params:
        view, start = self.state.view, self.part.view
        return {
            **({"version": self._version()} if view.program != start.program else {}),
            **options.differences(start.settings, view.settings),
            **machines.differences(start.cluster, view.cluster),
        }

    def _choose_version(self, action: Action) -> None:
        if self.trying and action.value in self.part.versions:
            view = self.state.view
            # Another version may have other rounds, and a goal is about the last round.
            show = self.state.set_view if view.round is None else self.state.jump_to
            show(replace(with_job_of(view, self.part.versions[action.value]), round=None))

    def _change_setting(self, action: Action) -> None:
        if self.allows(action.name):
            SETTING_ACTIONS[action.kind](self.state, action)

    actions: ClassVar[Mapping[str, Handler]] = {
        **RunPage.actions,
        **dict.fromkeys(SETTING_ACTIONS, _change_setting),
        "version": _choose_version,
    }

    def allows(self, name: str) -> bool:
        allowed = self.goal.controls if self.trying else ()
        if name == "send":
            return "assign" in allowed or "partitioner" in allowed
        control = name.removeprefix("set.").removesuffix("-one")
        return ("splits" if control.startswith("split-") else control) in allowed

    def check_goal(self) -> str | None:
        goal, state = self.goal, self.state
        if run := state.run()[0]:
            with suppress(Refusal):  # the figure shows the reason
                request = Derive(closing_text, run, goal.needs, goal.done, state.view.cluster)
                return self.tab.results.get(request)
        return None

    def goal_controls(self) -> Iterator[str]:
        for name in self.goal.controls:
            yield self._versions() if name == "version" else settings.control(name, self.state)
        yield from (notice(problem, "bad") for problem in self.state.problems)

    def goal_status(self) -> str:
        is_untouched = self.state.view.as_pinned() == self.part.view.as_pinned()
        if run := self._run_with_cost():
            with suppress(Refusal):  # the figure shows the reason
                said = self.tab.results.get(Derive(cost_in_brief, run))
                return say(said if is_untouched else f"Not there yet. {said}", "mv-note mv-state")
        return progress_note(is_untouched)

    def picture(self) -> Box:
        """The figure, and beside it the chart of a job that has a trade-off."""
        picture = super().picture()
        if run := self._run_with_cost():
            with suppress(Refusal):
                if charts := self.tab.results.get(Derive(trade_off_charts, run)):
                    beside = box("trade-off", *titled("trade-off", charts))
                    return box(picture.key, *picture.children, beside)
        return picture

    def _run_with_cost(self) -> Run | None:
        """Return the run, if the student is at a goal that is about its cost."""
        is_about_cost = any(name in _COST_FACTS for name, _ in self.goal.needs)
        run = self.state.run()[0] if self.trying and is_about_cost else None
        return run if run and not run.summary.failure else None

    def _version(self) -> str:
        versions = self.part.versions.items()
        return next(title for title, one in versions if one.program == self.state.view.program)

    def _versions(self) -> str:
        now, versions = self._version(), self.part.versions
        switch = controls.select("Version of the job", "version", {t: t for t in versions}, now)
        sources = {title: view.program.source.split("\n") for title, view in versions.items()}
        own = [
            line for line in sources[now] if not all(line in other for other in sources.values())
        ]
        few = 0 < len(own) <= _MOST_CHANGED_LINES
        return switch + (markup.lines_block(dedent("\n".join(own)).split("\n")) if few else "")
