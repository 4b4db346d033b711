"""Write-the-job exercises."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import streamlit as st

from mrviz.limits import Refusal
from mrviz.teach.exercise import Exercise, Mark, exercises, mark
from mrviz.ui import editor, figure, findings, progress, runs, state
from mrviz.ui.frame import notice, say, spinner
from mrviz.ui.state import bound, segments
from mrviz.views import markup
from mrviz.views.answers import changed_lines, output_lines
from mrviz.views.words import describe_failure


def page() -> None:
    known = exercises()
    exercise = known.get(st.query_params.get("exercise", "")) or next(iter(known.values()))
    titles = {
        name: f"{n}. {one.title}{' (done)' * (f'exercise/{name}' in progress.finished())}"
        for n, (name, one) in enumerate(known.items(), 1)
    }
    segments("Exercise", titles, bound("exercise", exercise.name, _open))
    say(exercise.task, "mv-lead")
    try:
        _work_on(exercise)
    except Refusal as refusal:
        notice(str(refusal), "bad")
    progress.keep()


def _open(name: str) -> None:
    st.query_params.from_dict({"exercise": name})


def _work_on(exercise: Exercise) -> None:
    desk = state.desk(f"exercise-{exercise.name}")
    marks: dict[str, Mark | None] = st.session_state.setdefault("marks", {})
    if action := st.session_state.pop("submitted", None):
        runs.forget_failures(desk.view.program)
        with spinner("Marking"):
            marked = mark(exercise, desk.view.program.source) if action == "check" else None
        marks[exercise.name] = marked
        if marked:
            desk.change(marked.view)
        if marked and marked.passed:
            progress.finished().add(f"exercise/{exercise.name}")
            st.rerun()

    def submitted(action: str, code: str) -> None:
        desk.change(replace(exercise.view(code), step=desk.view.step))
        st.session_state["submitted"] = action

    run = runs.run_of(desk.view.scenario) if desk.view.code is not None else None
    failure = run.trace.failure if run else None
    code, beside = st.columns([11, 8], gap="medium")
    with code:
        source = exercise.starter if desk.view.code is None else desk.view.code
        buttons = "Run the example", "Mark it"
        line = failure.line if failure else None
        editor.show(exercise.name, source, exercise.starter, line, submitted, buttons)
    with beside, st.container(height=484, border=False):
        _outcome(exercise, marks.get(exercise.name), run)
    if run:
        figure.show(desk, run, "exercise-figure", reserved=70)


def _outcome(exercise: Exercise, marked: Mark | None, run: runs.Run | None) -> None:
    block = partial(markup.lines_block, most=8)
    if marked:
        notice(marked.verdict, "good" if marked.passed else "bad")
        following = dict(pairwise(exercises())).get(exercise.name)
        if marked.passed and following:
            st.button("Next exercise", type="primary", on_click=_open, args=(following,))
        if marked.report:
            findings.show(marked.report, marked.view)
            return
    elif run and run.trace.failure:
        notice(describe_failure(run.trace.failure), "bad")
    text = marked.view.uploads[0].data.decode() if marked else exercise.example
    wanted = marked.expected if marked else output_lines(exercise.expected())
    got = output_lines(run.trace) if run else wanted
    missing, extra = changed_lines(wanted, got)
    st.html(markup.heading("", "Input") + block(text.splitlines()))
    expected, yours = st.columns(2)
    expected.html(
        markup.heading("", "The right keys and values, in any order") + block(wanted, missing)
    )
    if run:
        yours.html(markup.heading("", "Your job wrote") + block(got, extra))
        if run.trace.printed:
            st.html(markup.heading("", "What print wrote") + block(run.trace.printed.splitlines()))
