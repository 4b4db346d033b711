"""A real Chromium, and the real app on a loopback port."""

from contextlib import suppress

import pytest
from driving import chromium, launch, serve
from playwright.sync_api import TimeoutError, expect

from mrviz import catalog

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if not chromium():
        pytest.skip("no Chromium: put chromium on PATH, or name it in MRVIZ_CHROMIUM")
    with launch() as found:
        yield found


@pytest.fixture(scope="session")
def app(browser):
    with serve(catalog.HOME / "app.py") as server:
        yield server.url


@pytest.fixture
def new_page(browser):
    """Opens pages. An error in one, or a request to another machine, fails the test."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            faults.append(request.url)

    def open_page(url, width=1366, height=768, **options):
        options = {"reduced_motion": "reduce", **options}
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def choose():
    """Picks from a Streamlit select box. A scroll or a rerun closes its list, so try again."""

    def pick(box, option):
        for last in (False, False, False, True):
            box.click()
            with suppress(() if last else TimeoutError):
                return box.page.get_by_role("option", name=option, exact=True).click(timeout=5000)

    return pick
