"""What this student has finished. The browser stores it."""

import streamlit as st

from mrviz.ui.frame import asset

_MOST_STORED = 2000


def finished() -> set[str]:
    found: set[str] = st.session_state.setdefault("finished", set())
    return found


def keep() -> None:
    """Store what is finished, and take up what the browser had stored before."""

    def restored() -> None:
        names = st.session_state["progress"].get("stored") or []
        finished().update(str(name)[:200] for name in names[:_MOST_STORED])

    mount = st.components.v2.component("mrviz_progress", js=asset("progress.js"))
    mount(key="progress", data={"finished": sorted(finished())}, on_stored_change=restored)
