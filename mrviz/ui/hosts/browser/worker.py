"""Answers a tab's messages under Pyodide. web/worker.js calls this, and all texts are JSON."""

import json
import mimetypes
import os
import pickle
from pathlib import Path
from typing import Any

from mrviz.model.limits import MB, Refusal
from mrviz.runners import gc_tuning
from mrviz.runners.sandbox import host
from mrviz.teach.course import OWN_LESSONS
from mrviz.teach.exercise_file import OWN_EXERCISES, published
from mrviz.ui.compute.cache import ResultCache
from mrviz.ui.compute.requests import Request
from mrviz.ui.hosts.browser import screens
from mrviz.ui.hosts.browser.sandbox import BrowserRuntime, Guest, GuestNeeded
from mrviz.ui.messages import read_input_upload, read_message
from mrviz.ui.nodes import Download, walk
from mrviz.ui.session import Screen, Session

PAGE_SUFFIX = ".html"
# The builder puts the teacher's files in this folder of the archive.
COURSE = "course"
LESSONS = "lessons"
PREPARED = "prepared.pickle"  # the lessons ready read, and the exercises without their secrets
_CACHE_BYTES = 100 * MB


class Worker:
    """One tab's session. A method returns None if web/worker.js must first start the sandbox."""

    def __init__(self, home: str, folder: str, guest: Guest) -> None:
        """`home` is the site's URL, and `folder` is where its archive was unpacked."""
        gc_tuning.collect_rarely()
        host.use(BrowserRuntime(guest))
        self._home, self._cache = home, ResultCache(_CACHE_BYTES, _CACHE_BYTES)
        self._session: Session | None = None
        self._screen: Screen | None = None
        open_course(Path(folder, COURSE), self._cache)

    def answer(self, sent: str, upload: str | None = None) -> str | None:
        """Answer a message. If it comes again, first compute what its last answer deferred."""
        message, last = read_message(json.loads(sent)), self._screen
        session = self._session = self._session or Session(message, self._cache, self._home)
        session.tab.page_suffix = PAGE_SUFFIX
        if upload:
            session.tab.receive_input(*read_input_upload(json.loads(upload)), message.inputs)
        try:
            if last and last.deferred and last.ack.serial == message.serial:
                session.tab.results.fill(last.deferred, _compute)
            self._screen = session.answer(message, _compute)
        except GuestNeeded:
            return None
        return json.dumps(screens.as_data(self._screen))

    def download(self, key: str) -> dict[str, Any] | None:
        """Make the file of the download button with this key, on the page that was last shown."""
        nodes = walk([self._screen.tree] if self._screen else [])
        button = next((one for one in nodes if isinstance(one, Download) and one.key == key), None)
        if not (button and button.request):
            return {"problem": "The page has changed, and no longer has that file."}
        try:
            made = _compute(button.request)
        except GuestNeeded:
            return None
        except Refusal as refusal:
            return {"problem": str(refusal)}
        data = made.encode() if isinstance(made, str) else made
        media_type = mimetypes.guess_type(button.file_name)[0] or "application/octet-stream"
        return {"name": button.file_name, "type": media_type, "data": data}


def open_course(folder: Path, cache: ResultCache) -> None:
    """Make the pages show the teacher's files that builder/own_course.py put in this folder."""
    os.environ[OWN_LESSONS] = str(folder / LESSONS) if (folder / LESSONS).is_dir() else ""
    os.environ[OWN_EXERCISES] = ""
    lessons, exercises = pickle.loads((folder / PREPARED).read_bytes())
    published.update(exercises)
    for request, lesson in lessons:
        cache.put(request, lesson)


def _compute(request: Request[Any]) -> Any:
    try:
        return request.compute()
    except MemoryError:
        raise Refusal("This browser has too little memory for this. Use less input.") from None
