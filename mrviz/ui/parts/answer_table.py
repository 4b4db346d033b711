"""An exercise's right answer beside a job's output, key by key."""

from html import escape
from typing import NamedTuple

from mrviz.analysis.answers import comparable_lines
from mrviz.model.trace import Trace
from mrviz.teach.right_answer import RightAnswer
from mrviz.teach.wrong_answer import ComparedLine, compare_by_key, difference, key_order, value_of
from mrviz.ui.parts.controls import button, element
from mrviz.views.finding_calls import call_for_key, calls_that_wrote
from mrviz.views.markup import tag
from mrviz.views.words import clip, plural

_MOST_ROWS = 8


class Comparison(NamedTuple):
    table: str  # HTML
    fault: str  # in words. It is "" if the answer is right, or if there is no right answer
    to_the_call: str  # a button for the first wrong line, as HTML


def right_answer_table(wanted: RightAnswer) -> str:
    """The right answer alone, for a job that has not run to its end."""
    return _lines_table(
        wanted.lines if wanted.exact else sorted(wanted.lines, key=key_order), "Value"
    )


def compare(trace: Trace, wanted: RightAnswer | None) -> Comparison:
    """Compare a finished run with the right answer. A wrong line leads to the call behind it."""
    if wanted is None:
        return Comparison(_lines_table(comparable_lines(trace), "Your job wrote"), "", "")
    rows = compare_by_key(wanted.lines_of(trace), wanted)
    faults = [row for row in rows if row.outcome != "right"]
    shown = rows
    if len(rows) > _MOST_ROWS:
        shown = [*faults, *(row for row in rows if row.outcome == "right")][:_MOST_ROWS]
    calls = _calls(trace, faults[:_MOST_ROWS])
    table = _table(
        ["Key", "Right value", "Your job wrote", ""],
        [_compared_row(row, calls.get(row, "")) for row in shown],
        len(rows),
    )
    buttons = (
        button(f"See the call for the key “{clip(row.key, 20)}”", "lines", call, "mv-small")
        for row, call in calls.items()
        if call
    )
    return Comparison(table, difference(trace, wanted), next(buttons, ""))


def _calls(trace: Trace, rows: list[ComparedLine]) -> dict[ComparedLine, str]:
    """Name the call that wrote each line. For a missing line, name the call that got its key."""
    writers = calls_that_wrote(trace, [row.written for row in rows if row.written is not None])
    return {row: writers.get(row.written or "") or call_for_key(trace, row.key) for row in rows}


def _compared_row(row: ComparedLine, call: str) -> str:
    right, written = (value_of(line or "") for line in (row.right, row.written))
    way = button("See the call", "lines", call, "mv-quiet") if call else ""
    outcome = element("td", tag("span", row.outcome), way)
    return element("tr", _cells(row.key, right, written), outcome, css=row.outcome)


def _lines_table(lines: list[str], title: str) -> str:
    rows = [element("tr", _cells(*line.partition("\t")[::2])) for line in lines[:_MOST_ROWS]]
    return _table(["Key", title], rows, len(lines))


def _cells(key: str, *values: str) -> str:
    head = element("th", escape(clip(key, 200)), scope="row")
    return head + "".join(tag("td", clip(value.replace("\t", "  "), 200)) for value in values)


def _table(titles: list[str], rows: list[str], total: int) -> str:
    head = element("tr", *(element("th", title, scope="col") for title in titles))
    if total > len(rows) or not total:
        more = f"and {plural(total - len(rows), 'more line')}" if total else "no lines"
        rows = [*rows, element("tr", element("td", more, colspan=len(titles)), css="more")]
    return element("table", element("thead", head), element("tbody", *rows), css="mv-compared")
