"""A real Chromium, and the real app on a loopback port."""


import pytest
from driving import chromium, launch, serve
from playwright.sync_api import expect

from mrviz import catalog
from mrviz.engine.pipeline import run
from mrviz.views.export import export_page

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
def exported(new_page, tmp_path):
    def open_export(chosen, **options):
        path = tmp_path / "page.html"
        path.write_text(export_page(run(chosen), run, "Title", "About"), "utf-8")
        page = new_page(path.as_uri(), **options)
        page.wait_for_selector(".figure .box")
        return page

    return open_export
