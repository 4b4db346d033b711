"""The run of Explore and the editor, where the user also chooses the job and the input."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from mrviz.engine.constants import changed_constants
from mrviz.engine.split import line_count
from mrviz.inputs.upload import TABLE_OPTIONS, is_table_option
from mrviz.jobs import catalog
from mrviz.model.limits import APP, Refusal
from mrviz.model.scenario import Constants, Settings
from mrviz.ui.compute.requests import Derive
from mrviz.ui.compute.run import Run
from mrviz.ui.messages import Action
from mrviz.ui.state import addresses
from mrviz.ui.state.run_state import RunState
from mrviz.ui.state.saved_state import SavedState
from mrviz.views.figure.folding import MOST_LANES
from mrviz.views.loops import opening_round
from mrviz.views.view import LAST_STEP, View, alternative_view, start_view

OWN = "own"  # in the lists of jobs and of inputs: the user's own
FROM_THE_LINK = "link"  # in the list of inputs: the one that came in the link
_GONE = "This browser no longer holds that input. Please bring it again."


@dataclass
class EditableRunState(RunState):
    # The view that a link opened, if it brought an input that the browser has not stored.
    linked: View | None = None
    # What the view's round stands for, so that it can follow when a change gives other rounds.
    # None means that the user chose a round by its number.
    follows: Literal["opening", "last"] | None = field(init=False)
    settled: int | None = None  # the view's round when `settle_round` last saw it

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.view.uploads and not self.view.uploads[0].input_id:
            self.linked = self.view
        view = self.view
        # A link that names a place and no round has always meant that place in the last round.
        has_place = view.step != LAST_STEP or view.call is not None or view.stage
        self.follows, self.settled = "last" if has_place else "opening", view.round
        if view.round is not None:
            run = self.run()[0]
            self.follows = "opening" if run and view.round == self._opening_round(run) else None

    def _opening_round(self, run: Run) -> int | None:
        rounds = run.summary.rounds
        if len(rounds) > 1 and "reduce" not in rounds[-1].steps:  # or else it is the last
            with suppress(Refusal):
                return self.tab.results.get(Derive(opening_round, run))
        return None

    def settle_round(self) -> None:
        """Give the view the round that it follows, which only the run can tell."""
        if self.view.round != self.settled:  # the user has gone to another round
            self.follows = "last" if self.view.round is None else None
        index = self.view.round
        if self.follows and (run := self.run()[0]):
            index = self._opening_round(run)
            if self.follows == "opening" and index != self.view.round:
                self.jump = self.tab.action_number
            elif self.follows == "last" and index is not None:
                # The address names it, since one with no round opens on another.
                index = len(run.summary.rounds) - 1
        self.view, self.settled = replace(self.view, round=index), index

    @property
    def awaits_approval(self) -> bool:
        """Whether there is code from a link that the user has not yet pressed Run on."""
        return not all(map(self.tab.saved.is_approved, self.codes()))

    def codes(self) -> list[str]:
        """The code of this run and of the pinned one, where it is not a built-in job."""
        views = (self.view, self.view.pinned)
        return [view.code for view in views if view and view.code is not None]

    def run(self) -> tuple[Run | None, str]:
        if self.awaits_approval:
            return None, "This link brings a job. Read it, then press Run."
        return super().run()

    def start_new_edit(self) -> None:
        self.tab.saved.start_new_edit(self.view.job)

    def switch_to(self, fresh: View) -> None:
        """Show another job or sample, and keep what the user was looking at."""
        now = self.view
        if fresh.program != now.program:
            self.follows, self.settled = "opening", None
            self.jump = self.jump if now.round is None else self.tab.action_number
        self.set_view(
            replace(
                fresh,
                cluster=fresh.cluster or now.cluster,
                step=now.step,
                call=now.call,
                round=now.round if fresh.program == now.program else None,
                time=now.time,
                watch=now.watch,
                show=now.show,
                beside=now.beside,
                pinned=now.pinned,
                find="",
                stage=now.stage,
            )
        )

    def set_input(self, view: View) -> None:
        """Show a view with a new input. If a sample's splits would cut it too fine, make three."""
        with suppress(Refusal):
            data = [item.file.data for item in self.prepared(view)[: len(view.files)]]
            size, lines = view.settings.split_size, view.settings.split_lines
            amount = sum(map(len, data)) if size else sum(map(line_count, data))
            if (each := size or lines) and amount > MOST_LANES * each:
                option = "split-size" if size else "split-lines"
                view = view.with_settings({option: -(-amount // 3)})
        self.set_view(view)

    def save(self) -> None:
        """Store what a visit to another page, job or sample must not lose."""
        view, saved = self.view, self.tab.saved
        addresses.save_long_job(view, saved)
        saved.set_params(SavedState.LAST_VIEW, addresses.params_of(view)[0])
        if view.code is not None and saved.is_approved(view.code):
            saved.set_params(SavedState.OWN_JOB, addresses.params_of(view.as_pinned())[0])
        if view.uploads and (input_id := view.uploads[0].input_id):
            sizes = {
                "split-size": view.settings.split_size,
                "split-lines": view.settings.split_lines,
            }
            splits = {name: str(size) for name, size in sizes.items() if size} or {"splits": "file"}
            saved.set_params(SavedState.choices_key(input_id), dict(view.columns) | splits)


def _with_splits(settings: Settings, other: Settings) -> Settings:
    return replace(settings, split_size=other.split_size, split_lines=other.split_lines)


def _with_input(view: View, other: View) -> View:
    """`view` with the other's input, the choices that read it, and the splits that suit it."""
    settings = _with_splits(view.settings, other.settings)
    return replace(view, uploads=other.uploads, columns=other.columns, settings=settings)


def _choose_job(state: EditableRunState, action: Action) -> None:
    saved = state.tab.saved
    if action.value == OWN and SavedState.OWN_JOB in saved.entries:
        fresh = addresses.view_at(saved.params(SavedState.OWN_JOB), state.tab)[0]
    elif action.value in catalog.built_ins():
        fresh = start_view(action.value)
    else:
        return
    state.switch_to(_with_input(fresh, state.view) if state.view.uploads else fresh)
    state.start_new_edit()


def choose_sample(state: EditableRunState, action: Action) -> None:
    """Take an entry of the list of inputs: a sample, the link's input or a stored input."""
    view = state.view
    if action.value in catalog.built_in(view.job).samples:
        fresh = replace(start_view(view.job, action.value), code=view.code, side=view.side)
        state.switch_to(fresh.with_constants(view.settings.constants))
    elif action.value == FROM_THE_LINK and state.linked:
        state.set_view(_with_input(view, state.linked))
    elif action.value in state.tab.input_titles:
        _use_stored_input(state, action)


def _use_stored_input(state: EditableRunState, action: Action) -> None:
    """Use the input with this id. The action `text` brings an edit of the present input."""
    now, is_edit = state.view, action.kind == "text"
    files = state.tab.stored_input(action.value) if action.value else ()
    if action.value and not files:
        state.problems = [_GONE]
    elif action.target == "side":
        state.edit_view(side=files if files or now.base.side else None)
    elif choices := state.tab.saved.params(SavedState.choices_key(action.value)):
        columns = tuple((name, text) for name, text in choices.items() if is_table_option(name))
        view = replace(now, uploads=files, columns=columns)
        with suppress(Refusal):
            view = view.with_settings({n: v for n, v in choices.items() if not is_table_option(n)})
        state.set_view(view)
    elif is_edit:
        state.set_input(replace(now, uploads=files))
    else:
        # The splits of an earlier input of the user's own were chosen for that input.
        settings = _with_splits(now.settings, now.base.settings) if now.uploads else now.settings
        state.set_input(replace(now, uploads=files, columns=(), settings=settings))


def _refuse_large_file(state: EditableRunState, action: Action) -> None:
    state.problems = [str(APP.too_large(action.value[:100]))]


def _set_table_option(state: EditableRunState, action: Action) -> None:
    if not is_table_option(action.name):
        return
    choices = dict(state.view.columns)
    if action.kind == "sheet":  # another sheet has other columns
        choices = {n: text for n, text in choices.items() if n.partition(".")[2] != action.target}
    choices[action.name] = action.value
    state.set_input(replace(state.view, columns=tuple(choices.items())))


def _as_job(view: View, text: str) -> tuple[str | None, Constants]:
    """Read the editor's text as a view's code and constants.

    A built-in job in which only constants were changed is still that job.
    """
    built_in = view.base.job
    if (constants := changed_constants(built_in.source, text)) is not None:
        with suppress(Refusal):  # a value that is out of its range runs as the user's own code
            return None, catalog.checked_constants(built_in, constants)
    return text, ()


def run_code(state: EditableRunState, action: Action) -> None:
    view, base = state.view, state.view.base
    code, constants = _as_job(view, action.value)
    # A sample may turn its job's combiner off. That says nothing about a job of the user's own.
    is_first_run = code is not None and view.code is None
    if is_first_run and view.settings.combiner == base.settings.combiner:
        view = view.with_settings({"combiner": "job"})
    state.set_view(replace(view, code=code).with_constants(constants))
    for approved in state.codes():
        state.tab.saved.approve(approved)
    state.tab.results.forget_failures(state.view.program_as_set)


def _use_example_scripts(state: EditableRunState, action: Action) -> None:
    run_code(state, Action("run", catalog.example_scripts()))
    state.start_new_edit()


def _pin(state: EditableRunState, action: Action) -> None:
    view = state.view
    # The figure alone has no room to compare. With a cluster, no choice would mean the timeline.
    show = ("both" if view.cluster else None) if view.show == "figure" else view.show
    state.edit_view(pinned=view.as_pinned() if action.value == "on" else None, show=show)


def _pin_alternative_job(state: EditableRunState, action: Action) -> None:
    if other := alternative_view(state.view):
        state.edit_view(pinned=replace(other, cluster=state.view.cluster), show="both")


def _swap_runs(state: EditableRunState, action: Action) -> None:
    if pinned := (view := state.view).pinned:
        state.switch_to(pinned)
        state.edit_view(pinned=view.as_pinned())
        if view.program != pinned.program:
            state.start_new_edit()


def _remove_cluster(state: EditableRunState, action: Action) -> None:
    show = None if state.view.show == "cluster" else state.view.show
    state.jump_to(replace(state.view, cluster=None, time=None, watch="", show=show))


EDITING_ACTIONS: dict[str, Callable[[EditableRunState, Action], None]] = {
    "job": _choose_job,
    "input": _use_stored_input,
    "text": _use_stored_input,
    "too-large": _refuse_large_file,
    **dict.fromkeys(TABLE_OPTIONS, _set_table_option),
    "scripts": _use_example_scripts,
    "pin": _pin,
    "alternative": _pin_alternative_job,
    "swap": _swap_runs,
    "no-cluster": _remove_cluster,
}
