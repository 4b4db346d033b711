"""The app and a notebook's figure in Firefox, and in WebKitGTK, which has Safari's engine.

Playwright cannot drive Debian's builds of these, so Selenium does. .ci/install-platforms has them.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

import mrviz
from mrviz import links
from mrviz.views.view import start_view

LETTERS = ["A4", "B3", "C5", "D3"]


def program(name):
    return shutil.which(name) or pytest.skip(f"no {name}: see .ci/install-platforms")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so it cannot reach its makers
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    driver_path, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.binary_location = str(max(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    # It has no headless mode. Xvfb gives it a screen in memory, and prints that screen's number.
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(driver_path, env=env)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with request.param() as started:
            started.set_window_size(1366, 850)
            yield started


def until(driver, expression, expected, seconds=40):
    """Wait for an expression to have a value. In it, `all(css)` searches inside the figure."""
    script = f"""
        const hosts = [...document.querySelectorAll("*")].map((one) => one.shadowRoot);
        const root = [document, ...hosts].find((one) => one?.querySelector(".player"));
        const all = (css) => [...(root?.querySelectorAll(css) ?? [])];
        return {expression}"""
    WebDriverWait(driver, seconds, 0.1).until(
        lambda _: driver.execute_script(script) == expected, f"{expression} is not {expected}"
    )


def until_results(driver, expected):
    until(driver, "all('[data-chip^=o]').map((chip) => chip.textContent).sort()", expected)


def test_the_app_draws_turns_and_steps(driver, app):
    driver.get(app)
    until_results(driver, LETTERS)
    until(driver, "getComputedStyle(all('.figure')[0]).webkitUserSelect", "none")
    driver.find_element(By.CSS_SELECTOR, "[aria-label='Reducers: one more']").click()
    until(driver, "all('[data-cell^=r]').length", 3)
    webdriver.ActionChains(driver).send_keys(Keys.PAGE_DOWN).perform()
    until(driver, "location.search.includes('reducers=3&step=split')", True)


def test_the_site_turns_a_setting_and_runs_a_links_job(driver, site):
    job = "def mapper(offset, line): yield 'n', 1\ndef reducer(key, ones): yield key, max(ones)"
    driver.get(f"{site}/index.html")
    until_results(driver, LETTERS)
    driver.find_element(By.CSS_SELECTOR, "[aria-label='Reducers: one more']").click()
    until(driver, "all('[data-cell^=r]').length", 3, seconds=120)
    driver.get(f"{site}/edit.html?{links.query(replace(start_view('letter-count'), code=job))}")
    button = "document.querySelector('.box-editor > *')?.shadowRoot.querySelector('button')"
    until(driver, f"{button}?.textContent", "Run", seconds=120)
    driver.execute_script(f"{button}.click()")
    until(driver, "all('[data-chip^=o]').map((chip) => chip.textContent)", ["n1"], seconds=120)


@pytest.mark.parametrize("driver", [webkit], indirect=True)
def test_the_url_catches_up_when_the_browser_limits_its_changes(driver, app):
    """A held key can use up the changes that Safari allows in ten seconds. So does this loop."""
    driver.get(app)
    until_results(driver, LETTERS)
    until(driver, "'busy' in document.documentElement.dataset", False)
    assert driver.execute_script("""
        try { for (let n = 0; n < 5000; n++) history.replaceState(history.state, ""); }
        catch (error) { return error.name === "SecurityError"; }""")
    driver.find_element(By.CSS_SELECTOR, "[aria-label='Reducers: one more']").click()
    until(driver, "all('[data-cell^=r]').length", 3)
    until(driver, "location.search.includes('reducers=3')", True)
    until(driver, "'busy' in document.documentElement.dataset", False)


def test_a_notebooks_figure_plays_in_its_sandboxed_frame(driver, tmp_path):
    figure = mrviz.run("letter-count")._repr_html_()
    (tmp_path / "cell.html").write_text(f"<!doctype html><meta charset=utf-8>{figure}", "utf-8")
    driver.get((tmp_path / "cell.html").as_uri())
    driver.switch_to.frame(0)
    until_results(driver, LETTERS)
    driver.find_element(By.CSS_SELECTOR, "[aria-label='More reducers']").click()
    until(driver, "all('[data-cell^=r]').length", 3)
