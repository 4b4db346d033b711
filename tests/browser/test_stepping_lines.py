"""Line by line in a browser, in both hosts."""

import pytest
from playwright.sync_api import expect
from support import scenario
from test_line_by_line import RESET, SCRIPTS
from using import code, press, settle


@pytest.fixture(params=["app", "site"])
def editor(request, new_page):
    path = "edit" if request.param == "app" else "edit.html"
    return settle(new_page(f"{request.getfixturevalue(request.param)}/{path}?job=word-count"))


def run(page, source):
    code(page).click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)
    press(page, "Run")
    settle(page)


def current_line(page):
    return page.locator(".lines [aria-current] i")


def test_a_students_job_is_stepped_from_a_pair_a_print_and_a_failure(editor):
    page = editor
    run(page, RESET)
    page.locator("[data-chip^=o]", has_text="rain").click()
    press(page, "Line by line")
    expect(page.locator(".lines h3")).to_contain_text("key rain")
    settle(page)
    sent = page.url
    for key in 3 * ["ArrowRight"] + 3 * ["PageDown"] + ["ArrowLeft"]:
        page.keyboard.press(key)
    expect(current_line(page)).to_have_text("7")
    expect(page.locator(".lines .changed")).to_have_text("total0changed, was 1")
    expect(page.locator(".lines .read h4")).to_have_text("Values read: 2 of 2")
    expect(page.locator("[data-chip^=o]", has_text="rain")).to_have_count(0)
    page.keyboard.press("End")
    expect(page.locator("[data-chip^=o].chosen")).to_have_text("rain1")
    assert settle(page).url == sent

    page.keyboard.press("Escape")
    expect(page.locator(".lines")).to_be_hidden()
    press(page, "Reducer 2, key sea")
    expect(page.locator(".lines h3")).to_have_text("Reducer 2, key sea")
    settle(page).reload()
    expect(settle(page).locator(".lines h3")).to_have_text("Reducer 2, key sea")

    run(page, SCRIPTS.replace('"bad"', '"rain"'))  # reducer 2 never starts
    expect(page.locator(".lines")).to_be_hidden()
    press(page, "Line by line")
    expect(current_line(page)).to_have_text("11")
    expect(page.locator(".caption")).to_contain_text("The job fails at line 11")


def test_keys_that_are_pressed_before_the_recording_comes_still_count(new_page, slow):
    page = settle(new_page(f"{slow.url}/?job=word-count&step=map&call=2"))
    press(page, "Line by line")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".lines .count")).to_contain_text("Step 3 of")
    expect(page.locator(".lines .calls")).to_contain_text("Call 2 of 3")
    press(page, "Line by line")
    expect(page.locator(".panel h3")).to_contain_text("call 2 of 3")


def test_another_job_closes_it(new_page, app):
    page = settle(new_page(f"{app}/?job=word-count&step=map&lines=0.map.0.0.0"))
    expect(current_line(page)).to_be_visible()
    page.get_by_label("Job", exact=True).select_option("letter-count")
    expect(page.locator(".lines")).to_be_hidden()


def test_an_exported_page_has_no_such_button(exported):
    page = exported(scenario("word-count"))
    expect(page.get_by_label("One call at a time")).to_be_visible()
    expect(page.get_by_role("button", name="Line by line")).to_have_count(0)
