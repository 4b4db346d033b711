"""The main page: the settings, the figure, and the tables of its step."""

from contextlib import nullcontext
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mrviz import catalog, links
from mrviz.engine.scenario import Settings
from mrviz.limits import LINK_CHARACTERS, Refusal
from mrviz.ui import figure, runs, settings, side_by_side, stages, state
from mrviz.ui.frame import go_to_page, notice, spinner
from mrviz.ui.runs import Run
from mrviz.ui.state import Desk, bound, select
from mrviz.ui.turns import turn
from mrviz.views.export import export_page
from mrviz.views.words import listed

_ABOVE_THE_FIGURE = 132
_OWN = "own"
_LIVE = ("reducers", "partitioner", "combiner")


def page() -> None:
    desk = state.desk("explore")
    desk.follow_url("explore")
    if desk.awaits_run or st.session_state.get("workshop-wanted"):
        st.session_state["workshop-wanted"] = False
        desk.touched = True
        go_to_page("edit")
    _live_part(desk, _fixed_settings(desk), _fixed_state(desk))


@st.fragment
def _live_part(desk: Desk, gap: DeltaGenerator, drawn: object) -> None:
    """All that runs again after a step, or a change of reducers, partitioner or combiner."""
    if _fixed_state(desk) != drawn:
        st.rerun()
    desk.touched = False
    with turn():
        _live_settings(desk, gap)
        figure_and_tables(desk, run_or_notice(desk), _ABOVE_THE_FIGURE)


def settings_bar(desk: Desk) -> None:
    _live_settings(desk, _fixed_settings(desk))


def _fixed_settings(desk: Desk) -> DeltaGenerator:
    """Draws the bar, and returns the gap in it that is left for the live settings."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="settings"):
        _job(desk)
        _input(desk)
        settings.WIDGETS["splits"](desk)
        gap = st.container(horizontal=True, gap="xsmall", width="content", key="live")
        settings.more(desk)
        side_by_side.pin_button(desk)
        _export(desk)
    return gap


def _fixed_state(desk: Desk) -> object:
    """All that the fixed settings show."""
    view = desk.view
    shown = view.settings
    if not st.session_state.get("more"):
        shown = Settings(split_size=shown.split_size, split_lines=shown.split_lines)
    return view.job, view.sample, view.code, view.uploads, shown, view.pinned is None


def _live_settings(desk: Desk, gap: DeltaGenerator) -> None:
    with gap:
        for name in _LIVE:
            settings.WIDGETS[name](desk)


def run_or_notice(desk: Desk) -> Run | None:
    view, run = desk.view, None
    params, left_out = links.to_params(view)
    with st.container(key="notices"):
        for problem in desk.problems:
            notice(problem, "bad")
        if left_out:
            notice(
                f"The link leaves out your {listed(left_out)}: a link holds at most "
                f"{LINK_CHARACTERS:,} characters. To share this run, use Export."
            )
        if desk.awaits_run:
            notice("This link brings a job. Read it, then press Run.")
        else:
            try:
                with spinner("Running") if view.uploads or view.code else nullcontext():
                    run = runs.run_of(view.scenario)
                    run.scene(view.find)
            except Refusal as refusal:
                notice(str(refusal), "bad")
    desk.write_url(params)
    return run


def figure_and_tables(desk: Desk, run: Run | None, reserved: int) -> None:
    with st.container(key="pinned"):
        compared = bool(run) and side_by_side.summary(desk)
    if run:
        figure.show(desk, run, "figure", reserved + 46 * compared)
        figure.give_head_start(desk, run)
        side_by_side.show(desk.view)
        stages.show(desk, run)
        figure.prepare_next(desk, run)


def _job(desk: Desk) -> None:
    view, jobs = desk.view, catalog.built_ins()
    titles = {name: entry.title for name, entry in jobs.items()}
    if view.code is not None:
        desk.own_job = view
    if desk.own_job:
        titles[_OWN] = "Your job"

    def choose(job: str) -> None:
        now = desk.view
        if now.code is not None:
            desk.own_job = now  # its live settings may have changed since this box was drawn
        fresh = (desk.own_job or now) if job == _OWN else links.start(job)
        if now.uploads:  # keep the user's input, and the splits that suit it
            splits = {name: getattr(now.settings, name) for name in ("split_size", "split_lines")}
            fresh = replace(fresh, uploads=now.uploads, settings=replace(fresh.settings, **splits))
        desk.change(replace(fresh, step=now.step, call=None, pinned=now.pinned))

    link = bound("job", view.job if view.code is None else _OWN, choose)
    select("Job", titles, link, help=catalog.about(jobs[view.job].job), width=184)


def _input(desk: Desk) -> None:
    view = desk.view
    titles = {name: sample.title for name, sample in catalog.built_in(view.job).samples.items()}
    titles[_OWN] = "Your own"

    def choose(sample: str) -> None:
        now = desk.view
        if now.uploads:
            desk.set_aside = now
        if sample != _OWN:
            fresh = links.start(now.job, sample)
            desk.change(replace(fresh, code=now.code, step=now.step, pinned=now.pinned))
            return
        own = desk.set_aside or now
        desk.change(replace(now, uploads=own.uploads, columns=own.columns, settings=own.settings))
        st.session_state["workshop-tab"] = "Input"
        st.session_state["workshop-wanted"] = desk.page == "explore"

    link = bound(f"sample-{view.job}", _OWN if view.uploads else view.sample, choose)
    select("Input", titles, link, width=160)


def _export(desk: Desk) -> None:
    def exported() -> str:
        view = desk.view
        job, trace = view.program, runs.trace_of(view.scenario)
        return export_page(
            trace, runs.fresh_trace, catalog.title_of(job), catalog.about(job), view.step
        )

    st.download_button(
        "Export",
        exported,
        f"{desk.view.job}.html",
        "text/html",
        help="Save the moving figure as one HTML file that plays with no network.",
        on_click="ignore",
        disabled=desk.awaits_run,
    )
