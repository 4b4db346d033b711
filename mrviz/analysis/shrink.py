"""Makes an input smaller for as long as it still shows a fault."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
Lines = list[tuple[str, str]]  # each line with its file's name


def fewer_lines(items: list[T], shows: Callable[[list[T]], bool]) -> list[T]:
    """Drop halves, then quarters, and so on down to single items."""
    size = len(items) // 2
    while size:
        before, start = len(items), 0
        while start < len(items):
            rest = items[:start] + items[start + size :]
            if rest and shows(rest):
                items = rest
            else:
                start += size
        if size > 1 or len(items) == before:
            size //= 2
    return items


def fewer_words(lines: Lines, shows: Callable[[Lines], bool]) -> Lines:
    lines = list(lines)
    for n, (name, line) in enumerate(lines):

        def still_shows(words: list[str], n: int = n, name: str = name) -> bool:
            return shows([*lines[:n], (name, " ".join(words)), *lines[n + 1 :]])

        lines[n] = name, " ".join(fewer_lines(line.split(" "), still_shows))
    return lines
