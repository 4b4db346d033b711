"""Chooses the input lines that get a chip of their own."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from mrviz.model.trace import Trace
from mrviz.views.figure.folding import REST, Folding, Level

RecordIndex = tuple[int, int]  # the index of a split, and of a record in it
_MOST_LINES = 40


def shown_lines(
    trace: Trace, folding: Folding, lane: range, focus: RecordIndex | None = None
) -> list[RecordIndex]:
    """The lines of the splits in `lane`, in the order that they are drawn.

    The line that failed, the line `focus` and those with a key that was searched for come first.
    At least one line is shown for every chip of the map step, so that each chip's path can start
    at a line.
    """
    records = ((n, k) for n in lane for k in range(len(trace.splits[n].lines)))
    if folding.level is Level.KEYS and not trace.splits[lane[0]].source:
        records = ((n, k) for n, k in records if trace.splits[n].lines[k].strip())
    tasks = trace.mapped[lane.start : lane.stop]
    start, stop = (tasks[0].outputs.start, tasks[-1].outputs.stop) if tasks else (0, 0)
    tokens = folding.token_of[start:stop]

    def records_of(pairs: Iterable[int]) -> Iterator[RecordIndex]:
        return filter(None, map(trace.record_of, pairs))

    failed = trace.failure.record_index if trace.failure else None
    first = [record for record in (failed, focus) if record and record[0] in lane]
    if folding.found:
        hits = (pair for pair, token in enumerate(tokens, start) if token in folding.found)
        first += records_of(islice(hits, _MOST_LINES))
    drawn: Iterable[int] = range(start, stop)
    if folding.level is Level.KEYS:
        drawn = (start + tokens.index(token) for token in set(tokens) - {REST})
    others = sorted({*islice(records, _MOST_LINES), *records_of(drawn)})
    shown = list(dict.fromkeys(chain(first, others)))
    return sorted(shown) if folding.level is Level.PAIRS else shown
