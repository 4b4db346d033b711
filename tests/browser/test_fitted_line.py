"""The picture of gradient descent, in a real browser."""

import re

from playwright.sync_api import expect

from mrviz.views.view import start_view


def ends(page, name):
    path = page.locator(f".picture .{name}").get_attribute("d")
    return [tuple(map(float, one.split(","))) for one in re.findall(r"[^ML]+", path)]


def test_the_line_follows_the_round_and_the_step(exported):
    page = exported(start_view("gradient-descent").scenario)
    equation = page.locator(".picture .number")
    page.get_by_role("button", name="1. step").click()
    expect(equation).to_have_text("y = 1.3x + 1.2")
    (_, left), (_, right) = ends(page, "fit")
    assert right < left  # the screen's y goes down
    page.keyboard.press("Home")
    expect(equation).to_have_text("y = 0x + 0")
    page.keyboard.press("PageDown")
    expect(page.locator(".overview h3")).to_have_text("How far the line misses each point")
    misses = ends(page, "misses")
    lengths = [end[1] - start[1] for start, end in zip(misses[::2], misses[1::2])]
    assert [round(length / lengths[0], 6) for length in lengths] == [1, 2, 4, 5]  # each point's y


def test_a_line_that_runs_away_stays_inside_its_frame(exported):
    page = exported(start_view("gradient-descent").with_settings({"STEP": 10}).scenario)
    expect(page.locator(".overview h3")).to_have_text("Too large a step: the error grows")
    drawn = ends(page, "fit") + ends(page, "earlier")
    assert len(drawn) == 6 and all(-0.01 < x < 300.01 and 0 <= y <= 250 for x, y in drawn)
