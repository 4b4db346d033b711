"""A tab that is used again brings nothing from the test before."""

from using import more, settle, upload

TRACES = """async () => [
  history.length, sessionStorage.length, localStorage.length, (await indexedDB.databases()).length,
]"""


def test_a_tab_is_handed_on_with_no_storage_and_no_history(app, new_page, tabs):
    page = new_page(f"{app}/edit?job=word-count&pane=input")
    upload(page, "mine.txt", b"own words")
    more(page)
    assert all(settle(page).evaluate(TRACES))
    assert tabs.take_back() == []
    assert tabs.page_for(app, page.viewport_size) is page
    page.goto(f"{app}/_stcore/health")
    assert page.evaluate(TRACES) == [2, 0, 0, 0]  # the blank page, and this one
