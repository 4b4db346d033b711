"""The files that a script or an mrjob class finds in its folder. They are the job's side files."""

import io
import os
import stat
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from typing import IO, Any

from mrviz.engine.side import NoSuchSide

_NO_SUCH_FILE = (
    "There is no file {name}. A script reads its input from sys.stdin, and an mrjob class gets it "
    "in its mapper. They can open only side files. This job has: {known}"
)
in_reach = ContextVar[Mapping[str, str] | None]("in_reach", default=None)  # while a script runs


def is_for_a_script(mode: str = "r") -> bool:
    return in_reach.get() is not None and set(mode) <= set("rbt")


def opened(file: Any, mode: str = "r", *more: Any, **options: Any) -> IO[Any]:
    if not is_for_a_script(mode):
        return open(file, mode, *more, **options)
    if file in (0, "/dev/stdin"):
        return sys.stdin.buffer if "b" in mode else sys.stdin
    return io.BytesIO(_text(file).encode()) if "b" in mode else io.StringIO(_text(file))


def status(file: Any) -> os.stat_result:
    return os.stat_result((stat.S_IFREG | 0o444, 0, 0, 1, 0, 0, len(_text(file).encode()), 0, 0, 0))


def _text(file: Any) -> str:
    """A side file is known by its bare name, as one that was sent with -files is."""
    side = in_reach.get() or {}
    if (name := os.path.basename(str(file))) not in side:
        raise FileNotFoundError(_NO_SUCH_FILE.format_map(NoSuchSide(name, list(side)).facts))
    return side[name]
