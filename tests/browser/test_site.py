"""The static site, as `python -m http.server` serves it from a folder."""

import gzip
import shutil
from zipfile import ZipFile

import pytest
from file_server import serve_files
from openpyxl import Workbook
from playwright.sync_api import expect
from using import code, more, open_py, press, reducers, results, settle, type_at_the_end, upload

LETTERS = ["A4", "B3", "C5", "D3"]


def test_a_page_steps_before_python_has_loaded_and_keeps_a_click(site, new_page):
    page, held = new_page("about:blank"), []
    page.route("**/python/*", lambda route: held.append(route))
    page.goto(f"{site}/index.html?job=letter-count")
    expect(reducers(page)).to_have_count(2)
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator(".player")).to_have_attribute("data-step", "split")
    more(page)
    expect(page.locator("#waiting")).to_be_visible()
    for route in held:
        route.continue_()
    expect(reducers(settle(page))).to_have_count(3)
    assert page.url == f"{site}/index.html?job=letter-count&reducers=3&step=split"
    expect(page.get_by_role("progressbar")).to_be_hidden()


def test_a_student_takes_a_lesson_and_an_exercise_on_a_phone(site, new_page):
    page = new_page(f"{site}/course.html?lesson=own", 390, 844)
    press(page, "1, 2")
    expect(
        page.get_by_text("Equal keys stay together.").or_(page.get_by_text("reducers got")).first
    ).to_be_visible()
    press(page, "Exercises")
    expect(page.get_by_text("marking tries more")).to_be_visible()
    expect(page.locator(".mv-task li").last).to_contain_text("<b>Every</b>")
    type_at_the_end(page, "    yield user, 2")
    for _ in range(2):  # the second verdict is the same as the first
        page.locator(".mv-top").scroll_into_view_if_needed()
        press(page, "Mark it")
        expect(settle(page).locator(".mv-bad").last).to_contain_text("Not yet, on the example")
        expect(page.locator(".mv-score")).to_be_in_viewport(ratio=0.99)
    open_py(page, "def mapper(offset, line): yield line.split()[0], line.count(',') + 1")
    press(page, "Mark it")
    expect(settle(page).locator(".mv-score")).to_contain_text("Score so far: 6 of 6")
    expect(page.locator(".mv-score tr").last).to_contain_text("A user with no friends")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.reload()
    expect(code(settle(page))).to_contain_text("line.count")


def test_files_go_in_and_come_out(site, new_page, tmp_path):
    page = new_page(f"{site}/edit.html?job=max-rainfall&pane=input")
    book = Workbook()
    for row in (["Date", "Rainfall"], ["June", 3], ["June", 7.5]):
        book.active.append(row)
    book.save(tmp_path / "rain.xlsx")
    upload(page, "rain.xlsx", (tmp_path / "rain.xlsx").read_bytes())
    assert results(page) == ["June7.5"]
    press(page, "Explore")
    press(settle(page), "Figure and chart")
    expect(page.locator(".site-chart svg").first).to_be_visible()
    press(page, "Tables")
    press(page, "Download the part files")
    saved = {}
    for label in ("All, as a .zip", "Export"):
        with page.expect_download() as download:
            press(page, label)
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        saved[path.suffix] = path
    with ZipFile(saved[".zip"]) as parts:
        assert b"".join(map(parts.read, parts.namelist())) == b"June\t7.5\n"
    assert results_of_a_file(new_page, saved[".html"]) == ["June7.5"]

    press(page, "Your job and input")
    press(page, "The input")
    big = {"name": "big.csv", "mimeType": "text/csv", "buffer": b"June,1\n" * 300_000}
    page.locator(".mv-drop input").set_input_files(big)
    expect(page.get_by_text("2 MB").and_(page.get_by_role("alert")).first).to_be_visible()


def results_of_a_file(new_page, path):
    page = new_page(path.as_uri(), reduced_motion="reduce")
    page.wait_for_selector("[data-chip^=o]")
    return page.locator("[data-chip^=o]").all_text_contents()


def test_it_works_offline_after_one_visit_and_takes_up_a_new_release(
    site_folder, new_page, tmp_path
):
    folder = shutil.copytree(site_folder, tmp_path / "site")
    with serve_files(folder) as server:
        page = new_page(f"{server.url}/")
        page.evaluate("navigator.serviceWorker.ready.then(() => null)")
    page.goto(f"{server.url}/edit.html?job=letter-count")
    type_at_the_end(settle(page), "# mine")
    press(page, "Run")
    assert results(page) == LETTERS

    # A release differs from another by its folder's name, which each page and offline.js hold.
    (old,) = folder.glob("release-*")
    new = old.rename(old.with_name("release-0123456789ab"))
    for path in (*folder.glob("*.html"), folder / "offline.js"):
        path.write_bytes(path.read_bytes().replace(old.name.encode(), new.name.encode()))
    with serve_files(folder, server.port):
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{server.url}/index.html?job=letter-count&reducers=4")
        assert results(page) == LETTERS
    assert any(new.name in url for url in asked) and not any(old.name in url for url in asked)


def test_no_solution_and_no_hidden_input_is_in_the_folder(site_folder):
    files = [path for path in site_folder.rglob("*") if path.is_file()]
    # The archives inside are not compressed, so their files can be searched as they are.
    whole = b"".join(
        gzip.decompress(path.read_bytes()) if path.suffix == ".packed" else path.read_bytes()
        for path in files
    )
    assert b"dee\ta,b,c" in whole and b"dee\t6" in whole
    assert b"secret_list" not in whole and b"secret-user" not in whole


def test_from_disk_it_says_what_to_do(site_folder, browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((site_folder / "index.html").as_uri())
        expect(page.get_by_text("python -m http.server")).to_be_visible()


@pytest.mark.parametrize("lacks", ["JavaScript", "DecompressionStream"])
def test_an_old_browser_is_told_what_to_do(site, browser, lacks):
    with browser.new_context(java_script_enabled=lacks != "JavaScript") as context:
        context.add_init_script("delete window.DecompressionStream")
        page = context.new_page()
        page.goto(f"{site}/course.html")
        assert page.inner_text("body").startswith("This browser cannot run mrviz")
