"""A pinned run beside the current one."""

from dataclasses import replace

import streamlit as st

from mrviz.limits import Refusal
from mrviz.links import View
from mrviz.ui import runs
from mrviz.ui.frame import notice
from mrviz.ui.state import Desk
from mrviz.views import markup
from mrviz.views.comparison import Comparison, compare


def pin_button(desk: Desk) -> None:
    def toggle() -> None:
        desk.edit(pinned=None if desk.view.pinned else desk.view.as_pinned())

    about = "Keep this run, change anything, and see the two side by side."
    st.button("Unpin" if desk.view.pinned else "Pin", key="pin", help=about, on_click=toggle)


def _comparison(view: View, pinned: View, names: tuple[str, str]) -> Comparison:
    now, before = runs.run_of(view.scenario), pinned.scenario
    return now.once((before, names), lambda: compare(runs.trace_of(before), now.trace, names))


def summary(desk: Desk) -> bool:
    """One line above the figure, with a way to swap the runs. False if nothing is pinned."""
    view, pinned = desk.view, desk.view.pinned
    if pinned is None:
        return False
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        try:
            notice(f"{_comparison(view, pinned, _NAMES).sentence} Both runs are below the figure.")
        except Refusal as refusal:
            notice(f"The pinned run cannot be made. {refusal}", "bad")
        swapped = replace(pinned, step=view.step, pinned=view.as_pinned())
        st.button("Swap the runs", on_click=desk.change, args=(swapped,), size="small")
    return True


_NAMES = ("Pinned", "Now")


def show(view: View, names: tuple[str, str] = _NAMES) -> None:
    if view.pinned is None:
        return
    try:
        compared = _comparison(view, view.pinned, names)
    except Refusal:
        return  # `summary` has said why
    facts, *sides = st.columns([4, 3, 3], gap="medium")
    facts.html(markup.heading("Side by side") + markup.table(compared.facts))
    for column, side in zip(sides, compared.sides):
        column.html(markup.heading(side.name) + markup.lines_block(side.lines, side.changed, 12))
        if side.loads:
            column.vega_lite_chart(side.loads.spec, alt=side.loads.title)
