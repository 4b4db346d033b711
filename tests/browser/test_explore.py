"""Explore, in a real browser."""

import re

from playwright.sync_api import expect
from using import choose, control, more, press, reducers, results, settle


def test_a_newcomer_steps_from_the_splits_and_turns_the_reducers(app, new_page):
    page = new_page(app)
    assert results(page) == ["A4", "B3", "C5", "D3"]
    more(page)
    expect(reducers(page)).to_have_count(3)
    # A clicker works although the focus is still on the setting.
    page.keyboard.press("PageDown")
    expect(page.locator(".player")).to_have_attribute("data-step", "split")
    expect(page).to_have_url(re.compile("reducers=3&step=split"))


def test_stepping_needs_no_server(app, new_page):
    page = new_page(app)
    page.evaluate("WebSocket.prototype.send = () => {}")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).to_contain_text("3 calls wrote 15 pairs")


def test_a_key_can_be_sent_to_any_reducer_from_the_figure(app, new_page):
    page = new_page(f"{app}/?partitioner=manual&reducers=20")
    page.locator("[data-chip^=m]", has_text="C1").first.click()
    choose(page, "Send to reducer", "17")
    expect(page).to_have_url(re.compile("assign=C%3A17"))


def test_a_search_lights_only_its_own_key_until_it_is_cleared(app, new_page):
    page = new_page(f"{app}/?job=word-count&show=both&step=partition")
    page.get_by_text("More", exact=True).click()
    for word, lit in (("fell", ["fell1"]), ("nothing", []), ("sea", ["sea1"])):
        control(page, "Find a key").fill(word)
        page.keyboard.press("Enter")
        assert settle(page).locator(".lit[data-chip^=m]").all_text_contents() == lit
        expect(page.get_by_text(f"{len(lit)} of 7 rows hold “{word}”")).to_be_visible()
    press(page, "Clear the path (Escape)")
    expect(control(page, "Find a key")).to_have_value("")
    assert "find" not in settle(page).url


def test_a_refused_setting_is_named_and_stays_in_its_box(app, new_page):
    page = new_page(app)
    page.get_by_text("More", exact=True).click()
    control(page, "Keys sent by hand").fill("A")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-notices .mv-bad")).to_contain_text("assign takes KEY:N")
    page.keyboard.press("PageUp")
    expect(control(settle(page), "Keys sent by hand")).to_have_value("A")


def test_the_export_and_a_part_file_follow_a_change(app, new_page, tmp_path):
    page = new_page(f"{app}/?show=tables")
    more(page)
    settle(page).get_by_text("Download the part files").click()
    with page.expect_download() as part:
        page.get_by_role("button", name="part-r-00000").click()
    assert part.value.path().read_text() == "A\t4\nD\t3\n"
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(tmp_path / "page.html")
    expect(reducers(new_page((tmp_path / "page.html").as_uri()))).to_have_count(3)


def test_a_pointed_at_plus_stays_readable_in_the_dark_theme(app, new_page):
    button = new_page(app, color_scheme="dark").get_by_label("Reducers: one more")
    button.hover()
    expect(button).to_have_css("background-color", "rgb(233, 236, 242)")
    expect(button).to_have_css("color", "rgb(20, 23, 30)")


def test_a_pinned_run_travels_in_the_link(app, new_page):
    page = new_page(f"{app}/?job=mean-rainfall")
    page.get_by_text("More", exact=True).click()
    press(page, "Pin")
    choose(page, "Combiner", "The reducer")
    expect(page).to_have_url(re.compile("combiner=reducer.*pin="))
    again = new_page(page.url)
    expect(again.locator(".changed")).to_have_count(4)
    for part in (".changed", ".player .bottom"):
        expect(again.locator(part).last).to_be_in_viewport(ratio=0.99)
