"""A student saves progress and drafts to a file, and opens it in another browser or host."""

import json

import pytest
from playwright.sync_api import expect
from using import code, control, open_py, press, settle, type_at_the_end, visit

from mrviz.jobs import catalog
from mrviz.teach.exercise_file import exercises

SAMPLE = (catalog.HOME / "tests" / "stored" / "work-format-1.json").read_text("utf-8")
STORED = "Object.entries(localStorage).filter(([name]) => name.startsWith('mrviz')).sort()"


def changed(**fields):
    return json.dumps(json.loads(SAMPLE) | fields).encode()


def menu(page):
    if not page.locator(".mv-work[open]").count():
        page.get_by_text("Your work", exact=True).click()
    return page.locator(".mv-work")


def open_file(page, data, name="work.json"):
    """Returns the line that says what happened."""
    with page.expect_file_chooser() as chooser:
        press(menu(page), "Open a file")
    chooser.value.set_files({"name": name, "mimeType": "application/json", "buffer": data})
    return page.locator(".mv-work [aria-live]")


def save_file(page):
    with page.expect_download() as download:
        press(menu(page), "Save to a file")
    page.keyboard.press("Escape")
    return download.value.path().read_bytes()


def drafts(page):
    return (
        control(page, "Drafts").locator("option").evaluate_all("(all) => all.map((o) => o.value)")
    )


def test_a_job_that_passed_stays_a_draft_when_it_is_typed_over(app, new_page):
    page = new_page(f"{app}/exercises?exercise=word-lengths")
    open_py(page, solution := exercises()["word-lengths"].solution)
    press(page, "Mark it")
    expect(settle(page).get_by_text("Word lengths (done)")).to_be_visible()
    type_at_the_end(page, "broken")
    press(page, "Run")
    settle(page).reload()
    expect(code(settle(page))).to_contain_text("broken")
    assert solution in drafts(page)
    assert solution in [draft["text"] for draft in json.loads(save_file(page))["drafts"]]


def test_a_file_of_format_1_opens_whole(app, new_page):
    page = new_page(f"{app}/course")
    said = open_file(page, SAMPLE.replace("\n", "\r\n").encode("utf-16"))
    expect(said).to_contain_text("added 1 lesson part, 1 exercise and 3 drafts")
    expect(page.get_by_role("link", name="Splits and lines")).to_contain_text("Done")
    expect(page.locator(".mv-units a[href*='lesson=skew&part=2']")).to_be_attached()
    expect(open_file(page, SAMPLE.encode("utf-8-sig"))).to_contain_text("already had")
    settle(page).reload()
    visit(settle(page), "exercises")
    expect(code(page)).to_have_text("# my anagrams, café")
    expect(page.get_by_text("Word lengths (done)")).to_be_visible()
    assert drafts(page)[-2:] == ["# my word count", "# of an old release"]
    visit(page, "practice")
    expect(page.get_by_label("Question 1: wrong")).to_be_visible()
    assert "seed=4321&question=2" in page.url


def test_work_goes_between_the_hosts_and_the_newer_draft_stays_open(app, site, new_page):
    school = new_page(f"{app}/exercises?exercise=anagrams")
    type_at_the_end(school, "# at school")
    first = save_file(school)

    home = new_page(f"{site}/exercises.html?exercise=anagrams")
    open_file(home, first)
    expect(code(home)).to_contain_text("# at school")
    home.keyboard.press("Escape")
    type_at_the_end(home, " and at home")
    expect(open_file(home, first)).to_contain_text("1 draft")
    expect(code(home)).to_contain_text("# at school and at home")

    open_file(school, save_file(home))
    expect(code(school)).to_contain_text("# at school and at home")
    assert sum(text.endswith("# at school") for text in drafts(school)) == 1


def test_a_files_drafts_push_out_none_of_this_browsers(app, new_page):
    page = new_page(f"{app}/edit")
    type_at_the_end(page, "# mine")
    future = {"name": "", "sitting": "x", "at": 4e12}
    many = [future | {"id": "a", "text": f"# {n}"} for n in range(120)]
    expect(open_file(page, changed(drafts=many))).to_contain_text("120 drafts")
    page.keyboard.press("Escape")
    type_at_the_end(page, " still")
    kept = json.loads(save_file(page))["drafts"]
    assert len(kept) == 121 and kept[0]["text"].endswith("# mine still")


def test_a_wrong_or_damaged_file_is_named_and_changes_nothing(app, new_page):
    page = new_page(f"{app}/course")
    before = page.evaluate(STORED)
    for n, (data, words) in enumerate(
        [
            (b"", "is empty"),
            (b"\x89PNG\r\n", "is not work that mrviz saved"),
            (b"null", "is not work that mrviz saved"),
            (SAMPLE[:-40].encode(), "is damaged"),
            (changed(drafts=[{"text": "a"}]), "is damaged"),
            (changed(finished="all"), "is damaged"),
            (changed(progress=None), "is damaged"),
            (changed(format=2), "comes from a newer mrviz"),
            (b" " * 20_000_001, "is too large"),
        ]
    ):
        expect(open_file(page, data, f"<b>{n}.json")).to_contain_text(f"<b>{n}.json {words}")
    expect(open_file(page, b"x = 1", "job.py")).to_contain_text("Open it with Open .py")
    assert settle(page).evaluate(STORED) == before


@pytest.fixture
def full(app, new_page):
    script = (
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
    )
    return new_page(f"{app}/edit", script=script)


def test_a_browser_that_cannot_store_still_saves_what_was_typed(full):
    for text in ("# one", " two"):
        type_at_the_end(full, text)
    (draft,) = json.loads(save_file(full))["drafts"]
    assert draft["text"].endswith("# one two")
    expect(open_file(full, SAMPLE.encode())).to_contain_text("cannot store the file's drafts")
