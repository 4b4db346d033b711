"""One page of a stage: its sentence, one page of each table, and its charts and code.

Unlike a StageContent, a page holds finished HTML, so it can be pickled and cached.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from mrviz.model.trace import Trace
from mrviz.views import markup
from mrviz.views.charts import Chart
from mrviz.views.code import Snippet
from mrviz.views.stages import stage_content
from mrviz.views.table import Table

PAGE_ROWS = 20
_MOST_IN_A_CELL = 24
_WITHOUT_KEYS = ("splits", "counters", "fields", "rounds", "cost")  # a search does not filter these


@dataclass(frozen=True)
class TablePage:
    name: str
    title: str
    note: str
    html: str
    number: int  # from 1
    pages: int


@dataclass(frozen=True)
class StagePage:
    sentence: str
    main: Sequence[TablePage | markup.Picture]
    side: Sequence[Chart | Snippet]


def stage_page(
    trace: Trace,
    stage: str,
    find: str = "",
    pages: tuple[tuple[str, int], ...] = (),
    round: int | None = None,
) -> StagePage:
    """Build a stage's page, with only the rows that hold the key `find`, if that is given.

    `pages` pairs a table's name with the number of its page to show. Other tables show their first.
    """
    content = stage_content(trace, stage, round)
    main = [
        table_page(block, find, dict(pages).get(block.name, 1))
        if isinstance(block, Table)
        else block
        for block in content.main
    ]
    return StagePage(content.sentence, main, content.side)


def table_page(table: Table, find: str, page: int) -> TablePage:
    """Build one page of a table. A page number past the end gives the last page."""
    searched = find and table.name not in _WITHOUT_KEYS
    rows = table.find(find) if searched else range(len(table))
    pages = max(1, -(-len(rows) // PAGE_ROWS))
    number = min(page, pages)
    first = (number - 1) * PAGE_ROWS
    shown, note = rows[first : first + PAGE_ROWS], table.note
    if searched:
        note += f" {len(rows):,} of {len(table):,} rows hold “{find}”."
    if pages > 1:
        note += f" Rows {first + 1:,} to {first + len(shown):,} of {len(rows):,}."
    html = markup.table(table.plain(shown, _MOST_IN_A_CELL)) if shown else ""
    return TablePage(table.name, table.title, note.strip(), html, number, pages)
