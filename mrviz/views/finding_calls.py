"""Finds the call behind a line of output, a key, a failure or a print, for a page to lead to.

Each call is given by its name, which is the value of the action `lines`. It is "" if there is none.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from mrviz.analysis.calls import batch_of, failed_call, read_and_written, writer_of
from mrviz.engine.mrjob import protocols
from mrviz.engine.writables import as_text
from mrviz.engine.write import output_line, separator_of
from mrviz.model.call_id import ROLES, CallId
from mrviz.model.trace import Calls, Trace, round_of, rounds_of, writers
from mrviz.views.words import clip, is_in_quotes, show

_MOST_PRINTED_LINES = 200
_UNREADABLE = (ValueError, TypeError, SyntaxError, RecursionError)


class PrintedBy(NamedTuple):
    call: str  # empty for what was printed outside any call
    title: str
    lines: list[str]


def call_that_wrote(trace: Trace, line: str) -> str:
    return calls_that_wrote(trace, (line,)).get(line, "")


def calls_that_wrote(trace: Trace, lines: Iterable[str]) -> dict[str, str]:
    """The first call that wrote each of these lines of `output_lines` or `comparable_lines`."""
    last, wanted, found = rounds_of(trace)[-1], set(lines), dict[str, str]()
    for pair in (pair for _, calls in writers(last).values() for pair in calls.outputs):
        if not wanted:
            break
        for line in wanted.intersection(_lines_of(last, pair)):
            found[line] = str(writer_of(last, pair) or "")
            wanted.remove(line)
    return found


def _lines_of(trace: Trace, pair: int) -> Iterator[str]:
    """A pair's lines in its part file. For an mrjob class, they also come without quotes."""
    with suppress(*_UNREADABLE):
        text = output_line(trace.pairs.keys[pair], trace.pairs.values[pair], separator_of(trace))
        yield from text.split("\n")[:-1]
        if trace.round and (protocol := protocols.WITH_TYPES.get(trace.round.protocol)):
            yield from output_line(*protocol().read(text[:-1].encode())).split("\n")[:-1]


def call_for_key(trace: Trace, key: str) -> str:
    """The reducer's call in the last round that was given this key, written as text."""
    last = rounds_of(trace)[-1]
    for task, calls in enumerate(last.reduced):
        for n, call in enumerate(calls):
            with suppress(*_UNREADABLE):
                text = as_text(last.pairs.keys[call.inputs[0]])
                if text == key or (last.is_mrjob and is_in_quotes(key, clip(text))):
                    return str(CallId(last.index, "reduce", task, 0, n))
    return ""


def call_that_failed(trace: Trace) -> str:
    return str(failed_call(rounds_of(trace)[-1]) or "")


def prints_by_call(trace: Trace) -> list[PrintedBy]:
    """The first lines that the job printed, in order, each under the call that printed it."""
    found, room = list[PrintedBy](), _MOST_PRINTED_LINES
    for text, call in trace.prints:
        if room <= 0:
            break
        own, lines = round_of(trace, call and call.round), text.splitlines()[:room]
        if call and (calls := batch_of(own, call)) is not None:
            title = call_title(own, call, calls)
            title = f"Round {call.round + 1}, {title}" if len(trace.rounds) > 1 else title
            found.append(PrintedBy(str(call), title, lines))
        else:
            found.append(PrintedBy("", "Outside any call", lines))
        room -= len(lines)
    return found


def call_title(trace: Trace, call: CallId, calls: Calls) -> str:
    """Name a call by its task and what it reads, as in “Reducer 0, key rain”."""
    who = f"Reducer {call.task}"
    if call.step != "reduce":
        who = f"Map {trace.splits[call.task].task}"
        who += "'s combiner" if ROLES[call.step] == "combiner" else ""
    if isinstance(call.call, str):
        return who if trace.streams else f"{who}, {call.call}"
    if not (read := read_and_written(calls, call).inputs):
        return who
    if call.step != "map":
        return f"{who}, key {show(trace, trace.pairs.keys[read[0]], 30)}"
    if source := trace.splits[call.task].source:
        return f"{who}, key {show(trace, source.table.keys[source.pairs[read[0]]], 30)}"
    return f"{who}, line “{clip(trace.splits[call.task].lines[read[0]], 30)}”"
