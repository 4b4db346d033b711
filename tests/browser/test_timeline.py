"""The cluster's timeline in a real browser."""

from xml.etree import ElementTree

from playwright.sync_api import expect
from support import trace
from using import assert_agrees_with_its_url, control, press, settle

from mrviz.model.cluster import Cluster
from mrviz.player.export import export_page

LOST = "Map 1 had finished, but its output was on B's own disk, so it runs again."


def test_a_machine_is_killed_by_hand_and_the_link_keeps_it(slow, new_page):
    page = new_page(f"{slow.url}/?job=letter-count")
    press(page, "Cluster")
    page.get_by_label("Time", exact=True).fill("12")
    page.get_by_label("Machine B").click()
    press(page, "Kill B at 12 s")
    expect(page.locator(".said")).to_contain_text(LOST)
    expect(settle(page).locator(".results")).to_contain_text("undisturbed")
    expect(control(page, "Machines that die")).to_have_value("B@12")
    expect(page.locator("[data-table=attempts]")).to_contain_text("killed")
    assert_agrees_with_its_url(page)
    page.get_by_label("Machine B").click()
    press(page, "Let B live")
    assert "kill" not in settle(page).url


def test_a_bar_opens_its_task_and_a_pin_compares_clusters(app, new_page):
    page = new_page(f"{app}/?job=letter-count&machines=3")
    page.get_by_text("More", exact=True).click()
    press(page, "Pin")
    page.get_by_label("Machines: one less").click()
    expect(page.get_by_text("Changed from the pinned run: machines")).to_be_visible()
    settle(page).locator("[data-bar]", has_text="Map 1").click()
    expect(page.locator(".caption")).to_contain_text("Map 1: its pairs are lit")
    assert "step=map" in settle(page).url


def test_an_exported_timeline_steps_with_a_clicker_and_saves_as_svg(new_page, tmp_path):
    path = tmp_path / "page.html"
    cluster = Cluster(3, kill=(("B", 12),), speculation=False)
    path.write_text(export_page(trace("letter-count"), cluster=cluster), "utf-8")
    page = new_page(path.as_uri())
    page.wait_for_selector(".lanes")
    times = []
    while "17" not in times[-1:] and len(times) < 20:
        page.keyboard.press("PageDown")
        times.append(page.locator(".timeline").get_attribute("data-time"))
    assert times[0] == "0" and "12" in times and LOST in page.locator(".said").text_content()
    with page.expect_download() as download:
        page.locator(".timeline").get_by_role("button", name="Save SVG").click()
    assert "Finished, then lost" in "".join(
        ElementTree.parse(download.value.path()).getroot().itertext()
    )


def test_the_timeline_fits_a_phone(app, new_page):
    page = new_page(f"{app}/?job=word-count&machines=4&racks=2&kill=B@12", 390, 800)
    box = page.locator(".lanes").bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 390
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_export_opens_at_the_second_that_was_shown(app, new_page, tmp_path):
    page = new_page(f"{app}/?job=word-count&machines=3&time=18")
    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(tmp_path / "page.html")
    exported = new_page((tmp_path / "page.html").as_uri())
    expect(exported.locator(".timeline")).to_have_attribute("data-time", "18")
