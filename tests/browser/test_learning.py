"""The course, practice and exercises in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from using import assert_agrees_with_its_url, control, press, settle, visit

from mrviz.teach import practice


def test_a_lesson_hides_the_answer_plays_it_and_is_remembered(app, new_page):
    page = new_page(app)
    press(page, "Course")
    page.get_by_role("link", name="7. Which reducer").click()
    expect(page).to_have_url(re.compile("lesson=which-reducer"))
    expect(page.locator(".steps button")).to_have_text(["Split", "Map"])
    press(page, "Reducer 0")
    expect(page.locator(".mv-verdicts .mv-bad")).to_contain_text("such as A's 96")
    expect(page.locator(".player")).to_have_attribute("data-step", "partition")
    press(page, "Now you try")
    control(page, "Reducers").fill("5")
    page.keyboard.press("Enter")
    expect(page.locator(".mv-goal .mv-good")).to_contain_text(
        "Goal reached. 99 divided by 5 leaves 4"
    )
    press(page, "Before and after")
    expect(page.get_by_text("Side by side")).to_be_in_viewport()
    assert_agrees_with_its_url(page)

    visit(page, "course")
    expect(page.get_by_role("link", name="7. Which reducer")).to_contain_text("Done")
    page.reload()
    expect(page.get_by_role("link", name="7. Which reducer")).to_contain_text("Done")
    expect(page.get_by_role("link", name="8. Skew")).to_contain_text("Next")


def test_a_double_click_on_next_lesson_does_not_answer_its_question(app, new_page):
    page = new_page(f"{app}/course?lesson=which-reducer&answer=1&trying=1&reducers=5")
    page.get_by_role("link", name="Next lesson").click()
    # However quickly the lesson comes, and wherever its choices are, the second click counts 2.
    settle(page).locator("[data-do=answer]").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert settle(page).url.endswith("lesson=skew")


def test_a_practice_question_is_marked_and_opens_in_the_figure(app, new_page):
    page = new_page(f"{app}/practice?seed=1&question=1")
    expect(page.locator(".steps button")).to_have_text(["Split"])
    press(page, "Mark it")
    expect(page.get_by_text("Give an answer first")).to_be_visible()
    # Each of the two lines has the words otter and wren, so the combiner writes 4 pairs.
    page.get_by_label("Your answer").fill("8")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not right: 8. Try once more.")).to_be_in_viewport()
    press(page, "Show the answer")
    verdicts = ["Not right. You answered: 8", "The answer: 4"]
    expect(page.locator(".mv-verdicts p")).to_have_text(verdicts)
    expect(page.locator("[data-chip^=o]").first).to_be_in_viewport()
    assert_agrees_with_its_url(page)
    press(page, "Next question")
    expect(page.get_by_label("Question 1: wrong")).to_be_visible()
    expect(page.locator(".mv-problem")).to_have_text(practice.question("1", 2).text)
    with settle(page).expect_download() as download:
        press(page, "Answer key")
    link = f'href="{app}/practice?seed=1&amp;question=2&amp;reveal=1"'
    assert link in download.value.path().read_text("utf-8")


def test_a_sheet_is_that_of_the_seed_just_typed(slow, new_page):
    page = settle(new_page(f"{slow.url}/practice?seed=old"))
    control(page, "Seed").fill("new")
    with page.expect_download() as download:
        press(page, "Sheet to print")
    assert download.value.suggested_filename == "sheet-new.html"
    assert download.value.path().read_text("utf-8") == practice.sheet("new")


@pytest.mark.parametrize("damage", ["{oops", "5", '{"a": 1}'])
def test_damaged_progress_heals(app, new_page, damage):
    page = settle(new_page(f"{app}/course"))
    page.evaluate("(text) => localStorage.setItem('mrviz-finished', text)", damage)
    page.goto(f"{app}/course?lesson=which-reducer&answer=1&trying=1&reducers=5")
    assert settle(page).evaluate("localStorage['mrviz-finished']") == '["which-reducer/0"]'


def test_typed_lines_indent_themselves_outlast_a_reload_and_run(app, new_page):
    page = new_page(f"{app}/course?lesson=write-a-mapper&part=2&answer=2&trying=1")
    box = page.get_by_label("Your code, from line 4")
    box.press_sequentially('if item == "tea":\ncontext.write(item, prise)')
    typed = 'if item == "tea":\n    context.write(item, prise)'
    settle(page).reload()
    expect(box).to_have_value(typed)
    press(settle(page), "Run")
    expect(page.locator(".mv-goal .mv-bad")).to_contain_text("'prise' is not defined")
    expect(box).to_have_value(typed)
    box.fill(typed.replace("prise", "price"))
    box.press("Control+Enter")
    expect(page.locator(".mv-goal .mv-good")).to_be_in_viewport()
    expect(page.locator(".chip", has_text="jam")).to_have_count(1)  # its input line, and no pair
    assert "context" not in settle(page).url


def test_the_sliders_turn_the_first_lessons_picture(app, new_page):
    page = new_page(f"{app}/course?lesson=why&answer=3&trying=1")
    for _ in range(2):
        control(page, "Data").press("ArrowRight")
    expect(page.locator(".mv-bars")).to_contain_text("100 machines2.8 hours")
    control(page, "Machines").press("ArrowRight")
    expect(page.locator(".mv-goal .mv-good")).to_contain_text("It takes 17 minutes")
    settle(page).reload()
    expect(page.locator(".mv-scale")).to_contain_text("100 terabytes of data on 1,000 machines")
