"""Exam-style questions, one at a time, beside the run that each is about."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from random import Random
from typing import ClassVar

from mrviz.teach import practice
from mrviz.ui.compute.requests import Derive
from mrviz.ui.messages import Action
from mrviz.ui.nodes import Download, Node, box, html
from mrviz.ui.pages.page import Arrival, Handler, Page, on_state
from mrviz.ui.parts import controls
from mrviz.ui.parts.controls import button, element, link, notice, say
from mrviz.ui.parts.figure import cut_bytes, figure
from mrviz.ui.state.addresses import Params, address, whole_number
from mrviz.ui.state.run_state import NAVIGATION_ACTIONS, RunState
from mrviz.ui.state.saved_state import FIRST_TRY, SavedState, digest
from mrviz.ui.state.tab import Tab
from mrviz.views import markup
from mrviz.views.view import LAST_STEP

_LAST = 1_000_000
_LONGEST_ANSWER = 200
# The last step that can be shown before a question is answered, by the step that holds its answer.
_SAFE_STOPS = {"split": None, "output": "split"}
_SEED = "The same seed always gives the same questions, so a class can share one."


def _link_to(page_url: str, params: Params, number: int) -> str:
    """Return the URL that opens a question with its answer shown."""
    return address(page_url, params | {"question": str(number), "reveal": "1"})


class PracticePage(Page):
    path = "practice"

    def __init__(self, tab: Tab, params: Params, arrival: Arrival) -> None:
        super().__init__(tab)
        given = params or tab.saved.params(SavedState.PRACTICE)
        self._open_at(given)
        self.state.set_position(given)
        if "reveal" in given:  # a link from an answer key
            self._reveal(Action("reveal"))
        if given.get("topic", "") != self.topic:
            known = ", ".join(filter(None, practice.TOPICS))
            self.state.problems = [
                f"There is no topic {given['topic'][:40]!r}. There are: {known}."
            ]

    def _open_at(self, params: Params) -> None:
        self.topic = params["topic"] if params.get("topic") in practice.TOPICS else ""
        self._open(params.get("seed", ""), whole_number(params.get("question")) or 1)

    def _open(self, seed: str, number: int) -> None:
        saved = self.tab.saved
        own = saved.entries.get(SavedState.OWN_SEED) or saved.entries.setdefault(
            SavedState.OWN_SEED, practice.beginners_seed(Random())
        )
        self.seed, self.number = seed.strip()[:40] or own, min(number, _LAST)
        self.asked = practice.question(self.seed, self.number, self.topic)
        self.stop = _SAFE_STOPS.get(self.asked.view.step, "map")
        self.state = RunState(self.tab, replace(self.asked.view, step=self._first_step()))
        saved.set_params(SavedState.PRACTICE, self._params(self.number))

    def after_carried_work(self) -> None:
        given = self.tab.saved.params(SavedState.PRACTICE)
        if given != self._params(self.number):
            self._open_at(given)

    def _first_step(self) -> str:
        is_open = self._answer(self.number) is None
        return self.stop if self.stop and is_open else self.asked.view.step

    def _params(self, number: int) -> Params:
        topic = {"topic": self.topic} if self.topic else {}
        return topic | {"seed": self.seed, "question": str(number)}

    def params(self) -> Params:
        return self._params(self.number) | self.state.position_params(self._first_step())

    def _answer_key(self, number: int, is_first_try: bool = False) -> str:
        """The key under which the browser stores an answer."""
        return f"{FIRST_TRY if is_first_try else ''}{self.seed}/{number}{self.topic}"

    def _answer(self, number: int, is_first_try: bool = False) -> str | None:
        """A question's final answer, or its wrong first try. It is "" if it was only shown."""
        return self.tab.saved.params(SavedState.ANSWERS).get(self._answer_key(number, is_first_try))

    def _store_answer(self, answer: str | None, is_first_try: bool = False) -> None:
        answers = self.tab.saved.params(SavedState.ANSWERS)
        for earlier in (False, True):
            answers.pop(self._answer_key(self.number, earlier), None)
        if answer is not None:
            answers[self._answer_key(self.number, is_first_try)] = answer
        self.tab.saved.set_answers(answers)

    def _choose_seed(self, action: Action) -> None:
        self._open(action.value, 1)

    def _choose_topic(self, action: Action) -> None:
        if action.value in practice.TOPICS:
            self.topic = action.value
            self._open(self.seed, 1)

    def _ask_again(self, action: Action) -> None:
        self._store_answer(None)
        self._open(self.seed, self.number)

    def _take_answer(self, action: Action) -> None:
        state, answer = self.state, action.value.strip()[:_LONGEST_ANSWER]
        # The same wrong answer twice is a double click, and not a second try.
        is_first_try = self._answer(self.number, is_first_try=True) in (None, answer)
        if self._answer(self.number) is not None:
            return
        if not answer:
            state.problems = ["Give an answer first."]
        elif request := self.asked.request_to_retype(answer):
            state.problems, state.refused = [request], {"answer": action.value}
        elif is_first_try and not self.asked.is_right(answer):
            self._store_answer(answer, is_first_try=True)
            state.problems, state.refused = [], {}
        else:
            self._close_question(answer)

    def _reveal(self, action: Action) -> None:
        if self._answer(self.number) is None:
            self._close_question(self._answer(self.number, is_first_try=True) or "")

    def _close_question(self, answer: str) -> None:
        self._store_answer(answer)
        if self.asked.view.cluster:
            self.state.jump_to(replace(self.asked.view, time=0), play_to=LAST_STEP)
        else:
            self.state.jump_to(replace(self.asked.view, time=None))

    actions: ClassVar[Mapping[str, Handler]] = {
        **on_state(NAVIGATION_ACTIONS),
        "seed": _choose_seed,
        "topic": _choose_topic,
        "again": _ask_again,
        "answer": _take_answer,
        "reveal": _reveal,
    }

    def render(self) -> list[Node]:
        answer = self._answer(self.number)
        bar = controls.row(
            self._sheet(),
            controls.select("Topic", "topic", practice.TOPICS, self.topic),
            controls.text_box("Seed", "seed", self.seed, about=_SEED),
            css="mv-row mv-practice",
        )
        words = *self._question(), *(self._ask() if answer is None else self._mark(answer))
        phase = f"{self.number} {answer is None}"
        ask = element("div", *words, css="mv-stack", data_reveal=phase, data_block="start")
        after = html("after", self._terms() if answer is None else self._working())
        return [
            box("settings", html("bar", bar), *self._downloads()),
            box("guided", html("ask", ask), self._picture(answer is not None), after),
        ]

    def _downloads(self) -> Iterator[Download]:
        seed, topic = self.seed, self.topic
        sheet = Derive(practice.sheet, seed, topic, self.number)
        link_to = partial(_link_to, self.tab.url_of(self.path), self._params(self.number))
        answers = Derive(practice.answer_key, seed, link_to, topic, self.number)
        for key, label, request in (
            ("sheet", "Sheet to print", sheet),
            ("answers", "Answer key", answers),
        ):
            yield Download(key, label, practice.file_name(key, f"{topic} {seed}".strip()), request)

    def _picture(self, is_answered: bool) -> Node:
        state, shows = self.state, self.asked.view.show or "figure"
        if not (is_answered or self.stop):
            note = "The figure would give the answer away. It appears once you have answered."
            return box("picture", cut_bytes(state, None), figure(state, None, note))
        run, note = state.run()
        stop, stop_time = (None, None) if is_answered else (self.stop, 0)
        return box(
            "picture",
            cut_bytes(state, None if self.stop else run),  # for a question on splits
            figure(state, run, note, shows, stop=stop, stop_time=stop_time, guided=True),
        )

    def _terms(self) -> str:
        terms = self.asked.common_terms()
        summary = markup.tag("summary", "What the words mean")
        return element("details", summary, practice.terms_list(terms), css="mv-aside")

    def _sheet(self) -> str:
        """A link to each question of this sheet, with how it went."""
        length = practice.sheet_length(self.topic)
        first = (self.number - 1) // length * length + 1
        outcomes = {n: self._outcome(n) for n in range(first, first + length)}
        marks = (
            link(
                str(n),
                address(self.path, self._params(n)),
                f"mv-mark mv-{outcome}",
                n == self.number,
                aria_label=f"Question {n}: {outcome}",
            )
            for n, outcome in outcomes.items()
        )
        right, done = (
            list(outcomes.values()).count("right"),
            length - list(outcomes.values()).count("open"),
        )
        score = (
            f"{right} right of {done} so far"
            if done
            else "Exam-style questions, for pencil and paper"
        )
        return element(
            "div",
            say(score, "mv-note"),
            element("nav", *marks, aria_label="Questions"),
            css="mv-sheet",
        )

    def _outcome(self, number: int) -> str:
        if not (answer := self._answer(number)):
            return "open" if answer is None else "shown"
        return (
            "right"
            if practice.question(self.seed, number, self.topic).is_right(answer)
            else "wrong"
        )

    def _question(self) -> Iterator[str]:
        title = markup.tag("h1", practice.title(self.seed, self.number, self.topic), "mv-headline")
        yield element("hgroup", say(f"Question {self.number:,}", "mv-note"), title)
        given = markup.lines_block(self.asked.given) if self.asked.given else ""
        yield controls.row(say(self.asked.text, "mv-problem"), given, css="mv-given")
        yield from (say(f"{term}: {means}", "mv-text") for term, means in self.asked.terms.items())

    def _ask(self) -> Iterator[str]:
        reveal = button("Show the answer", "reveal", data_clicker="", css="mv-quiet")
        if (first := self._answer(self.number, is_first_try=True)) is not None:
            yield notice(f"Not right: {first}. Try once more.", "bad")
        if self.asked.choices:
            choices = (button(choice, "answer", choice) for choice in self.asked.choices)
            yield controls.row(*choices, reveal, css="mv-choices")
            return
        name = f"mv-answer-{digest(self._answer_key(self.number))}"
        label = element(
            "label",
            f"Your answer, as {markup.tag('span', self.asked.form)}",
            css="mv-label",
            **{"for": name},
        )
        typed = self.state.refused.get("answer", "")
        box = element("input", type="text", id=name, value=typed, autocomplete="off")
        mark = element("button", "Mark it", css="mv-button mv-main")
        yield element(
            "form",
            controls.row(label, box, css="mv-field"),
            mark,
            reveal,
            css="mv-row mv-answer",
            data_do="answer",
        )
        yield from map(notice, self.state.problems)

    def _mark(self, answer: str) -> Iterator[str]:
        is_right = self.asked.is_right(answer)
        wrong = (
            notice(f"Not right. You answered: {answer}", "bad") if answer and not is_right else ""
        )
        right = notice(f"{'Right' if is_right else 'The answer'}: {self.asked.answer}", "good")
        yield controls.row(wrong, right, css="mv-verdicts")

    def _working(self) -> str:
        following = address(self.path, self._params(self.number + 1))
        onwards = link("Next question", following, "mv-button mv-main", data_clicker="")
        ways = controls.row(
            onwards,
            button("Answer it again", "again", css="mv-quiet mv-aside", data_clicker_back=""),
        )
        return controls.row(say(self.asked.working), ways, css="mv-explained")
