"""Rounds, side files and pictures in a real browser."""

from xml.etree import ElementTree

from playwright.sync_api import expect
from support import scenario
from using import SMALLEST, assert_agrees_with_its_url, press, results, settle, upload


def place(page):
    player = page.locator(".player")
    return player.get_attribute("data-round"), player.get_attribute("data-step")


def test_the_clicker_runs_on_from_one_round_to_the_next_and_back(exported):
    page = exported(scenario("top-words"))
    page.keyboard.press("PageDown")
    assert place(page) == ("1", "split")
    page.keyboard.press("End")
    page.keyboard.press("PageDown")
    assert place(page) == ("2", "split")
    page.keyboard.press("PageUp")
    assert place(page) == ("1", "output")
    expect(page.locator(".rounds button")).to_have_text(["1. count13 shuffled", "2. top5 shuffled"])


def test_a_result_is_traced_back_to_the_input_lines(exported):
    page = exported(scenario("tf-idf"))
    page.locator("[data-chip^=o]", has_text="old").click()
    expect(page.locator(".rounds .traced")).to_have_count(3)
    page.get_by_role("button", name="1. count").click()
    expect(page.locator("[data-chip^=s].lit")).to_have_text(["red fish old fish"])
    expect(page.locator(".caption")).to_contain_text("in round 3")


def test_the_graph_follows_the_round_and_the_step(exported):
    page = exported(scenario("shortest-paths"))
    numbers = page.locator(".picture .number")
    expect(numbers).to_have_text(["0", "1", "3", "4"])
    page.get_by_role("button", name="3. step").click()
    expect(numbers).to_have_text(["0", "1", "5", "∞"])
    page.keyboard.press("Home")
    expect(numbers).to_have_text(["0", "∞", "∞", "∞"])
    expect(page.locator(".chart")).to_have_attribute(
        "aria-label", "improved in each round: none, none, 2, 2, 1, 0, none"
    )


def test_a_round_has_its_own_tables_and_outlasts_a_setting(app, new_page):
    page = settle(new_page(f"{app}/?job=k-means&show=both"))
    page.get_by_role("button", name="2. move").click()
    page.get_by_label("Reducers: one more").click()
    expect(settle(page).locator("[data-table=output]")).to_contain_text("[6.0, 4.2]")
    assert "round=2" in page.url and place(page) == ("2", "output")
    expect(page.locator("[data-side=m] .sheet")).to_have_count(2)
    assert_agrees_with_its_url(page)


def test_the_editor_takes_side_files_and_keeps_them(app, new_page):
    page = settle(new_page(f"{app}/edit?job=map-join"))
    press(page, "Side files")
    page.get_by_label("The text of customers.csv").fill("c3,Inn")
    press(page, "Use this text")
    assert results(page)[0] == "Innjam"
    upload(page, "customers.csv", b"c3,Mill\n" + b"x,y\n" * 20_000)
    expect(page.locator(".mv-files")).to_contain_text("80,008 bytes")
    page.reload()
    assert results(page)[0] == "Milljam" and "side-input=" in page.url


def test_the_figure_stays_and_takes_every_key_while_the_server_lags(slow, new_page):
    page = new_page(f"{slow.url}/?job=pagerank&show=both&round=2&step=split")
    watch = """(player) => {
      window.removals = 0;
      new MutationObserver(() => removals++).observe(player.parentNode, { childList: true });
    }"""
    page.locator(".player").evaluate(watch)
    for _ in range(28):  # a round has 9 steps
        page.keyboard.press("PageDown", delay=100)
    assert place(settle(page)) == ("5", "map") and page.evaluate("removals") == 0
    assert "round=5" in page.url


def test_present_enlarges_pagerank_and_offers_no_combiner(app, new_page):
    page = new_page(f"{app}/?job=pagerank&round=3")
    usual = page.locator(".chip text").evaluate_all(SMALLEST)
    with page.expect_download() as download:
        press(page, "Save SVG")
    drawn = ElementTree.parse(download.value.path()).iterfind(".//{*}text")
    words = " ".join(text.text or "" for text in drawn)
    assert "The graph after round 3" in words and "Each reducer writes one output file" in words
    press(page, "Present")
    expect(page.get_by_label("More reducers")).to_be_visible()
    expect(page.locator(".player").get_by_label("Combiner")).to_be_hidden()
    assert settle(page).locator(".chip text").evaluate_all(SMALLEST) > usual
