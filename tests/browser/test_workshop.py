"""The editor and the user's own input, in a real browser."""

import re

from playwright.sync_api import expect

import mrviz


def results(page):
    return page.locator("[data-chip^=o]")


def add_to_reducer(page, text):
    page.locator(".cm-line", has_text="sum(counts)").click()
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    page.keyboard.insert_text(text)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_typed_code_survives_a_reload_a_change_of_page_and_a_failed_run(app, new_page):
    page = new_page(f"{app}/edit?job=word-count")
    add_to_reducer(page, "print('saw', word); 1 / 0")
    page.reload()
    page.get_by_role("link", name="Explore").click()
    expect(page.locator(".cm-editor")).to_have_count(0)
    page.get_by_role("link", name="Your job and input").click()
    expect(page.locator(".cm-content")).to_contain_text("1 / 0")
    press(page, "Run")
    expect(page.locator(".cm-line.fault")).to_contain_text("1 / 0")
    expect(page.locator(".mv-bad")).to_contain_text("on the key 'fell'. ZeroDivisionError")
    expect(page.locator(".mv-lines")).to_have_text("saw fell")


def test_a_link_carries_a_job_that_runs_only_when_asked(app, new_page, tmp_path):
    page = new_page(f"{app}/edit?job=letter-count&reducers=1")
    add_to_reducer(page, "context.write('x', 0)")
    page.keyboard.press("Control+Enter")
    expect(results(page)).to_have_count(8)
    expect(page).to_have_url(re.compile("code="))

    reader = new_page(page.url.replace("/edit", "/"))
    expect(reader.locator(".cm-content")).to_contain_text("context.write('x', 0)")
    expect(reader.get_by_text("This link brings a job")).to_be_visible()
    expect(reader.locator(".figure")).to_have_count(0)
    press(reader, "Run")
    expect(results(reader)).to_have_count(8)

    with reader.expect_download() as download:
        press(reader, "Save .py")
    download.value.save_as(tmp_path / "job.py")
    (tmp_path / "in.txt").write_text("A")
    assert mrviz.run(tmp_path / "job.py", tmp_path / "in.txt", combiner="none").outputs == {
        "part-r-00000": "A\t1\nx\t0\n"
    }
    other = new_page(f"{app}/edit")
    other.locator(".editor input[type=file]").set_input_files(tmp_path / "job.py")
    expect(other.locator(".cm-content")).to_contain_text("context.write('x', 0)")


def test_edited_input_travels_in_the_link_and_stays_text(app, new_page):
    page = new_page(f"{app}/edit?job=word-count&reducers=1")
    page.get_by_role("tab", name="Input").click()
    page.get_by_label("The text of file 1").fill("**x** <img/src=x/onerror=alert(1)>")
    page.keyboard.press("Control+Enter")
    expect(page).to_have_url(re.compile("data="))
    again = new_page(page.url.replace("/edit", "/"))
    expect(again.locator(".mv-table td.data").nth(1)).to_have_text("**x**")
    expect(again.locator(".mv-table").first).to_contain_text("<img/src=x/onerror=alert(1)>")
    assert again.locator("img[src=x]").count() == 0


def test_an_unclear_table_asks_for_its_column(app, new_page, choose):
    page = new_page(f"{app}/edit?job=max-rainfall")
    page.get_by_role("tab", name="Input").click()
    table = {"name": "t.csv", "mimeType": "text/csv", "buffer": b"Date;A;B\n1.6.;1;2,5\n2.6.;3;\n"}
    page.locator("[data-testid=stFileUploader] input").set_input_files(table)
    expect(page.locator(".mv-bad").first).to_contain_text("from: Date, A, B")
    choose(page.get_by_label("Rainfall column"), "B")
    expect(results(page)).to_have_text(["1.6.2.5"])
    expect(page.get_by_text("the reading is missing")).to_be_attached()


def test_the_check_links_to_the_run_that_shows_the_fault(app, new_page):
    page = new_page(f"{app}/edit?job=mean-rainfall&combiner=reducer")
    press(page, "Check")
    with page.context.expect_page() as opened:
        page.get_by_text("Open this run in the figure").click()
    expect(results(opened.value)).to_have_text(["06/06/2018412.5"])
    expect(opened.value.locator(".changed")).to_have_count(2)


def test_your_job_stays_in_the_list_while_a_built_in_one_is_open(app, new_page, choose):
    page = new_page(f"{app}/edit?job=word-count")
    code = b"def mapper(offset, line, context):\n    context.write('mine', offset)"
    upload = {"name": "job.py", "mimeType": "text/plain", "buffer": code}
    page.locator(".editor input[type=file]").set_input_files(upload)
    expect(page.locator(".cm-content")).to_contain_text("mine")
    press(page, "Run")
    expect(page).to_have_url(re.compile("code="))
    choose(page.locator(".st-key-job input"), "Join")
    expect(page.locator(".cm-content")).to_contain_text("reduce-side join")
    choose(page.locator(".st-key-job input"), "Your job")
    expect(page.locator(".cm-content")).to_contain_text("mine")
    expect(results(page).first).to_contain_text("mine")


def test_your_job_keeps_its_reducers_while_a_built_in_one_is_open(app, new_page, choose):
    page = new_page(f"{app}/edit?job=letter-count&reducers=4")
    add_to_reducer(page, "pass")
    press(page, "Run")
    expect(page).to_have_url(re.compile("code="))
    page.get_by_role("link", name="Explore").click()
    expect(page.locator(".cm-editor")).to_have_count(0)
    page.locator(".st-key-reducers").get_by_test_id("stNumberInputStepUp").click()
    expect(page.locator(".mv-lead")).to_contain_text("5 part files")
    choose(page.locator(".st-key-job input"), "Word count")
    expect(page.locator(".mv-lead")).to_contain_text("3 part files")
    choose(page.locator(".st-key-job input"), "Your job")
    expect(page.locator(".mv-lead")).to_contain_text("5 part files")
