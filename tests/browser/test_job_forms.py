"""Every form of job opens in the editor, and runs in the site's sandbox."""

from dataclasses import replace

from mrjob_jobs import JOBS
from playwright.sync_api import expect
from test_job_files import REDUCER, notebook
from test_several_files import CUT, HELPED, PIPELINE, WRITTEN
from using import code, press, settle

from mrviz.inputs.upload import Upload
from mrviz.links import query
from mrviz.views.view import start_view

OPTIONS = f"{JOBS['options'].code}# mrjob options: --least 1 --mark ? -u\n"


def open_files(page, files, then_has):
    given = [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in files.items()]
    page.locator(".editor input[type=file]").set_input_files(given)
    expect(code(page)).to_contain_text(then_has)


def output(page):
    press(page, "Run")
    return " ".join(settle(page).locator(".mv-lines").first.inner_text().split())


def test_each_form_is_opened_from_its_files_and_run(new_page, site):
    view = replace(start_view("word-count"), uploads=(Upload("in.txt", b"b a b\n"),))
    address = query(view.with_settings({"reducers": 1}))
    page = new_page(f"{site}/edit.html?{address}", height=1600)
    open_files(page, {"job.py": OPTIONS}, "class Job")
    assert output(page) == '"A?" 1 "B?" 2'
    open_files(page, {"words.py": CUT, "job.py": HELPED}, "# --- Module: words.py ---")
    assert output(page) == "a 1 b 2"
    open_files(page, {"words-1.py": CUT.replace("line.", "line.upper().")}, "upper")
    assert output(page) == "A 1 B 2"
    open_files(page, dict(reversed(PIPELINE.items())), "# --- Streaming: map0.py ---")
    assert output(page) == "1 1 2 1"
    open_files(page, {"reduce1.py": REDUCER.replace("+= int", "-= int")}, "-= int")
    assert output(page) == "1 -1 2 -1"
    open_files(
        page,
        {"hw.ipynb": notebook("1 / 0", f"%%file words.py\n{CUT}", f"%%mrviz\n{HELPED}")},
        "cut",
    )
    assert output(page) == "a 1 b 2"
    open_files(page, {"hw.ipynb": notebook(*WRITTEN)}, "map0.py")
    assert output(page) == "1 1 2 1"
    open_files(page, {"hw.ipynb": notebook("print(1)")}, "map0.py")
    expect(page.locator(".editor .status")).to_contain_text("has no job")
