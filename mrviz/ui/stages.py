"""The tables, charts and code of one stage, below the figure."""

import io
import zipfile
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import streamlit as st

from mrviz.engine.trace import Trace
from mrviz.ui.frame import say, spinner
from mrviz.ui.runs import Run
from mrviz.ui.state import Desk, bound, segments
from mrviz.views import markup
from mrviz.views.charts import Chart
from mrviz.views.stages import STAGES
from mrviz.views.steps import STEPS, nearest_step
from mrviz.views.table import Table

PAGE_ROWS = 20
_MOST_IN_A_CELL = 24
_MOST_BUTTONS = 8
_STEP_OF = {
    "splits": "split",
    "map": "map",
    "partitions": "partition",
    "combiner": "combine",
    "sorted": "merge",
    "groups": "reduce",
    "output": "output",
}


def show(desk: Desk, run: Run) -> None:
    view = desk.view
    stage = view.stage or nearest_step(run.trace, view.step).stage

    def choose(chosen: str) -> None:
        step = nearest_step(run.trace, _STEP_OF[chosen]).name
        own = None if STEPS[step].stage == chosen else chosen
        desk.go(replace(desk.view, step=step, call=None, stage=own))

    with st.container(horizontal=True, horizontal_alignment="distribute", key="stage-bar"):
        segments("Stage", STAGES, bound("stage", stage, choose))
        st.text_input(
            "Find a key",
            placeholder="Find a key and trace it",
            label_visibility="collapsed",
            width=260,
            **bound("find", view.find, lambda text: desk.edit(find=text.strip())),
        )
    with nullcontext() if run.is_light else spinner("Making the tables"):
        shown = run.stage(stage)
    say(shown.sentence, "mv-lead")
    main, side = st.columns([11, 9], gap="large")
    with main:
        for block in shown.main:
            if isinstance(block, Table):
                _table(run, block, "" if block.name in ("counters", "fields") else view.find)
            else:
                st.html(markup.heading(block.title, block.note) + block.html)
    with side:
        if stage == "output" and run.trace.outputs:
            _downloads(run.trace)
        for item in shown.side:
            if isinstance(item, Chart):
                st.html(markup.heading(item.title, item.note))
                st.vega_lite_chart(item.spec, alt=item.title)
            else:
                st.html(markup.code(item, run.trace.failure.line if run.trace.failure else None))


def _table(run: Run, table: Table, find: str) -> None:
    rows = run.once((table.name, find), lambda: table.find(find)) if find else range(len(table))
    pages = max(1, -(-len(rows) // PAGE_ROWS))
    key = f"page-{table.name}-{pages}"
    first = (st.session_state.get(key, 1) - 1) * PAGE_ROWS
    page = rows[first : first + PAGE_ROWS]
    note = table.note
    if find:
        note += f" {len(rows):,} of {len(table):,} rows hold “{find}”."
    if pages > 1:
        note += f" Rows {first + 1:,} to {first + len(page):,} of {len(rows):,}."

    def body() -> str:
        return markup.grid(table.columns, table.cells(page, _MOST_IN_A_CELL))

    html = run.once((table.name, find, first), body) if page else ""
    st.html(markup.heading(table.title, note.strip()) + html)
    if pages > 1:
        st.pagination(pages, key=key)


def _downloads(trace: Trace) -> None:
    drawer = st.expander("Download the part files", key="downloads", on_change="rerun")
    if drawer.open:  # ten buttons would slow down every rerun
        with drawer.container(horizontal=True, gap="xsmall"):
            zipped = partial(_zipped, trace.outputs)
            st.download_button("All, as a .zip", zipped, "output.zip", on_click="ignore")
            for name in list(trace.outputs)[:_MOST_BUTTONS]:
                st.download_button(name, trace.outputs[name].encode, name, on_click="ignore")


def _zipped(outputs: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (outputs | {"_SUCCESS": ""}).items():
            archive.writestr(name, text)
    return buffer.getvalue()
