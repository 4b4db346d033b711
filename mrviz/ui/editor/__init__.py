"""The job editor."""

from collections.abc import Callable
from functools import cache

import streamlit as st

from mrviz.ui.frame import asset


@cache
def _script() -> str:
    return asset("editor/vendor/codemirror.js") + asset("editor/editor.js")


def show(
    name: str,
    code: str,
    original: str,
    line: int | None,
    submitted: Callable[[str, str], None],
    buttons: tuple[str, str | None] = ("Run", "Check"),
) -> None:
    """`submitted` gets the button ("run" or "check") and the code. `line` is marked as faulty."""

    def on_submit() -> None:
        sent = st.session_state["editor"].get("submit") or {}
        submitted(
            str(sent.get("action")), str(sent.get("code", "")).encode(errors="replace").decode()
        )

    # CodeMirror's lines end in LF, and the editor compares its text with this.
    code = code.replace("\r\n", "\n")
    data = {"code": code, "original": original, "name": name.replace("-", "_"), "line": line}
    mount = st.components.v2.component("mrviz_editor", js=_script(), css=asset("editor/editor.css"))
    mount(
        key="editor",
        data=data | {"run": buttons[0], "check": buttons[1]},
        on_submit_change=on_submit,
    )
