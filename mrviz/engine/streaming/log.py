"""A script's standard error, with its counters and its messages (PipeMapRed.MRErrorThread)."""

import io
import re
from collections import Counter
from typing import Any

from mrviz.model.limits import MAX_PRINTED_CHARACTERS

_REPORT = re.compile(rb"^reporter:.*\n", re.M)
_COUNTER = re.compile(rb"reporter:counter:\s*([^,]*,[^,]*),([-+]?\d{1,18}),*\s*")
_FIRST_BYTES = 4 * MAX_PRINTED_CHARACTERS  # a character takes up to four bytes
_LAST_BYTES = 2_000
_LONGEST_LINE = 100_000  # bytes; a longer line is taken in pieces
_LAST_LINES, _LAST_CHARACTERS = 5, 450


class Log(io.RawIOBase):
    """A stream that adds up the counters, and keeps only the start and the end of the messages.

    So a script may write any amount to it, and it still takes little memory.
    """

    def __init__(self) -> None:
        self.counters = Counter[str]()  # each is named "group,name"
        self.size = 0  # of all that was written, in bytes
        self.kept = 0  # of the first messages, in bytes
        self._first = self._last = self._open_line = b""

    def writable(self) -> bool:
        return True

    def write(self, chunk: Any) -> int:
        self.size += len(chunk)
        lines, line_end, self._open_line = (self._open_line + chunk).rpartition(b"\n")
        self._take(lines + line_end)
        if len(self._open_line) > _LONGEST_LINE:
            self.end_line()
        return len(chunk)

    def end_line(self) -> None:
        """Take the last line, if the script has left it without a line end."""
        if self._open_line:
            self._take(self._open_line + b"\n")
            self._open_line = b""

    def close(self) -> None:
        """Stay open, because the log is read after the script has ended."""

    def forget_messages(self) -> None:
        """Drop the first messages, to make room for later ones."""
        self._first, self.kept = b"", 0

    def first_messages(self) -> str:
        return self._first.decode(errors="replace")

    def last_messages(self) -> str:
        """The last few lines, which usually say why a script failed."""
        lines = self._last.decode(errors="replace").rstrip().split("\n")[-_LAST_LINES:]
        while len(lines) > 1 and len("\n".join(lines)) > _LAST_CHARACTERS:
            del lines[0]
        return "\n".join(lines).strip()[-_LAST_CHARACTERS:]

    def _take(self, lines: bytes) -> None:
        if b"\r" in lines:
            lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"reporter:" in lines:
            for report, times in Counter(_REPORT.findall(lines)).items():
                if found := _COUNTER.fullmatch(report):
                    self.counters[found[1].decode(errors="replace")] += int(found[2]) * times
            lines = _REPORT.sub(b"", lines)
        self._first += lines[: _FIRST_BYTES - len(self._first)]
        self.kept = len(self._first)
        self._last = (self._last + lines[-_LAST_BYTES:])[-_LAST_BYTES:]
