"""The user's own input: typed, pasted or uploaded, and how a table was read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from mrviz.engine.split import can_split
from mrviz.inputs.grid import is_workbook
from mrviz.inputs.text import as_utf8
from mrviz.inputs.upload import Prepared, Unclear, Upload
from mrviz.limits import Refusal
from mrviz.links import View
from mrviz.ui.frame import notice, say
from mrviz.ui.state import Desk, bound, select
from mrviz.views import markup
from mrviz.views.figure.folding import MOST_LANES
from mrviz.views.words import plural

_EDITABLE_BYTES = 200_000
_MOST_EDITED = 3
_PREVIEW_LINES = 5


def show(desk: Desk) -> None:
    view = desk.view
    files = view.uploads or tuple(Upload(file.name, file.data) for file in view.base.files)
    for n, file in enumerate(files[:_MOST_EDITED]):
        _text_box(desk, files, n, file)
    if len(files) > _MOST_EDITED:
        say(f"And {plural(len(files) - _MOST_EDITED, 'more file')}.", "mv-note")

    def uploaded() -> None:
        named = {file.name: file.getvalue() for file in st.session_state["uploads"]}
        _use(desk, replace(desk.view, uploads=tuple(Upload(*f) for f in named.items()), columns=()))

    st.file_uploader(
        "Or upload text, .gz, CSV or .xlsx files",
        accept_multiple_files=True,
        key="uploads",
        on_change=uploaded,
    )
    try:
        prepared = view.prepared
    except Refusal as refusal:
        notice(str(refusal), "bad")
        if isinstance(refusal, Unclear):
            _choices(desk, refusal.choices, refusal.chosen)
        return
    if reports := [item.report for item in prepared if item.report]:
        _choices(desk, reports[0].choices, reports[0].chosen)
    for item in prepared:
        _account(item)


def _text_box(desk: Desk, files: tuple[Upload, ...], n: int, file: Upload) -> None:
    say(f"{file.name}, {plural(len(file.data), 'byte')}", "mv-note")
    if len(file.data) > _EDITABLE_BYTES or is_workbook(file.data) or not can_split(file.name):
        return

    def edited(text: str) -> None:
        changed = Upload(file.name, text.encode(errors="replace"))
        _use(desk, replace(desk.view, uploads=(*files[:n], changed, *files[n + 1 :])))

    text = as_utf8(file.data).decode("utf-8-sig")
    st.text_area(
        f"The text of file {n + 1}",
        label_visibility="collapsed",
        height=190 if len(files) == 1 else 110,
        **bound(f"text-{n}", text, edited),
    )


def _use(desk: Desk, view: View) -> None:
    """A sample's splits are a line or two long. On a larger input, make about three instead."""
    with suppress(Refusal):
        data = [item.file.data for item in view.prepared]
        size, lines = view.settings.split_size, view.settings.split_lines
        amount = sum(map(len, data)) if size else sum(text.count(b"\n") for text in data)
        if (each := size or lines) and amount > MOST_LANES * each:
            view = view.with_settings({"split-size" if size else "split-lines": -(-amount // 3)})
    desk.change(view)


def _choices(desk: Desk, choices: Mapping[str, Sequence[str]], chosen: Mapping[str, str]) -> None:
    def choose(option: str, name: str | None) -> None:
        kept = {} if option == "sheet" else dict(desk.view.columns)
        columns = {key: text for key, text in (kept | {option: name}).items() if text}
        _use(desk, replace(desk.view, columns=tuple(columns.items())))

    with st.container(horizontal=True, gap="xsmall"):
        for option, names in choices.items():
            label = "Decimal sign" if option == "decimal" else option.replace("-", " ").capitalize()
            link = bound(option, chosen.get(option), partial(choose, option))
            select(label.replace("Url", "URL"), {name: name for name in names}, link, width=160)


def _account(item: Prepared) -> None:
    if item.report is None:
        for note in item.notes():
            notice(note)
        return
    notice(f"{item.file.name}: {item.report.summary()}")
    if skipped := item.report.first_skipped():
        rows = [(row.row, row.text, row.reason) for row in skipped]
        st.html(markup.grid(["row", "line", "skipped because"], rows))
    lines = item.file.data[:4000].decode("utf-8-sig", "ignore").splitlines()[:_PREVIEW_LINES]
    st.html(markup.heading("The first lines that the job gets") + markup.lines_block(lines))
