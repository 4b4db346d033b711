"""Describes single calls of the job's functions, for the figure's "One call at a time"."""

from collections.abc import Sequence
from typing import Any

from mrviz.analysis.calls import batch_of, read_and_written
from mrviz.engine.side import side_of
from mrviz.model.call_id import CallId, Hook
from mrviz.model.trace import Call, Trace
from mrviz.views import markup, scripts
from mrviz.views.code import snippet
from mrviz.views.figure.lines import RecordIndex
from mrviz.views.figure.scene_types import CallText, Code
from mrviz.views.words import clip, listed, plural, show, show_pair

_MOST_LISTED = 12


def map_call(trace: Trace, n: int, record: int) -> CallText:
    """Describe the mapper's call for one record of split `n`."""
    split, written = trace.splits[n], trace.mapped[n][record].outputs
    if split.source and not trace.streams:
        _, table, pairs = split.source
        key, value = (show(trace, one[pairs[record]], 160) for one in (table.keys, table.values))
        return {
            "caption": f"Map {split.task} calls the mapper with the key {clip(key, 60)} and its "
            f"value. It writes {plural(len(written), 'pair')}.",
            "given": [("key", [key]), ("value", [value])],
            "wrote": _pairs(trace, written),
        }
    offset, line = split.offsets[record], clip(split.lines[record], 160)
    if trace.streams:
        caption = scripts.reading(f"Map {split.task}", "one line", len(written), "for it")
        return {"caption": caption, "given": [("line", [line])], "wrote": _pairs(trace, written)}
    if trace.is_mrjob:  # it is given no offset
        caption = f"Map {split.task} calls the mapper with one line."
        caption += f" It writes {plural(len(written), 'pair')}."
        return {"caption": caption, "given": [("line", [line])], "wrote": _pairs(trace, written)}
    return {
        "caption": f"Map {split.task} calls the mapper with the line at byte {offset:,}. "
        f"It writes {plural(len(written), 'pair')}.",
        "given": [("offset", [str(offset)]), ("line", [line])],
        "wrote": _pairs(trace, written),
    }


def group_call(trace: Trace, who: str, role: str, call: Call) -> CallText:
    """Describe a call of the combiner or the reducer. `who` names its task."""
    given, written = call
    pairs = [_as_received(trace, pair) for pair in given[:_MOST_LISTED]]
    key, values = show(trace, pairs[0][0], 60), [show(trace, value, 40) for _, value in pairs]
    wrote = _pairs(trace, written)
    result = listed([clip(text, 50) for text in wrote]) if 0 < len(written) < 3 else ""
    caption = (
        f"{who} calls the {role} with the key {key} and {plural(len(given), 'value')}. "
        f"It writes {result or plural(len(written), 'pair')}."
    )
    if trace.streams and role in trace.defined:
        lines = f"{plural(len(given), 'line')} with the key {key}"
        caption = scripts.reading(who, lines, len(written), "with that key")
    return {
        "caption": caption,
        "given": [("key", [key]), ("values", _with_rest(values, len(given)))],
        "wrote": wrote,
    }


def _as_received(trace: Trace, pair: int) -> tuple[Any, Any]:
    """A pair as the job's function gets it. mrjob takes a sorted value out of the key again."""
    key, value = trace.pairs.keys[pair], trace.pairs.values[pair]
    if trace.is_mrjob and "\t" in str(key):
        key, _, moved = str(key).partition("\t")
        return key, f"{moved}\t{value}" if value else moved
    return key, value


def hook_call(trace: Trace, who: str, role: str, hook: Hook, written: range) -> CallText:
    """Describe the setup or the cleanup of the mapper or the reducer."""
    if trace.streams:
        caption = scripts.apart(who, hook, len(written))
        return {"caption": caption, "given": [], "wrote": _pairs(trace, written)}
    when = {"setup": "before anything else", "cleanup": "after all its other calls"}[hook]
    side = [clip(name, 40) for name in side_of(trace)] if hook == "setup" else []
    return {
        "caption": f"{who} calls the {hook} once, {when}. "
        f"It writes {plural(len(written), 'pair')}.",
        "given": [("side", side[:_MOST_LISTED])] if side else [],
        "wrote": _pairs(trace, written),
        "code": code_of(trace, f"{role}_{hook}"),
    }


def printed_lines(trace: Trace) -> dict[CallId, list[str]]:
    """The first lines that each call printed."""
    lines: dict[CallId, list[str]] = {}
    for text, call in trace.prints:
        if call:
            lines.setdefault(call, []).extend(text.splitlines())
    return {
        call: _with_rest([clip(line, 160) for line in own[:_MOST_LISTED]], len(own))
        for call, own in lines.items()
    }


def read_or_written_by(trace: Trace, call: CallId | None) -> tuple[RecordIndex | None, list[int]]:
    """The input line that a call reads, if any, and the first pairs that it reads and writes."""
    if call is None or (calls := batch_of(trace, call)) is None:
        return None, []
    read, written = read_and_written(calls, call)
    if call.step == "map":
        return (call.task, read[0]) if read else None, list(written[:_MOST_LISTED])
    return None, [*read[:_MOST_LISTED], *written[:_MOST_LISTED]]


def code_of(trace: Trace, role: str) -> Code:
    found = snippet(trace, role)
    return {"title": found.title, "note": found.note, "lines": markup.highlight(found.text)}


def _pairs(trace: Trace, pairs: Sequence[int]) -> list[str]:
    return _with_rest([show_pair(trace, pair) for pair in pairs[:_MOST_LISTED]], len(pairs))


def _with_rest(texts: list[str], total: int) -> list[str]:
    return [*texts, f"and {total - len(texts):,} more"] if total > len(texts) else texts
