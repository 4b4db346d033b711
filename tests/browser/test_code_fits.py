"""No line of a built-in job wraps or scrolls sideways on a laptop, wherever the job is shown."""

import re

import pytest
from support import JOBS
from using import control, settle

CALLS = re.compile("^(Map|Reduce)$")
# Lists the lines that take more than one row, or that end past their pane's right edge.
TOO_WIDE = """(lines) => lines.filter((line) => {
  const range = new Range();
  range.selectNodeContents(line);
  const boxes = [...range.getClientRects()].filter((box) => box.width);
  const edge = line.closest("pre, .cm-scroller").getBoundingClientRect().right;
  return boxes.some((box) => box.top >= boxes[0].bottom - 2 || box.right > edge + 1);
}).map((line) => line.textContent)"""


def too_wide(page, selector):
    lines = settle(page).locator(selector).filter(visible=True)
    assert lines.count()
    return lines.evaluate_all(TOO_WIDE)


@pytest.mark.parametrize(
    ("address", "selector"), [("?show=code", ".listing code"), ("edit", ".cm-line")]
)
def test_the_whole_job_fits(app, new_page, address, selector):
    page = new_page(f"{app}/{address}", reduced_motion="reduce")
    found = []
    for job in JOBS:
        control(page, "Job").select_option(job)
        found += too_wide(page, selector)
    assert found == []


def test_the_code_of_a_call_fits(app, new_page):
    page = new_page(f"{app}/?show=figure&step=map&call=1", reduced_motion="reduce")
    found = []
    for job in JOBS:
        control(page, "Job").select_option(job)
        for second_round in settle(page).locator(".rounds button").all()[1:2]:
            second_round.click()
        for step in page.locator(".steps").get_by_role("button", name=CALLS).all():
            step.click()
            if settle(page).locator(".panel pre").filter(visible=True).count():
                found += too_wide(page, ".panel pre > *")
    assert found == []
