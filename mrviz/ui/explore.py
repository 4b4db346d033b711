"""The main page: the settings, the figure, and the tables of its step."""

from dataclasses import replace

import streamlit as st

from mrviz import catalog, links
from mrviz.limits import Refusal
from mrviz.ui import figure, runs, settings, stages, state
from mrviz.ui.frame import notice
from mrviz.ui.state import Desk, bound
from mrviz.views.export import export_page

_ABOVE_THE_FIGURE = 132


def page() -> None:
    desk = state.desk("explore")
    desk.follow_url()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="settings"):
        _job_and_input(desk)
        for name in settings.MAIN:
            settings.WIDGETS[name](desk)
        settings.more(desk)
        _save(desk)
    with st.container(key="notices"):
        for problem in desk.problems:
            notice(problem, "bad")
        try:
            run = runs.run_of(desk.view.scenario)
        except Refusal as refusal:
            notice(str(refusal), "bad")
            run = None
    if run:
        figure.show(desk, run, "figure", _ABOVE_THE_FIGURE)
    desk.write_url(links.to_params(desk.view))
    if run:
        stages.show(desk, run)


def _job_and_input(desk: Desk) -> None:
    view, jobs = desk.view, catalog.built_ins()

    def open_sample(job: str, sample: str | None = None) -> None:
        desk.change(replace(links.start(job, sample), step=view.step))

    st.selectbox(
        "Job",
        jobs,
        format_func=lambda name: jobs[name].title,
        help=catalog.about(jobs[view.job].job),
        width=190,
        filter_mode=None,
        **bound("job", view.job, open_sample),
    )
    samples = jobs[view.job].samples
    st.selectbox(
        "Input",
        samples,
        format_func=lambda name: samples[name].title,
        width=170,
        filter_mode=None,
        **bound(f"sample-{view.job}", view.sample, lambda name: open_sample(view.job, name)),
    )


def _save(desk: Desk) -> None:
    view = desk.view

    def exported() -> str:
        job, trace = view.scenario.job, runs.trace_of(view.scenario)
        return export_page(
            trace, runs.trace_of, catalog.title_of(job), catalog.about(job), view.step
        )

    st.download_button(
        "Export",
        exported,
        f"{view.job}.html",
        "text/html",
        help="Save the moving figure as one HTML file that plays with no network.",
        on_click="ignore",
    )
