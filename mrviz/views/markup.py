"""Renders tables, code and a file's bytes as HTML. Every text that is passed in is escaped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Any

from pygments.lexer import Lexer
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Literal, Name

from mrviz.model.trace import Split, Trace
from mrviz.views import palette
from mrviz.views.code import Snippet
from mrviz.views.table import MoreLabel, PlainTable
from mrviz.views.table_width import is_wide
from mrviz.views.words import clip, plural

_PARTITION_COLUMNS = ("partition", "reducer")
_DATA_COLUMNS = ("line", "key", "value", "hash", "masked", "remainder", "counter", "file")
_TOKEN_CLASSES: dict[Any, str] = {
    Comment: "comment",
    Keyword: "keyword",
    Literal: "literal",
    Name.Function: "name",
}
_SHOWN_FILES, _SHOWN_LINES, _SHOWN_BYTES = 4, 12, 1200


@dataclass(frozen=True)
class Picture:
    """A block of finished HTML that is shown among a stage's tables."""

    title: str
    note: str
    html: str

    def __len__(self) -> int:
        return len(self.html)


def tag(name: str, text: object, css: str = "") -> str:
    """An HTML element that holds escaped text."""
    attribute = f' class="{css}"' if css else ""
    return f"<{name}{attribute}>{escape(str(text))}</{name}>"


def _classes(**wanted: bool) -> str:
    """The names of the arguments that are true, as a list of CSS classes."""
    return " ".join(name for name, holds in wanted.items() if holds)


def heading(title: str, note: str = "") -> str:
    head = tag("h3", title, "mv-title") if title else ""
    return head + tag("p", note, "mv-note") if note else head


def table(plain: PlainTable) -> str:
    return grid(plain.columns, plain.rows)


def grid(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    """A table as HTML. A row that belongs to a partition gets that partition's colour.

    Each cell of a wide table carries its column's name, to show where the columns have no room.
    """
    wide = is_wide(columns, rows)
    coloured = next((n for n, name in enumerate(columns) if name in _PARTITION_COLUMNS), None)
    numeric = [
        bool(rows) and type(rows[0][n]) is int and n != coloured for n in range(len(columns))
    ]
    head = "".join(tag("th", c.capitalize(), _classes(number=n)) for c, n in zip(columns, numeric))
    body = []
    for row in rows:
        colour = palette.css_class(None if coloured is None else row[coloured])
        cells = [_cell(name, cell) for name, cell in zip(columns, row)]
        if wide:
            cells = [_labelled(cell, name) for name, cell in zip(columns, cells)]
        body.append(f'<tr class="{colour}">{"".join(cells)}</tr>')
    return (
        f'<div class="mv-table" tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(body)}</tbody></table></div>"
    )


def _labelled(cell: str, column: str) -> str:
    return cell.replace(">", f' data-label="{escape(column.capitalize())}">', 1)


def _cell(column: str, cell: Any) -> str:
    if isinstance(cell, list):
        chips = (
            tag("span", item, "more" if isinstance(item, MoreLabel) else "chip") for item in cell
        )
        return f"<td>{' '.join(chips) or tag('span', 'none', 'more')}</td>"
    if column in _PARTITION_COLUMNS:
        return f"<td>{tag('span', cell, 'badge')}</td>"
    if type(cell) is int:
        return tag("td", f"{cell:,}", "number")
    if type(cell) is bool:
        return tag("td", "yes" if cell else "no", "" if cell else "more")
    if cell == "ignores it":
        return tag("td", cell, "more")
    text = "" if cell is None else str(cell)
    return tag("td", text, _classes(data=column.startswith(_DATA_COLUMNS), short=len(text) <= 24))


@lru_cache(maxsize=256)
def highlight(
    text: str, lexer: type[Lexer] = PythonLexer
) -> tuple[tuple[tuple[str, str], ...], ...]:
    """Split each line of code into (CSS class, text) pieces."""
    lines: list[list[tuple[str, str]]] = [[]]
    for _, token, piece in lexer().get_tokens_unprocessed(text + "\n"):
        css = next((css for kind, css in _TOKEN_CLASSES.items() if token in kind), "")
        for n, part in enumerate(piece.split("\n")):
            lines += [[]] if n else []
            if lines[-1] and lines[-1][-1][0] == css:
                part = lines[-1].pop()[1] + part
            lines[-1] += [(css, part)] if part else []
    return tuple(map(tuple, lines[:-1]))


def code(snippet: Snippet, marked: int | None = None) -> str:
    """A snippet as highlighted HTML. `marked` is the number of a line to emphasise."""
    rows = [
        f'<div class="{_classes(marked=number == marked)}">{tag("i", number)}<code>'
        f"{''.join(tag('span', part, css) for css, part in pieces)}</code></div>"
        for (number, _), pieces in zip(snippet.lines, highlight(snippet.text))
    ]
    body = f'<div class="mv-code">{"".join(rows)}</div>' if rows else ""
    return heading(snippet.title, snippet.note) + body


def lines_block(lines: Sequence[str], marked: Iterable[str] = (), most: int = 30) -> str:
    """Lines of input or output as HTML. If not all fit, the marked ones come first."""
    changed = set(marked)
    shown = lines if len(lines) <= most else sorted(lines, key=lambda line: line not in changed)
    rows = [
        tag("div", clip(line.replace("\t", "  "), 400) or " ", _classes(changed=line in changed))
        for line in shown[:most]
    ]
    if len(lines) > most or not lines:
        rows.append(tag("div", f"and {len(lines) - most:,} more" if lines else "nothing", "more"))
    return f'<div class="mv-lines">{"".join(rows)}</div>'


def cut_bytes(trace: Trace, readers: bool = True) -> Picture:
    """Draw the start of each file, line by line, with a mark wherever a split starts.

    Each line is labelled with the map task that reads it, or else with its offset.
    """
    data = {file.name: file.data for file in trace.scenario.files}
    names = list(dict.fromkeys(split.file for split in trace.splits if not split.source))
    parts, cut_short = [], len(names) > _SHOWN_FILES
    for name in names[:_SHOWN_FILES]:
        splits = [split for split in trace.splits if split.file == name]
        rows, shown = _byte_rows(data[name], splits, readers)
        cut_short |= shown < len(data[name])
        parts.append(tag("p", f"{name}, {plural(len(data[name]), 'byte')}", "mv-note") + rows)
    note = "A bar marks each cut, with its byte. ↵ is the end of a line."
    if cut_short:
        note += " Only the start of the input is shown."
    return Picture("The bytes and the cuts", note, "".join(parts))


def _byte_rows(data: bytes, splits: Sequence[Split], named: bool) -> tuple[str, int]:
    """The HTML for the first lines of one file, and how many of its bytes that shows."""
    readers = [(o, split.task) for split in splits for o in split.offsets[: _SHOWN_LINES + 1]]
    ends = [offset for offset, _ in readers[1:]] + [len(data)]
    cuts, rows, at = [split.start for split in reversed(splits[1:])], [], 0
    for (offset, task), end in zip(readers[:_SHOWN_LINES], ends):
        if offset >= _SHOWN_BYTES:
            break
        pieces, at = [], offset
        for character in data[offset : min(end, _SHOWN_BYTES)].decode(errors="ignore"):
            at += len(character.encode())
            while cuts and cuts[-1] < at:  # a cut inside a character is drawn before it
                pieces.append(tag("b", cuts.pop(), "cut"))
            pieces.append(escape(clip(character)))
        reader = tag("span", f"Map {task} reads" if named else f"byte {offset}", "reader")
        rows.append(f"<div>{reader}<code>{''.join(pieces)}</code></div>")
    return f'<div class="mv-bytes">{"".join(rows)}</div>' if rows else "", at
