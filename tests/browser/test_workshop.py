"""The editor and the user's own input, in a real browser."""

import re

from playwright.sync_api import expect
from using import choose, code, press, results, settle, type_at_the_end, upload, visit

import mrviz
from mrviz.jobs import catalog


def test_a_link_carries_a_job_that_runs_only_when_asked(app, new_page, tmp_path):
    page = new_page(f"{app}/edit?job=letter-count&reducers=1")
    type_at_the_end(page, "def reducer(key, counts, context): context.write('x', sum(counts))")
    page.keyboard.press("Control+Enter")
    assert results(page) == ["x3", "x3", "x4", "x5"]

    reader = new_page(page.url.replace("/edit", "/"))
    expect(code(reader)).to_contain_text("context.write('x'")
    expect(reader.get_by_text("This link brings a job")).to_be_visible()
    expect(reader.locator(".chip")).to_have_count(0)
    press(reader, "Run")
    assert results(reader) == ["x3", "x3", "x4", "x5"]

    with reader.expect_download() as download:
        press(reader, "Save .py")
    download.value.save_as(tmp_path / "job.py")
    (tmp_path / "in.txt").write_text("AA")
    assert mrviz.run(tmp_path / "job.py", tmp_path / "in.txt").outputs == {"part-r-00000": "x\t2\n"}


def test_edited_input_travels_in_the_link_and_stays_text(app, new_page):
    page = new_page(f"{app}/?job=word-count&reducers=1&show=tables")
    choose(page, "Input", "Bring your own")
    page.get_by_label("The text of river.txt").fill("**x** </textarea><img/src=x/onerror=alert(1)>")
    page.keyboard.press("Control+Enter")
    expect(page).to_have_url(re.compile("data="))
    again = new_page(page.url)
    expect(again.locator(".mv-table td.data").nth(1)).to_have_text("**x**")
    expect(again.locator(".mv-table").first).to_contain_text("<img/src=x/onerror=alert(1)>")
    assert again.locator("img[src=x]").count() == 0


def test_an_unclear_table_asks_for_its_column_and_reports_its_skipped_rows(app, new_page):
    page = new_page(f"{app}/edit?job=max-rainfall&pane=input")
    upload(page, 'a"<b>.csv', b"Date;A;B\n1.6.;1;2,5\n2.6.;3;\n")
    expect(page.locator(".st-key-own-input .mv-bad")).to_contain_text("from: Date, A, B")
    choose(page, "Rainfall column", "B")
    assert results(page) == ["1.6.2.5"]
    expect(page.get_by_text("the reading is missing")).to_be_in_viewport()
    expect(page.locator(".mv-files b")).to_have_text('a"<b>.csv')
    expect(page.locator(".mv-files b")).to_be_in_viewport()
    visit(page, "")
    expect(page.get_by_text("Skipped: 1 row because the reading is missing")).to_be_in_viewport()
    press(page, "See the input")
    expect(
        page.locator(".st-key-own-input").get_by_text("the reading is missing")
    ).to_be_in_viewport()


def test_two_streaming_scripts_are_uploaded_run_checked_and_linked(app, new_page):
    mapper, reducer = sorted((catalog.HOME / "sample_data" / "streaming").glob("*.py"))
    page = new_page(f"{app}/edit?job=word-count")
    built_in = results(page)
    picker = page.locator(".editor input[type=file]")
    picker.set_input_files([reducer, mapper])
    expect(code(page)).to_contain_text("Streaming: reducer.py")
    press(page, "Run")
    assert results(page) == built_in and "code=" in page.url
    other = new_page(page.url)
    press(other, "Run")
    assert results(other) == results(page)
    forgetful = reducer.read_bytes().rpartition(b"if current")[0].replace(b"\n", b"\r\n")
    picker.set_input_files({"name": "reducer.py", "mimeType": "text/plain", "buffer": forgetful})
    expect(page.get_by_text("Changed since the last run")).to_be_visible()
    press(page, "Check")
    expect(settle(page).get_by_text("last key").first).to_be_visible()


def test_a_saved_job_has_a_built_in_name_only_while_it_is_the_built_in_job(app, new_page):
    page = new_page(f"{app}/edit?job=distinct-domains")

    def saved_name():
        with page.expect_download() as download:
            press(page, "Save .py")
        return download.value.suggested_filename

    assert saved_name() == "distinct_domains.py"
    type_at_the_end(page, "# mine")
    assert saved_name() == "my_job.py"
    code(page).press("Control+a")
    page.keyboard.insert_text('"""Longest word."""')
    assert saved_name() == "longest_word.py"
