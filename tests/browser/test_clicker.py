"""A clicker alone presents a lesson or a lecture, and all of it can be read from the back row."""

import re

import pytest
from playwright.sync_api import expect
from using import SMALLEST, press, settle

from mrviz.teach.course import built_in_lessons
from mrviz.teach.lesson import Part

# Presses a clicker's key until a press leaves the figure's steps, and asks the server for more.
CLICK_ON = """(name) => {
  const key = { key: name, bubbles: true, composed: true };
  for (let n = 0; n < 30 && document.documentElement.dataset.busy !== "run"; n++) {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", key));
  }
}"""
OPEN = """(href) => {
  const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
  link.dataset.go = "";
  link.click();
}"""
# Says which of some parts are not wholly in view, and gives the size of the smallest texts.
MEASURE = f"""async (player, parts) => {{
  const roots = [document, player.getRootNode()];
  const all = (css) => roots.flatMap((root) => [...root.querySelectorAll(css)]);
  const shareInView = (css) => new Promise((done) => {{
    const observer = new IntersectionObserver(([{{ intersectionRatio }}]) => {{
      observer.disconnect();
      done(intersectionRatio);
    }});
    observer.observe(all(css)[0]);
  }});
  const shares = await Promise.all(parts.map(shareInView)), smallest = {SMALLEST};
  return {{
    outOfView: parts.filter((_, n) => shares[n] < 0.99),
    ask: smallest(all(".mv-ask")),
    text: smallest(all(".st-key-guided :is(.mv-text, .mv-steps li), .caption, .said")),
    chips: smallest(all(".chip text")),
    isShared: all(".overview, .vega-embed, .listings.two").some((one) => one.checkVisibility()),
  }};
}}"""


@pytest.fixture
def motion():
    return "reduce"


def click_on(page, key="PageDown"):
    page.evaluate(CLICK_ON, key)
    page.wait_for_selector("html:not([data-busy=run])", state="attached")
    if page.locator(".timeline[data-moving=true]").count():
        page.keyboard.press("End")  # or it would play for many seconds
    return settle(page)


def plain(text):
    return re.sub(r"`|\*\*", "", text)


def assert_readable(page, part, *wanted):
    picture = (
        ".mv-scale" if not isinstance(part, Part) else ".lanes" if part.view.cluster else ".figure"
    )
    parts = [picture if one == ".figure" else one for one in wanted]
    parts += ["hgroup h1", ".mv-ask", ".foot" if picture == ".lanes" else ".player .bottom"]
    seen = page.locator(".player").evaluate(MEASURE, parts)
    assert seen["outOfView"] == [] and seen["ask"] >= 24 and seen["text"] >= 20, (seen, page.url)
    if page.viewport_size["width"] == 1366 and picture == ".figure":
        assert seen["chips"] >= (12 if seen["isShared"] else 16), page.url


@pytest.mark.parametrize("width", [1366, 1024])
def test_a_clicker_alone_presents_every_lesson(app, new_page, width):
    page = new_page(f"{app}/course?lesson=why", width)
    press(page, "Present")
    expect(page.get_by_label("More reducers")).to_be_hidden()  # the lesson has fixed the run
    for lesson in built_in_lessons():
        for part in lesson.parts:
            if "/exercises" in page.url:  # a lecture leaves these out
                page.evaluate(OPEN, f"./course?lesson={lesson.name}")
            expect(settle(page).locator(".mv-ask")).to_have_text(plain(part.question.ask))
            assert_readable(page, part, ".mv-choices")
            explained = page.locator(".mv-explained p")
            expect(explained).to_have_count(0)
            click_on(page)
            expect(explained).to_have_text(plain(part.question.explain))
            assert_readable(page, part, ".mv-marked", ".mv-explained", ".figure")
            expect(click_on(page).locator(".mv-goal")).to_be_visible()
            expect(click_on(page).locator(".mv-goal .mv-good")).to_be_visible()
            assert_readable(page, part, ".mv-goal")
            click_on(page)
    expect(page.locator(".mv-progress")).to_contain_text(f"{len(built_in_lessons())} of")


def test_a_clicker_follows_a_lecture_both_ways(app, new_page):
    page = new_page(f"{app}/course?lesson=a-machine-dies&lecture=3&answer=0&trying=1")
    press(page, "Present")

    def titles_on_the_way(key, until):
        seen = []
        for _ in range(12):
            title = click_on(page, key).locator("hgroup h1")
            expect(title).to_be_in_viewport()
            assert "lecture=3" in page.url and page.locator(".player.presenting").count()
            if (name := title.text_content()) == until:
                return list(dict.fromkeys(seen))
            seen.append(name)
        return None

    onwards = titles_on_the_way("PageDown", "A straggler and its copy")
    assert onwards == ["A machine dies", "Break it yourself"]
    assert titles_on_the_way("PageUp", "A machine dies")[-1] == "Break it yourself"


def test_a_clicker_that_went_too_far_hides_the_answer_again(app, new_page):
    page = new_page(f"{app}/course?lesson=whole-flow&part=2&answer=0&step=map")
    press(page, "Present")
    for _ in range(2):
        settle(page).keyboard.press("PageUp")
    assert settle(page).url.endswith("lesson=whole-flow&part=2")
    expect(page.locator(".mv-reveal")).to_be_visible()
    for _ in range(2):  # to Split, and on to the part before
        settle(page).keyboard.press("PageUp")
    assert settle(page).url.endswith("lesson=whole-flow")
