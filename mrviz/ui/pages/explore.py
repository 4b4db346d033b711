"""Explore and the editor. They are two arrangements of one run, under one bar of settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from mrviz.jobs import catalog
from mrviz.model.cluster import Cluster
from mrviz.ui.compute import functions
from mrviz.ui.compute.requests import Derive
from mrviz.ui.compute.run import Run
from mrviz.ui.messages import Action
from mrviz.ui.nodes import Download, Node, box, html
from mrviz.ui.pages.page import Arrival, Handler, Page, on_state
from mrviz.ui.parts import comparison, controls, editor_pane, own_input, stage_tables
from mrviz.ui.parts.embed_offer import embed_offer
from mrviz.ui.parts.figure import figure
from mrviz.ui.parts.settings_bar import settings_bar
from mrviz.ui.state import addresses, editable_run
from mrviz.ui.state.addresses import POSITION_PARAMS, Params
from mrviz.ui.state.editable_run import EDITING_ACTIONS, OWN, EditableRunState
from mrviz.ui.state.run_state import NAVIGATION_ACTIONS, SETTING_ACTIONS
from mrviz.ui.state.saved_state import SavedState
from mrviz.ui.state.tab import Tab
from mrviz.views.steps import WELCOME
from mrviz.views.view import DEFAULT_JOB, View, alternative_view
from mrviz.views.words import listed

_SHOWS = {
    "figure": "Figure",
    "both": "Figure and chart",
    "tables": "Tables",
    "code": "Code",
    "cluster": "Cluster",
}
_SHOWS_BESIDE_THE_EDITOR = {"figure": "Figure", "tables": "Tables and charts"}
_PURPOSE = (
    "MapReduce is for data that is too big for one machine: many machines each work on a piece, "
    "and their results are brought together."
)
_FIRST_LESSON = "course?lesson=why"
_FIRST_CLUSTER = Cluster(machines=3, replicas=2)


class ExplorePage(Page):
    def __init__(self, tab: Tab, params: Params, arrival: Arrival, path: str = "") -> None:
        super().__init__(tab)
        pane = params.pop("pane", "")
        self.path, self.pane = path, pane if pane in editor_pane.PANES else "job"
        names_a_job = bool(params) and arrival is not Arrival.RETURN
        if not params and (arrival is Arrival.CLICK or path == "edit"):
            params = tab.saved.params(SavedState.LAST_VIEW)
        self.state = EditableRunState(tab, *addresses.view_at(params, tab))
        self.checked: View | None = None  # the run for which the user pressed Check
        self.last_press = 0  # the number of the latest Run or Check, which scrolls to its outcome
        self.offers_embed = False
        if names_a_job:
            self.state.start_new_edit()

    def _open_pane(self, action: Action) -> None:
        self.pane = action.value if action.value in editor_pane.PANES else "job"
        self.path = "edit" if self.pane == "input" else self.path

    def _choose_input(self, action: Action) -> None:
        if action.value == OWN:
            self.path, self.pane = "edit", "input"
        else:
            editable_run.choose_sample(self.state, action)

    def _run_or_check(self, action: Action) -> None:
        editable_run.run_code(self.state, action)
        self.checked = self.state.view.as_pinned() if action.name == "check" else None
        self.last_press = action.n

    def _offer_embed(self, action: Action) -> None:
        self.offers_embed = action.value == "on"

    actions: ClassVar[Mapping[str, Handler]] = {
        **on_state(NAVIGATION_ACTIONS),
        **on_state(SETTING_ACTIONS),
        **on_state(EDITING_ACTIONS),
        "pane": _open_pane,
        "sample": _choose_input,
        "embed": _offer_embed,
        "run": _run_or_check,
        "check": _run_or_check,
    }

    def after_action(self) -> None:
        state = self.state
        if state.awaits_approval:
            self.path = "edit"
        if state.view.show == "cluster" and not state.view.cluster:
            state.view = replace(state.view, cluster=_FIRST_CLUSTER)
        state.save()

    def apply_results(self) -> None:
        self.state.settle_round()

    def come_back_from(self, previous: Page) -> None:
        """Back undoes a change of setting, and leaves the figure at its step."""
        if not isinstance(previous, ExplorePage):
            return
        state, before = self.state, previous.state.view
        state.linked = state.linked or previous.state.linked
        if state.view.program == before.program:
            state.follows, state.settled = previous.state.follows, before.round
            state.view = replace(
                state.view,
                step=before.step,
                call=before.call,
                lines=before.lines,
                round=before.round,
                stage=before.stage,
            )

    def params(self) -> Params:
        pane = {"pane": self.pane} if self.path == "edit" and self.pane != "job" else {}
        return addresses.params_of(self.state.view)[0] | pane

    @property
    def shows(self) -> str:
        view = self.state.view
        usual = "both" if self.tab.is_large or view.pinned else "figure"
        chosen = view.show or ("cluster" if view.cluster else usual)
        return chosen if chosen in self._show_titles() else "figure"

    def _show_titles(self) -> dict[str, str]:
        return _SHOWS_BESIDE_THE_EDITOR if self.path == "edit" else _SHOWS

    def view_switch(self) -> str:
        return controls.button_row("Show", "show", self._show_titles(), self.shows)

    def render(self) -> list[Node]:
        state, shows = self.state, self.shows
        run, note = state.run()
        drawn = figure(
            state,
            run,
            note,
            shows,
            welcome="" if self.path else WELCOME,
            shows_settings=True,
            can_assign_keys=True,
            offers_listings=state.view.code is None,
            allowed_faults=("kill", "slow"),
        )
        tables = stage_tables.in_two_columns(state, run) if run and shows == "tables" else None
        bar = settings_bar(state, shows == "cluster")
        return [
            box("settings", bar, html("embed", self._embed_button()), self._export(run)),
            html("notices", self._purpose(), *self._notices(run)),
            box("work", box("picture", drawn, tables), self._beside_the_figure(run)),
        ]

    def _beside_the_figure(self, run: Run | None) -> Node | None:
        state = self.state
        if self.path == "edit":
            is_checked = self.checked == state.view.as_pinned()
            return editor_pane.editor_pane(state, run, self.pane, is_checked, self.last_press)
        if run and self.shows == "cluster" and not run.summary.failure:
            column = stage_tables.of_the_cluster(state, run)
        elif run and self.shows == "both":
            column = stage_tables.in_one_column(state, run)
        else:
            return None
        return box("side", *comparison.side_by_side(state, run), *column)

    def _purpose(self) -> str:
        """What MapReduce is for. It stays while a newcomer steps, so the figure keeps its size."""
        chosen = {name: v for name, v in self.params().items() if name not in POSITION_PARAMS}
        if self.path or chosen != {"job": DEFAULT_JOB}:
            return ""
        start = controls.link("Start the first lesson", _FIRST_LESSON, "mv-button mv-small")
        return controls.row(controls.say(_PURPOSE), start, css="mv-row mv-purpose")

    def _notices(self, run: Run | None) -> list[str]:
        state, view, said = self.state, self.state.view, []
        if self.path != "edit" or self.pane != "input":
            said += own_input.reminders(state)
        if self.path != "edit" and not view.pinned and (other := alternative_view(view)):
            title = catalog.title_of(other.program)
            said.append(controls.say(f"{title} gets the same answer in another way.", "mv-note"))
            said.append(controls.button("Compare the two", "alternative", css="mv-small"))
        if left_out := addresses.params_of(view)[1]:
            text = (
                f"A link is too short to carry your {listed(left_out)} to another browser. "
                "To share this run, use Export."
            )
            said.append(controls.say(text, "mv-note"))
        problems = [controls.notice(problem, "bad") for problem in state.problems]
        problems += [editor_pane.notes(run)] if run and self.path != "edit" else []
        pinned = comparison.summary(state, run) if run else ""
        offer = embed_offer(state, self.shows == "cluster") if self.offers_embed else ""
        outcome = controls.row(*said, css="mv-row mv-outcome") if said else ""
        return [offer, *problems, outcome, pinned]

    def _embed_button(self) -> str:
        value, is_open = ("off", "true") if self.offers_embed else ("on", "false")
        about = "Put this figure in slides or a course page."
        return controls.button("Embed", "embed", value, title=about, aria_expanded=is_open)

    def _export(self, run: Run | None) -> Download:
        """The exported page shows the timeline only if this page does."""
        view = self.state.view
        cluster = view.cluster if self.shows == "cluster" else None
        shown = replace(view, uploads=(), side=None, pinned=None, cluster=cluster)
        request = Derive(functions.exported_page, run, shown) if run else None
        about = "Save the moving figure as one HTML file that plays with no network."
        return Download("export", "Export", f"{view.job}.html", request, about)
