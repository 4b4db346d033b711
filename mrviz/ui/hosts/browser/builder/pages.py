"""Writes the site's HTML pages. They differ only in their titles."""

import base64
import json
import posixpath
import re
from collections.abc import Mapping
from hashlib import sha256
from html import escape
from string import Template

from mrviz.jobs.catalog import PACKAGE
from mrviz.ui.hosts.browser.worker import PAGE_SUFFIX
from mrviz.ui.pages import PAGES

WEB = "ui/hosts/browser/web"  # within the package, and within a release's folder
_FIRST_MODULES = (f"{WEB}/main.js", "player/streamlit.js")
_IMPORT = re.compile(r'^import [^;]*?"(\.[^"]+)";', re.MULTILINE)
# Nothing may be fetched from another host. The worker and its Python come from data: URLs.
_POLICY = (
    "default-src 'self'; script-src 'self' data: 'wasm-unsafe-eval' 'sha256-{}'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; worker-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'"
)


def html_pages(release: str, manifest: Mapping[str, object]) -> dict[str, bytes]:
    """Each page by its file's name. `release` names the folder that holds all the other files."""
    start = _text(f"{WEB}/start.js")
    preloads = (f'<link rel="modulepreload" href="{release}/{path}">' for path in _first_modules())
    fields = {
        "release": release,
        "policy": _POLICY.format(base64.b64encode(sha256(start.encode()).digest()).decode()),
        "preloads": "\n".join(preloads),
        "manifest": json.dumps(manifest).replace("<", "\\u003c"),
        "start": start,
    }
    page = Template(_text(f"{WEB}/page.html"))
    titles = {path: f"{escape(entry.title)} - mrviz" for path, entry in PAGES.items()}
    return {
        (path or "index") + PAGE_SUFFIX: page.substitute(fields, title=title).encode()
        for path, title in titles.items()
    }


def _first_modules() -> list[str]:
    """The modules that a figure needs. A browser that is given the list fetches them together."""
    found = list(_FIRST_MODULES)
    for path in found:  # the list grows as its imports are read
        for name in _IMPORT.findall(_text(path)):
            if (other := posixpath.normpath(f"{path}/../{name}")) not in found:
                found.append(other)
    return found


def _text(path: str) -> str:
    return (PACKAGE / path).read_text("utf-8")
