"""One lesson: predict, watch, then change something to reach a goal."""

from dataclasses import dataclass, replace

import streamlit as st

from mrviz import links
from mrviz.limits import Refusal
from mrviz.teach.facts import fill
from mrviz.teach.lesson import START, Lesson, Part, with_job_of
from mrviz.ui import figure, progress, runs, settings, side_by_side
from mrviz.ui.frame import as_label, notice, say
from mrviz.ui.runs import Run
from mrviz.ui.state import Desk, bound, select
from mrviz.views import markup
from mrviz.views.code import Snippet

_MOST_CHANGED_LINES = 3  # more than this is read in the whole job, below the figure


@dataclass
class Sitting:
    """How far the student is in one part of a lesson."""

    part: Part
    desk: Desk
    choice: int | None = None
    trying: bool = False


def open_lesson(lesson: Lesson | None, part: int = 0) -> None:
    params = {"lesson": lesson.name} if lesson else {}
    st.query_params.from_dict(params | ({"part": str(part + 1)} if part else {}))


def is_finished(lesson: Lesson) -> bool:
    return all(f"{lesson.name}/{n}" in progress.finished() for n in range(len(lesson.parts)))


def show(lesson: Lesson, number: int, following: Lesson | None) -> None:
    numbers = {str(n + 1): n for n in range(len(lesson.parts))}
    index = numbers.get(st.query_params.get("part", ""), 0)
    sitting = _sitting(lesson.parts[index])
    desk = sitting.desk
    try:
        run: Run | None = runs.run_of(desk.view.scenario)
    except Refusal as refusal:
        run, desk.problems = None, [str(refusal)]

    words, picture = st.columns([100, 292], gap="medium")
    with words, st.container(key="lesson", gap="small"):
        of = f", part {index + 1} of {len(lesson.parts)}" * (len(lesson.parts) > 1)
        st.html(
            markup.tag("p", f"Lesson {number}{of}", "mv-note")
            + markup.tag("h1", lesson.title, "mv-headline")
        )
        if sitting.choice is None:
            _predict(sitting)
        elif not sitting.trying:
            _explain(sitting, sitting.choice)
        elif _try(sitting, run):
            progress.finished().add(f"{lesson.name}/{index}")
            _onwards(lesson, index, following)
        if sitting.trying:
            say("Below the figure: this run beside the first one, and the job's code.", "mv-note")
            with st.expander("Read it again"):
                say(sitting.part.intro)
                say(sitting.part.explain)
        with st.container(horizontal=True):
            st.button("All lessons", type="tertiary", on_click=open_lesson, args=(None,))
            if sitting.trying:
                st.link_button("Open in Explore", f"./?{links.query(desk.view)}", type="tertiary")
    with picture:
        _picture(sitting, run)
    if sitting.trying and run:
        side_by_side.show(desk.view, ("At first", "Now"))
    if sitting.choice is not None:
        source = desk.view.program.source.strip("\n")
        st.html(markup.code(Snippet("The job", tuple(enumerate(source.split("\n"), 1)))))


def _sitting(part: Part) -> Sitting:
    before: Sitting | None = st.session_state.get("sitting")
    if before is None or before.part != part:
        desk = Desk(jump=before.desk.jump if before else 0, page="course")
        desk.go(replace(part.view, step="split" if part.stop == START else part.stop))
        st.session_state["sitting"] = Sitting(part, desk)
    sitting: Sitting = st.session_state["sitting"]
    return sitting


def _picture(sitting: Sitting, run: Run | None) -> None:
    part = sitting.part
    answered, shows_bytes = sitting.choice is not None, part.stop == START
    if run and shows_bytes:
        cut = markup.cut_bytes(run.trace, readers=answered)
        st.html(markup.heading(cut.title, cut.note) + cut.html)
    if run and (answered or not shows_bytes):
        stop, reserved = None if answered else part.stop, 278 if shows_bytes else 66
        figure.show(sitting.desk, run, "lesson-figure", reserved, stop)


def _predict(sitting: Sitting) -> None:
    part = sitting.part

    def choose(n: int) -> None:
        sitting.choice = n
        start = "split" if part.stop == START else part.stop
        sitting.desk.go(replace(part.view, step=start), play=part.reveal)

    say(part.intro)
    say(part.ask, "mv-ask")
    for n, choice in enumerate(part.choices):
        st.button(
            as_label(choice.text), key=f"choice-{n}", width="stretch", on_click=choose, args=(n,)
        )


def _explain(sitting: Sitting, chosen: int) -> None:
    part, choice = sitting.part, sitting.part.choices[chosen]
    right = next(choice for choice in part.choices if choice.right)

    def go_on() -> None:
        sitting.trying = True
        # The goal is about the whole run, so show at least as far as the answer.
        sitting.desk.go(replace(part.view, step=part.reveal, pinned=part.view.as_pinned()))

    say(part.ask, "mv-ask")
    if choice.right:
        notice(f"Right: {choice.text}. {choice.why}", "good")
    else:
        notice(f"You chose: {choice.text}. {choice.why}", "bad")
        notice(f"The answer: {right.text}.", "good")
    say(part.explain)
    say("The job's code is below the figure.", "mv-note")
    st.button("Now you try", type="primary", on_click=go_on)


def _try(sitting: Sitting, run: Run | None) -> bool:
    """The goal and its controls. True once the goal is met."""
    part, desk, goal = sitting.part, sitting.desk, sitting.part.goal
    say(goal.text, "mv-ask")
    with st.container(horizontal=True, gap="xsmall"):
        for name in goal.controls:
            if name == "version":
                _version(part, desk)
            else:
                settings.WIDGETS[name](desk)
    for problem in desk.problems:
        notice(problem, "bad")
    if run and goal.is_met(run.trace):
        notice(f"Goal reached. {fill(goal.done, run.trace)}", "good")
        return True
    untouched = desk.view.as_pinned() == part.view.as_pinned()
    say("The figure follows each change." if untouched else "Not there yet.", "mv-note")
    solved = replace(goal.solution, step=desk.view.step, pinned=desk.view.pinned)
    st.button("Show me", on_click=desk.change, args=(solved,))
    return False


def _version(part: Part, desk: Desk) -> None:
    def choose(title: str) -> None:
        desk.change(with_job_of(desk.view, part.versions[title]))

    now = next(t for t, version in part.versions.items() if version.program == desk.view.program)
    titles = {title: title for title in part.versions}
    select("Version of the job", titles, bound("version", now, choose), width=240)
    sources = {title: view.program.source.split("\n") for title, view in part.versions.items()}
    own = [line for line in sources[now] if not all(line in other for other in sources.values())]
    if 0 < len(own) <= _MOST_CHANGED_LINES:
        st.html(markup.lines_block([line.strip() for line in own]))


def _onwards(lesson: Lesson, index: int, following: Lesson | None) -> None:
    label, target = "Finish", (following, 0)
    if index + 1 < len(lesson.parts):
        label, target = "Next part", (lesson, index + 1)
    elif following:
        label = "Next lesson"
    st.button(label, type="primary", on_click=open_lesson, args=target)
