"""The top of every page: the links to the pages, and the state of the connection."""

from collections.abc import Mapping

from mrviz.ui.nodes import Html, html
from mrviz.ui.parts import controls
from mrviz.ui.parts.controls import element, say
from mrviz.views import markup, palette

OFFLINE = "No server. Trying again"
_CANNOT_STORE = (
    "This browser cannot store your work, so a reload would lose it. Its storage may be full or "
    "turned off. Save it from the menu Your work, and keep a copy of your input."
)
_ABOUT_WORK = (
    "Only this browser holds your progress and your drafts, and it may clear them. Save them to a "
    "file to keep them, or to go on elsewhere. Your own input is not in the file."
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
        f'<nav>{"".join(links)}</nav>{_work_menu()}<p role="status">{status}</p>{switch}</header>',
        markup.tag("p", _CANNOT_STORE, "mv-notice mv-bad mv-unstored"),
    )


def _work_menu() -> str:
    """browser/work_menu.js does what its buttons say, so they need no server."""
    buttons = (
        element("button", label, type="button", name=name, css="mv-button")
        for name, label in (("save", "Save to a file"), ("open", "Open a file"))
    )
    picker = element("input", type="file", hidden="")
    said = element("p", aria_live="polite")
    menu = controls.row(say(_ABOUT_WORK), controls.row(*buttons, picker), said, css="mv-stack")
    return element("details", element("summary", "Your work"), menu, css="mv-work")
