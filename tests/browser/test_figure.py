"""The figure, in exported pages opened from disk."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from support import SAMPLES, WORDS, scenario, zipf

from mrviz.analysis.probe import run_and_probe as run
from mrviz.jobs import catalog

GEOMETRY = (Path(__file__).parent / "geometry.js").read_text().partition("\n")[2]
HOSTILE = ["<img/src=x/onerror=window.hacked=1>", "**x**", "</script><b>"]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def step(page, title):
    page.locator(".steps").get_by_role("button", name=title, exact=True).click()


AWKWARD = {
    "one hot key": scenario("word-count", "a a a a a a a a a b\n" * 25, split_lines=9),
    "long keys": scenario("word-count", f"{'W' * 300} {'long' * 30} x\n" * 3, split_lines=1),
    "cjk": scenario("word-count", "雨が降る 東京都庁 😀 雨が降る 大阪\n" * 4, split_lines=2),
    "ten splits": scenario("word-count", zipf(50, 5), split_lines=1),
    "thirty splits": scenario("letter-count", "ABCDEFGH\n" * 30, split_lines=1),
    "spills": scenario("word-count", spill_every=2),
    "a novel": scenario("word-count", zipf(8000), split_lines=80),
    "many reducers": scenario("word-count", zipf(500), split_lines=5, reducers=64),
    "empty": scenario("word-count", ""),
    "failing": scenario(WORDS + "        1 / (word != 'b')", "a c\nb\nd\n"),
}


@pytest.mark.parametrize("name", [*SAMPLES, *AWKWARD], ids=str)
def test_nothing_overlaps_or_is_clipped(exported, name):
    chosen = AWKWARD.get(name) or catalog.built_in(name[0]).scenario(name[1])
    default = name not in AWKWARD and name[1] == catalog.built_in(name[0]).default_sample
    # This height leaves the figure what the app leaves it at 1366x768.
    page = exported(chosen, height=700)
    # The counts of reducers at which nothing is left out. A later round has a split for each.
    whole = [1, 0] if not default else [1, 4] if run(chosen).rounds else [0, 8]
    found = page.evaluate(GEOMETRY, {"whole": whole, "byCall": name == ("word-count", "river")})
    assert found["faults"] == []
    assert found["frames"] >= 18  # nine counts of reducers, and at least two steps


def test_the_keys_step_through_hadoops_order(exported):
    page = exported(scenario("letter-count"))
    page.keyboard.press("Home")
    seen = []
    for key in ["ArrowRight", "PageDown"] * 4:
        page.keyboard.press(key)
        seen.append(page.locator(".player").get_attribute("data-step"))
        if seen[-1] == "partition":
            assert texts(page, "[data-chip^=p]")[:5] == ["A1", "A1", "C1", "B1", "B1"]
    assert seen == ["map", "partition", "sort", "shuffle", "merge", "group", "reduce", "output"]
    assert texts(page, "[data-chip^=o]") == ["A4", "C5", "B3", "D3"]
    page.keyboard.press("PageUp")
    page.keyboard.press("ArrowLeft")
    assert texts(page, "[data-chip^=o]") == []
    assert page.locator(".bracket").count() == 4


def test_space_plays_to_the_end(exported):
    page = exported(scenario("letter-count", reducers=0))
    page.get_by_label("Speed").select_option("4")
    page.locator(".stage").focus()
    page.keyboard.press("Space")
    expect(page.locator(".player")).to_have_attribute("data-step", "split")
    expect(page.locator(".player")).to_have_attribute("data-step", "output")
    expect(page.locator(".play:visible")).to_have_text("Play")


def test_a_result_traces_back_through_the_combiner_to_its_lines(exported):
    page = exported(scenario("letter-count", combiner="job"))
    page.locator("[data-chip^=o]", has_text="B3").click()
    assert texts(page, ".lit[data-chip^=s]") == ["ABABC", "CBADC"]
    assert texts(page, ".lit[data-chip^=m]") == ["B1"] * 3
    assert texts(page, ".lit[data-chip^=r]") == ["B2", "B1"]
    assert page.locator(".band.lit").count() == 2
    expect(page.locator(".caption")).to_contain_text(
        "The hash of B is 97. Divided by 2 it leaves 1"
    )


def test_a_line_traces_forward_by_keyboard(exported):
    page = exported(scenario("letter-count"))
    page.locator(".stage").focus()
    page.keyboard.press("ArrowDown")
    assert texts(page, ".lit[data-chip^=o]") == ["A4", "C5", "B3"]
    page.keyboard.press("Escape")
    assert texts(page, ".lit") == []


def test_a_key_of_a_large_run_lights_its_bands(exported):
    page = exported(scenario("word-count", zipf(4000), split_lines=100, reducers=2))
    page.locator(".pair[data-chip^=o]").first.click()
    assert page.locator(".band.lit").count() == 4


def test_a_setting_keeps_the_step_and_moves_the_same_chips(exported):
    page = exported(scenario("letter-count"))
    step(page, "Merge")
    chip = page.locator("[data-chip^=r]", has_text="C1").first.element_handle()
    page.get_by_label("More reducers").click()
    assert "p2" in chip.get_attribute("class") and chip.is_visible()
    expect(page.locator(".player")).to_have_attribute("data-step", "merge")
    page.get_by_label("Combiner").check()
    assert page.locator("[data-chip^=r]").count() == 10


def test_one_call_at_a_time(exported):
    page = exported(scenario("max-rainfall"))
    step(page, "Combine")
    page.get_by_label("One call at a time").check()
    assert texts(page, ".panel .rows code") == ["05/06/2018", "400", "420", "05/06/2018: 420"]
    expect(page.locator(".panel pre")).to_contain_text("max(readings)")
    assert page.locator("[data-chip^=p]").count() == 5
    assert texts(page, ".lit[data-chip^=p]") == ["05/06/2018420"]


def test_each_step_stresses_the_field_that_it_looks_at(exported):
    page = exported(scenario("distinct-domains"))
    ignoring = {}
    for title in ("Partition", "Sort", "Group"):
        step(page, title)
        ignoring[title] = (page.locator(".ignore0").count(), page.locator(".ignore1").count())
    assert ignoring == {"Partition": (0, 11), "Sort": (0, 0), "Group": (0, 9)}


def test_a_failing_job_marks_the_record(exported):
    page = exported(AWKWARD["failing"])
    assert texts(page, ".steps button") == ["Split", "Map"]
    assert texts(page, ".chip.failed") == ["b"]
    assert texts(page, "[data-chip^=m]") == ["a1", "c1"]
    expect(page.locator(".caption")).to_contain_text("ZeroDivisionError")


def test_keys_stay_text_and_the_step_saves_as_svg(exported):
    page = exported(scenario("word-count", " ".join(HOSTILE)), width=2400)
    page.locator("[data-chip^=m]").first.click()
    expect(page.locator(".caption")).to_contain_text(HOSTILE[0])
    assert (
        page.locator("img, main b:not(.listing p > b)").count() == 0
        and page.evaluate("window.hacked") is None
    )
    with page.expect_download() as download:
        page.get_by_role("button", name="Save SVG").click()
    words = set(ElementTree.parse(download.value.path()).getroot().itertext())
    assert {*HOSTILE[1:], "Reducer 0"} <= words


def test_presenting_fills_the_screen(exported):
    page = exported(scenario("letter-count"))
    page.get_by_role("button", name="Present").click()
    assert page.locator(".player").bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    page.get_by_role("button", name="Leave").click()
    expect(page.locator(".presenting")).to_have_count(0)


def test_a_phone_draws_the_columns_of_the_step(exported):
    page = exported(scenario("letter-count"), width=390, height=800)
    expect(page.locator("[data-chip^=o]").first).to_be_in_viewport()
    step(page, "Shuffle")
    expect(page.locator(".heading")).to_have_text(["Partitions", "Shuffle", "Reduce"])
    expect(page.locator("[data-chip^=r]").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map(Number);
  const light = (rgb) => rgb.map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, n) => sum + c * [0.2126, 0.7152, 0.0722][n], 0);
  const paper = channels(getComputedStyle(document.body).backgroundColor);
  const shapes = [...document.querySelectorAll(".wall, rect.badge, .ground, .fill")];
  return Math.min(...[...document.querySelectorAll(".figure text")].map((text) => {
    const at = text.getBoundingClientRect();
    const [x, y] = [at.x + at.width / 2, at.y + at.height / 2];
    const ground = shapes.reduce((under, shape) => {
      const box = shape.getBoundingClientRect(), style = getComputedStyle(shape);
      if (x < box.left || x > box.right || y < box.top || y > box.bottom) return under;
      return channels(style.fill).map((c, n) => under[n] + (c - under[n]) * style.fillOpacity);
    }, paper);
    const [a, b] = [light(ground) + 0.05, light(channels(getComputedStyle(text).fill)) + 0.05];
    return Math.max(a / b, b / a);
  }));
}"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_meets_wcag_aa(exported, theme):
    page = exported(scenario("letter-count", "ABCDEFGH" * 9, reducers=8), color_scheme=theme)
    for title in texts(page, ".steps button"):
        step(page, title)
        assert page.evaluate(CONTRAST) >= 4.5, title


def test_find_speaks_of_the_key_and_not_of_one_pair(app, new_page):
    page = new_page(f"{app}/?job=max-rainfall&find=05/06/2018")
    expect(page.locator(".caption")).to_contain_text("The key 05/06/2018 comes from 3 input lines")


@pytest.mark.parametrize("where", [".counters", ".mv-top b"])
def test_keys_work_after_a_click_on_a_blank_part_of_the_page(app, new_page, where):
    page = new_page(f"{app}/?step=map", reduced_motion="reduce")
    page.locator(where).click()
    for key, step in (("ArrowRight", "partition"), ("Home", "split"), ("Space", "map")):
        page.keyboard.press(key)
        assert page.locator(".player").get_attribute("data-step") == step
