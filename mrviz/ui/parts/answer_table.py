"""An exercise's right answer beside a job's output, key by key."""

from html import escape
from typing import NamedTuple

from mrviz.analysis.answers import comparable_lines
from mrviz.model.call_id import CallId
from mrviz.model.trace import Trace, rounds_of
from mrviz.teach.right_answer import RightAnswer
from mrviz.teach.wrong_answer import ComparedLine, compare_by_key, difference, key_order, value_of
from mrviz.ui.parts.controls import button, element
from mrviz.views.finding_calls import call_for_key, calls_that_wrote
from mrviz.views.markup import tag
from mrviz.views.words import clip, plural

_MOST_ROWS = 8
_OUTCOMES = "wrong", "missing", "extra", "right"  # in the order in which they get the rows


class Comparison(NamedTuple):
    table: str  # HTML
    fault: str  # in words. It is "" if the answer is right, or if there is no right answer
    to_the_call: str  # buttons for the first wrong line and for the mapper, as HTML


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
    # One extra line stands for all those of its key, so that they cannot hide the right ones.
    first_extra = {row.key: row for row in reversed(rows) if row.outcome == "extra"}
    shown = [row for row in rows if row.outcome != "extra" or row is first_extra[row.key]]
    by_weight = sorted(shown, key=lambda row: _OUTCOMES.index(row.outcome))[:_MOST_ROWS]
    calls = _calls(trace, [row for row in by_weight if row.outcome != "right"])
    shown = shown if len(shown) <= _MOST_ROWS else by_weight
    table = _table(
        ["Key", "Right value", "Your job wrote", ""],
        [_compared_row(row, calls.get(row, "")) for row in shown],
        len(rows),
    )
    buttons = [
        button(f"See the call for the key “{clip(row.key, 20)}”", "lines", call, "mv-small")
        for row, call in calls.items()
        if call
    ][:1]
    fault, last = difference(trace, wanted), rounds_of(trace)[-1]
    # A reducer that is right writes a wrong line if the mapper gave it the wrong pairs.
    if calls and any(map(len, last.mapped)) and not (trace.streams or trace.is_mrjob):
        task = next(n for n, made in enumerate(last.mapped) if len(made))
        buttons.append(
            button("See the mapper", "lines", CallId(last.index, "map", task), "mv-small")
        )
        lost = [row.key for row, call in calls.items() if row.outcome == "missing" and not call]
        if lost and any(last.reduce_inputs) and not last.comparators.group:
            fault += f" No pair with the key “{clip(lost[0], 60)}” reached the reducer."
    return Comparison(table, fault, "".join(buttons))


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
