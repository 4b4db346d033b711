"""The check's report."""

from dataclasses import replace

import streamlit as st

from mrviz import links
from mrviz.engine.trace import Trace
from mrviz.inputs.upload import Upload
from mrviz.links import View
from mrviz.teach.faults import Fault, Report
from mrviz.ui.frame import notice, say
from mrviz.views import markup


def show(report: Report, view: View) -> None:
    """`view` has the job that was checked."""
    notice(report.verdict, "bad" if report.faults or report.failure else "good")
    for fault in report.faults:
        _fault(fault, view)
    say(report.method, "mv-note")


def view_of(trace: Trace, view: View) -> View:
    """`view`'s job with the trace's input and settings."""
    uploads = tuple(Upload(file.name, file.data) for file in trace.scenario.files)
    return replace(view.as_pinned(), uploads=uploads, columns=(), settings=trace.scenario.settings)


def _fault(fault: Fault, view: View) -> None:
    plain, other, changed = fault.answers()
    st.html(markup.tag("p", fault.promise, "mv-title") + markup.tag("p", fault.fix, "mv-text"))
    # A link, not a button: it opens a new tab, so the user's own input stays where it is.
    target = replace(view_of(fault.other, view), pinned=view_of(fault.plain, view))
    st.link_button("Open this run in the figure", f"./?{links.query(target)}")
    sides = ("With one reducer and no combiner", plain), (f"With {fault.in_words}", other)
    for column, (title, lines) in zip(st.columns(2, vertical_alignment="bottom"), sides):
        column.html(markup.heading("", title) + markup.lines_block(lines, changed, most=10))
    for split in fault.plain.splits:
        title = markup.heading("", f"The smallest input found, {split.file}")
        st.html(title + markup.lines_block(split.lines, most=10))
