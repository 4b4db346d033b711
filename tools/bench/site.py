"""How soon the static site shows and answers, beside the Streamlit app, both on loopback."""

import gzip
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from driving import launch, serve
from file_server import build_site, serve_files
from playwright.sync_api import Browser

from bench.in_browser import MORE, open_page, time_actions
from mrviz.jobs import catalog

_READY = "html:not([data-busy], [data-loading]) .chip"


def measure() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        build_site(folder := Path(scratch, "site"))
        with launch() as browser, serve_files(folder) as site:
            yield from _first_visit(browser, site.url, folder)
            with serve(catalog.HOME / "app.py") as app:
                on_the_site, in_the_app = (
                    time_actions(open_page(browser, f"{url}/?reducers=1", _READY), [MORE] * 9, 1500)
                    for url in (site.url, app.url)
                )
    ratio = on_the_site / in_the_app
    yield f"One more reducer: {on_the_site:.0f} ms, {ratio:.2f} times the app's {in_the_app:.0f} ms"


def _first_visit(browser: Browser, url: str, folder: Path) -> Iterator[str]:
    page, asked = browser.new_page(viewport={"width": 1366, "height": 768}), list[str]()
    page.on("request", lambda request: asked.append(request.url))
    began = time.perf_counter()
    page.goto(f"{url}/index.html", wait_until="commit")
    page.wait_for_selector(".chip")
    figure = time.perf_counter() - began
    page.wait_for_selector(_READY, timeout=120_000)
    python = time.perf_counter() - began
    page.close()
    # The page asks for Python only once it has drawn its first view.
    before = asked[: next(n for n, one in enumerate(asked) if "/python/" in one)]
    first = [folder / urlsplit(one).path[1:] for one in set(before) if one.startswith(url)]
    yield f"The first figure: {figure:.1f} s, after {_sizes(first)}"
    yield f"Python is ready: {python:.1f} s"
    yield f"The whole site: {_sizes([path for path in folder.rglob('*') if path.is_file()])}"


def _sizes(paths: list[Path]) -> str:
    files = [path.read_bytes() for path in paths]
    compressed = sum(min(len(data), len(gzip.compress(data))) for data in files)
    return f"{sum(map(len, files)) / 1000:,.0f} kB, or {compressed / 1000:,.0f} kB compressed"
