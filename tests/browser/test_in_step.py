"""Whatever the clicks, the lag or a restart, the page ends up agreeing with itself and its URL."""

import random
import re

import pytest
from playwright.sync_api import expect
from using import (
    NOVEL,
    assert_agrees_with_its_url,
    choose,
    chosen,
    code,
    control,
    less,
    more,
    press,
    reducers,
    results,
    settle,
    type_at_the_end,
    upload,
    visit,
)

# More closes when another page opens, and on a slow network that may come at any moment.
KEEP_MORE_OPEN = """() => {
  const open = () => document.querySelector(".mv-more:not([open])")?.setAttribute("open", "");
  new MutationObserver(open).observe(document.body, { childList: true, subtree: true });
  open();
}"""
KEYS = ["PageDown", "PageDown", "PageUp", "PageUp"]
CHOICES = {
    "Job": ["Word count", "Letter count", "Distinct domains"],
    "Splits": ["One per file", "By lines", "By bytes"],
    "Partitioner": ["The job's", "Murmur3 hash", "Key ranges", "By hand"],
    "Combiner": ["The job's", "None"],
}


def do_anything(page, chance):
    label = chance.choice(list(CHOICES))
    shows = page.locator(".mv-top [data-do=show]")
    actions = [
        *[lambda: page.keyboard.press(chance.choice(KEYS))] * 4,
        *[lambda: more(page), lambda: less(page)] * 2,
        *[lambda: choose(page, label, chance.choice(CHOICES[label]))] * 3,
        lambda: chance.choice([shows.first, shows.nth(1), shows.last]).click(),
        lambda: page.locator("[data-do=pin]").click(),
        lambda: page.locator(f'.mv-top a[href="./{chance.choice(["", "edit"])}"]').click(),
    ]
    chance.choice(actions)()
    page.wait_for_timeout(chance.choice([0, 0, 50, 150, 250]))


@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk_on_a_slow_network_ends_as_a_fresh_load_of_its_url(slow, new_page, seed):
    chance = random.Random(seed)
    page = new_page(f"{slow.url}/edit?job=word-count&pane=input&show=both")
    if seed == 3:
        upload(page, "novel.txt", NOVEL)
    visit(page, "")
    page.evaluate(KEEP_MORE_OPEN)
    for n in range(50):
        do_anything(page, chance)
        if n == 25 and seed % 2:
            slow.cut()
            slow.mend()
    assert_agrees_with_its_url(page)


def test_quick_clicks_on_a_slow_network_end_at_the_last_count_and_keep_the_step(slow, new_page):
    page = new_page(f"{slow.url}/?show=both")
    for _ in range(3):
        page.keyboard.press("PageUp")
    page.evaluate("window.steps = new Set()")
    page.locator(".player").evaluate(
        "(it) => new MutationObserver(() => steps.add(it.dataset.step))"
        ".observe(it, { attributes: true })"
    )
    for n, click in enumerate([more, more, less, more, less, less, more, more, more, less] * 2):
        click(page)
        page.wait_for_timeout(150 + n % 3 * 50)
    expect(reducers(settle(page))).to_have_count(6)
    expect(control(page, "Reducers")).to_have_value("6")
    assert page.evaluate("[...steps]") == ["merge"]
    assert page.url.endswith("/?job=letter-count&reducers=6&step=merge&show=both")


def test_plus_then_minus_leaves_no_count_in_the_url(slow, new_page):
    page = new_page(slow.url)
    more(page)
    less(page)
    assert settle(page).url.endswith("/?job=letter-count")


def test_another_job_keeps_the_time_and_the_open_table_in_the_url(app, new_page):
    page = new_page(f"{app}/?show=cluster&time=10&watch=heartbeats")
    choose(page, "Job", "Word count")
    expect(settle(page).locator(".clock")).to_have_text("10 s")
    assert "time=10&watch=heartbeats" in page.url
    assert_agrees_with_its_url(page)


def test_a_cluster_that_was_removed_comes_back_at_its_end(app, new_page):
    page = new_page(f"{app}/?show=cluster&time=10&watch=heartbeats")
    press(page, "Remove the cluster")
    assert settle(page).url.endswith("/?job=letter-count")
    press(page, "Cluster")
    expect(page.locator(".said")).to_contain_text("The job is done")
    assert_agrees_with_its_url(page)


def test_the_page_shows_that_a_run_is_under_way(slow, new_page):
    page = new_page(slow.url)
    expect(page.get_by_text("Running")).to_be_hidden()
    more(page)
    expect(page.get_by_text("Running")).to_be_visible()
    expect(settle(page).get_by_text("Running")).to_be_hidden()


def test_what_is_done_offline_is_taken_up_when_the_network_is_back(slow, new_page):
    page = new_page(f"{slow.url}/?show=both")
    slow.cut()
    expect(page.get_by_text("No server")).to_be_visible()
    more(page)
    page.keyboard.press("PageUp")
    expect(page.locator(".caption")).to_contain_text("The reducer is called once")
    slow.mend()
    expect(reducers(settle(page))).to_have_count(3)
    expect(page.get_by_text("Each call of the reducer")).to_be_visible()
    assert_agrees_with_its_url(page)


def test_typing_goes_on_through_an_outage(slow, new_page):
    page = new_page(f"{slow.url}/edit")
    type_at_the_end(page, "# before")
    page.evaluate(
        "addEventListener('focusin', (e) => (window.asked ||= e.target.role === 'dialog'))"
    )
    slow.cut()
    page.wait_for_function("window.asked")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(code(page)).to_be_focused()
    page.keyboard.type(" and during")
    expect(code(page)).to_contain_text("# before and during")


def test_every_page_goes_on_after_a_restart(own_server, new_page):
    editing = new_page(f"{own_server.url}/edit?job=word-count&reducers=2&pane=input")
    upload(editing, "novel.txt", NOVEL)
    press(editing, "The job")
    type_at_the_end(editing, "\ndef reducer(word, counts, context): context.write('mine', 1)")
    exploring = new_page(f"{own_server.url}/?show=both")
    exploring.keyboard.press("PageUp")
    learning = new_page(f"{own_server.url}/course?lesson=which-reducer&answer=1&trying=1")
    press(learning, "Present")
    settle(exploring)
    own_server.restart()

    more(exploring)
    press(editing, "Run")
    more(learning)
    expect(reducers(settle(exploring))).to_have_count(3)
    assert exploring.url.endswith("reducers=3&step=reduce&show=both")
    assert_agrees_with_its_url(exploring)
    assert {result for result in results(editing) if "more" not in result} == {"mine1"}
    expect(chosen(editing, "Input")).to_have_text("novel.txt")
    expect(code(editing)).to_contain_text("'mine'")
    expect(reducers(settle(learning))).to_have_count(4)
    assert learning.evaluate("document.fullscreenElement !== null")


def test_a_key_sent_by_hand_outlives_its_reducer(app, new_page):
    page = new_page(f"{app}/?partitioner=manual&reducers=3")
    page.locator("[data-chip^=p]", has_text="A1").first.click()
    page.get_by_label("Send to reducer 2").click()
    expect(page).to_have_url(re.compile("assign=A%3A2"))
    less(page)
    assert results(page) == ["A4", "B3", "C5", "D3"]
    expect(page.locator(".player .notice")).to_contain_text("A was sent to reducer 2")
    more(page)
    expect(page.locator(".p2[data-chip^=o]", has_text="A4")).to_be_visible()


def test_cut_points_that_no_longer_fit_leave_present_and_export_working(app, new_page, tmp_path):
    page = new_page(f"{app}/?cut-points=C")
    press(page, "Present")
    page.get_by_label("More reducers").click()
    expect(page.locator(".player .notice")).to_contain_text("1 cut point, for 2 reducers")
    expect(reducers(page)).to_have_count(3)
    assert page.evaluate("document.fullscreenElement !== null")
    press(page, "Leave")
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(tmp_path / "page.html")
    expect(reducers(new_page((tmp_path / "page.html").as_uri()))).to_have_count(3)


def test_a_run_that_is_refused_leaves_present_with_a_way_back(app, new_page):
    page = new_page(f"{app}/?cut-points=C,B&reducers=2")
    press(page, "Present")
    page.get_by_label("More reducers").click()
    expect(page.locator(".player .notice")).to_contain_text("in the order that the keys sort")
    expect(page.locator(".chip")).to_have_count(0)
    page.get_by_label("Fewer reducers").click()
    assert results(page) == ["A4", "B3", "C5", "D3"]
    assert page.evaluate("document.fullscreenElement !== null")


@pytest.mark.parametrize("path", ["", "practice", "exercises", "course?lesson=skew"])
def test_back_returns_to_the_site_that_linked_to_the_app(app, new_page, path):
    page = new_page("about:blank")
    page.goto(elsewhere := f"{app}/_stcore/health")
    page.evaluate("(url) => { location.href = url }", f"{app}/{path}")
    settle(page).keyboard.press("PageUp")
    settle(page).go_back()
    expect(page).to_have_url(elsewhere)


def test_back_and_forward_undo_a_setting_and_a_change_of_page(app, new_page):
    page = new_page(f"{app}/?job=word-count&reducers=3")
    more(page)
    visit(settle(page), "course")
    page.go_back()
    expect(reducers(page)).to_have_count(4)
    page.go_back()
    expect(reducers(page)).to_have_count(3)
    expect(control(page, "Reducers")).to_have_value("3")
    page.go_forward()
    page.go_forward()
    expect(page.get_by_text("Learn MapReduce by predicting it")).to_be_visible()
    assert settle(page).url == f"{app}/course"
