"""What must be seen together is on one screen: on a laptop, a projector and a phone."""

import pytest
from playwright.sync_api import expect
from support import JOBS
from using import control, more, open_py, press, settle, type_at_the_end, visit

from mrviz.teach.exercise_file import exercises

PHONE = {"width": 390, "height": 844}


@pytest.fixture
def motion():
    return "reduce"


def assert_in_view(page, *parts):
    for part in parts:
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("width", [1366, 1024])
def test_every_job_fits_a_projector(app, new_page, width):
    page = new_page(app, width)
    for job in JOBS:
        control(page, "Job").select_option(job)
        assert_in_view(settle(page), ".st-key-settings", ".caption", ".figure", ".player .bottom")
        expect(page.locator(".figure .more")).to_have_count(0)
    assert_in_view(page, "text=Figure and chart", "text=Tables", "a[href='./course']")


def test_more_and_a_notice_cover_nothing(app, new_page):
    page = new_page(f"{app}/?reducers=many", 1024)
    page.get_by_text("More", exact=True).click()
    assert_in_view(page, ".mv-others", ".st-key-notices .mv-bad", ".figure", ".player .bottom")
    others, figure = (page.locator(part).bounding_box() for part in (".mv-others", ".figure"))
    assert others["y"] + others["height"] <= figure["y"]


def test_a_chart_follows_a_setting_beside_the_figure_at_every_step(app, new_page):
    page = new_page(f"{app}/?job=word-count&step=split")
    press(page, "Figure and chart")
    for _ in page.locator(".steps button").all():
        assert_in_view(settle(page), "#mv-reducers", ".figure", ".vega-embed svg")
        expect(page.locator(".st-key-side .mv-title").nth(1)).to_be_in_viewport()
        page.keyboard.press("PageDown")
    more(page)
    expect(page.locator(".vega-embed")).to_contain_text("part-r-00003")


def test_the_settings_stay_while_the_tables_scroll(app, new_page):
    page = new_page(f"{app}/?show=tables")
    page.get_by_text("REDUCE_OUTPUT_RECORDS").scroll_into_view_if_needed()
    assert_in_view(page, "#mv-reducers", ".vega-embed svg")


def test_code_lights_the_function_that_the_step_calls(app, new_page):
    page = new_page(f"{app}/?job=distinct-domains&show=code&step=split")
    expect(page.locator(".called")).to_have_count(0)
    calls = {"Map": "mapper", "Partition": "partitioner", "Group": "group_key", "Reduce": "reducer"}
    for step, function in calls.items():
        press(page, step)
        expect(page.locator(".called .name")).to_have_text(function)
        assert_in_view(page, ".called", ".figure")


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1366, 1700)])
def test_a_large_window_shows_both_by_default(app, new_page, width, height):
    page = new_page(app, width, height)
    assert_in_view(page, ".figure", ".vega-embed svg", ".mv-table")
    assert "show=" not in page.url


@pytest.mark.parametrize("path", ["", "edit"])
def test_an_old_link_with_a_stage_opens_on_its_tables(app, new_page, path):
    page = new_page(f"{app}/{path}?job=word-count&stage=combiner")
    assert_in_view(page, "text=Each call of the combiner", "text=from 19 pairs to 13")


@pytest.mark.parametrize("path", ["edit?job=word-count", "exercises"])
def test_the_code_run_an_error_and_the_figure_share_a_screen(app, new_page, path):
    page = new_page(f"{app}/{path}")
    type_at_the_end(page, "\ndef mapper(offset, line, context): 1 / 0")
    press(page, "Run")
    parts = ".cm-line.fault", ".editor .main", ".st-key-console .mv-bad", ".figure", ".chip.failed"
    assert_in_view(settle(page), *parts, ".player .bottom")


def test_a_lesson_shows_its_jobs_code(app, new_page):
    page = new_page(f"{app}/course?lesson=which-reducer")
    press(page, "The job's code")
    expect(page.locator(".called .name")).to_have_text("mapper")
    assert_in_view(page, ".called", ".figure", ".mv-ask")


def test_a_phone_finds_the_course_and_sees_a_lessons_animation(app, new_page):
    page = new_page(app, **PHONE, reduced_motion="no-preference")
    assert_in_view(page, "a[href='./course']")
    visit(page, "course")
    assert page.locator(".st-key-page").evaluate("(it) => it.scrollWidth") <= PHONE["width"]
    page.goto(f"{app}/course?lesson=whole-flow")
    press(settle(page), "4")
    assert_in_view(settle(page), ".mv-verdicts")
    expect(page.locator(".stage")).to_be_in_viewport(ratio=0.8)


def test_a_phone_sees_an_exercises_verdict(app, new_page):
    page = new_page(f"{app}/exercises?exercise=visits-in-order", **PHONE)
    open_py(page, exercises()["visits-in-order"].solution)
    press(page, "Mark it")
    assert_in_view(settle(page), ".mv-good")
