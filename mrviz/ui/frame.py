"""What every page has: its title, its styles, and ways to show text that stays text."""

import gc
import re
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from mrviz.ui.turns import turn
from mrviz.views import markup, palette

_FOLDER = Path(__file__).parent
_OBJECTS_BETWEEN_COLLECTIONS = 6000  # with Python's 700, a class gets a full one every 9 seconds


@cache
def _settle_memory() -> None:
    """A full search for garbage stalls every user, so make it short and rare."""
    gc.freeze()  # the libraries stay loaded for good
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def set_up() -> None:
    _settle_memory()
    st.set_page_config("mrviz", page_icon=asset("icon.svg"), layout="wide")
    st.html(f"<style>{asset('app.css')}{palette.css()}</style>")


def navigate(pages: list[StreamlitPage]) -> None:
    st.session_state["pages"] = {page.url_path: page for page in pages}
    with turn():
        st.navigation(pages, position="top").run()


def go_to_page(path: str) -> None:
    st.switch_page(st.session_state["pages"][path])


def spinner(what: str) -> AbstractContextManager[object]:
    """Shows a spinner and the seconds so far, once the work has taken half a second."""
    return st.spinner(what, show_time=True)


@cache
def asset(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def say(text: str, css: str = "mv-text") -> None:
    """A paragraph. Streamlit's own text elements would read a user's key as Markdown."""
    st.html(markup.tag("p", text, css))


def notice(text: str, kind: str = "plain") -> None:
    """A boxed message: plain, good or bad."""
    role = "alert" if kind == "bad" else "status"
    st.html(f'<div role="{role}">{markup.tag("p", text, f"mv-notice mv-{kind}")}</div>')


def as_label(text: str) -> str:
    """Text for a button, whose label Streamlit reads as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
