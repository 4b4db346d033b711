"""A table whose rows are built only when they are shown, so a large run's page stays cheap."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mrviz.views.words import is_in_quotes

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
Row = tuple[Any, ...]
Section = tuple[int, Callable[[int], Row]]  # a count of rows, and a function that builds one


class PlainTable(NamedTuple):
    """Rows that are already built. Unlike a Table, this can be pickled."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class ListCell:
    """A cell that lists pairs or values. Each item is a pair's number in the trace."""

    items: Sequence[int]
    show: Callable[[int], str]
    key: Callable[[int], str] | None = None  # each pair's key, for a search

    def texts(self, most: int | None) -> list[str]:
        """The first `most` items as text, followed by a count of the rest."""
        texts = list(map(self.show, self.items[:most]))
        left_out = len(self.items) - len(texts)
        return [*texts, MoreLabel(f"and {left_out:,} more")] if left_out else texts


class MoreLabel(str):
    """The text that ends a shortened list, such as “and 3 more”."""


def section(items: Sequence[T], row: Callable[..., Row], *first: Any) -> Section:
    """A section with one row for each item. The row is `row(*first, item)`."""
    make = partial(row, *first)
    return len(items), lambda n: make(items[n])


class Table:
    """Rows that are built on demand. They come in sections, usually one for each task."""

    def __init__(
        self, name: str, title: str, note: str, columns: Sequence[str], sections: Iterable[Section]
    ) -> None:
        self.name, self.title, self.note, self.columns = name, title, note, list(columns)
        self._sections = list(sections)
        self._starts = list(accumulate((length for length, _ in self._sections), initial=0))

    def __len__(self) -> int:
        return self._starts[-1]

    def row(self, n: int) -> Row:
        index = bisect_right(self._starts, n) - 1
        return self._sections[index][1](n - self._starts[index])

    def find(self, key: str) -> list[int]:
        """The indexes of the rows that have this key, or a composite key with this first field.

        A table whose last column is a line has no keys, so there it finds the lines that contain
        the text.
        """
        key_columns = [n for n, name in enumerate(self.columns) if name in ("key", "key field 1")]

        def has_key(row: Row) -> bool:
            lists = (cell for cell in row if isinstance(cell, ListCell))
            keys = [cell.key(pair) for cell in lists if cell.key for pair in cell.items]
            keys += [row[n] for n in key_columns]
            return any(
                text == key or text.startswith(f"({key}, ") or is_in_quotes(key, text)
                for text in keys
            )

        if self.columns[-1] == "line":
            return [n for n in range(len(self)) if key in self.row(n)[-1]]
        return [n for n in range(len(self)) if has_key(self.row(n))]

    def plain(self, rows: Iterable[int] | None = None, most: int | None = None) -> PlainTable:
        """Build the given rows, or all. A cell that is a list is cut short after `most` items."""
        built = [
            [cell.texts(most) if isinstance(cell, ListCell) else cell for cell in self.row(n)]
            for n in (range(len(self)) if rows is None else rows)
        ]
        return PlainTable(self.columns, built)

    def frame(self) -> "pd.DataFrame":
        """The whole table as a DataFrame."""
        import pandas as pd  # no page needs pandas, and it takes a second to load

        return pd.DataFrame(self.plain().rows, columns=self.columns, dtype=object)
