"""The guest's side of runners/sandbox/world.wit on the site, where it is named `wit_world`.

The guest can call no JavaScript. It writes each message to one file descriptor, and reads the
answer from it. web/guest.js is the other side.
"""

import os
import signal
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from mrviz.model.failure import LimitReached

_CHANNEL = 100
_CHUNK = 1 << 16


class WitWorld:
    """The base of the class in guest/main.py."""


def tick(steps: int) -> int:
    return int(_ask("tick"))


def finishing() -> None:
    _ask("finishing")


def serve(run: Callable[[str], str]) -> None:
    """Get the request from the host, and send it the reply."""
    _ask("reply " + run(_ask("request")))


def _ask(message: str) -> str:
    os.write(_CHANNEL, message.encode())
    return b"".join(iter(partial(os.read, _CHANNEL, _CHUNK), b"")).decode()


def _stop(*_: object) -> NoReturn:
    raise LimitReached("time")


# The host sends this signal to a job that is stuck inside one step, such as a regular expression.
signal.signal(signal.SIGINT, _stop)
