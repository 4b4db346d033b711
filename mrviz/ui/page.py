"""What every page is: a state that an address opens, that actions change, and that is drawn."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

from mrviz.ui import wire
from mrviz.ui.tab import Tab

Params = dict[str, str]


class Page(ABC):
    path: str

    def __init__(self, tab: Tab) -> None:
        self.tab = tab

    @abstractmethod
    def act(self, name: str, value: str) -> None:
        """Take one action. One that makes no sense here any more is ignored."""

    @abstractmethod
    def params(self) -> Params:
        """All that it takes to open this state again."""

    @abstractmethod
    def draw(self) -> None: ...

    def switch(self) -> str:
        """The control, beside the links to the pages, that picks what this one shows."""
        return ""


def panel(tab: Tab, key: str, *html: str) -> None:
    """Draws HTML from controls.py and views/markup.py, which have escaped the text in it."""
    wire.mount("browser/panel.js", key, {"html": "".join(html), "done": tab.action})


def address(path: str, params: Mapping[str, str]) -> str:
    return f"{path}?{urlencode(params)}" if params else path


def params_in(query: str) -> Params:
    return dict(parse_qsl(query, keep_blank_values=True))


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 9 else None
