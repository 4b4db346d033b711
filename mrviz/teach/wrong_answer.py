"""Says how a job's output differs from the right answer."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from math import inf
from typing import Literal, NamedTuple

from mrviz.model.trace import Trace
from mrviz.teach.right_answer import NUMBER, RightAnswer, part_files
from mrviz.views.words import clip, listed

_FAULTS = "wrong", "missing", "extra"
_POINT_ZERO = re.compile(r"(?<=\d)\.0(?![\w.])")
_MOST_KEYS_NAMED = 3


class ComparedLine(NamedTuple):
    """A line of the right answer beside the job's line for the same key. Either may be absent."""

    outcome: Literal["right", "wrong", "missing", "extra"]
    right: str | None
    written: str | None

    @property
    def line(self) -> str:
        return self.right or self.written or ""

    @property
    def key(self) -> str:
        return key_of(self.line)


def difference(trace: Trace, wanted: RightAnswer) -> str:
    """Describe how the job's answer is wrong. Return "" if it is right."""
    written = wanted.lines_of(trace)
    # mrjob hashes a key with its quotes, so no job of another form could match its part files.
    hashes_differ = wanted.is_dealt_by_hash and trace.is_mrjob != wanted.is_of_mrjob
    misplaced = _wrong_order_in_a_part if hashes_differ else _wrong_position
    return _wrong_lines(written, wanted) or misplaced(written, part_files(trace), wanted)


def compare_by_key(written: list[str], wanted: RightAnswer) -> list[ComparedLine]:
    """Put each line of the right answer beside the job's line with the same key.

    The rows are sorted by key. If the order counts, they keep that of the right answer.
    """
    missing, extra = map(Counter, wanted.differences(written))
    sound, unsound = _by_key((Counter(written) - extra).elements()), _by_key(extra.elements())
    rows = []
    for line in wanted.lines:
        key = _plain_key(line)
        if not missing[line]:
            # The job may have spelt or rounded a right line in its own way.
            rows.append(ComparedLine("right", line, sound[key].popleft() if sound[key] else line))
            continue
        missing[line] -= 1
        # If the values are the same, it is the key that is wrong, as the text 2.0 is for 2.
        if unsound[key] and value_of(unsound[key][0]) != value_of(line):
            rows.append(ComparedLine("wrong", line, unsound[key].popleft()))
        else:
            rows.append(ComparedLine("missing", line, None))
    rows += [ComparedLine("extra", None, line) for left in unsound.values() for line in left]
    return rows if wanted.exact else sorted(rows, key=lambda row: key_order(row.line))


def key_of(line: str) -> str:
    return line.partition("\t")[0]


def value_of(line: str) -> str:
    return line.partition("\t")[2]


def key_order(line: str) -> tuple[float, str]:
    """Return what to sort lines by: their keys, with numbers first and in order of size."""
    key = key_of(line)
    return float(key) if NUMBER.fullmatch(key) else inf, key


def _plain_key(line: str) -> str:
    """Return a line's key, with 2.0 written as 2."""
    return _POINT_ZERO.sub("", key_of(line))


def _by_key(lines: Iterable[str]) -> defaultdict[str, deque[str]]:
    found = defaultdict[str, deque[str]](deque)
    for line in lines:
        found[_plain_key(line)].append(line)
    return found


def _wrong_lines(written: list[str], wanted: RightAnswer) -> str:
    """Say which keys have a wrong value, which are missing, and which should not be there."""
    rows = compare_by_key(written, wanted)
    wrong, missing, extra = ([row for row in rows if row.outcome == one] for one in _FAULTS)
    if missing and not written:
        return "The job wrote nothing."
    if extra and sorted(_spaced(r.line) for r in extra) == sorted(_spaced(r.line) for r in missing):
        return f"The job wrote {_quoted(extra[0].line)}, but a tab must separate key and value."
    said = _repeated_key(written, wanted) + _wrong_values(wrong)
    # A key may have several lines, so a line can be missing or extra though its key is not.
    written_keys, right_keys = set(map(key_of, written)), set(map(key_of, wanted.lines))
    if keys := [row.key for row in missing if row.key not in written_keys]:
        said.append(f"{_the_keys(keys, 'is', 'are')} missing.")
    if row := next((row for row in missing if row.key in written_keys), None):
        said.append(f"The key {_quoted(row.key)} needs another line{_with_value(row.line)}.")
    if keys := [row.key for row in extra if row.key not in right_keys]:
        said.append(f"{_the_keys(keys, 'is', 'are')} not in the right answer.")
    row = next((row for row in extra if row.key in right_keys), None)
    if row and not _repeated_key(written, wanted):
        said.append(f"The key {_quoted(row.key)} has a line too many{_with_value(row.line)}.")
    return " ".join(said)


def _repeated_key(written: list[str], wanted: RightAnswer) -> list[str]:
    """Name the key with the most lines, of those that should have one and have three or more."""
    right = Counter(map(key_of, wanted.lines))
    counts = Counter(key for key in map(key_of, written) if right[key] == 1).most_common(1)
    return [
        f"The key {_quoted(key)} has {n:,} lines, and should have 1." for key, n in counts if n > 2
    ]


def _wrong_values(rows: list[ComparedLine]) -> list[str]:
    if not rows:
        return []
    first = rows[0]
    got, right = value_of(first.written or ""), value_of(first.right or "")
    has = f"the value {_quoted(got)}" if got else "no value"
    said = [
        f"The key {_quoted(first.key)} has {has}, and should have "
        f"{_quoted(right) if right else 'none'}."
    ]
    if others := [row.key for row in rows if row.key != first.key]:
        said.append(f"{_the_keys(others, 'has a wrong value', 'have wrong values')} too.")
    return said


def _the_keys(keys: list[str], of_one: str, of_several: str) -> str:
    """Start a sentence about some keys, with the verb that suits their number."""
    names = list(map(_quoted, dict.fromkeys(keys)))
    if len(names) == 1:
        return f"The key {names[0]} {of_one}"
    return f"The keys {listed(names, _MOST_KEYS_NAMED)} {of_several}"


def _with_value(line: str) -> str:
    return f", with the value {_quoted(value_of(line))}" if value_of(line) else ""


def _wrong_position(written: list[str], files: tuple[int, ...], wanted: RightAnswer) -> str:
    """Describe a right line that is in the wrong order or part file, if that counts."""
    if wanted.exact and (n := wanted.first_out_of_order(written)) is not None:
        return (
            f"The lines are right, but their order is not. Line {n + 1:,} is "
            f"{_quoted(written[n])}, and it should be {_quoted(wanted.lines[n])}."
        )
    for line, ours, right in zip(written, files, wanted.part_files):
        if wanted.exact == "parts" and ours != right:
            return f"The job wrote {_quoted(line)} to part file {ours}, and it belongs in {right}."
    return ""


def _wrong_order_in_a_part(written: list[str], files: tuple[int, ...], wanted: RightAnswer) -> str:
    """Describe two lines that share a part file in both answers, and are in the wrong order."""
    times = Counter(wanted.lines)
    indexes = {line: n for n, line in enumerate(wanted.lines) if wanted.exact and times[line] == 1}
    latest: dict[tuple[int, int], str] = {}
    for line, ours in zip(written, files):
        if line in indexes:
            both = ours, wanted.part_files[indexes[line]]
            if indexes[before := latest.get(both, line)] > indexes[line]:
                return f"The lines are right, but {_quoted(line)} belongs before {_quoted(before)}."
            latest[both] = line
    return ""


def _spaced(line: str) -> str:
    return line.removesuffix("\t").replace("\t", " ")


def _quoted(line: str) -> str:
    return f"“{clip(_spaced(line), 60)}”"
