"""A real Chromium, and the real app on a loopback port."""

from contextlib import ExitStack

import pytest
from driving import chromium, launch, serve
from file_server import build_site, serve_files
from playwright.sync_api import expect
from relay import Relay
from using import settle

from mrviz.analysis.probe import run_and_probe as run
from mrviz.jobs import catalog
from mrviz.player.export import export_page
from mrviz.runners.sandbox import build

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if not chromium():
        pytest.skip("no Chromium: put chromium on PATH, or name it in MRVIZ_CHROMIUM")
    with launch() as found:
        yield found


@pytest.fixture(scope="session")
def server(browser):
    build.ensure()  # test_under_load.py has the one test that waits for this
    with serve(catalog.HOME / "app.py") as started:
        yield started


@pytest.fixture(scope="session")
def app(server):
    return server.url


@pytest.fixture(scope="session")
def site_folder(browser, tmp_path_factory):
    """The static site with the teacher's files in tests/site_course, two folders deep."""
    folder = tmp_path_factory.mktemp("www") / "course" / "mr"
    folder.parent.mkdir()
    course = catalog.HOME / "tests" / "site_course"
    build_site(folder, f"--lessons={course / 'lessons'}", f"--exercises={course / 'exercises'}")
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    """The site's URL, with no slash at its end."""
    with serve_files(site_folder.parents[1]) as started:
        yield f"{started.url}/course/mr"


@pytest.fixture
def slow(server):
    """The app behind a relay with 150 ms of lag each way."""
    relay = Relay(server.port)
    yield relay
    relay.close()


class Restartable(ExitStack):
    port = 0

    def start(self):
        started = self.enter_context(serve(catalog.HOME / "app.py", port=self.port))
        self.url, self.port = started.url, started.port

    def restart(self):
        self.close()
        self.start()


@pytest.fixture
def own_server(browser):
    with Restartable() as made:
        made.start()
        yield made


@pytest.fixture
def new_page(browser):
    """Opens pages, with animation on. An error, or a request to another machine, fails the test."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            faults.append(request.url)

    def open_page(url, width=1366, height=768, script="", **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        context = contexts[-1]
        context.set_default_timeout(20_000)
        context.add_init_script(script)
        context.on("weberror", lambda raised: faults.append(raised.error.stack))
        context.on("request", note_request)
        page = context.new_page()
        page.goto(url)
        return settle(page) if url.startswith("http") else page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def exported(new_page, tmp_path):
    def open_export(chosen, **options):
        path = tmp_path / "page.html"
        path.write_text(export_page(run(chosen)), "utf-8")
        page = new_page(path.as_uri(), **{"reduced_motion": "reduce", **options})
        page.wait_for_selector(".figure .box")
        return page

    return open_export
