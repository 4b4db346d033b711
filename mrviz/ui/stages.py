"""The tables, charts and code of the stage that the figure is at."""

import io
import zipfile
from collections.abc import Iterable
from functools import partial

import streamlit as st

from mrviz.engine.trace import Trace
from mrviz.ui import controls, side_by_side
from mrviz.ui.controls import say
from mrviz.ui.desk import Desk
from mrviz.ui.page import panel
from mrviz.ui.runs import Run
from mrviz.views import markup
from mrviz.views.charts import Chart
from mrviz.views.code import Snippet
from mrviz.views.stages import STAGES, StageView
from mrviz.views.steps import nearest_step
from mrviz.views.table import Table

PAGE_ROWS = 20
_MOST_IN_A_CELL = 24
_MOST_BUTTONS = 8
_WITHOUT_KEYS = ("splits", "counters", "fields")  # the tables that a search leaves whole


def _stage(desk: Desk, run: Run) -> str:
    return desk.view.stage or nearest_step(run.trace, desk.view.step).stage


def show_chart_first(desk: Desk, run: Run) -> None:
    """One column beside the figure: the main chart, then the tables, then the other charts."""
    shown = run.stage(_stage(desk, run))
    charts = [item for item in shown.side if isinstance(item, Chart)]
    _charts(desk, "main", charts[:1])
    panel(desk.tab, "tables", _lead(desk, run, shown), *_blocks(desk, run, shown))
    _charts(desk, "other", charts[1:])
    _downloads(desk, run)


def show_all(desk: Desk, run: Run) -> None:
    """In the figure's place: the tables, with the charts and the code beside them."""
    shown = run.stage(_stage(desk, run))
    line = run.trace.failure.line if run.trace.failure else None
    code = [markup.code(item, line) for item in shown.side if isinstance(item, Snippet)]
    with st.container(key="stage"):
        with st.container(key="stage-tables"):
            side_by_side.show(desk, run)
            panel(desk.tab, "tables", _lead(desk, run, shown), *_blocks(desk, run, shown))
        with st.container(key="stage-charts"):
            _charts(desk, "main", [item for item in shown.side if isinstance(item, Chart)])
            panel(desk.tab, "snippets", *code)
            _downloads(desk, run)


def _lead(desk: Desk, run: Run, shown: StageView) -> str:
    """The sentence, and the way to and from the one stage that may have no step."""
    stage, own = _stage(desk, run), nearest_step(run.trace, desk.view.step).stage
    title = way = ""
    if stage != own:
        title = markup.heading(STAGES[stage])
        way = controls.button("Back to this step's tables", "stage", "", "mv-small")
    elif (
        stage in ("sorted", "shuffle")
        and not run.trace.combiner
        and "combiner" in run.trace.defined
    ):
        way = controls.button("What would the combiner save?", "stage", "combiner", "mv-small")
    return controls.element("div", title, say(shown.sentence, "mv-lead"), way, data_stage=stage)


def _charts(desk: Desk, key: str, charts: Iterable[Chart]) -> None:
    for n, chart in enumerate(charts):
        panel(desk.tab, f"chart-{key}-{n}", markup.heading(chart.title, chart.note))
        st.vega_lite_chart(chart.spec, alt=chart.title)


def _blocks(desk: Desk, run: Run, shown: StageView) -> list[str]:
    return [
        _table(desk, run, block)
        if isinstance(block, Table)
        else markup.heading(block.title, block.note) + block.html
        for block in shown.main
    ]


def _table(desk: Desk, run: Run, table: Table) -> str:
    find = "" if table.name in _WITHOUT_KEYS else desk.view.find
    rows = run.once((table.name, find), lambda: table.find(find)) if find else range(len(table))
    pages = max(1, -(-len(rows) // PAGE_ROWS))
    number = min(desk.pages.get(table.name, 1), pages)
    first = (number - 1) * PAGE_ROWS
    page = rows[first : first + PAGE_ROWS]
    note, pager = table.note, ""
    if find:
        note += f" {len(rows):,} of {len(table):,} rows hold “{find}”."
    if pages > 1:
        note += f" Rows {first + 1:,} to {first + len(page):,} of {len(rows):,}."
        pager = controls.number(f"Page, of {pages:,}", f"page-{table.name}", number, (1, pages))

    def body() -> str:
        return markup.grid(table.columns, table.cells(page, _MOST_IN_A_CELL))

    head = controls.row(
        controls.row(markup.heading(table.title, note.strip()), css=""), pager, css="mv-head"
    )
    rows_html = run.once((table.name, find, first), body) if page else ""
    return controls.element("div", head, rows_html, data_table=table.name)


def _downloads(desk: Desk, run: Run) -> None:
    trace = run.trace
    if _stage(desk, run) != "output" or not trace.outputs:
        return
    drawer = st.expander("Download the part files", key="downloads", on_change="rerun")
    if drawer.open:  # ten buttons would slow down every rerun
        with drawer.container(horizontal=True, gap="xsmall"):
            st.download_button(
                "All, as a .zip", partial(_zipped, trace), "output.zip", on_click="ignore"
            )
            for name in list(trace.outputs)[:_MOST_BUTTONS]:
                st.download_button(name, trace.outputs[name].encode, name, on_click="ignore")


def _zipped(trace: Trace) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (trace.outputs | {"_SUCCESS": ""}).items():
            archive.writestr(name, text)
    return buffer.getvalue()
