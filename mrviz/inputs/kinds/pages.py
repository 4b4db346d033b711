"""A table of web pages as `url word word ...` lines."""

import re
from contextlib import suppress

from mrviz.helpers import host, tokens
from mrviz.inputs.choosing import Chooser
from mrviz.inputs.columns import Columns, Role, Unusable
from mrviz.inputs.grid import SPACES, Grid, Row, read_csv, separator_of
from mrviz.inputs.header import ROWS_TRIED
from mrviz.inputs.kind import Kind, LineMaker
from mrviz.model.limits import Refusal

_URL_TITLE = r"(urls?|uri|links?|href|address|adresse)"
_WORDS_TITLE = r"(words?|text|content|body|keywords?|terms?|tokens?|worter)"


def _is_url(cell: str) -> bool:
    domain = host(cell[:2000])
    return bool(re.fullmatch(r"[\w.@%~-]+", domain)) and ("://" in cell or "." in domain.strip("."))


_URL = Role(
    "url", [_URL_TITLE, rf"(.* )?{_URL_TITLE}( .*)?", r"page|site|website|domain|host"], _is_url
)
_WORDS = Role(
    "words",
    [_WORDS_TITLE, rf"(?!.*count)(.* )?{_WORDS_TITLE}( .*)?"],
    lambda cell: not _is_url(cell),
)


class Pages(Kind):
    roles = (_URL, _WORDS)
    needs = "Each row needs a URL and its words."

    def cut(self, text: str, chooser: Chooser) -> Grid:
        # The job's own lines are no table: a comma there is part of a word.
        rows = list(map(tokens, text.split("\n")))
        own = sum(1 for row in rows if row and _is_url(row[0]) and not set(row[0]) & set(',;|"'))
        if own and own * 2 >= sum(map(bool, rows)) and not self._has_header(text, chooser):
            return [_url_and_words(row) if row else () for row in rows]
        return super().cut(text, chooser)

    def _has_header(self, text: str, chooser: Chooser) -> bool:
        start = "\n".join(text.split("\n", ROWS_TRIED)[:ROWS_TRIED])
        with suppress(Refusal):
            if (separator := separator_of(start, chooser)) != SPACES:
                rows = (r for r in read_csv("", start, separator) if not any(map(_is_url, r)))
                return any(all(role.named(row) for role in self.roles) for row in rows)
        return False

    def fits(self, columns: Columns) -> bool:
        return all(map(columns.candidates, self.roles))

    def line_maker(self, columns: Columns) -> LineMaker:
        columns.chooser.offered |= dict.fromkeys([_URL.option, _WORDS.option], columns.singles)
        url_of = columns.getter(columns.pick(_URL, columns.candidates(_URL)))
        found = columns.candidates(_WORDS)
        # A spreadsheet may have put each word of the job's own lines in a cell of its own.
        is_spread = (
            not columns.titles
            and found == columns.singles[1:]
            and all(cell.isalpha() for name in found for cell in columns.sample(name))
        )
        name = columns.pick(_WORDS, found[:1] if is_spread else found)
        text_of, (index,) = columns.getter(name), columns.sources[name]
        runs_on = index == columns.width - 1 or (
            is_spread and _WORDS.option not in columns.chooser.given
        )

        def line(row: Row) -> str:
            url, text = url_of(row), text_of(row)
            if runs_on and len(row) > index + 1 and columns.is_aligned(row):
                text = " ".join(row[index:])  # the words hold the separator
            else:
                columns.check_width(row, allows_remark=True)
            if not _is_url(url):
                raise Unusable("its URL is not one" if url else "it has no URL")
            if not (words := tokens(text)):
                raise Unusable("it has no words")
            return " ".join(["%20".join(tokens(url)), *words])

        return line

    def as_read(self, line: str) -> object:
        return tokens(line) if len(tokens(line)) > 1 else None


def _url_and_words(row: list[str]) -> Row:
    return (row[0], " ".join(row[1:])) if _is_url(row[0]) else (" ".join(row),)
