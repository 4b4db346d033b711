"""The user's own job and input, beside the figure."""

import streamlit as st

from mrviz.engine.scenario import Scenario
from mrviz.limits import APP, Refusal
from mrviz.teach.check import check
from mrviz.ui import controls, editor, findings, own_input
from mrviz.ui.bench import Bench
from mrviz.ui.controls import notice
from mrviz.ui.page import panel
from mrviz.ui.runs import Run
from mrviz.views import markup
from mrviz.views.answers import output_lines
from mrviz.views.words import describe_failure, plural

_PANES = {"job": "The job", "input": "The input"}


def show(bench: Bench, run: Run | None, pane: str, checked: Scenario | None) -> None:
    """`checked` is the scenario for which the user pressed Check."""
    view, tab = bench.view, bench.tab
    with st.container(key="writing"):
        panel(tab, "panes", controls.switch("Edit", "pane", _PANES, pane))
        if pane == "input":
            panel(tab, "own-input", *own_input.pane(view, tab.kept.values()))
            return
        editor.show(view.job, bench.sitting, view.program.source, view.base.job.source, run)
        said = [failure(run) or _written(bench, run), printed(run)] if run else []
        if run and run.trace.scenario == checked:
            said = _check(bench, run)
        panel(tab, "console", revealed(view.program.source, *said))


def revealed(cue: object, *html: str) -> str:
    """Something that the page scrolls to whenever it, or the cue, changes."""
    whole = "".join(html)
    return controls.element("div", whole, data_reveal=hash((cue, whole))) if whole else ""


def failure(run: Run) -> str:
    return notice(describe_failure(run.trace.failure), "bad") if run.trace.failure else ""


def printed(run: Run) -> str:
    lines = run.trace.printed.splitlines()
    return (
        markup.heading("", "What print wrote") + markup.lines_block(lines, most=200)
        if lines
        else ""
    )


def _written(bench: Bench, run: Run) -> str:
    if bench.view.code is None:
        return ""
    lines = output_lines(run.trace)
    title = markup.heading("", f"Your job wrote {plural(len(lines), 'line')}")
    return title + markup.lines_block(lines, most=4)


def _check(bench: Bench, run: Run) -> list[str]:
    try:
        report = run.once("check", lambda: check(run.trace.scenario, APP))
    except Refusal as refusal:
        return [notice(str(refusal), "bad")]
    return findings.report(report, bench.view)
