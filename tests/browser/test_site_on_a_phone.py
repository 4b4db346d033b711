"""Every page of the site keeps within a phone's width, and a small laptop's."""

from using import settle

PAGES = ["Course", "Your job", "Practice", "Exercises", "Explore"]
# The controls that reach into the page's margin. Those in a strip that scrolls sideways may.
AT_THE_EDGE = """(all) => all.filter((one) => {
  const { left, right, width } = one.getBoundingClientRect();
  const isShown = width && one.checkVisibility() && !one.closest("nav.mv-switch, .steps, .rounds");
  return isShown && (left < 8 || right > innerWidth - 8);
}).map((one) => one.textContent || one.id)"""


def test_no_page_is_wider_than_its_window(site, new_page):
    page = new_page(f"{site}/", 390, 844, reduced_motion="reduce")
    page.get_by_text("Your work", exact=True).click()
    for title in PAGES:
        page.locator(".mv-top nav").get_by_text(title).dispatch_event("click")
        for width in (820, 390):
            page.set_viewport_size({"width": width, "height": 844})
            controls = settle(page).locator("a, button, input, select, summary")
            assert controls.evaluate_all(AT_THE_EDGE) == [], (title, width)
            assert page.locator(".box-page").evaluate("(box) => box.scrollWidth") == width
