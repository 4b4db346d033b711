"""The right answer to one input of an exercise, and how a job's lines are compared with it.

What the solution wrote as text must be the same text. A whole number must have the same value, and
a decimal may be rounded. The order of the lines counts only if the exercise is `exact`.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, Literal, NamedTuple

from mrviz.analysis.answers import comparable_lines, comparable_pairs
from mrviz.engine.writables import as_text
from mrviz.model.trace import Trace, mapped_pairs, rounds_of

Kind = Literal["text", "whole", "decimal"]
Exact = Literal["order", "parts"]  # the order of the lines counts, or their part files too
# A number as a program prints it. There is none in 007, in v2 or in 10.0.0.1.
NUMBER = re.compile(r"(?<![\w.])(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d{1,3})?)(?!\.?\d)")
_DECIMAL = re.compile(r"\.|[eE][-+]")
_SQUARE = str.maketrans("()", "[]")
_USUAL_PLACES = 9


class RightLine(NamedTuple):
    text: str
    kinds: tuple[Kind, ...]  # how each NUMBER in the text is compared


class _Written(NamedTuple):
    values: list[float]  # of each NUMBER in the text
    text: str


@dataclass(frozen=True)
class RightAnswer:
    right_lines: tuple[RightLine, ...]
    places: int
    pairs: int  # that the solution's mappers wrote. A longer sum gathers more rounding error
    exact: Exact | None
    part_files: tuple[int, ...]  # the number of each line's part file
    is_of_mrjob: bool
    is_dealt_by_hash: bool  # whether a hash of the key chose among several part files
    ends_in_one_reducer: bool  # whether the solution asks for one reducer in its last round

    @staticmethod
    def of(trace: Trace, places: int | None, exact: Exact | None) -> "RightAnswer":
        """Read the answer from the solution's trace. `places` is None if the exercise has none."""
        lines, pairs, last = comparable_lines(trace), comparable_pairs(trace), rounds_of(trace)[-1]
        kinds = _kinds_by_spelling(lines) if pairs is None else _kinds_by_type(pairs, places)
        return RightAnswer(
            tuple(RightLine(one, tuple(islice(kinds, len(NUMBER.findall(one))))) for one in lines),
            _USUAL_PLACES if places is None else places,
            sum(map(mapped_pairs, rounds_of(trace))),
            exact,
            part_files(trace),
            is_of_mrjob=trace.is_mrjob,
            is_dealt_by_hash=last.partitioner in ("hash", "murmur") and len(last.reduced) > 1,
            ends_in_one_reducer=bool(last.round and last.round.reducers == 1),
        )

    @property
    def lines(self) -> list[str]:
        return [line.text for line in self.right_lines]

    def lines_of(self, trace: Trace) -> list[str]:
        """Return a job's lines, ready to be compared with these."""
        lines = comparable_lines(trace)
        if not (trace.is_mrjob or self.is_of_mrjob):
            return lines
        # JSON has no tuples, so a line may have either kind of brackets. It is given this answer's.
        own = {_words(line.translate(_SQUARE)): _words(line) for line in self.lines}
        for index, line in enumerate(lines):
            if words := own.get(_words(line.translate(_SQUARE))):
                pieces = NUMBER.split(_without_end_tab(line))
                pieces[::2] = words
                lines[index] = "".join(pieces)
        return lines

    def differences(self, written: Sequence[str]) -> tuple[list[str], list[str]]:
        """Return the right lines that a job did not write, and its lines that are wrong."""
        as_written = {_without_end_tab(line): line for line in written}
        spare, inexact = Counter(map(_without_end_tab, written)), []
        for line in self.right_lines:
            if spare[_without_end_tab(line.text)]:
                spare[_without_end_tab(line.text)] -= 1
            else:
                inexact.append(line)
        # Two lines can match only if they have the same words between their numbers.
        by_words = defaultdict(list)
        for one in sorted(_Written(_values(text), text) for text in spare.elements()):
            by_words[_words(one.text)].append(one)
        inexact.sort(key=lambda line: _values(line.text))
        missing = [one.text for one in inexact if not self._take(one, by_words[_words(one.text)])]
        return missing, [as_written[one.text] for left in by_words.values() for one in left]

    def first_out_of_order(self, written: Sequence[str]) -> int | None:
        """Find the index of the first line that is not the right answer's line at that index."""
        for index, (line, text) in enumerate(zip(self.right_lines, written)):
            is_same = _without_end_tab(text) == _without_end_tab(line.text)
            is_alike = _words(text) == _words(line.text)
            if not (is_same or (is_alike and self._take(line, [_Written(_values(text), text)]))):
                return index
        return None

    def _take(self, line: RightLine, candidates: list[_Written]) -> bool:
        """Remove the first candidate that matches the line. They are sorted by their numbers."""
        wanted = NUMBER.findall(line.text)
        for index in self._near(_values(line.text), candidates):
            if all(map(self._agree, line.kinds, wanted, NUMBER.findall(candidates[index].text))):
                del candidates[index]
                return True
        return False

    def _near(self, wanted: list[float], candidates: list[_Written]) -> Iterator[int]:
        """Yield the indexes of the candidates whose numbers are all near the wanted ones.

        It searches by one number after another, so that a long wrong answer takes no long search.
        """
        searches = [(0, 0, len(candidates))]  # which number, and in which range of candidates
        while searches:
            n, start, stop = searches.pop()
            if n == len(wanted):
                yield from range(start, stop)
                continue

            def nth(candidate: _Written, n: int = n) -> float:
                return candidate.values[n]

            reach = self._tolerance(wanted[n])
            start = bisect_left(candidates, wanted[n] - reach, start, stop, key=nth)
            if start < stop and (value := nth(candidates[start])) <= wanted[n] + reach:
                end = bisect_right(candidates, value, start, stop, key=nth)
                searches += [(n, end, stop), (n + 1, start, end)]

    def _agree(self, kind: Kind, wanted: str, got: str) -> bool:
        if kind == "whole":
            return Decimal(wanted) == Decimal(got)
        right, apart = float(wanted), abs(float(wanted) - float(got))
        if kind == "decimal":
            return apart <= self._tolerance(right)
        # A sum that was put into a text may be 0.3 or 0.30000000000000004, by the order of adding.
        are_floats = wanted == repr(right) and got == repr(float(got))
        return wanted == got or (are_floats and apart <= self._rounding_error(right))

    def _tolerance(self, right: float) -> float:
        return 0.5 * 10.0**-self.places + self._rounding_error(right)

    def _rounding_error(self, right: float) -> float:
        """Return how far two correct ways to compute a float may differ.

        A formula that subtracts may lose all but 12 digits. That allowance is capped, so that two
        timestamps still differ. A sum loses a few steps of its last digit, and a long sum more.
        """
        return max(min(abs(right) * 1e-12, 5e-6), math.ulp(right) * (2 + math.sqrt(self.pairs)))


def part_files(trace: Trace) -> tuple[int, ...]:
    """Return the number of the part file that each output line is in."""
    texts = enumerate(trace.outputs.values())
    return tuple(number for number, text in texts for _ in range(text.count("\n")))


def _without_end_tab(line: str) -> str:
    """Remove the tab that Hadoop Streaming adds to a line that has none."""
    return line.removesuffix("\t")


def _words(line: str) -> tuple[str, ...]:
    return tuple(NUMBER.split(_without_end_tab(line))[::2])


def _values(line: str) -> list[float]:
    return list(map(float, NUMBER.findall(line)))


def _kinds_by_type(pairs: Iterable[tuple[Any, Any]], places: int | None) -> Iterator[Kind]:
    """Yield the kind of each NUMBER in a job's output, from the type that the job wrote."""
    items = [item for pair in pairs for item in plain_items(pair)]
    # If the solution writes no float, `places` can only be meant for the decimals in its texts.
    rounds_texts = places is not None and not any(isinstance(item, float) for item in items)
    for item in items:
        for number in NUMBER.findall(as_text(item)):
            if isinstance(item, float) or (rounds_texts and _DECIMAL.search(number)):
                yield "decimal"
            else:
                yield "whole" if isinstance(item, int) else "text"


def plain_items(item: Any) -> Iterator[Any]:
    """Yield the texts and numbers in a key or a value, in the order that a part file has."""
    if isinstance(item, dict):
        item = sorted(item.items(), key=lambda p: (p[0] is None, isinstance(p[0], str), p[0]))
    if isinstance(item, tuple | list):
        for part in item:
            yield from plain_items(part)
    else:
        yield item


def _kinds_by_spelling(lines: Sequence[str]) -> Iterator[Kind]:
    """Yield the kind of each NUMBER in the output of scripts, which print only text."""
    for line in lines:
        for found in NUMBER.finditer(line):
            number, is_in_key = found[0], found.start() < _without_end_tab(line).find("\t")
            if number.removeprefix("-").isdigit():
                yield "whole"
            elif not _DECIMAL.search(number) or (is_in_key and number != repr(float(number))):
                yield "text"  # such as the code 4e12, or the version 1.10 as a key
            else:
                yield "decimal"
