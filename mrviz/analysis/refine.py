"""Replaces a general cause from diagnosis.py with a specific one, if further runs confirm it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise
from operator import itemgetter

from mrviz.analysis import scripts
from mrviz.analysis.answers import same_answer
from mrviz.analysis.faults import Cause, Fault
from mrviz.analysis.runs import Runs
from mrviz.analysis.shrink import Lines
from mrviz.analysis.single_run import first_field, line_of
from mrviz.model.failure import short
from mrviz.model.trace import Trace, mapped_pairs, rounds_of

_MOST_FILES, _FIRST_LINES = 10, 12  # how much of the input is searched for a title
_MOST_TITLE_LINES = 3
_MOST_GROUPS = 3  # how many groups are each tried as a reducer's last
_FIELD_END = re.compile(r"[ ,;:|/\\]")


def refined(fault: Fault, lines: Lines, unshrunk: tuple[Trace, Trace], runs: Runs) -> Fault:
    """The fault with a more specific cause, if one is found.

    `fault` is on the smallest input. It was first seen on `lines`, in the two `unshrunk` runs.
    """
    if fault.kind == "mapper-state":
        # The mapper may filter out all the first rows, so also try the rows of the example.
        example = [(split.file, line) for split in fault.plain.splits for line in split.lines]
        title = [line for line in runs.whole if line[0] == fault.plain.splits[0].file][:1]
        tried = (_skipped_title(one, runs) for one in (runs.whole, lines, title + example))
        return next(filter(None, tried), fault)
    if not fault.plain.streams:
        carried = _carried_over(fault.plain, fault.other) if fault.kind == "reducer-state" else None
        return replace(fault, cause=carried or fault.cause)
    if fault.kind == "reducer-state" and not fault.plain.rounds and _has_no_tab(*unshrunk, runs):
        return replace(fault, cause=Cause("no-tab", {"key": short(fault.plain.pairs.keys[0])}))
    cause = None
    if fault.kind == "reducer-state":
        cause = scripts.in_any_round(_state_in_a_script)(fault.plain, runs)
    elif fault.kind == "combiner" and fault.other.combiner == "combiner":
        cause = scripts.in_any_round(_lost_in_a_combiner)(fault.plain, runs)
    return replace(fault, cause=cause or fault.cause)


def _state_in_a_script(plain: Trace, runs: Runs) -> Cause | None:
    # A lost last key can go unseen, if the script would print nothing for that key anyway.
    indexes = range(min(_MOST_GROUPS, sum(map(len, plain.reduced))))
    lost = (scripts.last_key(plain, runs, group_index=index) for index in indexes)
    return next(filter(None, lost), None) or scripts.carried_over(plain, runs)


def _lost_in_a_combiner(plain: Trace, runs: Runs) -> Cause | None:
    return scripts.last_key(plain, runs, "combiner") if "combiner" in plain.defined else None


def _carried_over(plain: Trace, other: Trace) -> Cause | None:
    """Detect a reducer call that writes something else when other calls came before it."""
    for ours, theirs in zip(rounds_of(plain), rounds_of(other)):
        if any(calls.cleanup for calls in ours.reduced):
            return None  # the job collects its keys on purpose, as for a top three
        elsewhere = {
            _as_text(theirs, call.inputs): call.outputs for task in theirs.reduced for call in task
        }
        for before, call in (pair for task in ours.reduced for pair in pairwise(task)):
            written = elsewhere.get(_as_text(ours, call.inputs))
            earlier_key, key = ours.pairs.keys_of([before.inputs[0], call.inputs[0]])
            # Keys with one first field may be meant to meet, which is the partitioner's task.
            if written is None or first_field(earlier_key) == first_field(key):
                continue
            differs = _as_text(theirs, written) != _as_text(ours, call.outputs)
            if differs and len(written) <= len(call.outputs):
                return Cause("carried-over", {"key": short(key)}, line_of(ours, "reducer"))
    return None


def _as_text(trace: Trace, pairs: Sequence[int]) -> str:
    """The pairs as text, so that those of two runs can be compared."""
    return repr((trace.pairs.keys_of(pairs), trace.pairs.values_of(pairs)))


def _skipped_title(lines: Lines, runs: Runs) -> Fault | None:
    """Detect a mapper that skips the first lines of every split, taking them for a title."""
    by_file = islice(groupby(lines, itemgetter(0)), _MOST_FILES)
    files = [list(islice(rows, _FIRST_LINES)) for _, rows in by_file]
    starts = [line for file in files for line in file]
    plain, line_by_line = runs.plain(starts), runs.changed(starts, {"split_lines": 1})
    if plain.failure or same_answer(plain, line_by_line):
        return None
    # With one line in each split, every line is skipped, so its text must not matter.
    titles = [file[0] for file in files for _ in file]
    if not (
        line_by_line.failure or same_answer(line_by_line, runs.changed(titles, {"split_lines": 1}))
    ):
        return None
    # The answer must also be right if each split starts with its file's title. The rows are
    # taken twice, so that even the shortest file makes several splits.
    for size in range(1, _MOST_TITLE_LINES + 1):
        parts = [(file[:size], file[size:] * 2) for file in files]
        once = runs.plain([line for title, rows in parts for line in (*title, *rows)])
        titled = [line for title, rows in parts for row in rows for line in (*title, row)]
        if titled and same_answer(once, runs.changed(titled, {"split_lines": size + 1})):
            examples = (_title_and_row(title, row, runs) for title, rows in parts for row in rows)
            return next(filter(None, examples), None)
    return None


def _title_and_row(title: Lines, row: tuple[str, str], runs: Runs) -> Fault | None:
    """The fault on an input of just the title and one row, if it shows there."""
    plain = runs.plain([*title, row])
    other = runs.changed([*title, row], {"split_lines": len(title)})
    if plain.failure or same_answer(plain, other):
        return None
    return Fault(Cause("skipped-title", {"row": short(row[1])}), plain, other)


def _has_no_tab(plain: Trace, other: Trace, runs: Runs) -> bool:
    """Whether the fault comes from a mapper that prints no tab.

    It does if the answer is right once all lines with the same first field go to one reducer.
    """
    pairs = range(mapped_pairs(plain))
    keys = dict.fromkeys(map(str, plain.pairs.keys_of(pairs)))
    if any(plain.pairs.values_of(pairs)) or any("\t" in key for key in keys):
        return False
    first_fields = {key: _FIELD_END.split(key.strip(), maxsplit=1)[0] for key in keys}
    numbers = {field: n for n, field in enumerate(dict.fromkeys(first_fields.values()))}
    if len(numbers) == len(keys):
        return False
    if len(numbers) == 1:  # one reducer would get every line, which hides other faults too
        return scripts.keeps_first_words_apart(plain, runs)
    settings = other.scenario.settings
    assign = tuple((key, numbers[field] % settings.reducers) for key, field in first_fields.items())
    by_hand = replace(settings, partitioner="manual", assign=assign)
    return same_answer(plain, runs.run(replace(other.scenario, settings=by_hand)))
