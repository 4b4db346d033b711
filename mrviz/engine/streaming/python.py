"""Runs a Python script in this process, with streams of its own. The sandbox has no processes."""

import fileinput
import io
import sys
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

from mrviz.engine.failures import JOB_ERRORS, failure_from
from mrviz.engine.job import LoadedJob
from mrviz.engine.streaming import files
from mrviz.engine.streaming.environment import task_environment
from mrviz.engine.streaming.log import Log
from mrviz.engine.streaming.pipe import Feed, Ran

_CAT = "import sys; sys.stdout.writelines(sys.stdin)"  # for a later round that has no mapper
_one_at_a_time = threading.Lock()  # a process has only one sys.stdin


class _Output(io.BytesIO):
    def close(self) -> None:
        """It is read after the script has ended."""


class Streams(io.RawIOBase):
    """A script's standard input, with its two outputs.

    It gives one line at a time, and so sees what the script prints for each.
    """

    def __init__(self, data: bytes) -> None:
        self.rest, self.output, self.log = io.BytesIO(data), _Output(), Log()
        self.printed_by_then: list[int] = []
        self.logged_by_then: dict[int, int] = {}
        self._is_at_a_start, self._logged = True, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._is_at_a_start:
            self.before_a_line()
        piece = self.rest.readline(len(buffer))
        buffer[: len(piece)], self._is_at_a_start = piece, piece.endswith(b"\n")
        return len(piece)

    def before_a_line(self) -> None:
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except (ValueError, AttributeError):  # the script has closed or replaced one
            flush()
        if self.log.kept > self._logged:
            self.logged_by_then[len(self.printed_by_then)] = self._logged = self.log.kept
        self.printed_by_then.append(self.output.tell())

    def running(self) -> AbstractContextManager[None]:
        """Return a context for the script's code to run in. A subclass uses it to watch that."""
        return nullcontext()


def pipe(job: LoadedJob, part: str, feeds: Sequence[Feed]) -> Generator[Ran, None, None]:
    return (run(job, part, feed, Streams(feed.data)) for feed in feeds)


def run(job: LoadedJob, part: str, feed: Feed, given: Streams) -> Ran:
    """Start a script once, and let it run to its end."""
    script = job.trace.scripts.get(part)
    own: dict[str, Any] = {"print": print, "input": _input, "open": files.opened}
    own |= dict.fromkeys(("exit", "quit"), sys.exit)
    code, names = job.program(feed.task, script.code if script else _CAT, own)
    name = script.name if script else "cat"
    names |= {"__name__": "__main__", "__file__": name}
    printed, log, status, failure = given.output, given.log, 0, None
    streams: dict[str, Any] = {"stdin": io.BufferedReader(given), "stdout": printed, "stderr": log}
    texts = {
        name: io.TextIOWrapper(raw, "utf-8", "surrogateescape", newline="\n")
        for name, raw in streams.items()
    }
    in_sys = texts | {"argv": [name]}
    with _one_at_a_time, _as_its_own_process(in_sys), task_environment(job.trace, feed.variables):
        try:
            with given.running():
                exec(code, names)
        except SystemExit as leaving:
            status = leaving.code if isinstance(leaving.code, int) else int(bool(leaving.code))
            log.write(
                leaving.code.encode(errors="replace") if isinstance(leaving.code, str) else b""
            )
        except JOB_ERRORS as error:
            failure = failure_from(error)
        flush(*texts.values())
    log.end_line()
    logged = given.logged_by_then | {len(given.printed_by_then): log.kept}
    unread = len(feed.data) - given.rest.tell()
    return Ran(printed.getvalue(), log, status, unread, failure, given.printed_by_then, logged)


@contextmanager
def _as_its_own_process(in_sys: Mapping[str, Any]) -> Iterator[None]:
    before = {name: getattr(sys, name, None) for name in in_sys}
    vars(sys).update(in_sys)
    try:
        yield
    finally:
        fileinput.close()
        vars(sys).update(before)


def flush(*more: Any) -> None:
    """Flush the standard streams. A script may have closed one, or put its own in place."""
    for stream in (sys.stdout, sys.stderr, *more):
        with suppress(ValueError, AttributeError):
            stream.flush()


def _input() -> str:
    if not (line := sys.stdin.readline()):
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")
