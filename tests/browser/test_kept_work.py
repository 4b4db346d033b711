"""Nothing that was typed or uploaded is lost."""

import io
import json
import re
from dataclasses import replace

import openpyxl
import pytest
from playwright.sync_api import expect
from support import WORDS
from using import (
    NOVEL,
    choose,
    chosen,
    code,
    control,
    press,
    results,
    settle,
    type_at_the_end,
    upload,
    visit,
)

from mrviz import links
from mrviz.model.limits import APP
from mrviz.views.view import start_view

THEIRS = links.query(replace(start_view("word-count"), code=f"{WORDS}# theirs"))


@pytest.fixture
def motion():
    return "reduce"


def workbook():
    book = openpyxl.Workbook()
    for sheet, reading in ((book.active, 1), (book.create_sheet("South"), 5)):
        for row in (["Date", "A", "B"], ["2020-06-01", reading, reading + 2]):
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def reload(page):
    page.reload()
    return settle(page)


@pytest.mark.parametrize("text", [b"own words here", NOVEL], ids=["small", "novel"])
def test_input_outlasts_another_page_a_reload_a_sample_and_a_new_tab(app, new_page, text):
    page = new_page(f"{app}/edit?job=word-count&pane=input")
    upload(page, "mine.txt", text)
    answer = page.locator(".caption").text_content()
    expect(reload(page).locator(".caption")).to_have_text(answer)
    visit(page, "course")
    visit(reload(page), "")
    expect(page.locator(".caption")).to_contain_text(answer)
    expect(chosen(page, "Input")).to_have_text("mine.txt")
    choose(page, "Input", "Three lines")
    expect(page.locator(".caption")).to_contain_text("8 lines")

    other = page.context.new_page()
    other.goto(f"{app}/?job=word-count")
    choose(settle(other), "Input", "mine.txt")
    expect(other.locator(".caption")).to_contain_text(answer)


def test_input_up_to_the_limit_is_kept_and_more_is_refused(app, new_page, tmp_path):
    page = new_page(f"{app}/edit?job=word-count&pane=input")
    line = b"rain" + b" " * 9995 + b"\n"
    upload(page, "full.txt", line * (APP.input_bytes // len(line)))
    assert results(reload(page)) == ["rain2000"]
    (tmp_path / "over.txt").write_bytes(b" " * (APP.input_bytes + 1))
    page.locator(".mv-drop input").set_input_files(tmp_path / "over.txt")
    expect(page.locator(".mv-bad:visible")).to_contain_text("over.txt takes the input past 20 MB")
    assert results(page) == ["rain2000"]


def test_a_link_to_input_that_another_browser_holds_says_so(app, new_page):
    page = new_page(f"{app}/edit?job=word-count&pane=input")
    upload(page, "novel.txt", NOVEL)
    expect(page.get_by_text("A link is too short to carry your input")).to_be_visible()
    stranger = new_page(page.url)
    expect(stranger.locator(".mv-bad:visible")).to_contain_text("this browser does not hold it")
    expect(chosen(stranger, "Input")).to_have_text("Three lines")


def test_pasted_text_outlasts_a_reload_before_the_box_is_left(app, new_page):
    page = new_page(f"{app}/edit?job=word-count&pane=input")
    page.locator(".mv-files textarea").fill("just pasted")
    expect(reload(page).locator(".mv-files textarea")).to_have_value("just pasted")
    assert results(page) == ["just1", "pasted1"]
    expect(chosen(page, "Input")).to_have_text("my-text.txt")


def test_one_of_several_files_can_be_edited_twice_on_a_slow_network(slow, new_page):
    page = new_page(f"{slow.url}/edit?job=inverted-index&reducers=1&pane=input")
    for n, word in enumerate(["one", "two", "three"]):
        page.locator(".mv-files textarea").nth(n).fill(word)
    press(page, "Use this text")
    assert results(page) == ["onemon.txt", "threewed.txt", "twotue.txt"]
    page.locator(".mv-files textarea").nth(1).fill("again")
    page.keyboard.press("Control+Enter")
    assert results(reload(settle(page))) == ["againtue.txt", "onemon.txt", "threewed.txt"]


def test_a_workbook_outlasts_a_reload(app, new_page):
    page = new_page(f"{app}/edit?job=max-rainfall&pane=input")
    upload(page, "rain.xlsx", workbook())
    choose(page, "Sheet", "South")
    choose(page, "Rainfall column", "B")
    assert results(page) == results(reload(page)) == ["2020-06-017"]


def test_what_is_typed_during_a_run_stays(slow, new_page):
    page = new_page(f"{slow.url}/edit?job=word-count")
    type_at_the_end(page, "# first")
    page.keyboard.press("Control+Enter")
    page.keyboard.type(", second")
    page.keyboard.press("Control+Enter")
    page.keyboard.type(", and on while it runs", delay=40)
    for _ in range(2):
        expect(code(settle(page))).to_contain_text("# first, second, and on while it runs")
        reload(page)


def test_typed_code_outlasts_a_reload_another_page_and_a_failed_run(app, new_page):
    page = new_page(f"{app}/edit?job=word-count")
    type_at_the_end(page, "def reducer(word, counts, context): print('saw', word); 1 / 0")
    visit(reload(page), "")
    visit(page, "edit")
    press(page, "Run")
    expect(page.locator(".cm-line.fault")).to_contain_text("1 / 0")
    expect(page.locator(".mv-bad:visible")).to_contain_text("on the key 'fell'. ZeroDivisionError")
    expect(page.locator(".mv-prints .data")).to_have_text("saw fell")
    expect(reload(page).locator(".cm-line.fault")).to_contain_text("1 / 0")


def test_a_link_with_code_offers_the_draft_and_never_writes_over_it(app, new_page):
    page = new_page(f"{app}/edit?job=word-count")
    type_at_the_end(page, "# mine")
    page.goto(f"{app}/?{THEIRS}")
    expect(code(settle(page))).to_contain_text("# theirs")
    press(page, "Run")
    settle(page)
    press(page, "Open my draft")
    expect(code(page)).to_contain_text("# mine")
    control(page, "Drafts").select_option(label="The code that was opened or last run")
    expect(code(page)).to_contain_text("# theirs")


@pytest.mark.parametrize("way", ["list", "link"])
def test_a_built_in_job_that_is_asked_for_is_shown_and_the_draft_is_offered(app, new_page, way):
    page = new_page(f"{app}/edit?job=word-count")
    type_at_the_end(page, "# mine")
    if way == "list":
        choose(page, "Job", "Join")
        choose(page, "Job", "Word count")
    else:
        page.goto(f"{app}/edit?job=word-count&reducers=2")
    expect(code(settle(page))).to_contain_text("Count how often")
    expect(code(page)).not_to_contain_text("# mine")
    type_at_the_end(page, "# another")
    press(page, "Open my draft")
    expect(code(page)).to_contain_text("# mine")
    drafts = (
        control(page, "Drafts").locator("option").evaluate_all("(all) => all.map((o) => o.value)")
    )
    assert any(text.endswith("# another") for text in drafts)


def test_undo_does_not_bring_back_the_last_exercise(app, new_page):
    page = new_page(f"{app}/exercises")
    type_at_the_end(page, "# first exercise")
    press(page, "2. Anagrams")
    code(settle(page)).click()
    page.keyboard.press("Control+z")
    expect(code(page)).not_to_contain_text("# first exercise")
    press(page, "1. Word lengths")
    expect(code(page)).to_contain_text("# first exercise")


def test_a_half_typed_answer_and_setting_outlast_a_reload(app, new_page):
    page = new_page(f"{app}/practice?seed=1&question=1")
    page.get_by_label("Your answer").fill("12")
    expect(reload(page).get_by_label("Your answer")).to_have_value("12")
    page.goto(app)
    page.get_by_text("More", exact=True).click()
    control(page, "Find a key").fill("B")
    reload(page).get_by_text("More", exact=True).click()
    expect(control(page, "Find a key")).to_have_value("B")
    control(page, "Find a key").press("Enter")
    expect(page).to_have_url(re.compile("find=B"))


def test_drafts_and_progress_of_format_1_open_whole(app, new_page):
    built_in = start_view("word-count").program.source
    starter = (  # as the exercise had it then
        "def mapper(offset, line, context):\n    for word in line.split():\n"
        '        letters = "".join(sorted(word))\n\n\n'
        "def reducer(letters, words, context):\n    pass\n"
    )
    stored = {
        "mrviz-drafts": [
            ["# gone", "# of no job"],
            [built_in, "# old job"],
            [starter, "# old try"],
        ],
        "mrviz-finished": ["splits/0", "exercise/word-lengths"],
    }
    script = "".join(
        f"localStorage['{k}'] ??= {json.dumps(json.dumps(v))};" for k, v in stored.items()
    )
    page = new_page(
        f"{app}/exercises?exercise=anagrams", script=f"if (location.host) {{ {script} }}"
    )
    expect(code(page)).to_have_text("# old try")
    expect(page.get_by_text("Word lengths (done)")).to_be_visible()
    visit(page, "course")
    expect(page.get_by_role("link", name="Splits and lines")).to_contain_text("Done")
    page.goto(f"{app}/edit?job=word-count")
    press(page, "Open my draft")
    expect(code(page)).to_have_text("# old job")
    control(page, "Drafts").select_option(label="# of no job")
    expect(code(page)).to_have_text("# of no job")


@pytest.mark.parametrize("broken", ["Storage.prototype.setItem", "IDBObjectStore.prototype.put"])
def test_storage_that_fails_is_said_and_the_work_still_runs(app, new_page, broken):
    script = f"{broken} = () => {{ throw new DOMException('full', 'QuotaExceededError') }}"
    page = new_page(f"{app}/edit?job=word-count&pane=input", script=script)
    upload(page, "mine.txt", b"still here")
    assert results(page) == ["here1", "still1"]
    expect(page.get_by_text("This browser cannot store your work")).to_be_visible()
