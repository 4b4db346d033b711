"""Renders the first view of each page, lesson, exercise and built-in job.

The site shows one while Python loads. web/first_views.js is the other side.
"""

import json
from collections.abc import Iterator
from typing import Any

from mrviz.jobs import catalog
from mrviz.teach.course import own_lessons
from mrviz.teach.exercise_file import exercises, own_exercises
from mrviz.teach.lecture import lectures
from mrviz.ui.compute.cache import ResultCache
from mrviz.ui.compute.requests import ReadLesson
from mrviz.ui.hosts.browser.screens import as_data
from mrviz.ui.messages import Action, ClientMessage
from mrviz.ui.pages import PAGES
from mrviz.ui.pages.page import Arrival
from mrviz.ui.session import Screen, Session
from mrviz.ui.state.addresses import EMBED, address
from mrviz.ui.state.course_path import built_in_course
from mrviz.ui.state.saved_state import SavedState

HEADER_ALONE = "*"  # in place of an address: the view for any address that has none of its own
_PRACTICE_SEED = "1343"  # its sheet starts as practice.beginners_seed wants


class _WatchedEntries(dict[str, str]):
    """A new user's saved entries. It notes which ones a page looks for before it has set them."""

    def __init__(self) -> None:
        super().__init__()
        self.missed: set[str] = set()

    def __contains__(self, key: object) -> bool:
        if not (is_there := super().__contains__(key)):
            self.missed.add(str(key))
        return is_there

    def get(self, key: str, default: Any = None, /) -> Any:
        return super().get(key) if key in self else default

    def setdefault(self, key: str, default: str, /) -> str:
        if key not in self:
            self[key] = _PRACTICE_SEED if key == SavedState.OWN_SEED else default
        return self[key]


def first_views(cache: ResultCache) -> dict[str, list[bytes]]:
    """Each address's view as JSON, and then its view for a large window if that is different."""
    views = {HEADER_ALONE: [json.dumps({"tree": as_data(_screen([], cache))["tree"]}).encode()]}
    for where in _addresses(cache):
        both = (_view(where, cache, is_large) for is_large in (False, True))
        views[where] = list(dict.fromkeys(both))
    return views


def _addresses(cache: ResultCache) -> Iterator[str]:
    yield from PAGES
    for job in catalog.built_ins():
        yield address("", {"job": job})
        yield address("", {"job": job} | EMBED)
    yield address("", EMBED)
    own = own_lessons(lambda file, data: cache.get(ReadLesson(file, data).key))[0]
    for lesson in (*own, *built_in_course()):
        yield address("course", {"lesson": lesson.name})
    for number in lectures()[0]:
        yield address("course", {"lecture": number})
    for name in own_exercises()[0] | exercises():
        yield address("exercises", {"exercise": name})


def _view(where: str, cache: ResultCache, is_large: bool) -> bytes:
    reads = {}
    for arrival in Arrival:
        saved = _WatchedEntries()
        screen = _screen([Action(f"open.{arrival.value}", where, 1)], cache, saved, is_large)
        # The part at which a lesson was left changes only where a link leads.
        of_lessons = SavedState.lesson_key("")
        reads[arrival.value] = sorted(k for k in saved.missed if not k.startswith(of_lessons))
    view = {"tree": as_data(screen)["tree"], "address": screen.ack.address, "reads": reads}
    return json.dumps(view).encode()


def _screen(
    actions: list[Action],
    cache: ResultCache,
    saved: dict[str, str] | None = None,
    is_large: bool = False,
) -> Screen:
    entries = {} if saved is None else saved
    message = ClientMessage(1, actions, 0, None, entries, set(), {}, is_large)
    return Session(message, cache).answer(message, lambda request: request.compute())
