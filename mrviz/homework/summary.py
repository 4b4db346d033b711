"""Counts how many students each part of the exercise, and each of the check's faults, caught."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mrviz.homework.rows import Row
from mrviz.views.words import clip, plural


def summary(rows: Sequence[Row]) -> Iterator[str]:
    """Yield the summary's lines. What caught most students comes first."""
    marks = [row.mark for row in rows if row.mark]
    failed = Counter[str]()
    for mark in marks:
        failed.update({one.name: int(not one.passed) for one in mark.results})
    faults = Counter(fault for mark in marks for fault in dict.fromkeys(mark.faults))
    if marks:
        yield f"Of {plural(len(marks), 'student')} with a score, this many failed each part:"
        yield from _counts(failed)
    if faults:
        yield "The check found each of these faults in this many students' jobs:"
        yield from _counts(faults)


def _counts(counts: Counter[str]) -> list[str]:
    return [f"{count:>5,}  {clip(name, 300)}" for name, count in counts.most_common()]
