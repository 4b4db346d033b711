"""What a browser tab sends. browser/tab.js writes it, and nothing in it is taken on trust."""

import base64
from dataclasses import dataclass
from typing import Any

from mrviz.inputs.upload import Upload

_MOST_ITEMS = 2000


@dataclass(frozen=True)
class Action:
    n: int
    name: str
    value: str


@dataclass(frozen=True)
class Letter:
    serial: int
    actions: list[Action]  # those that no receipt has covered
    done: int  # this and the next three repeat the last receipt
    address: str | None
    memory: dict[str, str]
    finished: set[str]
    kept: dict[str, str]  # the inputs in the browser, latest first; an earlier version has no title
    large: bool  # the window


def read_letter(sent: dict[str, Any]) -> Letter:
    memory, finished = sent["memory"], sent["finished"]  # storage can hold anything
    entries = list(memory.items())[:_MOST_ITEMS] if isinstance(memory, dict) else []
    names = finished[:_MOST_ITEMS] if isinstance(finished, list) else []
    return Letter(
        int(sent["serial"]),
        [Action(int(a["n"]), _text(a["name"]), _text(a["value"])) for a in sent["actions"]],
        int(sent["done"]),
        None if sent["address"] is None else _text(sent["address"]),
        {_text(name): _text(text) for name, text in entries},
        {_text(name)[:200] for name in names},
        {_text(name): _text(title) for name, title in sent["kept"]},
        bool(sent["large"]),
    )


def read_parcel(sent: dict[str, Any]) -> tuple[str, tuple[Upload, ...]]:
    """An input's id and its files. It has none if the browser does not hold it."""
    kept = _text(sent["id"])
    files = {_text(name): base64.b64decode(data) for name, data in sent["files"] or []}
    return kept, tuple(Upload(name, data, kept) for name, data in files.items())


def _text(sent: object) -> str:
    """A browser's text may hold half of a surrogate pair, which cannot be encoded."""
    return str(sent).encode(errors="replace").decode()
