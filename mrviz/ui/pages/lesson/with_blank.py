"""A part of a lesson whose goal is reached by typing the lines that its job lacks."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import ClassVar

from mrviz.model.limits import Refusal
from mrviz.model.trace import Trace
from mrviz.teach.blank import MOST_CHARACTERS
from mrviz.teach.lesson import Part, TypedGoal, typed_closing_text
from mrviz.teach.right_answer import RightAnswer
from mrviz.ui.compute.requests import Derive
from mrviz.ui.messages import Action
from mrviz.ui.pages.lesson.base import Position, paragraph
from mrviz.ui.pages.lesson.with_run import RunPage
from mrviz.ui.pages.page import Handler
from mrviz.ui.parts import controls, editor_pane
from mrviz.ui.parts.controls import element, notice, say
from mrviz.ui.state.saved_state import SavedState, digest
from mrviz.ui.state.tab import Tab
from mrviz.views import markup
from mrviz.views.code import Snippet, source_lines

_MOST_LINES = 6  # of each answer that is shown
_TOO_LONG = f"The blank holds at most {MOST_CHARACTERS:,} characters, so this was not run."


class BlankPage(RunPage):
    """The typed lines are in the browser's storage and never in the address.

    So a link to a lesson cannot bring a stranger's code.
    """

    def __init__(self, tab: Tab, position: Position, part: Part, goal: TypedGoal) -> None:
        super().__init__(tab, position, part)
        self.goal = goal
        self.typed = goal.start  # the lines that the figure runs
        self.shows_solution = False  # whether they are the solution's, and not the student's
        self.has_run = False  # whether the student has pressed Run on this page

    def usual_show(self) -> str | None:
        # The blank shows the job's code, but not another system's listing.
        return "figure" if self.trying and not self.part.view.beside else super().usual_show()

    def show_phase(self, is_going_back: bool) -> None:
        super().show_phase(is_going_back)
        self.shows_solution = False
        if self.trying or (is_going_back and self.answer is not None):
            self.state.edit_view(show=self.usual_show())
        if self.trying:
            self._run(self.tab.saved.entries.get(SavedState.typed_key(self.key), self.goal.start))

    def show_solution(self) -> None:
        super().show_solution()
        self.shows_solution = True

    def _run(self, typed: str) -> None:
        goal, state = self.goal, self.state
        self.typed, self.shows_solution = typed, False
        code = goal.opening.code if typed == goal.start else goal.blank.filled(typed)
        state.jump_to(replace(state.view, code=code, step=self.part.reveal, call=None, round=None))

    def _take_lines(self, action: Action) -> None:
        if not self.trying:
            return
        self.has_run = True
        if len(action.value) > MOST_CHARACTERS:
            self.state.problems = [_TOO_LONG]
            return
        self.tab.saved.entries[SavedState.typed_key(self.key)] = action.value
        self._run(action.value)
        self.tab.results.forget_failures(self.state.view.program)

    actions: ClassVar[Mapping[str, Handler]] = {**RunPage.actions, "blank": _take_lines}

    def check_goal(self) -> str | None:
        goal = self.goal
        if run := self.state.run()[0]:
            with suppress(Refusal):  # the figure shows the reason
                return self.tab.results.get(Derive(typed_closing_text, run, goal.wanted, goal.done))
        return None

    def goal_controls(self) -> Iterator[str]:
        yield self._form()
        yield from (notice(problem, "bad") for problem in self.state.problems)
        if self.shows_solution:
            solved = markup.lines_block(self.goal.solved.split("\n"))
            yield controls.row(
                say("The figure now runs this:", "mv-note"), solved, css="mv-outcomes"
            )

    def _form(self) -> str:
        """The function around the blank, with a text box in the blank's place."""
        blank = self.goal.blank
        (above, below), first = blank.function_around(), len(blank.above) + 1
        end = first + len(blank.lines_in(self.typed))
        box = element(
            "textarea",
            "\n" + escape(self.typed),  # HTML drops one newline at the start
            id=f"mv-blank-{digest(self.key)}",
            rows=max(text.count("\n") + 1 for text in (self.typed, self.goal.solved)),
            wrap="off",
            placeholder="Type here",
            aria_label=f"Your code, from line {first}",
            spellcheck="false",
            autocapitalize="off",
            autocorrect="off",
            style=f"margin-left: {len(blank.indentation.expandtabs(4))}ch",
        )
        code = (
            markup.code(Snippet("", tuple(enumerate(above, first - len(above))))),
            controls.row(
                markup.tag("i", "\n".join(map(str, range(first, end)))), box, css="mv-typed"
            ),
            markup.code(Snippet("", tuple(enumerate(below, end)))),
        )
        run = element(
            "button", "Run", css="mv-button" + (" mv-main" if self.closing_text is None else "")
        )
        return element("form", controls.row(*code, css="mv-blank"), run, data_do="blank")

    def goal_status(self) -> str:
        run, said = self.state.run()[0], []
        if run and run.summary.failure:
            said += [editor_pane.failure(run), self._line_outside(run.summary.failure.line)]
        elif run:
            with suppress(Refusal):
                said.append(self.tab.results.get(Derive(_beside_goal, run, self.goal.wanted)))
            if self.has_run:
                said.insert(0, say("Not there yet.", "mv-note"))
        said += [editor_pane.notes(run), editor_pane.printed(run)] if run else []
        if self.goal.hint:
            hint = element("summary", "A hint"), paragraph(self.goal.hint)
            said.append(element("details", *hint, css="mv-aside"))
        return controls.row(*said, css="mv-outcomes")

    def _line_outside(self, number: int | None) -> str:
        """A line of the job, unless it is in the function that is shown around the blank."""
        blank, lines = self.goal.blank, source_lines(self.state.view.program.source)
        above, below = blank.function_around()
        first, last = len(blank.above) - len(above) + 1, len(lines) - len(blank.below) + len(below)
        if number is None or first <= number <= last or number > len(lines):
            return ""
        return markup.code(Snippet("", ((number, lines[number - 1]),)), number)


def _beside_goal(trace: Trace, wanted: RightAnswer) -> str:
    """The lines that the goal asks for, beside those that the job wrote."""
    got = wanted.lines_of(trace)
    columns = {
        "It should write": markup.lines_block(wanted.lines, most=_MOST_LINES),
        "It writes now": markup.lines_block(got, wanted.differences(got)[1], _MOST_LINES),
    }
    titled = (element("div", markup.heading("", title), lines) for title, lines in columns.items())
    return controls.row(*titled, css="mv-columns")
