"""Write-the-job exercises."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import ClassVar

from mrviz.model.limits import MAX_JOB_CHARACTERS, Refusal
from mrviz.teach.exercise import Exercise
from mrviz.teach.exercise_file import exercises, for_students, own_exercises
from mrviz.teach.marking import Mark
from mrviz.teach.right_answer import RightAnswer
from mrviz.ui.compute.requests import Derive, MarkJob, SolveExercise
from mrviz.ui.compute.run import Run
from mrviz.ui.messages import Action
from mrviz.ui.nodes import Node, box, html
from mrviz.ui.pages.page import Arrival, Handler, Page, on_state
from mrviz.ui.parts import controls, editor_pane
from mrviz.ui.parts.answer_table import Comparison, compare, right_answer_table
from mrviz.ui.parts.check_report import check_report
from mrviz.ui.parts.controls import element, link, notice, say
from mrviz.ui.parts.exercise_sheet import input_box, score_table, task
from mrviz.ui.parts.figure import figure
from mrviz.ui.state import course_path, routes
from mrviz.ui.state.addresses import Params, address
from mrviz.ui.state.exercise_input import ExerciseInput
from mrviz.ui.state.run_state import NAVIGATION_ACTIONS, RunState
from mrviz.ui.state.saved_state import SavedState
from mrviz.ui.state.tab import Tab
from mrviz.views import markup
from mrviz.views.view import LAST_STEP, View

_BUTTONS = "Run", "Mark it"
_MOST_LINES, _MOST_FILES = 8, 3
_OWN = "/own"  # among the names of the inputs: the one that the student types


class ExercisesPage(Page):
    path = "exercises"

    def __init__(self, tab: Tab, params: Params, arrival: Arrival) -> None:
        super().__init__(tab)
        self.own, problems = own_exercises()
        sys.stderr.writelines(f"mrviz: {problem}\n" for problem in problems)
        self.problems = list(map(for_students, problems))
        named = {f"built-in-{n}" if n in self.own else n: one for n, one in exercises().items()}
        self.built_in = {name: replace(one, name=name) for name, one in named.items()}
        known, saved = self.own | self.built_in, tab.saved.entries
        name = params.get("exercise") or saved.get(SavedState.EXERCISE, "")
        self.exercise = exercise = known.get(name) or next(iter(known.values()))
        saved[SavedState.EXERCISE] = exercise.name
        self.key = SavedState.exercise_key(exercise.name)
        self.has_run = self.key in saved
        self.state = RunState(tab, exercise.view(saved.get(self.key, exercise.starter)))
        self.state.set_position(params)
        self.awaits_mark = False
        # The number of the last Run or Mark it action. When it changes, the page scrolls to the
        # outcome, even if that is the same as before.
        self.last_press = 0
        self.marked: Mark | None = None
        self.inputs = {"": exercise.example} | {
            test.name: test.input for test in exercise.tests if not test.is_hidden
        }
        self.own_input = ExerciseInput(tab, exercise)
        self.shown: str | None = ""  # which input is in the figure. None for one from the mark
        self.marks_answer: RightAnswer | None = None  # to the input that the last mark showed
        if params.get("input") == "own":
            with suppress(Refusal):  # a mistake in the teacher's file, which `render` names
                self._choose_input(Action("test", _OWN))

    def params(self) -> Params:
        own = {"input": "own"} if self.shown == _OWN else {}
        return {"exercise": self.exercise.name} | own | self.state.position_params(LAST_STEP)

    def _run_or_mark(self, action: Action) -> None:
        if self.shown is None:  # the student is mending the job for the input that it failed on
            self._show(replace(self.state.view, code=action.value))
        else:
            self._show_input(self.shown, action.value)
        self.has_run, self.awaits_mark, self.marked = True, action.name == "check", None
        self.last_press = action.n
        if len(action.value) <= MAX_JOB_CHARACTERS:
            self.tab.saved.entries[self.key] = action.value
        self.tab.results.forget_failures(self.state.view.program)

    def _choose_input(self, action: Action) -> None:
        if action.value in (*self.inputs, _OWN):
            self._show_input(action.value, self.state.view.program.source)

    def _edit_input(self, action: Action) -> None:
        self.own_input.edit(action.target, action.value)
        if self.shown == _OWN:
            self._choose_input(Action("test", _OWN))

    actions: ClassVar[Mapping[str, Handler]] = {
        **on_state(NAVIGATION_ACTIONS),
        "run": _run_or_mark,
        "check": _run_or_mark,
        "test": _choose_input,
        "own-input": _edit_input,
    }

    def _show_input(self, name: str, code: str) -> None:
        given = self.own_input.files() if name == _OWN else self.inputs[name]
        self.shown = name
        self._show(self.exercise.on(given).view(code))

    def _show(self, view: View) -> None:
        now = self.state.view
        self.state.set_view(
            replace(view, step=now.step, call=now.call, round=now.round, lines=now.lines)
        )

    def apply_results(self) -> None:
        """Take the mark. The action does not wait for it, so that a later action can cancel it."""
        if not self.awaits_mark:
            return
        try:
            request = MarkJob(self.exercise, self.state.view.program.source)
            self.marked = marked = self.tab.results.get(request)
            self._show(marked.view)
            views = {n: self.exercise.on(one).view("") for n, one in self.inputs.items()}
            same = (n for n, view in views.items() if view == replace(marked.view, code=""))
            self.shown, self.marks_answer = next(same, None), marked.expected
            if marked.passed:
                self.tab.finished.add(self.key)
        except Refusal as refusal:
            self.state.problems = [f"Your job was not marked. {for_students(str(refusal))}"]
        self.awaits_mark = False

    def render(self) -> list[Node]:
        exercise, state = self.exercise, self.state
        try:
            answers = self.tab.results.get(SolveExercise(exercise))
        except Refusal as refusal:  # a mistake in the teacher's file
            return [html("exercises", *self._lists(), notice(for_students(str(refusal)), "bad"))]
        not_yet = None, "Press Run to watch your job work on this input."
        run, note = state.run() if self.has_run else not_yet
        code = state.view.program.source
        wanted, why_none = self._right_answer(answers)
        compared = None
        if run and not run.summary.failure:
            with suppress(Refusal):  # the figure's place says why
                compared = self.tab.results.get(Derive(compare, run, wanted))
        example = html("example", self._input_switch(), self._example(wanted, why_none, compared))
        picture = box("picture", example, figure(state, run, note))
        has_passed = bool(self.marked and self.marked.passed)
        outcome = self._outcome(run, compared if wanted else None)
        writing = box(
            "writing",
            html("task", task(exercise)),
            editor_pane.code_editor(
                exercise.name, self.key, code, exercise.starter, run, _BUTTONS, has_passed
            ),
            html("console", editor_pane.scrolled_to(self.last_press, *outcome)),
        )
        return [html("exercises", *self._lists()), box("work", picture, writing)]

    def _right_answer(self, answers: dict[str, RightAnswer]) -> tuple[RightAnswer | None, str]:
        """The right answer to the input in the figure, or else None and the reason."""
        if self.shown == _OWN:
            return self.own_input.right_answer()
        return self.marks_answer if self.shown is None else answers[self.shown], ""

    def _lists(self) -> Iterator[str]:
        yield from (notice(problem, "bad") for problem in self.problems)
        if self.own:
            yield controls.row(say("From your teacher"), self._list(self.own, "Homework"))
        yield self._list(self.built_in, "Exercises")

    def _list(self, some: dict[str, Exercise], label: str) -> str:
        links = (
            link(
                f"{n}. {one.title}{' (done)' if f'exercise/{name}' in self.tab.finished else ''}",
                address(self.path, {"exercise": name}),
                "mv-button",
                current=one is self.exercise,
            )
            for n, (name, one) in enumerate(some.items(), 1)
        )
        return element("nav", *links, css="mv-switch", aria_label=label)

    def _outcome(self, run: Run | None, compared: Comparison | None) -> Iterator[str]:
        yield from (notice(problem, "bad") for problem in self.state.problems)
        yield editor_pane.notes(run) if run else ""  # a note often says why the answer is wrong
        if marked := self.marked:
            where = " That input is now in the figure." if self.shown is None else ""
            said = [notice(marked.verdict + where, "good" if marked.passed else "bad")]
            if marked.passed and (onwards := self._way_on()):
                said.append(link(*onwards, "mv-button mv-main"))
            yield controls.row(*said, css="mv-row mv-outcome")
            if marked.passed and self.exercise.name in self.own:
                yield say("To hand this job in, get its file with Save .py.", "mv-note")
            if compared and compared.to_the_call and self.state.view.uploads == marked.view.uploads:
                yield controls.row(compared.to_the_call)
            yield score_table(marked)
            if marked.report:
                yield from check_report(marked.report, marked.view)
        elif compared and compared.fault:
            yield notice(f"Not right yet. {compared.fault}", "warning")
            yield controls.row(compared.to_the_call) if compared.to_the_call else ""
        elif compared:
            yield notice("Right on this input. Press “Mark it” to try the job on others.")
        elif run:
            yield editor_pane.failure(run)
        if run:
            yield editor_pane.printed(run)

    def _way_on(self) -> routes.Link | None:
        """What follows this exercise in its course, or else the next exercise."""
        if item := course_path.after_exercise(self.tab, self.exercise.name):
            return routes.link_to(item)
        if following := dict(pairwise(self.own | self.built_in)).get(self.exercise.name):
            return routes.Link("Next exercise", address(self.path, {"exercise": following}))
        return None

    def _input_switch(self) -> str:
        titles = {name: name or "The example" for name in self.inputs} | {_OWN: "Your own input"}
        return controls.button_row("Input", "test", titles, self.shown)

    def _input_columns(self) -> dict[str, str]:
        """The input and the side files, each by its title."""
        view = replace(self.state.view, code=None)
        if self.shown == _OWN:
            texts = self.own_input.texts() | self.own_input.too_long
            files = {name: input_box(self.exercise, name, text) for name, text in texts.items()}
        else:
            prepared = self.state.prepared(view)[: min(len(view.files), _MOST_FILES)]
            files = {one.file.name: _first_lines(one.file.data) for one in prepared}
        if len(files) == 1:
            files = {"The input": "".join(files.values())}
        return files | {one.name: _first_lines(one.data) for one in view.side or ()}

    def _example(
        self, wanted: RightAnswer | None, why_none: str, compared: Comparison | None
    ) -> str:
        """The input, beside the right answer and what the job wrote."""
        order = "this" if self.exercise.exact else "any"
        title = f"The right answer, in {order} order" if wanted else "The answer"
        table = compared.table if compared else right_answer_table(wanted) if wanted else ""
        said = say(why_none, "mv-note") if why_none else ""
        columns = *self._input_columns().items(), (title, said + table)
        titled = (element("div", markup.heading("", title), inside) for title, inside in columns)
        return controls.row(*titled, css="mv-columns")


def _first_lines(data: bytes) -> str:
    return markup.lines_block(data.decode("utf-8-sig").splitlines(), most=_MOST_LINES)
