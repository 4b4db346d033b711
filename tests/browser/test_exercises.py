"""Hints, one's own input and the phone's layout on the Exercises page, in a real browser."""

from playwright.sync_api import expect
from using import press, settle, type_at_the_end


def test_hints_open_one_at_a_time_and_not_in_the_next_exercise(app, new_page):
    page = new_page(f"{app}/exercises")
    expect(page.get_by_text("Hint 2 of 3")).to_be_hidden()
    page.get_by_text("Hint 1 of 3").click()
    expect(page.get_by_text("Hint 2 of 3")).to_be_visible()
    press(page, "2. Anagrams")
    expect(settle(page).get_by_text("What do tea and eat have in common?")).to_be_hidden()
    expect(page.get_by_text("Hint 1 of 3")).to_be_visible()


def test_ones_own_input_outlasts_a_reload_before_it_is_used(app, new_page):
    page = new_page(f"{app}/exercises?input=own")
    box = page.get_by_label("Your own input.txt")
    box.fill("seventy\nseventy")
    page.reload()
    expect(box).to_have_value("seventy\nseventy")
    press(settle(page), "Use this text")
    expect(page.locator(".mv-compared tbody :is(th, td)")).to_have_text(["7", "2"])


def test_a_phone_has_the_example_above_the_editor_and_an_error_in_view(app, new_page):
    page = new_page(f"{app}/exercises", 390, 844)
    parts = [page.locator(part) for part in (".mv-task", ".mv-compared", ".cm-editor")]
    for part in parts:
        expect(part).to_be_in_viewport()
    tops = [part.bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)
    type_at_the_end(page, "\n1 / 0")
    press(page, "Run")
    expect(settle(page).locator(".st-key-console .mv-bad")).to_be_in_viewport(ratio=0.99)
