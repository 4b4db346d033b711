"""The course, practice and exercises in a real browser."""

import re

from playwright.sync_api import expect

from mrviz.teach import practice
from mrviz.teach.exercise import exercises


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_lesson_hides_the_answer_plays_it_and_is_remembered(app, new_page):
    page = new_page(app)
    page.get_by_role("link", name="Course: start here").click()
    page.locator(".st-key-open-3-which-reducer button").click()
    expect(page).to_have_url(re.compile("lesson=which-reducer"))
    expect(page.locator(".steps button")).to_have_text(["Split", "Map"])
    press(page, "Reducer 0")
    expect(page.locator(".mv-bad")).to_contain_text("such as A's 96")
    expect(page.locator(".player")).to_have_attribute("data-step", "partition")
    press(page, "Now you try")
    page.get_by_label("Reducers", exact=True).fill("5")
    page.keyboard.press("Enter")
    expect(page.locator(".mv-good")).to_contain_text("Goal reached. 99 divided by 5 leaves 4")
    expect(page.get_by_text("Side by side")).to_be_attached()
    page.wait_for_function("localStorage['mrviz-finished']?.includes('which-reducer')")

    page.goto(f"{app}/course")
    expect(page.locator(".st-key-open-3-which-reducer")).to_contain_text("Done")
    expect(page.locator(".st-key-open-4-tasks-and-calls")).to_contain_text("Open")


def test_a_pinned_run_travels_in_the_link(app, new_page, choose):
    page = new_page(f"{app}/?job=mean-rainfall")
    press(page, "Pin")
    choose(page.locator(".st-key-combiner input"), "The reducer")
    expect(page).to_have_url(re.compile("combiner=reducer.*pin="))
    again = new_page(page.url)
    expect(again.locator(".changed")).to_have_count(4)
    expect(again.locator(".player .bottom")).to_be_in_viewport(ratio=0.999)


def test_a_practice_question_is_marked_and_opens_in_the_figure(app, new_page):
    number = next(n for n in range(1, 8) if not practice.question("x", n).choices)
    page = new_page(f"{app}/practice?seed=x&question={number}")
    page.get_by_label("Your answer").fill(practice.question("x", number).answer)
    press(page, "Mark it")
    expect(page.locator(".mv-good")).to_contain_text("Right")
    expect(page.locator(".chip").first).to_be_visible()
    with page.expect_download() as download:
        press(page, "Answer key")
    assert f'href="{app}/?job=' in download.value.path().read_text("utf-8")


def test_an_exercise_is_marked(app, new_page):
    page = new_page(f"{app}/exercises")
    press(page, "Mark it")
    expect(page.locator(".mv-bad")).to_contain_text("Not yet, on the example")
    solution = exercises()["word-lengths"].solution.encode()
    upload = {"name": "job.py", "mimeType": "text/plain", "buffer": solution}
    page.locator(".editor input[type=file]").set_input_files(upload)
    expect(page.locator(".cm-content")).to_contain_text("sum(counts)")
    press(page, "Mark it")
    expect(page.locator(".mv-good")).to_contain_text("Passed")
    expect(page.get_by_text("Word lengths (done)")).to_be_visible()
