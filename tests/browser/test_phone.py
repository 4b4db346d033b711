"""The app on a phone, where the figure draws only the columns that a step works in."""

import pytest
from playwright.sync_api import expect
from using import SMALLEST, more, press, settle, type_at_the_end

from mrviz.teach.course import built_in_lessons
from mrviz.teach.lesson import START, Part

UPRIGHT, SMALL, ON_ITS_SIDE = (390, 844), (360, 640), (844, 390)
PARTS = [
    (f"course?lesson={lesson.name}&part={n}", part)
    for lesson in built_in_lessons()
    for n, part in enumerate(lesson.parts, 1)
    if isinstance(part, Part) and not part.view.cluster
]
# The column that holds a step's pairs, by its letter. Every other step has them in the partitions.
COLUMNS = {"split": "s", "map": "m", "reduce": "o", "output": "o"}
COLUMNS |= dict.fromkeys(["shuffle", "merge", "group"], "r")
FOLLOW = """(address) => {
  const link = document.body.appendChild(document.createElement("a"));
  Object.assign(link, { href: `./${address}` }).dataset.go = "";
  link.click();
  link.remove();
}"""
# Lists what keeps a student from reading the chips of a column.
FAULTS = f"""(stage, column) => {{
  const all = (css) => [...stage.querySelectorAll(css)];
  const chips = all(`[data-chip^=${{column}}]`);
  const {{ scrollWidth, clientWidth, scrollHeight, clientHeight }} = stage;
  const boxes = chips.map((one) => one.getBoundingClientRect());
  const isLargeRun = all(".crowded").length > 0; // which is folded on every screen
  const faults = {{
    "no column": !all(`[data-cell^=${{column}}]`).length,
    "no chips": !chips.length && !all(".failed").length && column !== "r",
    "off the side": boxes.some(({{ left, right }}) => left < 0 || right > innerWidth),
    "scrolls": scrollWidth > clientWidth + 1 || scrollHeight > clientHeight + 1,
    "taller than the screen": innerHeight > innerWidth && stage.offsetHeight > innerHeight - 100,
    "folded": !isLargeRun && all(".more").length > 0,
    "cut short": !isLargeRun && chips.some((one) => one.textContent.includes("…")),
    "small": ({SMALLEST})(all(".chip text")) < 11.95,
  }};
  return Object.keys(faults).filter((name) => faults[name]);
}}"""
TOO_SMALL_TO_TAP = """(all) => all.filter((one) => {
  const { width, height } = one.getBoundingClientRect();
  return one.checkVisibility({ visibilityProperty: true }) && Math.min(width, height) < 36;
}).map((one) => one.textContent || one.ariaLabel)"""


@pytest.fixture
def motion():
    return "reduce"


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    return settle(page)


def headings(page):
    return settle(page).locator(".figure .heading").all_text_contents()


def test_every_lesson_shows_the_pairs_that_it_asks_about(app, new_page):
    page, found = new_page(app, *UPRIGHT), {}
    for address, part in PARTS:
        answered = f"{address}&answer=0&step={part.reveal}"
        for where, step in ((address, part.stop), (answered, part.reveal)):
            if step == START:  # the figure is hidden until the answer
                continue
            page.evaluate(FOLLOW, where)
            for size in (SMALL, ON_ITS_SIDE, UPRIGHT):
                stage = resize(page, size).locator(".stage")
                shown = page.locator(".player").get_attribute("data-step")  # a failure ends early
                found[where, size] = stage.evaluate(FAULTS, COLUMNS.get(shown, "p"))
            words = ".mv-verdicts" if where == answered else ".mv-ask"
            question, figure = page.locator(words).bounding_box(), stage.bounding_box()
            # A question with two programs beside its figure is about those, so they come first.
            if not part.view.beside and figure["y"] + figure["height"] - question["y"] > UPRIGHT[1]:
                found[where] = ["the question and the figure do not share a screen"]
    assert len(found) > 150
    # On its side, a phone draws every column, and this run's 25 wide pairs do not all fit in one.
    widest = "course?lesson=three-way-join&part=1&answer=0&step=output", ON_ITS_SIDE
    assert found.pop(widest) in ([], ["folded"])
    assert {where: faults for where, faults in found.items() if faults} == {}


def test_the_figure_comes_first_and_the_settings_are_behind_one_button(app, new_page):
    page = new_page(app, *UPRIGHT)
    expect(page.locator(".figure")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("select[data-do], input[data-do]").filter(visible=True)).to_have_count(0)
    page.get_by_text("Settings", exact=True).click()
    more(page)
    expect(page.locator(".mv-settings")).to_contain_text("Changed: reducers")
    expect(page.locator("[data-cell^=o]")).to_have_count(3)
    targets = page.locator(".mv-top a, summary, select, .mv-stepper button, .player button")
    assert targets.evaluate_all(TOO_SMALL_TO_TAP) == []


def test_a_tapped_path_stays_lit_while_the_columns_move_with_the_step(app, new_page):
    page = new_page(app, *UPRIGHT, has_touch=True, reduced_motion="no-preference")
    assert headings(page) == ["Input", "Output files"]
    place = page.locator(".figure").bounding_box()
    page.locator("[data-chip^=o]", has_text="B3").tap()
    expect(page.locator(".lit[data-chip^=s]")).to_have_count(2)
    for title in ("Shuffle", "Partition", "Map"):  # each before the last move has ended
        page.locator(".steps").get_by_text(title, exact=True).dispatch_event("click")
    assert headings(page) == ["Input", "Map"]
    lit = sorted(page.locator(".chip.lit").all_text_contents())
    assert lit == ["ABABC", "B1", "B1", "B1", "CBADC"]
    expect(page.locator(".chip")).to_have_count(3 + 15)
    assert page.locator(".figure").bounding_box() == place


def test_a_call_stands_under_the_figure_and_the_steps_stay_in_reach(app, new_page):
    page = new_page(f"{app}/?step=reduce&call=1", *SMALL)
    figure, panel = (page.locator(part).bounding_box() for part in (".figure", ".panel"))
    assert panel["y"] >= figure["y"] + figure["height"]
    page.locator(".panel").scroll_into_view_if_needed()
    expect(page.get_by_label("Forward").first).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("size", [SMALL, ON_ITS_SIDE])
def test_an_error_in_the_editor_is_on_the_screen(app, new_page, size):
    page = new_page(f"{app}/edit?job=word-count", *size)
    type_at_the_end(page, "\ndef mapper(offset, line, context): 1 / 0")
    press(page, "Run")
    error = page.locator(".st-key-console .mv-bad")
    expect(error).to_be_in_viewport(ratio=0.95)
    settle(page).reload()
    expect(error).to_be_in_viewport(ratio=0.95)
