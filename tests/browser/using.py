"""Short ways to use the app in a browser, as a person does."""

from playwright.sync_api import expect
from support import zipf

from mrviz.views.steps import WELCOME

NOVEL = zipf(12_000).encode()  # too large for a link
SMALLEST = """(texts) => Math.min(...texts.map((text) =>
  parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM?.().a ?? 1)))"""
# Is called on every frame, and is true from the second in a row on which nothing is under way.
_AT_REST = """(still) => {
  const isAnswered = document.querySelector("html:not([data-busy], [data-loading]) .mv-top");
  const moving = "[data-moving=true]:not([data-shows=nothing])";
  const moves = (host) => host.shadowRoot?.querySelector(moving);
  const isStill = isAnswered && ![...document.querySelectorAll("*")].some(moves);
  still.frames = isStill ? still.frames + 1 : 0;
  return still.frames >= 2;
}"""


def settle(page):
    """Wait until every action is answered and the figure is at rest."""
    page.wait_for_function(_AT_REST, arg={"frames": 0}, timeout=120_000)
    return page


def press(page, name):
    either = (page.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
    next(either).or_(next(either)).click()


def visit(page, path):
    page.locator(f'.mv-top a[href="./{path}"]').click()
    settle(page)


def control(page, label):
    return page.get_by_label(label, exact=True).filter(visible=True)


def choose(page, label, option):
    control(page, label).select_option(label=option)


def chosen(page, label):
    return control(page, label).locator("option:checked")


def more(page):
    page.get_by_label("Reducers: one more").click()


def less(page):
    page.get_by_label("Reducers: one less").click()


def reducers(page):
    return page.locator("[data-cell^=r]")


def results(page):
    settle(page)
    return sorted(page.locator("[data-chip^=o]").all_text_contents())


def upload(page, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator(".mv-drop input").set_input_files(file)
    expect(page.locator(".mv-files")).to_contain_text(name)
    settle(page)


def code(page):
    return page.locator(".cm-content")


def type_at_the_end(page, text):
    code(page).click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def open_py(page, source):
    file = {"name": "job.py", "mimeType": "text/plain", "buffer": source.encode()}
    page.locator(".editor input[type=file]").set_input_files(file)
    expect(code(page)).to_contain_text(source.strip().splitlines()[-1].strip()[:40])


def screen(page):
    """All that must agree with the URL: the controls, the figure, the caption and the tables."""
    settle(page)
    values = "(all) => all.map((it) => [it.id, it.type === 'checkbox' ? it.checked : it.value])"
    caption = page.locator(".caption").text_content().removeprefix(WELCOME).strip()
    return {
        "url": page.url,
        "controls": page.locator("input[data-do], select[data-do]").evaluate_all(values),
        "shows": page.locator("[aria-pressed=true]").all_text_contents(),
        "step": page.locator(".player").get_attribute("data-step"),
        "caption": caption,
        "clock": page.locator(".clock").filter(visible=True).all_text_contents(),
        "chips": sorted(page.locator(".chip").all_text_contents()),
        "tables": page.locator(".st-key-tables, .st-key-compared, .st-key-ask").all_text_contents(),
    }


def assert_agrees_with_its_url(page):
    page.mouse.move(0, 0)
    shown = screen(page)
    fresh = page.context.new_page()
    fresh.set_viewport_size(page.viewport_size)
    fresh.goto(page.url)
    # The URL does not say whether More is open, and the figure has less room if it is.
    if page.locator(".mv-more[open]").count():
        settle(fresh).locator(".mv-more").evaluate("(more) => { more.open = true }")
    assert screen(fresh) == shown
    fresh.close()
