"""The figure as a newcomer and the back row meet it, in exported pages."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from support import SAMPLES, scenario
from using import SMALLEST

from mrviz.jobs import catalog

MOVING = {"reduced_motion": "no-preference"}
# For each step: its title, the size of its caption and of its smallest chip, and what overflows.
AT_EACH_STEP = f"""async () => {{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const frame = () => new Promise(requestAnimationFrame);
  const smallest = {SMALLEST}, measured = [];
  for (const step of all(".steps button")) {{
    step.click();
    do await frame().then(frame); while (all("[data-moving=true]").length);
    const overflow = all(".caption, .stage").map((it) => it.scrollHeight - it.clientHeight);
    const sizes = [".caption", ".chip text"].map(all).map(smallest);
    measured.push([step.textContent, ...sizes, Math.max(...overflow)]);
  }}
  return measured;
}}"""


def step(page, title):
    page.locator(".steps").get_by_role("button", name=title, exact=True).click()
    expect(page.locator(".player")).to_have_attribute("data-moving", "false")


@pytest.mark.parametrize("key", ["PageDown", "ArrowRight", "Space"])
def test_the_first_press_starts_from_the_splits(exported, key):
    page = exported(scenario("letter-count"), **MOVING)
    page.keyboard.press(key)
    assert page.locator(".player").get_attribute("data-step") == "split"
    page.keyboard.press("End")
    page.keyboard.press("PageDown")
    assert page.locator(".player").get_attribute("data-step") == "output"


def test_a_saved_svg_has_its_outlines_and_labels(exported):
    page = exported(scenario("word-count", spill_every=2), **MOVING)
    for title in ("Sort", "Shuffle", "Group"):
        page.locator(".steps").get_by_role("button", name=title, exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Save SVG").click()
        root = ElementTree.parse(download.value.path()).getroot()
        marks = [part for part in root.iter() if part.get("class") in ("bracket", "label")]
        assert marks and {part.get("opacity") for part in marks} == {"1"}


def test_every_result_of_a_folded_run_lights_an_input_line(exported):
    page = exported(catalog.built_in("max-rainfall").scenario("new-york"))
    for result in page.locator(".pair[data-chip^=o]").all():
        result.click()
        lines = page.locator(".lit.line").all_text_contents()
        assert lines and {line[:10] for line in lines} == {result.text_content()[:10]}


def test_a_clicked_path_is_drawn_in_every_box_that_had_no_room_for_it(exported):
    page = exported(catalog.built_in("max-rainfall").scenario("new-york"), height=560)
    page.locator(".pair[data-chip^=o]", has_text="2013-06-11").click()
    for column in "smpr":
        expect(page.locator(f".lit[data-chip^={column}]").first).to_contain_text("2013-06-11")


def test_a_lit_path_lets_later_captions_through_and_says_how_to_clear_it(exported):
    page = exported(scenario("letter-count"), **MOVING)
    page.locator("[data-chip^=o]", has_text="B3").click()
    expect(page.locator(".caption")).to_contain_text("The hash of B")
    page.keyboard.press("PageUp")
    expect(page.locator(".caption")).to_contain_text("The reducer is called once")
    expect(page.locator(".lit[data-chip^=s]")).to_have_count(2)
    page.get_by_role("button", name="Escape").click()
    expect(page.locator(".lit")).to_have_count(0)


@pytest.mark.parametrize("width", [1024, 1366])
def test_a_group_has_one_outline(exported, width):
    text = "ABCDEFGHI" + "J" * 16 + "KLMNOPQRSTUVW"
    page = exported(scenario("letter-count", text, combiner="none"), width=width)
    step(page, "Group")
    letters = set(page.locator("[data-chip^=r] text.key").all_text_contents())
    assert page.locator(".bracket").count() == len(letters)


def test_a_key_sent_to_a_reducer_that_is_gone_gets_a_run_and_a_word(exported):
    page = exported(scenario("letter-count", reducers=3, partitioner="manual", assign=(("A", 2),)))
    page.get_by_label("Fewer reducers").click()
    assert sorted(page.locator(".p0[data-chip^=o]").all_text_contents()) == ["A4", "C5"]
    expect(page.locator(".notice")).to_contain_text("A was sent to reducer 2")
    page.get_by_label("More reducers").click()
    assert "A4" in page.locator(".p2[data-chip^=o]").all_text_contents()
    expect(page.locator(".notice")).to_be_hidden()


def test_a_count_that_cannot_run_says_why_and_has_a_way_back(exported):
    page = exported(
        scenario("letter-count", partitioner="range", cut_points=("C", "B"), reducers=1)
    )
    for _ in range(2):
        page.get_by_label("More reducers").click()
    expect(page.locator(".notice")).to_contain_text("in the order that the keys sort")
    page.get_by_label("Fewer reducers").click()
    expect(page.locator("[data-chip^=o]")).to_have_count(4)


@pytest.mark.parametrize(("job", "sample"), SAMPLES)
def test_present_can_be_read_from_the_back_row(exported, job, sample):
    page = exported(catalog.built_in(job).scenario(sample))
    page.get_by_role("button", name="Present").click()
    measured = page.evaluate(AT_EACH_STEP)
    assert len(measured) >= 3
    for title, caption, chip, overflow in measured:
        assert caption >= 20 and chip >= 16 and overflow <= 2, title
    if sample != "new-york":
        assert "…" not in page.locator(".figure").text_content()
        expect(page.locator(".figure .more")).to_have_count(0)
