"""One user's view. The session holds it, and the URL mirrors it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from mrviz import links
from mrviz.limits import Refusal
from mrviz.links import View


@dataclass
class Desk:
    """What a page with a figure keeps between reruns."""

    view: View = field(default_factory=links.start)
    jump: int = 0  # goes up when the server, not the player, has chosen the step
    play: str | None = None  # the step to play on to after that jump
    problems: list[str] = field(default_factory=list)
    touched: bool = False  # a widget caused this rerun, so the URL may be behind
    written: dict[str, str] | None = None
    page: str = ""
    approved: set[int] = field(default_factory=set)  # hashes of code that the user has run
    last_reducers: int = -2  # at the last rerun
    last_drawn: int = 0  # the hash of the scenario in the figure
    own_job: View | None = None  # the user's job, while a built-in one is open
    set_aside: View | None = None  # the user's input, while a sample is open

    @property
    def awaits_run(self) -> bool:
        """Code from a link runs only once the reader asks."""
        return not self._codes() <= self.approved

    def approve(self) -> None:
        self.approved |= self._codes()

    def _codes(self) -> set[int]:
        views = (self.view, self.view.pinned)
        return {hash(view.code) for view in views if view and view.code is not None}

    def change(self, view: View) -> None:
        self.view, self.problems, self.touched = view, [], True

    def go(self, view: View, play: str | None = None) -> None:
        self.change(view)
        self.jump += 1
        self.play = play

    def apply(self, given: Mapping[str, object]) -> None:
        try:
            self.change(self.view.with_settings(given))
        except Refusal as refusal:
            self.problems, self.touched = [str(refusal)], True

    def edit(self, **changes: Any) -> None:
        self.change(replace(self.view, **changes))

    def follow_url(self, page: str) -> None:
        """Take up the URL after a load, or the browser's back button."""
        params = st.query_params.to_dict()
        if not self.touched and params != self.written and (params or self.written is None):
            view, problems = links.from_params(params)
            self.go(view)
            self.problems = [f"Part of this link was ignored. {problem}" for problem in problems]
        self.touched, self.page = False, page

    def write_url(self, params: dict[str, str]) -> None:
        if params != st.query_params.to_dict():
            st.query_params.from_dict(params)
        self.written = params


def desk(name: str) -> Desk:
    if f"desk-{name}" not in st.session_state:
        st.session_state[f"desk-{name}"] = Desk()
    found: Desk = st.session_state[f"desk-{name}"]
    return found


def bound(key: str, value: object, changed: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value` and report the user's changes.

    The value is also the widget's default. A browser that skips the rerun in which a widget first
    appears is not told the session's value again.
    """
    if key in st.session_state and st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "value": value, "on_change": lambda: changed(st.session_state[key])}


def select(label: str, titles: Mapping[str, str], link: dict[str, Any], **look: Any) -> None:
    """A select box for a `bound` value. It shows each option's title."""
    value = link.pop("value")
    index = list(titles).index(value) if value in titles else None
    st.selectbox(label, titles, index, titles.__getitem__, filter_mode=None, **link, **look)


def segments(label: str, titles: Mapping[str, str], link: dict[str, Any]) -> None:
    """The same, as a row of buttons."""
    st.segmented_control(
        label,
        titles,
        default=link.pop("value"),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **link,
    )
