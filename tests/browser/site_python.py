"""Starts the site's own worker on a blank page of the site, and calls functions in its Python."""

import base64
import gzip
import io
import pickle
from zipfile import ZipFile

WORKER = "mrviz/ui/hosts/browser/worker.py"
# The site has no way to run any other Python, so a copy of its archive gets one.
CALL = """

import base64
def _call(self, key):
    function, arguments = pickle.loads(base64.b64decode(key))
    try:
        return {"data": base64.b64encode(pickle.dumps(function(*arguments), 5)).decode()}
    except GuestNeeded:
        return None
Worker.download = _call
"""
START = """async ([web, archive]) => {
  const [{ Python }, { fetchPython }] = await Promise.all(
    ["python.js", "release.js"].map((name) => import(web + name)));
  const files = await fetchPython(() => {});
  files["app.zip"] = Uint8Array.from(atob(archive), (one) => one.charCodeAt(0)).buffer;
  window.python = new Python(files, "http://app.test/");
  await window.python.start();
}"""


class SitePython:
    def __init__(self, page, site, folder, *modules):
        """`modules` are the paths of test modules that hold functions to call."""
        (release,) = folder.glob("release-*")
        old = ZipFile(io.BytesIO(gzip.decompress((release / "python/app.zip.packed").read_bytes())))
        with ZipFile(made := io.BytesIO(), "w") as new:
            for name in old.namelist():
                new.writestr(name, old.read(name) + (CALL.encode() if name == WORKER else b""))
            for module in modules:
                new.write(module, module.name)
        page.route("**/web/main.js", lambda route: route.fulfill(content_type="text/javascript"))
        page.goto(f"{site}/index.html")
        web = f"{site}/{release.name}/ui/hosts/browser/web/"
        page.evaluate(START, [web, base64.b64encode(made.getvalue()).decode()])
        self.page = page

    def call(self, function, *arguments):
        key = base64.b64encode(pickle.dumps((function, arguments), 5)).decode()
        made = self.page.evaluate("(key) => window.python.call('download', { key })", key)
        return pickle.loads(base64.b64decode(made["data"]))
