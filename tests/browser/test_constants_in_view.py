"""The controls for a job's constants, and the rounds that follow them, in a real browser."""

import pytest
from playwright.sync_api import expect
from using import code, control, press, results, settle, type_at_the_end, visit


@pytest.fixture(params=["app", "site"])
def home(request):
    return request.getfixturevalue(request.param).rstrip("/") + "/"


def test_pagerank_opens_at_the_end_of_its_loop_and_follows_the_damping(home, new_page):
    page = new_page(f"{home}?job=pagerank")
    player = page.locator(".player")
    expect(player).to_have_attribute("data-round", "15")
    expect(page.locator(".caption")).to_contain_text("The loop stopped after round 15")
    control(page, "FOLLOW").fill("0")
    page.keyboard.press("Enter")
    expect(settle(page).locator(".player")).to_have_attribute("data-round", "2")
    page.get_by_role("button", name="Play").click()
    expect(player).to_have_attribute("data-round", "1")


def test_the_editor_shows_the_value_that_runs_and_loses_no_typing(app, new_page):
    page = new_page(f"{app}/edit?job=top-words")
    type_at_the_end(page, "# mine")
    press(page, "Run")
    settle(page)
    type_at_the_end(page, ", not yet run")
    page.get_by_label("TOP: one less").click()
    expect(code(settle(page))).to_contain_text("TOP = 2")
    expect(code(page)).to_contain_text("# mine, not yet run")
    press(page, "Run")
    assert len(results(page)) == 2
    visit(page, "")
    page.get_by_label("TOP: one less").click()
    assert results(page) == ["the5"]
    page.reload()
    visit(settle(page), "edit")
    expect(code(page)).to_contain_text("TOP = 1")


def test_rounds_that_do_not_fit_a_phone_are_a_list(app, new_page):
    page = new_page(f"{app}/?job=pagerank", 390, 844)
    expect(page.locator(".rounds")).to_be_hidden()
    control(page, "Round").select_option(label="2 of 16: rank")
    press(page, "The round after")
    expect(page.locator(".player")).to_have_attribute("data-round", "3")
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(page.locator(".rounds button").filter(visible=True)).to_have_count(16)
    expect(control(page, "Round")).to_have_count(0)
