"""A link's code is a stranger's. On the site it can harm nothing, and it cannot hang the page."""

import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect
from using import code, open_py, press, results, settle

from mrviz import links
from mrviz.views.view import start_view

COUNT = "def mapper(offset, line): yield 'n', len('abc')\ndef reducer(k, all): yield k, max(all)"


@pytest.fixture(scope="module")
def mock():
    """A server that notes every connection."""

    class Noting(BaseHTTPRequestHandler):
        def handle(self):
            server.connections += 1

    with HTTPServer(("127.0.0.1", 0), Noting) as server:
        server.connections = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def editor(browser, site):
    """One page for all these tests, since it must outlive each of them."""
    view = replace(start_view("letter-count"), code=COUNT)
    with browser.new_context() as context:
        context.add_init_script("try { localStorage.private ??= 'a diary' } catch {}")
        page = context.new_page()
        page.goto(f"{site}/index.html?{links.query(view)}")
        expect(settle(page).get_by_text("This link brings a job")).to_be_visible()
        expect(page.locator(".chip")).to_have_count(0)
        press(page, "Run")
        assert results(page) == ["n3"]
        yield page


def run(page, source):
    """Run a job, and return the text under the editor."""
    open_py(page, source)
    press(page, "Run")
    return settle(page).locator(".box-console").inner_text()


# mrviz's own guards on imports are only a courtesy, so these jobs go round them.
BUILT_IN = """
import sys
def built_in(name):
    return sys.modules.get(name) or sys.modules["_frozen_importlib"]._builtin_from_name(name)
def mapper(offset, line):
    {}
"""
REACHES = {
    "storage": "print(__import__('js').localStorage.private)",
    "page": "__import__('js').document.title = 'changed'",
    "fetch": "__import__('pyodide.code').code.run_js('fetch(\"http://127.0.0.1:PORT\")')",
    "bridge": "print(built_in('_pyodide_core').to_js([1]).constructor)",
    "socket": "built_in('_socket').socket().connect(('127.0.0.1', PORT))",
    "ctypes": "built_in('_ctypes').dlopen(None)",
    "files": "print(built_in('posix').listdir('/lib'))",
}


@pytest.mark.parametrize("body", REACHES.values(), ids=REACHES)
def test_a_job_reaches_nothing_outside(editor, mock, body):
    title = editor.title()
    said = run(editor, BUILT_IN.format(body.replace("PORT", str(mock.server_port))))
    expect(editor.locator(".box-console .mv-bad")).to_be_visible()
    assert "a diary" not in said and editor.title() == title and mock.connections == 0


def test_a_job_cannot_affect_a_later_run(editor):
    poison = "import math\nmath.e += 1\n"
    shows_e = "import math\ndef mapper(offset, line): yield 'e', int(math.e > 3)"
    run(editor, f"{poison}{shows_e}  # changed")
    assert set(results(editor)) == {"e1"}
    run(editor, f"{shows_e}  # as it was")
    assert set(results(editor)) == {"e0"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: pass", "a loop that never ends"),
        ("__import__('re').match('(a*)*b', 'a' * 60)", "a loop that never ends"),
        ("max(iter(int, 1))", "a loop that never ends"),
        ("kept = [bytes(10**6) for _ in range(10**4)]", "MB of memory"),
        ("(f := lambda n: list(map(f, [n])))(1)", "called itself"),
    ],
)
def test_a_runaway_ends_with_a_message_and_the_page_goes_on(editor, body, message):
    assert message in run(editor, f"def mapper(offset, line):\n    {body}")
    expect(code(editor)).to_contain_text(body)
    run(editor, COUNT)
    assert results(editor) == ["n3"]
