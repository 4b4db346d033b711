"""Record the README's animation from the real app: python tools/animate.py"""

import io

from driving import launch, serve
from PIL import Image
from playwright.sync_api import Browser, Page

from mrviz.jobs import catalog

FRAME_MS = 80
READING_MS = 1500
_A_SLIP = "lesson=write-a-reducer&part=2&answer=2&step=reduce"
_BROKEN = "job=word-count&machines=3&speculation=off&kill=B@13&time=0"
Frame = tuple[Image.Image, int]  # and how long it shows


def _shot(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def _until_still(page: Page) -> list[Frame]:
    """The page's clock moves only between shots, so a slow machine drops no frame."""
    frames: list[Frame] = []
    while not frames or page.locator(".player[data-moving=true]").count():
        page.clock.run_for(FRAME_MS)
        frames.append((_shot(page), FRAME_MS))
    return [*frames[:-1], (frames[-1][0], READING_MS)]


def _until_answered(page: Page) -> None:
    while page.locator("html[data-busy]").count():
        page.clock.run_for(1)


def _opened(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.clock.install(time=0)
    page.goto(url)
    page.wait_for_selector(".player")
    page.wait_for_timeout(3000)
    page.clock.pause_at(3600)
    return page


def _rounds(page: Page) -> list[Frame]:
    frames = []
    for button in page.locator(".rounds button").all()[:6]:
        button.dispatch_event("click")
        _until_answered(page)
        frames.append((_until_still(page)[-1][0], READING_MS // 2))
    return frames


def _a_death(page: Page) -> list[Frame]:
    frames = []
    page.keyboard.press("Space")
    while page.get_by_role("button", name="Pause").count():
        page.clock.run_for(4 * FRAME_MS)
        frames.append((_shot(page), FRAME_MS))
    _until_answered(page)
    return [*frames, (_shot(page), 2 * READING_MS)]


def _line_by_line(page: Page) -> list[Frame]:
    page.get_by_role("button", name="Line by line").dispatch_event("click")
    _until_answered(page)
    frames = []
    for _ in range(9):
        page.keyboard.press("PageDown")
        frames.append((_until_still(page)[-1][0], READING_MS // 2))
    return frames


def _one_job(page: Page) -> list[Frame]:
    frames = _until_still(page)
    while not page.locator(".player[data-step=output]").count():
        page.keyboard.press("PageDown")
        frames += _until_still(page)
    page.get_by_label("Reducers: one more").dispatch_event("click")
    _until_answered(page)
    frames += _until_still(page)
    # Start on the finished figure, for readers that show only the first frame.
    return [frames[-1], *frames[:-1]]


def main() -> None:
    with launch() as browser, serve(catalog.HOME / "app.py") as app:
        scenes = [
            _one_job(_opened(browser, f"{app.url}/?step=split")),
            _line_by_line(_opened(browser, f"{app.url}/course?{_A_SLIP}")),
            _rounds(_opened(browser, f"{app.url}/?job=pagerank")),
            _a_death(_opened(browser, f"{app.url}/?{_BROKEN}")),
        ]
    frames: list[Frame] = []
    for scene in scenes:
        fullest = max(scene[0][0], scene[-1][0], key=Image.Image.entropy)
        colours = fullest.quantize(128, Image.Quantize.FASTOCTREE)
        frames += [(it.quantize(palette=colours, dither=Image.Dither.NONE), ms) for it, ms in scene]
    first, *rest = (image for image, _ in frames)
    target = catalog.HOME / "docs" / "figure.gif"
    first.save(target, save_all=True, append_images=rest, duration=[ms for _, ms in frames], loop=0)


if __name__ == "__main__":
    main()
