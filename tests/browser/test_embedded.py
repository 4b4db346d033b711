"""The figure in a frame of another page: from the app, from the site and as an exported page."""

from pathlib import Path

import pytest
from file_server import serve_files
from playwright.sync_api import expect
from support import scenario
from using import control, press, reducers, settle

FAULTS = Path(__file__).with_name("fitting.js").read_text("utf-8").strip().removesuffix(";")
SIZES = [(640, 400), (640, 900), (830, 400), (1150, 400), (1150, 570)]
REFUSE_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""
STORED = """async () => [localStorage, sessionStorage]
  .flatMap(Object.entries).filter(([name]) => name.startsWith("mrviz")).sort()
  .concat((await indexedDB.databases()).map(({ name }) => name))"""
NOTE_DIALOGS = """new MutationObserver(() => {
  window.hadDialog ||= Boolean(document.querySelector("[role=dialog]"));
}).observe(document, { childList: true, subtree: true });"""
OF_THE_PARENT = "[history.length, location.href, scrollY, document.activeElement.id]"


@pytest.fixture(params=["app", "site"])
def home(request):
    """The address of the first page, in each host."""
    return request.getfixturevalue(request.param).rstrip("/") + "/"


@pytest.fixture
def course_page(new_page, tmp_path):
    """Opens a long page of another origin, which has a text box at its top and a frame below."""
    with serve_files(tmp_path) as server:

        def open_with(frame, **options):
            text = f'<!doctype html><input id="own" autofocus><p style="height: 900px">{frame}'
            (tmp_path / "index.html").write_text(text, "utf-8")
            page = new_page("about:blank", reduced_motion="reduce", **options)
            page.goto(server.url)
            return page, page.frame_locator("iframe")

        yield open_with


def frame_of(url):
    return f'<iframe src="{url}" width="640" height="400"></iframe>'


def faults(page):
    """What scrolls or is cut off, in a window of each size."""
    found = {}
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(
            "new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))"
        )
        if some := page.locator(".player").evaluate(FAULTS):
            found[width, height] = some[:3]
    return found


@pytest.mark.parametrize(
    ("host", "query"),
    [
        ("site", "job=distinct-domains&embed=1"),
        ("app", "job=k-means&embed=true"),  # Streamlit has rules of its own for this spelling
        ("app", "job=word-count&reducers=12&split-size=5&spill-every=1&embed=1"),
        ("app", "job=word-count&machines=12&slots=4&racks=3&kill=B@10&embed=1"),
    ],
)
def test_an_embedded_figure_fits_every_frame(request, new_page, host, query):
    page = new_page("about:blank", reduced_motion="reduce")
    page.goto(f"{request.getfixturevalue(host)}/?{query}")
    page.wait_for_selector(".player")
    assert faults(page) == {}
    expect(page.locator("header").filter(visible=True)).to_have_count(0)


def test_an_exported_page_fits_every_frame(exported):
    assert faults(exported(scenario("join"))) == {}


def test_the_copied_frame_works_and_leaves_its_parent_alone(home, new_page, course_page):
    app = new_page(f"{home}?job=word-count", permissions=["clipboard-read"])
    press(app, "Embed")
    press(app, "Shuffle")
    expect(control(app, "Its address alone")).to_have_value(
        f"{app.url.partition('?')[0]}?job=word-count&step=shuffle&embed=1", timeout=90_000
    )
    settle(app).get_by_role("button", name="Copy").first.click()
    page, frame = course_page(app.evaluate("navigator.clipboard.readText()"))
    app.close()

    page.mouse.wheel(0, 100)
    page.wait_for_function("scrollY === 100")
    before = page.evaluate(OF_THE_PARENT)
    expect(frame.locator(".player")).to_have_attribute("data-step", "shuffle")
    for name in ("Forward", "More reducers"):  # a real click would scroll and focus by itself
        frame.get_by_label(name).dispatch_event("click")
    expect(reducers(frame)).to_have_count(4, timeout=90_000)
    assert page.evaluate(OF_THE_PARENT) == before
    assert before[-1] == "own"
    assert frame.locator("html").evaluate(STORED) == []


def test_an_embedded_figure_works_where_storage_is_refused(home, course_page):
    _, frame = course_page(frame_of(f"{home}?job=word-count&embed=1"), script=REFUSE_STORAGE)
    frame.get_by_label("Fewer reducers").click()
    expect(reducers(frame)).to_have_count(2, timeout=90_000)
    expect(frame.locator("[data-unstored]")).to_have_count(0)


def test_the_site_shows_the_step_at_once_and_loads_python_on_first_use(site, course_page):
    url = f"{site}/index.html?embed=1&round=1&job=top-words&step=map&call=2"
    page, frame = course_page(frame_of(url))
    expect(frame.locator(".player")).to_have_attribute("data-round", "1")
    expect(frame.locator(".panel h3")).to_contain_text("The mapper, call 2")
    expect(frame.locator("html[data-loading]")).to_have_count(0)
    fetched = "performance.getEntriesByType('resource').some(({name}) => /python\\//.test(name))"
    assert not page.frames[1].evaluate(fetched)
    with page.expect_request("**/python/**"):
        frame.locator(".caption").hover()


def test_a_lost_server_takes_no_focus_from_the_parent(slow, course_page):
    page, frame = course_page(frame_of(f"{slow.url}/?embed=1"), script=NOTE_DIALOGS)
    expect(reducers(frame)).to_have_count(2)
    slow.cut()
    page.frames[1].wait_for_function("window.hadDialog")  # Streamlit's, on the lost connection
    expect(frame.get_by_text("No server")).to_be_visible()
    assert page.evaluate("document.activeElement.id") == "own"
    frame.get_by_role("button", name="Shuffle").click()
    expect(frame.locator(".player")).to_have_attribute("data-step", "shuffle")
