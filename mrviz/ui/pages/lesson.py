"""One lesson: predict, watch, then change something to reach a goal."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

from mrviz import links
from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.limits import Refusal
from mrviz.teach.lesson import START, Lesson, closing_text, with_job_of
from mrviz.ui.compute.requests import Derive
from mrviz.ui.compute.run import Run
from mrviz.ui.messages import Action
from mrviz.ui.nodes import Node, box, html
from mrviz.ui.pages.page import Handler, Page, on_state
from mrviz.ui.parts import comparison, controls, settings
from mrviz.ui.parts.controls import button, element, link, notice, say
from mrviz.ui.parts.figure import cut_bytes, figure
from mrviz.ui.state.addresses import Params, address, whole_number
from mrviz.ui.state.run_state import NAVIGATION_ACTIONS, SETTING_ACTIONS, RunState
from mrviz.ui.state.saved_state import SavedState
from mrviz.ui.state.tab import Tab
from mrviz.views import markup
from mrviz.views.steps import STEPS
from mrviz.views.view import SHOWS

_MOST_CHANGED_LINES = 3  # more than this is read in the whole job
_SHOWN = 0  # the answer of a student who asked to be shown it
# A link names a version of the job by its title, so stored links still hold these earlier titles.
_RENAMED = {"Map-side join": "Join in memory"}


def is_finished(tab: Tab, lesson: Lesson) -> bool:
    return all(f"{lesson.name}/{n}" in tab.finished for n in range(len(lesson.parts)))


def address_to_go_on(tab: Tab, lesson: Lesson) -> str:
    """The address of the part that was last open, or of the next one that is not finished."""
    parts = range(len(lesson.parts))
    last = whole_number(tab.saved.entries.get(SavedState.lesson_key(lesson.name))) or 0
    waiting = (n for n in (*parts[last:], *parts) if f"{lesson.name}/{n}" not in tab.finished)
    return address("course", _params(lesson, next(waiting, 0)))


def _params(lesson: Lesson, index: int) -> Params:
    return {"lesson": lesson.name} | ({"part": str(index + 1)} if index else {})


class LessonPage(Page):
    """A part of a lesson has three phases: its question, its answer, and its goal."""

    path = "course"

    def __init__(self, tab: Tab, lessons: list[Lesson], n: int, params: Params) -> None:
        super().__init__(tab)
        self.number, self.lesson, self.following = n + 1, lessons[n], lessons[n + 1 : n + 2]
        asked = whole_number(params.get("part")) or 1
        self.index = asked - 1 if asked <= len(self.lesson.parts) else 0
        self.part = part = self.lesson.parts[self.index]
        tab.saved.entries[SavedState.lesson_key(self.lesson.name)] = str(self.index)
        self.answer: int | None = None  # a choice's number, from 1
        self.trying = False  # whether the student is at the goal
        self.closing_text: str | None = None  # what to say, if the goal is reached
        self.first_step = "split" if part.stop == START else part.stop
        unfitted = part.view.settings, part.goal.solution.settings
        self.state = RunState(tab, replace(part.view, step=self.first_step), unfitted=unfitted)
        self._restore(params)

    def _restore(self, params: Params) -> None:
        state = self.state
        self._answer(Action("answer", params.get("answer", "")))
        state.play_to = None
        if "trying" in params:
            self._start_goal(Action("try"))
            title = params.get("version", "")
            known = title if title in self.part.versions else _RENAMED.get(title, "")
            self._choose_version(Action("version", known))
        if self.trying:
            try:
                names = *options.NAMES, *(machines.BY_NAME if state.view.cluster else ())
                given = {name: params[name] for name in names if name in params}
                state.set_view(state.view.with_settings(given))
            except Refusal as refusal:
                state.problems = [f"Part of this link was ignored. {refusal}"]
        state.set_position({"step": self.first_step} | params)
        if params.get("show") in SHOWS:
            state.view = replace(state.view, show=params["show"])

    def params(self) -> Params:
        view, start = self.state.view, self.part.view
        given = {
            "answer": None if self.answer is None else str(self.answer),
            "trying": "1" if self.trying else None,
            "version": self._version() if view.program != start.program else None,
            **options.differences(start.settings, view.settings),
            **machines.differences(start.cluster, view.cluster),
            **self.state.position_params(self.first_step, start.round, start.time),
            "show": view.show if view.show != start.show else None,
        }
        return _params(self.lesson, self.index) | {n: v for n, v in given.items() if v is not None}

    def _answer(self, action: Action) -> None:
        part, choice = self.part, whole_number(action.value)
        if self.answer is None and choice in range(len(part.choices) + 1):
            self.answer = choice
            start = replace(self.state.view, step=self.first_step, call=None, round=part.view.round)
            self.state.jump_to(replace(start, time=part.view.time), play_to=part.reveal)

    def _start_goal(self, action: Action) -> None:
        if self.answer is not None and not self.trying:
            self.trying, view = True, self.state.view
            # The goal is about the whole run, so show at least as far as the answer.
            step = max(view.step, self.part.reveal, key=list(STEPS).index)
            pinned = view.as_pinned()
            self.state.jump_to(replace(view, step=step, call=None, time=None, pinned=pinned))

    def _show_solution(self, action: Action) -> None:
        if self.trying:
            part, view = self.part, self.state.view
            solved = replace(part.goal.solution, pinned=view.pinned, show=view.show)
            solved = solved if solved.program == part.view.program else replace(solved, round=None)
            time = 0 if solved.cluster else None
            self.state.jump_to(replace(solved, step=self.first_step, time=time), part.reveal)

    def _choose_version(self, action: Action) -> None:
        if self.trying and action.value in self.part.versions:
            view = self.state.view
            # Another version may have other rounds, and a goal is about the last round.
            show = self.state.set_view if view.round is None else self.state.jump_to
            show(replace(with_job_of(view, self.part.versions[action.value]), round=None))

    def _go_back(self, action: Action) -> None:
        """Return to the phase before, for a teacher whose clicker went one too far."""
        step = self.part.reveal if self.trying else self.first_step
        time = None if self.trying else self.part.view.time
        self.answer, self.trying = self.answer if self.trying else None, False
        self.state.jump_to(replace(self.part.view, step=step, time=time, show=self.state.view.show))

    def _change_setting(self, action: Action) -> None:
        if self._allows(action.name):
            SETTING_ACTIONS[action.kind](self.state, action)

    actions: ClassVar[Mapping[str, Handler]] = {
        **on_state(NAVIGATION_ACTIONS),
        **dict.fromkeys(SETTING_ACTIONS, _change_setting),
        "answer": _answer,
        "try": _start_goal,
        "solve": _show_solution,
        "version": _choose_version,
        "back": _go_back,
    }

    def _allows(self, name: str) -> bool:
        """Whether the goal's controls include the setting that an action changes."""
        allowed = self.part.goal.controls if self.trying else ()
        if name == "send":
            return "assign" in allowed or "partitioner" in allowed
        return ("splits" if name.startswith("split-") else name.removesuffix("-one")) in allowed

    def apply_results(self) -> None:
        goal, self.closing_text = self.part.goal, None
        if self.trying and (run := self.state.run()[0]):
            with suppress(Refusal):  # the figure shows the reason
                request = Derive(closing_text, run, goal.needs, goal.done, self.state.view.cluster)
                self.closing_text = self.tab.results.get(request)
        if self.closing_text is not None:
            self.tab.finished.add(f"{self.lesson.name}/{self.index}")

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

    def render(self) -> list[Node]:
        state, answered = self.state, self.answer is not None
        run, note = state.run()
        words = self._goal() if self.trying else self._verdict() if answered else self._question()
        phase = f"{self.lesson.name} {self.index} {answered} {self.trying}"
        ask = element(
            "div", self._title(), *words, css="mv-stack", data_reveal=phase, data_block="start"
        )
        side = None
        if run and self.shows == "both":
            side = box("side", *comparison.side_by_side(state, run, ("At first", "Now")))
        after = html("after", controls.row(*self._afterwards(), css="mv-stack"))
        return [box("guided", html("ask", ask), self._picture(run, note), after, side)]

    def _picture(self, run: Run | None, note: str) -> Node:
        part, answered = self.part, self.answer is not None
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
                stop=None if answered else part.stop,
                stop_round=part.view.round,
                stop_time=None if answered else part.view.time,
                allowed_faults=[name for name in ("kill", "slow") if self._allows(name)],
                can_assign_keys=self._allows("send"),
            ),
        )

    def _title(self) -> str:
        parts = len(self.lesson.parts)
        of = f", part {self.index + 1} of {parts}" if parts > 1 else ""
        where = say(f"Lesson {self.number}{of}", "mv-note")
        return element("hgroup", where, markup.tag("h1", self.lesson.title, "mv-headline"))

    def _question(self) -> Iterator[str]:
        yield from map(say, self.part.intro)
        yield say(self.part.ask, "mv-ask")
        choices = (button(one.text, "answer", n) for n, one in enumerate(self.part.choices, 1))
        reveal = button("Show the answer", "answer", _SHOWN, "mv-reveal", data_clicker="")
        yield controls.row(*choices, reveal, css="mv-choices")

    def _verdict(self) -> Iterator[str]:
        choices = self.part.choices
        right = next(choice for choice in choices if choice.right)
        chosen = choices[self.answer - 1] if self.answer else right
        said = [] if chosen.right else [notice(f"You chose: {chosen.text}. {chosen.why}", "bad")]
        lead = "Right" if self.answer and chosen.right else "The answer"
        why = right.why if chosen.right else ""
        # Present keeps the choices in view, with the right one marked, so it needs only reasons.
        said.append(notice(f"{lead}: {right.text}. {why}", "good" if why else "good mv-aside"))
        marked = (
            markup.tag("span", f"The answer: {one.text}", "mv-good")
            if one.right
            else markup.tag("span", one.text)
            for one in choices
        )
        yield say(self.part.ask, "mv-ask")
        yield controls.row(*marked, css="mv-choices mv-marked")
        yield controls.row(*said, css="mv-verdicts")

    def _goal(self) -> Iterator[str]:
        goal, state = self.part.goal, self.state
        yield say(goal.text, "mv-ask")
        makers = settings.CONTROLS | settings.OF_THE_CLUSTER
        said = [self._versions() if n == "version" else makers[n](state) for n in goal.controls]
        said += [notice(problem, "bad") for problem in state.problems]
        if self.closing_text is not None:
            said += [notice(f"Goal reached. {self.closing_text}", "good"), self._onwards()]
        else:
            untouched = state.view.as_pinned() == self.part.view.as_pinned()
            progress = "The figure follows each change." if untouched else "Not there yet."
            said += [say(progress, "mv-note mv-state"), button("Show me", "solve", data_clicker="")]
        yield controls.row(*said, css="mv-row mv-goal")

    def _afterwards(self) -> Iterator[str]:
        part, ways = self.part, [link("All lessons", "course")]
        if self.trying:
            again = element("summary", "Read it again"), *map(say, part.intro), say(part.explain)
            yield element("details", *again, css="mv-aside")
            target = f"./?{links.query(replace(self.state.view, show=None))}"
            ways.append(element("a", "Open in Explore", href=target, target="_blank"))
        elif self.answer is not None:
            go_on = button("Now you try", "try", css="mv-main", data_clicker="")
            yield controls.row(say(part.explain), go_on, css="mv-explained")
            summary = element("summary", "Read the start again")
            yield element("details", summary, *map(say, part.intro), css="mv-aside")
        yield controls.row(*ways, self._way_back(), css="mv-row mv-aside")

    def _way_back(self) -> str:
        if self.answer is not None:
            label = "Back to the answer" if self.trying else "Ask it again"
            return button(label, "back", css="mv-quiet", data_clicker_back="")
        earlier = address("course", _params(self.lesson, self.index - 1))
        return link("The part before", earlier, data_clicker_back="") if self.index else ""

    def _version(self) -> str:
        versions = self.part.versions.items()
        return next(title for title, one in versions if one.program == self.state.view.program)

    def _versions(self) -> str:
        now, versions = self._version(), self.part.versions
        box = controls.select("Version of the job", "version", {t: t for t in versions}, now)
        sources = {title: view.program.source.split("\n") for title, view in versions.items()}
        own = [
            line for line in sources[now] if not all(line in other for other in sources.values())
        ]
        few = 0 < len(own) <= _MOST_CHANGED_LINES
        return box + (markup.lines_block([line.strip() for line in own]) if few else "")

    def _onwards(self) -> str:
        label, params = "Finish", {}
        if self.index + 1 < len(self.lesson.parts):
            label, params = "Next part", _params(self.lesson, self.index + 1)
        elif self.following:
            label, params = "Next lesson", _params(self.following[0], 0)
        return link(label, address("course", params), "mv-button mv-main", data_clicker="")
