"""The tables beside the timeline, in a real browser."""

from playwright.sync_api import expect
from support import trace
from using import press, settle

from mrviz.model.cluster import Cluster
from mrviz.player.export import export_page


def row(page, name):
    return page.locator(".timed-table tbody tr", has_text=name).locator("td")


def test_an_exported_table_follows_the_time(new_page, tmp_path):
    path, run = tmp_path / "page.html", trace("word-count", "a\n" * 4, split_lines=1)
    cluster = Cluster(2, kill=(("B", 12),), slow_start=1)
    path.write_text(export_page(run, cluster=cluster, time=16, watch="tasks"), "utf-8")
    page = new_page(path.as_uri())
    expect(row(page, "map 1")).to_have_text(["map 1", "done", "B", "1", "B's disk"])
    page.get_by_role("button", name="Heartbeats").click()
    expect(row(page, "B")).to_have_text(["B", "4 s", "alive"])
    expect(page.locator(".beats path")).to_have_count(2)
    page.keyboard.press("PageDown")
    expect(row(page, "B")).to_have_text(["B", "5 s", "dead"])
    page.get_by_role("button", name="Heartbeats").click()
    expect(page.locator(".timed-table")).to_be_hidden()


def test_the_open_table_outlasts_a_setting_and_a_reload(app, new_page):
    page = new_page(f"{app}/?job=word-count&machines=3")
    press(page, "Files")
    page.get_by_label("Machines: one more").click()
    assert "watch=files" in settle(page).url
    page.reload()
    expect(settle(page).locator(".timed-table")).to_contain_text("renamed part-r-00000")


def test_with_reduced_motion_an_answer_leads_straight_to_the_end(app, new_page):
    page = new_page(f"{app}/course?lesson=heartbeats")
    page.emulate_media(reduced_motion="reduce")
    expect(page.locator(".timeline")).to_have_attribute("data-time", "6")
    page.locator(".timeline").evaluate("""timeline => new MutationObserver(() => {
        window.moved ||= timeline.dataset.moving === "true";
    }).observe(timeline, {attributes: true})""")
    press(page, "At 26 s")
    expect(page.locator(".timeline")).to_have_attribute("data-time", "26")
    assert page.evaluate("window.moved") is False
