"""The same job in another system, beside mrviz's, as the figure steps."""

import pytest
from playwright.sync_api import expect
from test_code_fits import too_wide
from using import press, settle

from mrviz.views.view import SYSTEMS


def test_stepping_lights_both_programs_with_no_server(app, new_page):
    page = new_page(f"{app}/?job=secondary-sort&show=code&step=partition")
    press(page, "Java")
    own, java = settle(page).locator(".listing").all()
    assert "beside=java" in page.url
    expect(java.locator(".called").first).to_contain_text("class ByWord")
    page.context.set_offline(True)
    try:
        page.locator(".steps").get_by_role("button", name="Group").click()
        for pane, text in (own, "def group_key"), (java, "class SameWord"):
            expect(pane.locator(".called").first).to_contain_text(text)
            expect(pane.locator(".called").first).to_be_in_viewport()
    finally:
        page.context.set_offline(False)
    press(page, "Java")
    expect(java).to_be_hidden()


def test_a_quick_way_back_to_a_system_does_not_close_it(app, new_page):
    page = new_page(f"{app}/?job=word-count&show=code&beside=java")
    page.locator(".systems").evaluate(
        """(row) => ["mrjob", "java"].forEach((s) => row.querySelector(`[value=${s}]`).click())"""
    )
    expect(settle(page).locator(".systems [aria-pressed=true]")).to_have_text("Java")


@pytest.mark.parametrize("size", [(1366, 768), (390, 844)])
def test_no_line_wraps(app, new_page, size):
    page = new_page(
        f"{app}/course?lesson=secondary-sort-five-ways&beside=", *size, reduced_motion="reduce"
    )
    for title in SYSTEMS.values():
        press(page, title)
        expect(page.locator(".listing b").last).to_have_text(title)
        assert too_wide(page, ".listing code") == []
