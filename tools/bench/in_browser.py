"""How fast the app feels in Chromium, beside an empty Streamlit app."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from driving import launch, serve
from playwright.sync_api import Browser, Page

from bench import texts
from mrviz.analysis.probe import run_and_probe as run
from mrviz.jobs import catalog
from mrviz.model.scenario import InputFile, Scenario, Settings
from mrviz.player.export import export_page

_HERE = Path(__file__).parent
_LATENCY = (_HERE / "latency.js").read_text().partition("\n")[2]
MORE = {"click": "[aria-label='Reducers: one more']"}
_UP, _DOWN = ({"click": f"[data-testid=stNumberInputStep{way}]"} for way in ("Up", "Down"))
_FRAMES = """async () => {
  const player = document.querySelector(".player");
  const before = new Set(document.querySelectorAll(".chip"));
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  const moving = [...document.querySelectorAll(".chip")].filter((chip) => !before.has(chip)).length;
  const began = await new Promise(requestAnimationFrame);
  let [frames, now] = [0, began];
  for (; player.dataset.moving === "true"; frames++) now = await new Promise(requestAnimationFrame);
  return [moving, (1000 * frames) / (now - began)];
}"""


def open_page(browser: Browser, url: str, ready: str, width: int = 1366, height: int = 768) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height})
    page.goto(url)
    page.wait_for_selector(ready)
    page.wait_for_timeout(2500)
    return page


def time_actions(page: Page, actions: list[dict[str, str]], pause: int) -> float:
    times = []
    for action in actions:
        times.append(page.evaluate(_LATENCY, action))
        page.wait_for_timeout(pause)
    page.close()
    return float(median(times))


def measure() -> Iterator[str]:
    upwards = [MORE] * 9  # no earlier user has asked for these counts
    flags = ("--runner.postScriptGC=false", "--browser.gatherUsageStats=false")
    with (
        launch() as browser,
        serve(_HERE / "empty_app.py", *flags) as empty,
        serve(catalog.HOME / "app.py") as app,
    ):
        idle = open_page(browser, empty.url, "[data-testid=stText]")
        floor = time_actions(idle, [_UP] * 9 + [_DOWN] * 9, 333)
        yield f"An empty app's rerun: {floor:.0f} ms"

        def report(what: str, page: Page, actions: list[dict[str, str]], pause: int) -> str:
            took = time_actions(page, actions, pause)
            return f"{what}: {took:.0f} ms, {took / floor:.2f} times the empty app"

        keys = [{"key": "ArrowLeft"}] * 8 + [{"key": "ArrowRight"}] * 8
        yield report("A step", open_page(browser, app.url, ".chip"), keys, 2400)
        page = open_page(browser, f"{app.url}/?reducers=1", ".chip")
        yield report("A change of reducers", page, upwards, 1500)
        page = open_page(browser, f"{app.url}/?job=word-count&reducers=1&show=both", ".chip")
        yield report("A change of reducers, with the chart beside it", page, upwards, 1500)
        page = _with_novel(browser, app.url)
        yield report("A change of reducers on a novel", page, upwards, 1500)
        yield _frame_rate(browser)


def _with_novel(browser: Browser, url: str) -> Page:
    """The book that MRVIZ_NOVEL names, or else made-up text as long as Alice in Wonderland."""
    path = os.environ.get("MRVIZ_NOVEL")
    text = Path(path).read_bytes() if path else "".join(texts.zipf(30_000)).encode()
    page = open_page(browser, f"{url}/edit?job=word-count&reducers=1&pane=input", ".chip")
    upload = page.locator(".mv-drop input")
    upload.set_input_files({"name": "novel.txt", "mimeType": "text/plain", "buffer": text})
    page.locator(".mv-files", has_text="novel.txt").wait_for()
    page.get_by_role("link", name="Explore").click()
    page.wait_for_selector(".editor", state="detached")
    page.wait_for_selector("html:not([data-busy]) .chip")
    page.wait_for_timeout(2500)
    return page


def _frame_rate(browser: Browser) -> str:
    letters = [chr(0x100 + n) for n in range(300)]
    text = "".join("".join(letters[n : n + 100]) + "\n" for n in (0, 100, 200))
    settings = Settings(reducers=3, split_lines=1, combiner="none")
    files = (InputFile("letters.txt", text.encode()),)
    trace = run(Scenario(catalog.built_in("letter-count").job, files, settings))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "page.html")
        path.write_text(export_page(trace, step="sort"), "utf-8")
        page = open_page(
            browser, path.as_uri(), ".chip", 1920, 1200
        )  # large enough to show them all
        rates = []
        for _ in range(7):
            chips, rate = page.evaluate(_FRAMES)
            rates.append(rate)
            page.keyboard.press("ArrowLeft")
            page.wait_for_timeout(2000)
    spread = f"from {min(rates):.0f} to {max(rates):.0f}"
    return f"{chips} chips in the shuffle: {median(rates):.0f} frames a second, {spread}"
