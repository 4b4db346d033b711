"""A real Chromium, and the real app on a loopback port."""

from contextlib import ExitStack, closing

import pytest
from driving import chromium, launch, serve
from file_server import build_site, serve_files
from playwright.sync_api import expect
from relay import Relay
from tab_pool import TabPool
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
def tabs(browser):
    return TabPool(browser)


@pytest.fixture(scope="session")
def server(tabs):
    build.ensure()  # test_under_load.py has the one test that waits for this
    with serve(catalog.HOME / "app.py") as started:
        tabs.origins.add(started.url)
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


@pytest.fixture(scope="session")
def relay(server, tabs):
    with closing(Relay(server.port)) as made:
        tabs.origins.add(made.url)
        yield made


@pytest.fixture
def slow(relay):
    """The app behind a relay with 150 ms of lag each way."""
    relay.mend()
    return relay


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
def motion():
    """Animation is on. A file that tests only layout or storage overrides this with "reduce"."""
    return "no-preference"


@pytest.fixture
def new_page(tabs, motion):
    """Opens pages. An error in one, or a request to another machine, fails the test."""

    def open_page(url, width=1366, height=768, **options):
        viewport = {"width": width, "height": height}
        page = tabs.page_for(url, viewport, **{"reduced_motion": motion, **options})
        page.goto(url)
        return settle(page) if url.startswith("http") else page

    yield open_page
    assert tabs.take_back() == []


@pytest.fixture
def exported(new_page, tmp_path):
    def open_export(chosen, **options):
        path = tmp_path / "page.html"
        path.write_text(export_page(run(chosen)), "utf-8")
        page = new_page(path.as_uri(), **{"reduced_motion": "reduce", **options})
        page.wait_for_selector(".figure .box")
        return page

    return open_export
