"""The tables, the charts and the code of the stage that the figure is at."""

from collections.abc import Iterable, Iterator

from mrviz.model.limits import Refusal
from mrviz.ui.compute import functions
from mrviz.ui.compute.requests import Derive
from mrviz.ui.compute.run import Run
from mrviz.ui.nodes import Box, Download, Html, Node, box, html
from mrviz.ui.parts import comparison, controls
from mrviz.ui.parts.controls import button, say
from mrviz.ui.state.run_state import RunState
from mrviz.views import markup
from mrviz.views.charts import Chart
from mrviz.views.cluster.page import cluster_page, scaling_chart
from mrviz.views.code import Snippet
from mrviz.views.stage_pages import StagePage, TablePage, stage_page
from mrviz.views.steps import STEPS, nearest_step

_MOST_DOWNLOADS = 8


def in_one_column(state: RunState, run: Run) -> list[Node]:
    """For the column beside the figure: the main chart, the tables, and then the other charts."""
    page = _stage_page(state, run)
    charts = [item for item in page.side if isinstance(item, Chart)]
    return [
        *titled("main", charts[:1]),
        _tables(state, run, page),
        *titled("other", charts[1:]),
        *_downloads(state, run),
    ]


def in_two_columns(state: RunState, run: Run) -> Box:
    """The tables, with the charts and the code beside them. They replace the figure."""
    page = _stage_page(state, run)
    line = run.summary.failure.line if run.summary.failure else None
    code = (markup.code(item, line) for item in page.side if isinstance(item, Snippet))
    charts = titled("main", (item for item in page.side if isinstance(item, Chart)))
    return box(
        "stage",
        box("stage-tables", *comparison.side_by_side(state, run), _tables(state, run, page)),
        box("stage-charts", *charts, html("snippets", *code), *_downloads(state, run)),
    )


def of_the_cluster(state: RunState, run: Run) -> list[Node]:
    """For the column beside the timeline."""
    cluster, get = state.view.cluster, state.tab.results.get
    assert cluster
    try:
        chart = get(Derive(scaling_chart, run, cluster.undisturbed()))
        page = get(Derive(cluster_page, run, cluster, tuple(state.table_pages.items())))
    except Refusal as refusal:
        return [html("tables", controls.notice(str(refusal), "bad"))]
    return [
        *titled("main", [chart]),
        html("tables", *_blocks(page), say(page.sentence, "mv-note")),
    ]


def _stage_of_the_step(state: RunState, run: Run) -> str:
    steps = [STEPS[name] for name in run.summary.round(state.view.round).steps]
    return nearest_step(steps, state.view.step).stage


def _open_stage(state: RunState, run: Run) -> str:
    return state.view.stage or _stage_of_the_step(state, run)


def _stage_page(state: RunState, run: Run) -> StagePage:
    view, pages = state.view, tuple(state.table_pages.items())
    request = Derive(stage_page, run, _open_stage(state, run), view.find, pages, view.round)
    try:
        return state.tab.results.get(request)
    except Refusal as refusal:
        return StagePage(str(refusal), (), ())


def _tables(state: RunState, run: Run, page: StagePage) -> Html:
    """The stage's sentence and tables. A button leads to the combiner's stage if it has no step."""
    stage, title, way = _open_stage(state, run), "", ""
    if stage != _stage_of_the_step(state, run):
        title = markup.heading(stage.capitalize())
        way = button("Back to this step's tables", "stage", "", "mv-small")
    elif stage in ("sorted", "shuffle") and run.summary.round(state.view.round).has_unused_combiner:
        way = button("What would the combiner save?", "stage", "combiner", "mv-small")
    lead = controls.element("div", title, say(page.sentence, "mv-lead"), way, data_stage=stage)
    return html("tables", lead, *_blocks(page))


def titled(key: str, charts: Iterable[Chart]) -> Iterator[Node]:
    """Each chart under its title."""
    for n, chart in enumerate(charts):
        yield html(f"chart-{key}-{n}", markup.heading(chart.title, chart.note))
        yield chart


def _blocks(page: StagePage) -> Iterator[str]:
    for block in page.main:
        if isinstance(block, TablePage):
            yield _table(block)
        else:
            yield markup.heading(block.title, block.note) + block.html


def _table(page: TablePage) -> str:
    pager = ""
    if page.pages > 1:
        label = f"Page, of {page.pages:,}"
        pager = controls.number(label, f"page.{page.name}", page.number, (1, page.pages))
    title = controls.row(markup.heading(page.title, page.note), css="")
    head = controls.row(title, pager, css="mv-head")
    return controls.element("div", head, page.html, data_table=page.name)


def _downloads(state: RunState, run: Run) -> Iterator[Node]:
    """The buttons for the part files. They are made only on demand, as each slows every page."""
    round, is_open = state.view.round, state.shows_downloads
    names = run.summary.round(round).part_files
    if _open_stage(state, run) != "output" or not names:
        return
    value, expanded = ("off", "true") if is_open else ("on", "false")
    toggle = button("Download the part files", "downloads", value, aria_expanded=expanded)
    yield html("downloads-switch", toggle)
    if is_open:
        zipped = Derive(functions.zipped_part_files, run, round)
        parts = (
            Download(name, name, name, Derive(functions.part_file, run, round, name))
            for name in names[:_MOST_DOWNLOADS]
        )
        yield box("downloads", Download("zip", "All, as a .zip", "output.zip", zipped), *parts)
