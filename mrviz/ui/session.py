"""One tab's session. It answers each message from the tab in three phases.

1. Update: apply the actions that are new, in order.
2. Compute: get the results that the page asks for.
3. Render: make the page's tree of nodes.

A session never waits. If a result is missing, it raises ResultNeeded. The host then computes that
result in its own way, and calls the session again with the same message.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mrviz.model.limits import Refusal
from mrviz.ui.compute.cache import ResultCache
from mrviz.ui.compute.requests import Request
from mrviz.ui.compute.results import ResultNeeded, Results
from mrviz.ui.messages import Action, ClientMessage, ServerAck
from mrviz.ui.nodes import Box, box, html
from mrviz.ui.pages import KNOWN_ACTIONS, PAGES, open_page
from mrviz.ui.pages.page import Arrival, Page
from mrviz.ui.parts.controls import notice
from mrviz.ui.parts.header import header
from mrviz.ui.state.addresses import POSITION_PARAMS, address, params_in
from mrviz.ui.state.carried_work import merge_progress
from mrviz.ui.state.saved_state import SavedState
from mrviz.ui.state.tab import InputNeeded, Tab

_TITLES = {path: entry.title for path, entry in PAGES.items()}


class UnknownAction(Exception):
    """No page has an action of this name, so the code that sent it is wrong."""


@dataclass(frozen=True)
class Screen:
    """A session's answer to a message."""

    tree: Box
    ack: ServerAck
    # What the page can be shown without. The host should compute it, and then ask again.
    deferred: Request[Any] | None


class Session:
    def __init__(self, first: ClientMessage, cache: ResultCache, home: str = "") -> None:
        """Go on from the tab's last acknowledgement, which another session may have sent.

        `home` is the URL of the app's first page.
        """
        self.tab = Tab(Results(cache), SavedState(first.saved), home)
        self.page: Page | None = None
        self._done = first.done
        self._address_to_resume = first.address

    def answer(self, message: ClientMessage, compute: Callable[[Request[Any]], Any]) -> Screen:
        """Answer a message in a host that may wait. `compute` does the work of one request."""
        while True:
            try:
                return self.try_to_answer(message)
            except ResultNeeded as needed:
                request = needed.request
            self.tab.results.fill(request, compute)

    def try_to_answer(self, message: ClientMessage) -> Screen:
        """Answer a message, or raise ResultNeeded. No action is applied twice."""
        needed_input = self._update(message)
        nodes = []
        try:
            if self.page:
                self.page.apply_results()
                nodes = self.page.render()
        except Refusal as refusal:
            nodes = [html("refused", notice(str(refusal), "bad"))]
        path, switch = (self.page.path, self.page.view_switch()) if self.page else (None, "")
        top = None if self.page and not self.page.has_header else header(_TITLES, path, switch)
        return Screen(
            box("page", top, *nodes), self._ack(message, needed_input), self.tab.results.finish()
        )

    def _update(self, message: ClientMessage) -> str | None:
        """Apply the new actions. Returns the id of an input that one of them waits for, if any."""
        tab = self.tab
        tab.input_titles, tab.is_large = message.inputs, message.large
        tab.finished |= message.finished
        try:
            if self._address_to_resume is not None:
                # This is action 0, so it does not move the figure, which is already in place.
                self._apply(Action("open.return", self._address_to_resume))
                self._address_to_resume = None
            for action in message.actions:
                if action.n > self._done:
                    self._apply_once(action)
        except InputNeeded as needed:
            return needed.input_id
        return None

    def _apply_once(self, action: Action) -> None:
        """Apply an action. If it needs an input or a result, it stays pending and runs again."""
        try:
            self._apply(action)
        except (InputNeeded, ResultNeeded):
            raise
        except Exception:
            self._done = action.n  # or else every later message would raise this error again
            raise
        self._done = action.n

    def _apply(self, action: Action) -> None:
        self.tab.action_number = action.n
        if action.kind == "open":
            self._open(action.value, Arrival(action.target))
        elif action.kind == "carried":
            merge_progress(self.tab.saved, SavedState(params_in(action.value)))
            if self.page:
                self.page.after_carried_work()
        elif action.kind not in KNOWN_ACTIONS:
            raise UnknownAction(action.name)
        elif self.page and action.kind in self.page.actions:  # or it was for the page before
            self.page.actions[action.kind](self.page, action)
        if self.page:
            self.page.after_action()

    def _open(self, where: str, arrival: Arrival) -> None:
        path, _, query = where.partition("?")
        page = open_page(path.strip("/"), self.tab, params_in(query), arrival)
        if self.page and arrival is Arrival.RETURN:
            page.come_back_from(self.page)
        self.page = page

    def _ack(self, message: ClientMessage, needed_input: str | None) -> ServerAck:
        where, entry = self._address_to_resume, ""
        if self.page:
            params = self.page.params()
            lasting = {name: params[name] for name in params if name not in POSITION_PARAMS}
            where, entry = (address(self.page.path, given) for given in (params, lasting))
        saved, finished = dict(self.tab.saved.entries), sorted(self.tab.finished)
        return ServerAck(message.serial, self._done, where, entry, saved, finished, needed_input)
