"""One rerun of Streamlit's script: read the tab's message, and draw the session's answer."""

from dataclasses import asdict, dataclass
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import urljoin

import streamlit as st
from streamlit.runtime.scriptrunner import StopException

from mrviz.runners import gc_tuning
from mrviz.ui.hosts.streamlit import components, runner, work_queue
from mrviz.ui.hosts.streamlit.renderer import Renderer
from mrviz.ui.hosts.streamlit.work_queue import QueueClient
from mrviz.ui.messages import ClientMessage, read_input_upload, read_message
from mrviz.ui.pages import PAGES
from mrviz.ui.parts import controls
from mrviz.ui.session import Session

_ICON = (Path(__file__).parents[2] / "icon.svg").read_text("utf-8")


@dataclass(frozen=True)
class _Connection:
    """What the server keeps for one tab between reruns."""

    session: Session
    page_work: QueueClient
    download_work: QueueClient  # a download goes on beside the reruns


def serve() -> None:
    gc_tuning.collect_rarely()
    if "connection" not in st.session_state:
        components.serve_files()
    sent, upload = components.inbox(tuple(filter(None, PAGES)))
    if sent is None:
        _declare_pages()
        return
    message = read_message(sent)
    if "connection" not in st.session_state:
        session = Session(message, runner.cache, urljoin(st.context.url or "", "./"))
        st.session_state["connection"] = _Connection(session, QueueClient(), QueueClient())
    connection: _Connection = st.session_state["connection"]
    if upload:
        connection.session.tab.receive_input(*read_input_upload(upload), message.inputs)
    try:
        is_whole = _answer(connection, message)
    except StopException:  # the tab has closed
        connection.page_work.cancel()
        raise
    work_queue.warm_up()
    if not is_whole:
        st.rerun()


def _answer(connection: _Connection, message: ClientMessage) -> bool:
    """Draw the page. Returns False if it lacked a result that has since been computed."""
    session, client = connection.session, connection.page_work
    compute = partial(runner.compute, client)
    with client.reporting_to(_WaitNotice().show):
        screen = session.answer(message, compute)
        Renderer(screen.ack.done, partial(runner.download, connection.download_work)).draw(
            screen.tree
        )
        components.acknowledge(asdict(screen.ack), screen.tree)
        if screen.deferred:
            session.tab.results.fill(screen.deferred, compute)
    return screen.deferred is None


class _WaitNotice:
    """Tells a user what they are waiting for."""

    def __init__(self) -> None:
        self._slot, self._shown = st.container(key="news").empty(), ""

    def show(self, text: str) -> None:
        # Streamlit ends the rerun at this line if the tab has sent a new message, or has closed.
        st.session_state.get("connection")
        if text and text != self._shown:
            self._slot.html(controls.element("p", escape(text), css="mv-news", role="status"))
        elif self._shown and not text:
            self._slot.empty()
        self._shown = text


def _declare_pages() -> None:
    """Tell Streamlit the pages' paths, or it would call the first address unknown.

    This happens only in a tab's first rerun. In a later one, Streamlit would also write the URL,
    and that is the job of browser/address.js.
    """
    st.set_page_config("mrviz", page_icon=_ICON, layout="wide")
    pages = [
        st.Page(lambda: None, title="mrviz", url_path=path or "explore", default=not path)
        for path in PAGES
    ]
    st.navigation(pages, position="hidden")
