"""Puts the app's JavaScript on the page, as Streamlit components."""

from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from mrviz.ui.nodes import Node, walk
from mrviz.ui.state.saved_state import digest

_UI = Path(__file__).parents[2]
_FOLDERS = {"browser": _UI / "browser", "editor": _UI / "editor", "player": _UI.parent / "player"}
_LOADER = (_UI / "browser" / "loader.js").read_text("utf-8")
_NEVER_IMPORTED = ("loader.js", "page.js")


@cache
def _name(folder: str) -> str:
    """A folder's name in URLs. It changes with any file, so a browser never mixes two releases."""
    files = [path for root in _FOLDERS.values() for path in sorted(root.rglob("*.*s"))]
    return f"{folder}-{sha256(b''.join(map(Path.read_bytes, files))).hexdigest()[:10]}"


def _url(path: str) -> str:
    folder, _, file = path.partition("/")
    return f"component/{__name__}.{_name(folder)}/{file}"


@cache
def _sources(pages: tuple[str, ...]) -> dict[str, object]:
    modules = [
        f"{folder}/{path.relative_to(_FOLDERS[folder]).as_posix()}"
        for folder in ("browser", "player")
        for path in sorted(_FOLDERS[folder].rglob("*.js"))
        if path.name not in _NEVER_IMPORTED
    ]
    sheets = [f"browser/{path.name}" for path in sorted(_FOLDERS["browser"].glob("*.css"))]
    return {
        "tab": _url("browser/tab.js"),
        "files": list(map(_url, modules)),
        "styles": list(map(_url, ["player/theme.css", *sheets])),
        "pages": pages,
    }


def serve_files() -> None:
    """Streamlit serves the folder of a first-generation component, so each is declared as one."""
    for folder, path in _FOLDERS.items():
        declare_component(_name(folder), path=path)


def mount(module: str, key: str, data: Mapping[str, Any], css: str = "", **callbacks: Any) -> Any:
    """Call the module's default export in the browser. With `css`, it gets a shadow root."""
    component = st.components.v2.component(
        f"mrviz_{Path(module).stem}", js=_LOADER, css=css or None, isolate_styles=bool(css)
    )
    return component(key=key, data={**data, "module": _url(module)}, **callbacks)


def inbox(pages: tuple[str, ...]) -> tuple[dict[str, Any] | None, dict[str, Any] | None]:
    """The tab's latest message, and the stored input that came with it, if any."""
    # Streamlit passes on only the values that have a callback.
    callbacks = {"on_message_change": lambda: None, "on_upload_change": lambda: None}
    sent = mount("browser/inbox.js", "inbox", {"sources": _sources(pages)}, "", **callbacks)
    return sent.get("message"), sent.get("upload")


def acknowledge(data: dict[str, object], tree: Node) -> None:
    """Tell the tab that the page with this tree is whole.

    Streamlit draws a new component later than it updates an old one, and later still if it has a
    shadow root. So that this one comes last, it has a shadow root, and is new whenever the page's
    nodes are.
    """
    nodes = digest([getattr(node, "key", "") for node in walk([tree])])
    mount("browser/ack.js", f"ack-{nodes}", data, ":host { display: none }")
