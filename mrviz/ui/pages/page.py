"""What every page is: a state that an address opens, that actions change, and that renders."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, ClassVar

from mrviz.ui.messages import Action
from mrviz.ui.nodes import Node
from mrviz.ui.state.addresses import Params
from mrviz.ui.state.tab import Tab

Handler = Callable[[Any, Action], None]  # it gets the page and the action


class Arrival(Enum):
    """How the user came to an address."""

    LINK = "link"  # from outside the app
    CLICK = "click"  # on a link in the app
    RETURN = "return"  # by a reload, Back, Forward or a restarted server


class Page(ABC):
    """Only the constructor, the handlers, `after_action` and `apply_results` may change state."""

    path: str
    has_header: ClassVar[bool] = True
    actions: ClassVar[Mapping[str, Handler]] = {}  # the handler for each kind of action

    def __init__(self, tab: Tab) -> None:
        self.tab = tab

    @abstractmethod
    def params(self) -> Params:
        """The URL parameters that open this state again."""

    @abstractmethod
    def render(self) -> list[Node]:
        """The nodes below the header. Ask `tab.results` for anything that takes work."""

    def view_switch(self) -> str:
        """The HTML of the control in the header that picks what this page shows, if it has one."""
        return ""

    def after_action(self) -> None:  # noqa: B027
        """Called once the page has been opened, and after each action."""

    def apply_results(self) -> None:  # noqa: B027
        """Called before `render`, for changes that follow from a result, such as a goal reached."""

    def after_carried_work(self) -> None:  # noqa: B027
        """Called when the progress from a student's file has been merged into the saved state."""

    def come_back_from(self, previous: "Page") -> None:  # noqa: B027
        """Called when Back or Forward has opened this page in place of `previous`."""


def on_state(handlers: Mapping[str, Callable[[Any, Action], None]]) -> dict[str, Handler]:
    """Turn handlers of a RunState into handlers of a page, which holds that as its `state`."""

    def for_page(handler: Callable[[Any, Action], None]) -> Handler:
        return lambda page, action: handler(page.state, action)

    return {kind: for_page(handler) for kind, handler in handlers.items()}
