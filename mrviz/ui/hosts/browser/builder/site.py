"""Puts the site's files together.

The pages and the service worker are at the top. All else is in one folder, which is named by the
hash of its files, so that a browser can never mix two releases. That folder is laid out as the
mrviz package is, and so the modules' imports work unchanged.
"""

import gzip
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from mrviz.jobs.catalog import PACKAGE
from mrviz.teach.exercise_file import published
from mrviz.ui.compute.cache import ResultCache
from mrviz.ui.hosts.browser.builder import archives, pyodide
from mrviz.ui.hosts.browser.builder.archives import matching
from mrviz.ui.hosts.browser.builder.first_views import first_views
from mrviz.ui.hosts.browser.builder.own_course import write_course
from mrviz.ui.hosts.browser.builder.pages import WEB, html_pages
from mrviz.ui.hosts.browser.worker import COURSE, open_course

RELEASE_PREFIX = "release-"
_SERVED = (
    "player/*.js",
    "ui/browser/**/*.js",
    "ui/editor/**/*.js",
    "ui/icon.svg",
    f"{WEB}/**/*.js",
    f"{WEB}/**/*.woff2",
)


@dataclass(frozen=True)
class Site:
    files: dict[str, bytes]  # by path. A file comes before any other that names it
    release: str  # the name of the release's folder
    warnings: list[str]  # about the teacher's lessons


def build(runtime: Path | None, lessons: Path | None, exercises: Path | None) -> Site:
    """Make the site. `runtime` holds Pyodide, and the other two are a teacher's folders."""
    python = pyodide.files(runtime)
    with TemporaryDirectory() as name, _course_closed_after():
        warnings = write_course(folder := Path(name), lessons, exercises)
        open_course(folder, cache := ResultCache())
        views = first_views(cache)
        course = {f"{COURSE}/{path}": data for path, data in matching(folder, "**/*").items()}
    python |= {"app.zip": archives.app_archive(course), "guest.zip": archives.guest_archive()}
    files = matching(PACKAGE, *_SERVED) | {f"{WEB}/site.css": _styles()}
    python |= {name: files.pop(f"{WEB}/{name}") for name in ("worker.js", "guest.js")}
    service_worker = files.pop(f"{WEB}/offline.js").decode()

    files |= {f"python/{name}.packed": _packed(data) for name, data in python.items()}
    files |= {f"views/{_hash(v)}.packed": _packed(v) for each in views.values() for v in each}
    manifest = {
        "python": {name: len(files[f"python/{name}.packed"]) for name in python},
        "views": {where: list(map(_hash, each)) for where, each in views.items()},
    }
    release = RELEASE_PREFIX + _hash(repr({path: _hash(files[path]) for path in files}).encode())
    pages = html_pages(release, manifest)
    kept_offline = {"folder": release, "pages": list(pages), "files": list(files)}
    service_worker = service_worker.replace('JSON.parse("{}")', json.dumps(kept_offline))
    top = pages | {"offline.js": service_worker.encode(), "LICENSES.txt": _licences()}
    return Site(
        {f"{release}/{path}": data for path, data in files.items()} | top, release, warnings
    )


@contextmanager
def _course_closed_after() -> Iterator[None]:
    """Undo what `open_course` does to this process."""
    before = dict(os.environ)
    try:
        yield
    finally:
        published.clear()
        os.environ.clear()
        os.environ.update(before)


def _styles() -> bytes:
    sheets = matching(PACKAGE, f"{WEB}/site.css") | matching(PACKAGE, "player/theme.css")
    sheets |= matching(PACKAGE, "ui/browser/*.css")
    del sheets["ui/browser/streamlit.css"]
    return b"\n".join(sheets.values())


def _licences() -> bytes:
    """The licences of all that the site carries and that others wrote."""
    bundled = matching(PACKAGE, "ui/**/vendor/LICENSES.txt").values()
    libraries: Mapping[str, str] = archives.library_licences()
    texts = [pyodide.NOTICE, *(f"==> {name} <==\n{text}" for name, text in libraries.items())]
    return b"\n\n".join([*map(str.encode, texts), *bundled])


def _packed(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=6, mtime=0)


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:12]
