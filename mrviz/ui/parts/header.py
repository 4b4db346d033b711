"""The top of every page: the links to the pages, and the state of the connection."""

from collections.abc import Mapping

from mrviz.ui.nodes import Html, html
from mrviz.ui.parts import controls
from mrviz.views import markup, palette

OFFLINE = "No server. Trying again"
_CANNOT_STORE = (
    "This browser cannot store your work, so a reload would lose it. Its storage may be full or "
    "turned off. Use Save .py for your job, and keep a copy of your input."
)


def header(titles: Mapping[str, str], open_path: str | None, switch: str) -> Html:
    """`titles` has each page's title by its path. The browser decides which status line shows."""
    links = (
        controls.link(title, path, current=path == open_path) for path, title in titles.items()
    )
    status = markup.tag("span", "Running", "mv-running")
    status += markup.tag("span", OFFLINE, "mv-offline")
    return html(
        "top",
        f'<style>{palette.css()}</style><header class="mv-top"><b>mrviz</b>',
        f'<nav>{"".join(links)}</nav><p role="status">{status}</p>{switch}</header>',
        markup.tag("p", _CANNOT_STORE, "mv-notice mv-bad mv-unstored"),
    )
