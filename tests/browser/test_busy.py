"""A page says that it is busy until all of it is there."""

from using import press, settle, upload, visit

# Notes, each time that the page stops being busy, whether its figure is there.
WATCH = """
window.figures = [];
new MutationObserver(() => {
  const hosts = [...document.querySelectorAll("*")];
  const isThere = hosts.some((host) => host.shadowRoot?.querySelector(".player"));
  if (!document.documentElement.dataset.busy) figures.push(isThere);
}).observe(document, { subtree: true, attributeFilter: ["data-busy"] });
"""


def test_a_page_is_busy_until_its_new_figure_is_there(app, new_page):
    page = settle(new_page(f"{app}/edit?job=map-join"))
    press(page, "Side files")
    upload(page, "customers.csv", b"c3,Mill\n" + b"x,y\n" * 20_000)
    seen = []
    for _ in range(3):
        visit(page, "course")
        page.evaluate(WATCH)
        visit(page, "edit")
        seen += page.evaluate("figures")
    assert seen and all(seen)
