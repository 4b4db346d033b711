"""The run that a page shows, and the actions that move through it or change its settings.

An action's handler may be called again if it raises ResultNeeded or InputNeeded. So a handler asks
for all that it needs before it changes anything.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from mrviz.engine.split import line_count
from mrviz.inputs.upload import Prepared
from mrviz.links import time_in
from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.call_id import CallId
from mrviz.model.limits import MAX_REDUCERS, Refusal
from mrviz.model.scenario import Scenario, Settings
from mrviz.ui.compute.requests import PrepareFiles, RunJob
from mrviz.ui.compute.run import Run
from mrviz.ui.messages import Action
from mrviz.ui.state.addresses import Params, params_in, whole_number
from mrviz.ui.state.tab import Tab
from mrviz.views.cluster.tables import TABLES
from mrviz.views.fitting import fitted
from mrviz.views.steps import STAGES, STEPS
from mrviz.views.view import SHOWS, SYSTEMS, View
from mrviz.views.words import listed


@dataclass
class RunState:
    tab: Tab
    view: View
    problems: list[str] = field(default_factory=list)  # messages about the last change
    unfitted: tuple[Settings, ...] = ()  # settings that run as they are, even if they fail
    jump: int = field(init=False)  # the number of the last action that moved the figure from here
    play_to: str | None = None  # the step that the figure plays on to after that jump
    refused: dict[str, str] = field(default_factory=dict)  # text that stays in its box to be mended
    table_pages: dict[str, int] = field(default_factory=dict)  # from 1, by the table's name
    shows_downloads: bool = False

    def __post_init__(self) -> None:
        self.jump = self.tab.action_number

    def prepared(self, view: View) -> tuple[Prepared, ...]:
        """A view's input and then its side files, as the job reads them. May raise Refusal."""
        if not view.uploads and view.side is None:
            return view.prepared
        request = PrepareFiles(view.table, view.files, view.side_files, view.columns)
        return self.tab.results.get(request)

    def scenario_of(self, view: View) -> tuple[Scenario, str]:
        """What runs for a view, and a note on any setting that was changed to make it fit."""
        scenario = view.scenario_on(self.prepared(view))
        if view.settings in self.unfitted:
            return scenario, ""
        settings, note = fitted(view.settings)
        return replace(scenario, settings=settings), note

    def run(self) -> tuple[Run | None, str]:
        """The run and a note on it, or else None and the reason why there is no run."""
        try:
            scenario, note = self.scenario_of(self.view)
            return self.tab.results.get(RunJob(scenario)), note
        except Refusal as refusal:
            return None, str(refusal)

    def set_view(self, view: View) -> None:
        """Show another run. The figure stays at its step."""
        self.view, self.problems, self.refused, self.table_pages = view, [], {}, {}

    def edit_view(self, **changes: Any) -> None:
        self.set_view(replace(self.view, **changes))

    def jump_to(self, view: View, play_to: str | None = None) -> None:
        """Show another run, and move the figure to that view's step."""
        self.set_view(view)
        self.jump, self.play_to = self.tab.action_number, play_to

    def set_position(self, params: Params) -> None:
        """Go to the step, the call, the round, the time and the table that the parameters name."""
        view = self.view
        if (step := params.get("step", view.step)) in STEPS:
            call, round = (whole_number(params.get(name)) for name in ("call", "round"))
            watch = params.get("watch", view.watch)
            self.view = replace(
                view,
                step=step,
                call=call - 1 if call else None,
                round=(round - 1 if round else None) if "round" in params else view.round,
                time=time_in(params["time"]) if "time" in params else view.time,
                watch=watch if watch in TABLES else "",
                stage=None,
                lines=str(CallId.parse(params.get("lines", "")) or ""),
            )

    def position_params(
        self,
        first_step: str,
        first_round: int | None = None,
        first_time: float | None = None,
        first_watch: str = "",
    ) -> Params:
        """The figure's position as URL parameters, where it differs from the page's first."""
        view = self.view
        params = {} if view.step == first_step else {"step": view.step}
        if view.call is not None:
            params["call"] = str(view.call + 1)
        if view.lines:
            params["lines"] = view.lines
        if view.round != first_round:
            params["round"] = "last" if view.round is None else str(view.round + 1)
        if view.time != first_time:
            params["time"] = "end" if view.time is None else f"{view.time:.12g}"
        if view.watch != first_watch:
            params["watch"] = view.watch or "none"
        return params

    def apply_settings(self, given: Mapping[str, object]) -> None:
        """Change settings by their options' names. A value that is refused stays in its box."""
        before = self.view.cluster
        try:
            self.set_view(self.view.with_settings(given))
        except Refusal as refusal:
            self.problems = [str(refusal)]
            self.refused = {name: str(value) for name, value in given.items()}
        if before and (after := self.view.cluster) and after.machines < before.machines:
            troubled = {name for name, _ in (*before.kill, *before.slow)}
            if gone := sorted(troubled - {name for name, _ in (*after.kill, *after.slow)}):
                self.problems = [
                    f"The cluster no longer has {listed(gone)}, so what you set to slow down or "
                    "die there is removed. To undo that, use your browser's Back button."
                ]


def _move(state: RunState, action: Action) -> None:
    state.set_position(params_in(action.value))


def _open_call(state: RunState, action: Action) -> None:
    """Move the figure to the call that the value names, with Line by line open."""
    if call := CallId.parse(action.value):
        view = state.view
        show = "figure" if view.show in ("tables", "cluster") or view.cluster else view.show
        view = replace(view, step=call.step, round=call.round, call=None, stage=None)
        state.view = replace(view, lines=str(call), show=show)
        state.jump, state.play_to = state.tab.action_number, None


def _show(state: RunState, action: Action) -> None:
    if action.value in SHOWS:
        state.view = replace(state.view, show=action.value)


def _put_beside(state: RunState, action: Action) -> None:
    state.view = replace(state.view, beside=action.value if action.value in SYSTEMS else "")


def _open_stage(state: RunState, action: Action) -> None:
    # A link with a stage and no `show` opens on the tables, so this also says what is shown now.
    stage = action.value if action.value in STAGES else None
    state.view = replace(state.view, stage=stage, show=state.view.show or "both")


def _find(state: RunState, action: Action) -> None:
    state.view, state.table_pages = replace(state.view, find=action.value.strip()[:200]), {}


def _turn_page(state: RunState, action: Action) -> None:
    state.table_pages[action.target] = whole_number(action.value) or 1


def _toggle_downloads(state: RunState, action: Action) -> None:
    state.shows_downloads = action.value == "on"


def _set_option(state: RunState, action: Action) -> None:
    is_unlimited = (action.name, action.value) == ("spill-every", "0")
    state.apply_settings({action.name: "never" if is_unlimited else action.value})


def _set_constant(state: RunState, action: Action) -> None:
    """Change the constant that the action names, as `set.K` does."""
    state.apply_settings({action.target or "set": action.value})


def _step_reducers(state: RunState, action: Action) -> None:
    wanted = state.view.settings.reducers + (-1 if action.value.startswith("-") else 1)
    state.apply_settings({"reducers": max(0, min(wanted, MAX_REDUCERS))})


def _switch_combiner(state: RunState, action: Action) -> None:
    if run := state.run()[0]:
        is_on = action.value == "on"
        state.apply_settings({"combiner": run.summary.combiner_when_on if is_on else "none"})


def _assign_key(state: RunState, action: Action) -> None:
    """Send one more key to a reducer. The value is `KEY:N`, as in the option `assign`."""
    key, _, reducer = action.value.rpartition(":")
    assigned = dict(state.view.settings.assign) | {key: whole_number(reducer) or 0}
    state.apply_settings({"assign": options.BY_NAME["assign"].show(assigned.items())})


def _choose_splits(state: RunState, action: Action) -> None:
    """Split by lines or by bytes. A new way starts at about three splits, whatever the input."""
    if action.value not in ("split-size", "split-lines"):
        _set_option(state, action)
        return
    data = b""
    with suppress(Refusal):
        data = max((file.data for file in state.scenario_of(state.view)[0].files), key=len)
    amount = len(data) if action.value == "split-size" else line_count(data)
    state.apply_settings({action.value: max(1, -(-amount // 3))})


def _inject_fault(state: RunState, action: Action) -> None:
    """Kill or slow one machine, as in `B@15` or `A:4`. Its name alone makes it well again."""
    if cluster := state.view.cluster:
        option, machine = machines.BY_NAME[action.name.removesuffix("-one")], action.value[:1]
        others = [one for one in getattr(cluster, option.field) if one[0] != machine]
        fault = action.value if action.value != machine else ""
        state.apply_settings({option.name: f"{option.show(others)},{fault}"})


# These leave the run as it is, so a message about the run outlasts them.
NAVIGATION_ACTIONS: dict[str, Callable[[RunState, Action], None]] = {
    "position": _move,
    "lines": _open_call,
    "show": _show,
    "beside": _put_beside,
    "stage": _open_stage,
    "find": _find,
    "page": _turn_page,
    "downloads": _toggle_downloads,
}
SETTING_ACTIONS: dict[str, Callable[[RunState, Action], None]] = {
    **dict.fromkeys((*options.NAMES, *machines.BY_NAME), _set_option),
    "set": _set_constant,
    "splits": _choose_splits,
    "reducers-by": _step_reducers,
    "combiner-switch": _switch_combiner,
    "send": _assign_key,
    "kill-one": _inject_fault,
    "slow-one": _inject_fault,
}
