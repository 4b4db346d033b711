"""The pane beside the figure in which users write their own job and input."""

from dataclasses import replace
from functools import cache
from html import escape
from pathlib import Path

from mrviz.model.limits import Refusal
from mrviz.teach.exercise_file import earlier_starters
from mrviz.ui.compute import functions
from mrviz.ui.compute.requests import Derive
from mrviz.ui.compute.run import Run
from mrviz.ui.nodes import Box, Component, box, html
from mrviz.ui.parts import controls, own_input
from mrviz.ui.parts.controls import element, notice
from mrviz.ui.state.run_state import RunState
from mrviz.ui.state.saved_state import digest
from mrviz.views import markup
from mrviz.views.failures import describe_failure
from mrviz.views.finding_calls import PrintedBy
from mrviz.views.words import clip, plural

PANES = {"job": "The job", "input": "The input", "side": "Side files"}


def editor_pane(
    state: RunState, run: Run | None, pane: str, is_checked: bool, last_press: int = 0
) -> Box:
    """`pane` is one of PANES. With `is_checked`, the check's report stands below the editor.

    `last_press` is the number of the last Run or Check action. The page scrolls to its outcome.
    """
    view, above = state.view, [controls.button_row("Edit", "pane", PANES, pane)]
    if pane == "job" and not view.program.streams:
        about = "Start from a mapper.py and a reducer.py, as Hadoop Streaming runs them."
        above.append(controls.button("Use Streaming scripts", "scripts", title=about))
    panes = html("panes", controls.row(*above))
    if pane != "job":
        boxes = own_input.side_pane(state) if pane == "side" else own_input.input_pane(state)
        # The id keeps what is typed in one pane out of the other.
        own = controls.element("div", *boxes, id=f"mv-{pane}-pane", css="mv-stack")
        return box("writing", panes, html("own-input", own))
    code, edit_id = view.program_as_set.source, state.tab.saved.edit_id(view.job)
    said = _console(state, run, is_checked) if run else []
    return box(
        "writing",
        panes,
        code_editor(
            view.job, edit_id, code, view.base.job.source, run, written=view.program.source
        ),
        html("console", scrolled_to((code, last_press), *said)),
    )


def code_editor(
    name: str,
    edit_id: str,
    code: str,
    original: str,
    run: Run | None,
    buttons: tuple[str, str] = ("Run", "Check"),
    has_passed: bool = False,
    written: str = "",
) -> Component:
    """The editor. Its two buttons send the actions `run` and `check`, with the code as the value.

    A draft that was typed under this `edit_id` is shown in place of `code`. With
    `has_passed`, the browser keeps a copy of `code` among its drafts. `written` is `code` before
    any control changed its constants.
    """
    failure = run.summary.failure if run else None
    data = {
        "name": name,
        "sitting": edit_id,
        # CodeMirror's lines end in LF, and the editor compares its text with this.
        "code": code.replace("\r\n", "\n"),
        "written": written.replace("\r\n", "\n"),
        "original": original,
        "earlier": earlier_starters().get(name.removeprefix("built-in-"), original),
        "line": failure.line if failure else None,
        "run": buttons[0],
        "check": buttons[1],
        "passed": has_passed,
    }
    return Component("editor", "editor/editor.js", data, _editor_css())


@cache
def _editor_css() -> str:
    return (Path(__file__).parents[1] / "editor" / "editor.css").read_text("utf-8")


def _console(state: RunState, run: Run, is_checked: bool) -> list[str]:
    view, get = state.view, state.tab.results.get
    try:
        if is_checked:
            return get(Derive(functions.run_check, run, replace(view.as_pinned(), uploads=())))
        has_output = view.code is not None and not run.summary.failure
        outcome = get(Derive(functions.first_output_lines, run)) if has_output else failure(run)
        return [notes(run), outcome, printed(run)]
    except Refusal as refusal:
        return [notice(str(refusal), "bad")]


def scrolled_to(cause: object, *pieces: str) -> str:
    """Wrap HTML so that the page scrolls to it whenever it or its `cause` changes."""
    whole = "".join(pieces)
    return controls.element("div", whole, data_reveal=digest((cause, whole))) if whole else ""


def failure(run: Run) -> str:
    """Why the job failed, with a button that opens the failing call at its line."""
    if not (failed := run.summary.failure):
        return ""
    call = run.summary.failed_call
    opener = controls.button("Step through the call that failed", "lines", call, "mv-small")
    return notice(describe_failure(failed), "bad") + (controls.row(opener) if call else "")


def notes(run: Run) -> str:
    return "".join(notice(note, "warning") for note in run.summary.notes)


def printed(run: Run) -> str:
    """What the job printed, as a table with a row for each call. A call's name leads to it."""
    if not (prints := run.summary.prints):
        return ""
    table = element("table", element("tbody", *map(_printed_row, prints)))
    about = "Each print stands beside its call. Click a call to step through it."
    if run.summary.unlisted_prints:
        about += f" {plural(run.summary.unlisted_prints, 'more line')} did not fit here."
    return markup.heading("What print wrote", about) + element(
        "div", table, css="mv-table mv-prints", tabindex=0
    )


def _printed_row(printed: PrintedBy) -> str:
    call, title, lines = printed
    name = controls.button(title, "lines", call, "mv-quiet mv-small") if call else escape(title)
    texts = (markup.tag("div", clip(line.replace("\t", "  "), 400) or " ") for line in lines)
    return element("tr", element("td", name), element("td", *texts, css="data"))
