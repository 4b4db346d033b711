"""The job editor. Its buttons send the actions `run` and `check`, with the code."""

from pathlib import Path

from mrviz.ui import wire
from mrviz.ui.runs import Run

_STYLES = (Path(__file__).parent / "editor.css").read_text("utf-8")


def show(
    name: str,
    sitting: str,
    code: str,
    original: str,
    run: Run | None,
    buttons: tuple[str, str] = ("Run", "Check"),
) -> None:
    """A draft that was typed in this `sitting` is shown in place of `code`."""
    failure = run.outline.failure if run else None
    data = {
        "name": name,
        "sitting": sitting,
        # CodeMirror's lines end in LF, and the editor compares its text with this.
        "code": code.replace("\r\n", "\n"),
        "original": original,
        "line": failure.line if failure else None,
        "run": buttons[0],
        "check": buttons[1],
    }
    wire.mount("editor/editor.js", "editor", data, _STYLES)
