"""What every part of a lesson has: its three phases, its words, and the ways back and on."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

from mrviz.teach.lesson import Lesson
from mrviz.ui.messages import Action
from mrviz.ui.nodes import Box, Node, box, html
from mrviz.ui.pages.page import Handler, Page
from mrviz.ui.parts import controls
from mrviz.ui.parts.controls import button, element, link, prose, say
from mrviz.ui.state.addresses import Params, address, whole_number
from mrviz.ui.state.course_path import lesson_params, part_key
from mrviz.ui.state.routes import Link, Route
from mrviz.ui.state.saved_state import SavedState
from mrviz.ui.state.tab import Tab
from mrviz.views import markup

_SHOWN = 0  # the answer of a student who asked to be shown it


class Position(NamedTuple):
    lesson: Lesson
    part: int  # its index
    route: Route


def paragraph(text: str, css: str = "mv-text") -> str:
    return element("p", prose(text), css=css)


def _verdict(text: str, kind: str) -> str:
    role = "alert" if kind == "bad" else "status"
    return element("p", prose(text), css=f"mv-notice mv-{kind}", role=role)


class LessonPage(Page):
    """A part has three phases: its question, its answer, and its goal."""

    path = "course"

    def __init__(self, tab: Tab, position: Position) -> None:
        super().__init__(tab)
        self.lesson, self.index, self.route = position
        part = self.lesson.parts[self.index]
        self.intro, self.question, self.goal_text = part.intro, part.question, part.goal.text
        self.key = part_key(self.lesson, self.index)
        tab.saved.entries[SavedState.lesson_key(self.lesson.name)] = str(self.index)
        tab.saved.entries[SavedState.LAST_LESSON] = self.lesson.name
        self.answer: int | None = None  # a choice's number, from 1
        self.trying = False  # whether the student is at the goal
        self.closing_text: str | None = None  # what to say, if the goal is reached

    @abstractmethod
    def show_phase(self, is_going_back: bool) -> None:
        """Bring the picture to the phase that has just begun."""

    @abstractmethod
    def show_solution(self) -> None:
        """Reach the goal for the student."""

    @abstractmethod
    def check_goal(self) -> str | None:
        """Return the goal's closing text if it is reached."""

    @abstractmethod
    def goal_controls(self) -> Iterator[str]:
        """The HTML with which the student works at the goal."""

    @abstractmethod
    def goal_status(self) -> str:
        """What to say while the goal is not reached."""

    @abstractmethod
    def picture(self) -> Box:
        """The box "picture", which holds the figure."""

    def beside_the_picture(self) -> Node | None:
        return None

    def other_links(self) -> list[str]:
        """More links, for the row at the foot of the goal."""
        return []

    def restore(self, params: Params) -> None:
        """Go to the phase that the parameters name."""
        self._answer(Action("answer", params.get("answer", "")))
        if "trying" in params:
            self._start_goal(Action("try"))

    def params(self) -> Params:
        answer = {} if self.answer is None else {"answer": str(self.answer)}
        return self._params_of(self.index) | answer | ({"trying": "1"} if self.trying else {})

    def _params_of(self, part: int) -> Params:
        return lesson_params(self.lesson.name, part) | self.route.kept

    def _answer(self, action: Action) -> None:
        choice = whole_number(action.value)
        if self.answer is None and choice in range(len(self.question.choices) + 1):
            self.answer = choice
            self.show_phase(False)

    def _start_goal(self, action: Action) -> None:
        if self.answer is not None and not self.trying:
            self.trying = True
            self.show_phase(False)

    def _solve(self, action: Action) -> None:
        if self.trying:
            self.show_solution()

    def _go_back(self, action: Action) -> None:
        """Return to the phase before, for a teacher whose clicker went one too far."""
        self.answer, self.trying = self.answer if self.trying else None, False
        self.show_phase(True)

    actions: ClassVar[Mapping[str, Handler]] = {
        "answer": _answer,
        "try": _start_goal,
        "solve": _solve,
        "back": _go_back,
    }

    def apply_results(self) -> None:
        self.closing_text = self.check_goal() if self.trying else None
        if self.closing_text is not None:
            self.tab.finished.add(self.key)

    def render(self) -> list[Node]:
        answered = self.answer is not None
        words = self._goal() if self.trying else self._verdicts() if answered else self._ask()
        phase = f"{self.key} {answered} {self.trying}"
        parts = len(self.lesson.parts)
        place = self.route.label + (f", part {self.index + 1} of {parts}" if parts > 1 else "")
        title = controls.title_group(place, self.lesson.title)
        ask = element("div", title, *words, css="mv-stack", data_reveal=phase, data_block="start")
        after = html("after", controls.row(*self._afterwards(), css="mv-stack"))
        return [box("guided", html("ask", ask), self.picture(), after, self.beside_the_picture())]

    def _steps(self) -> str:
        if len(self.intro) == 1:
            return paragraph(self.intro[0])
        return element("ol", *(element("li", prose(step)) for step in self.intro), css="mv-steps")

    def _ask(self) -> Iterator[str]:
        yield self._steps()
        yield paragraph(self.question.ask, "mv-ask")
        choices = (button(one.text, "answer", n) for n, one in enumerate(self.question.choices, 1))
        reveal = button("Show the answer", "answer", _SHOWN, "mv-reveal", data_clicker="")
        yield controls.row(*choices, reveal, css="mv-choices")

    def _verdicts(self) -> Iterator[str]:
        choices = self.question.choices
        right = next(choice for choice in choices if choice.right)
        chosen = choices[self.answer - 1] if self.answer else right
        said = [] if chosen.right else [_verdict(f"You chose: {chosen.text}. {chosen.why}", "bad")]
        lead = "Right" if self.answer and chosen.right else "The answer"
        why = right.why if chosen.right else ""
        # Present keeps the choices in view, with the right one marked, so it needs only reasons.
        said.append(_verdict(f"{lead}: {right.text}. {why}", "good" if why else "good mv-aside"))
        marked = (
            markup.tag("span", f"The answer: {one.text}", "mv-good")
            if one.right
            else markup.tag("span", one.text)
            for one in choices
        )
        yield paragraph(self.question.ask, "mv-ask")
        yield controls.row(*marked, css="mv-choices mv-marked")
        yield controls.row(*said, css="mv-verdicts")

    def _goal(self) -> Iterator[str]:
        yield paragraph(self.goal_text, "mv-ask")
        if self.closing_text is None:
            outcome = self.goal_status(), button("Show me", "solve", data_clicker="")
        else:
            onwards = link(*self._way_on(), "mv-button mv-main", data_clicker="")
            outcome = _verdict(f"Goal reached. {self.closing_text}", "good"), onwards
        yield controls.row(*self.goal_controls(), *outcome, css="mv-row mv-goal")

    def _afterwards(self) -> Iterator[str]:
        explain, ways = paragraph(self.question.explain), [link("All lessons", "course")]
        if self.trying:
            again = element("summary", "Read it again"), self._steps(), explain
            yield element("details", *again, css="mv-aside")
            ways += self.other_links()
        elif self.answer is not None:
            go_on = button("Now you try", "try", css="mv-main", data_clicker="")
            yield controls.row(explain, go_on, css="mv-explained")
            summary = element("summary", "Read the start again")
            yield element("details", summary, self._steps(), css="mv-aside")
        yield controls.row(*ways, self._way_back(), css="mv-row mv-aside")

    def _way_back(self) -> str:
        if self.answer is not None:
            label = "Back to the answer" if self.trying else "Ask it again"
            return button(label, "back", css="mv-quiet", data_clicker_back="")
        earlier = Link("The part before", address("course", self._params_of(self.index - 1)))
        target = earlier if self.index else self.route.before
        return link(*target, data_clicker_back="") if target else ""

    def _way_on(self) -> Link:
        if self.index + 1 < len(self.lesson.parts):
            return Link("Next part", address("course", self._params_of(self.index + 1)))
        return self.route.after


def progress_note(is_untouched: bool) -> str:
    """What to say of a goal with controls that is not reached."""
    text = "The figure follows each change." if is_untouched else "Not there yet."
    return say(text, "mv-note mv-state")
