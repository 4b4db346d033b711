"""What a user sees while the server builds the sandbox, is busy, or runs a job that never ends."""

import re
import shutil
import sys

import pytest
from driving import serve
from filelock import FileLock
from playwright.sync_api import expect
from using import more, press, results, settle, type_at_the_end, visit

from mrviz.jobs import catalog
from mrviz.runners.sandbox import build
from mrviz.ui.hosts.streamlit import work_queue

LOOP = "def reducer(key, counts, context):\n    while True: pass"
ONE_KEY = "\ndef reducer(key, counts, context): context.write('x', sum(counts))"


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the cache as Linux does")
def test_only_a_users_own_code_waits_for_the_sandbox_to_be_built(new_page, tmp_path, monkeypatch):
    build.ensure()
    built = build._path()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    # The test acts as another process that is building it. test_sandbox_build.py does a real build.
    with FileLock(tmp_path / "mrviz" / "build.lock") as building, serve() as fresh:
        page = new_page(f"{fresh.url}/course?lesson=two-traps&answer=1&trying=1")
        expect(page.locator(".chip").first).to_be_visible()
        visit(page, "edit")
        type_at_the_end(page, ONE_KEY)
        press(page, "Run")
        expect(page.locator(".mv-news")).to_contain_text("Setting up the sandbox")
        expect(page.locator(".mv-news")).to_be_in_viewport(ratio=1)
        shutil.copy(built, tmp_path / "copy").replace(build._path())
        building.release()
        expect(page.locator(".mv-news")).to_have_count(0)
        assert results(page) == ["x3", "x3", "x4", "x5"]


def test_a_run_that_is_replaced_is_never_shown(app, new_page):
    page = new_page(f"{app}/edit?job=letter-count")
    type_at_the_end(page, f"{LOOP}  # replaced")
    page.evaluate("""() => new MutationObserver(() => {
      window.sawIt ||= document.body.textContent.includes("never ends");
    }).observe(document.body, { subtree: true, childList: true, characterData: true })""")
    press(page, "Run")
    expect(page.locator(".mv-running")).to_be_visible()
    type_at_the_end(page, ONE_KEY)
    press(page, "Run")
    assert results(page) == ["x3", "x3", "x4", "x5"]
    assert not page.evaluate("window.sawIt")


def test_one_who_waits_is_told_so_and_a_sample_does_not_wait(app, new_page):
    pages = [
        new_page(f"{app}/exercises", reduced_motion="reduce") for _ in range(work_queue.WORKERS)
    ]
    sample = new_page(app)
    for n, page in enumerate(pages):
        type_at_the_end(page, f"\nwhile True: pass  # {n}")
    for page in pages:
        page.get_by_role("button", name="Mark it").dispatch_event("click")
    expect(pages[-1].locator(".mv-news")).to_contain_text("You are number 1 in the queue")
    more(sample)
    expect(sample).to_have_url(re.compile("reducers=3"))
    expect(pages[-1].locator("html")).to_have_attribute("data-busy", "run")
    for page in pages[:-1]:
        visit(page, "course")  # this cancels its marking, so the last page's turn comes
    expect(settle(pages[-1]).locator(".st-key-console")).to_contain_text("a loop that never ends")
    for page in pages:
        expect(page.locator(".mv-news")).to_have_count(0)


def test_each_of_streamlits_private_selectors_still_matches(app, new_page):
    sheet = (catalog.PACKAGE / "ui" / "browser" / "streamlit.css").read_text("utf-8")
    rules = re.findall(r"^([^/@{\n]+) \{", sheet, re.MULTILINE)
    selectors = {selector for rule in rules for selector in rule.split(", ")}
    # The dialog of a lost connection is met in test_embedded.py.
    selectors = {one.removeprefix("[data-embedded] ") for one in selectors if "stDialog" not in one}
    # Some show only during a rerun, so note each one as it appears.
    watch = f"""window.unseen = new Set({sorted(selectors)});
    const look = () => unseen.forEach((it) => document.querySelector(it) && unseen.delete(it));
    const changes = {{ subtree: true, childList: true, attributes: true }};
    new MutationObserver(look).observe(document, changes);"""
    page = new_page(f"{app}/?show=both&step=partition", script=watch)
    page.locator(".vega-embed svg").first.hover()
    press(page, "Present")
    page.keyboard.press("Escape")
    visit(page, "edit")
    type_at_the_end(page, f"{LOOP}  # selectors")
    press(page, "Run")
    assert len(selectors) > 10 and settle(page).evaluate("[...unseen]") == []
