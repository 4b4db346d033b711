"""The real app in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from support import JOBS


def results(page):
    return page.locator("[data-chip^=o]")


def test_a_newcomer_turns_the_reducers_on_figure_4_16(app, new_page):
    page = new_page(app)
    expect(results(page)).to_have_text(["A4", "C5", "B3", "D3"])
    page.get_by_test_id("stNumberInputStepUp").last.click()
    expect(page.locator("[data-cell^=r]")).to_have_count(3)
    expect(page).to_have_url(re.compile("reducers=3"))
    # A clicker works although the focus is still on the setting.
    page.keyboard.press("PageUp")
    expect(page.get_by_text("Each call of the reducer")).to_be_visible()
    expect(page).to_have_url(re.compile("step=reduce"))

    again = new_page(page.url)
    expect(again.locator(".player")).to_have_attribute("data-step", "reduce")
    expect(again.locator("[data-cell^=r]")).to_have_count(3)


@pytest.mark.parametrize("job", JOBS)
def test_it_all_fits_a_projector(app, new_page, job):
    page = new_page(f"{app}/?job={job}")
    expect(results(page).first).to_be_visible()
    for part in (".st-key-settings", ".caption", ".figure", ".player .bottom"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.999)
    expect(page.locator(".figure .more")).to_have_count(0)


def test_it_still_fits_below_a_notice(app, new_page):
    page = new_page(f"{app}/?reducers=many")
    expect(page.locator(".mv-bad")).to_be_visible()
    expect(page.locator(".player .bottom")).to_be_in_viewport(ratio=0.999)


def test_stepping_needs_no_server(app, new_page):
    page = new_page(app)
    expect(results(page)).to_have_count(4)
    page.evaluate("WebSocket.prototype.send = () => {}")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).to_contain_text("3 calls wrote 15 pairs")


def test_choosing_a_stage_moves_the_figure(app, new_page):
    page = new_page(app)
    page.locator(".st-key-stage").get_by_text("Partitions").click()
    expect(page.locator(".player")).to_have_attribute("data-step", "partition")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("Reducer 1")


def test_a_key_is_sent_to_another_reducer_from_the_figure(app, new_page):
    page = new_page(f"{app}/?partitioner=manual")
    page.locator("[data-chip^=p]", has_text="C1").first.click()
    page.get_by_label("Send to reducer 1").click()
    expect(page.locator(".p1[data-chip^=o]")).to_have_count(3)
    expect(page).to_have_url(re.compile("assign=C%3A1"))


def test_the_export_button_and_a_part_file(app, new_page):
    page = new_page(f"{app}/?reducers=3&step=output")
    page.get_by_text("Download the part files").click()
    with page.expect_download() as part:
        page.get_by_role("button", name="part-r-00000").click()
    assert part.value.path().read_text() == "A\t4\nD\t3\n"
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    saved = download.value.path().rename(download.value.path().with_suffix(".html"))
    expect(new_page(saved.as_uri()).locator("[data-cell^=r]")).to_have_count(3)


def test_a_pressed_plus_or_minus_stays_readable_in_the_dark_theme(app, new_page):
    page = new_page(f"{app}/?reducers=3", color_scheme="dark")
    for name in ("stNumberInputStepUp", "stNumberInputStepDown"):
        button = page.locator(".st-key-reducers").get_by_test_id(name)
        for touch in (button.hover, button.focus):
            page.mouse.move(0, 0)
            touch()
            expect(button).to_have_css("background-color", "rgb(233, 236, 242)")
            expect(button).to_have_css("color", "rgb(20, 23, 30)")


def test_the_export_follows_a_change_that_redraws_only_part_of_the_page(app, new_page):
    page = new_page(f"{app}/?reducers=3")
    page.locator(".st-key-reducers").get_by_test_id("stNumberInputStepUp").click()
    expect(page.locator(".mv-lead")).to_contain_text("4 part files")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    saved = download.value.path().rename(download.value.path().with_suffix(".html"))
    expect(new_page(saved.as_uri()).locator("[data-cell^=r]")).to_have_count(4)


def test_swapping_the_runs_brings_the_whole_bar_along(app, new_page):
    page = new_page(f"{app}/?job=word-count&reducers=5&pin=job%3Dletter-count%26splits%3Dfile")
    expect(page.get_by_label("Lines each")).to_be_visible()
    page.get_by_role("button", name="Swap the runs").click()
    expect(page.locator(".st-key-job input")).to_have_value("Letter count")
    expect(page.locator(".st-key-reducers input")).to_have_value("2")
    expect(page.get_by_label("Lines each")).to_have_count(0)


def test_the_back_button_undoes_a_change_of_reducers(app, new_page):
    page = new_page(f"{app}/?job=word-count&reducers=3")
    page.locator(".st-key-reducers").get_by_test_id("stNumberInputStepUp").click()
    expect(page.locator(".mv-lead")).to_contain_text("4 part files")
    page.go_back()
    expect(page.locator(".mv-lead")).to_contain_text("3 part files")
    expect(page.locator(".st-key-reducers input")).to_have_value("3")
    expect(page.locator("[data-cell^=r]")).to_have_count(3)
