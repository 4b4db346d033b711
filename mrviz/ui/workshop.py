"""The page for the user's own job and input. The figure below it is the main page's."""

from dataclasses import replace
from functools import partial

import streamlit as st

from mrviz.limits import APP, Refusal
from mrviz.teach.check import check
from mrviz.ui import editor, explore, findings, own_input, state
from mrviz.ui.frame import notice, say, spinner
from mrviz.ui.runs import Run, forget_failures
from mrviz.ui.state import Desk
from mrviz.views import markup
from mrviz.views.answers import output_lines
from mrviz.views.words import describe_failure, plural

_TABS = ["Result", "Input", "Check"]


def page() -> None:
    desk = state.desk("explore")
    desk.follow_url("workshop")
    explore.settings_bar(desk)
    run = explore.run_or_notice(desk)
    view = desk.view
    code, beside = st.columns([11, 8], gap="medium")
    with code:
        failure = run.trace.failure if run else None
        source, original = view.program.source, view.base.job.source
        editor.show(
            view.job, source, original, failure.line if failure else None, partial(_submit, desk)
        )
    with beside:
        tabs = st.tabs(_TABS, height=484, key="workshop-tab", on_change="rerun")
        for tab, fill in zip(tabs, (_result, lambda *_: own_input.show(desk), _check)):
            if tab.open:
                with tab:
                    fill(desk, run)
    explore.figure_and_tables(desk, run, reserved=70)


def _submit(desk: Desk, action: str, code: str) -> None:
    own = None if code == desk.view.base.job.source else code
    desk.change(replace(desk.view, code=own))
    desk.approve()
    forget_failures(desk.view.program)
    st.session_state["workshop-tab"] = "Check" if action == "check" else "Result"


def _result(desk: Desk, run: Run | None) -> None:
    if run is None:
        say("Nothing has run yet." if desk.awaits_run else "See the message above.")
        return
    trace = run.trace
    if trace.failure:
        notice(describe_failure(trace.failure), "bad")
    else:
        lines = output_lines(trace)
        note = f"The job wrote {plural(len(lines), 'line')}. Scroll down to watch it run."
        st.html(markup.heading("", note) + markup.lines_block(lines, most=12))
    if trace.printed:
        printed = markup.lines_block(trace.printed.splitlines(), most=200)
        st.html(markup.heading("What print wrote") + printed)


def _check(desk: Desk, run: Run | None) -> None:
    say("The check runs the job in many ways, and sees if the answer changes.", "mv-note")
    if run:
        try:
            with spinner("Checking"):
                report = run.once("check", lambda: check(run.trace.scenario, APP))
        except Refusal as refusal:
            notice(str(refusal), "bad")
        else:
            findings.show(report, desk.view)
