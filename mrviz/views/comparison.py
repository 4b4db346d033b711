"""What differs between two runs."""

from dataclasses import dataclass

import pandas as pd

from mrviz.analysis.answers import changed_lines, output_lines
from mrviz.jobs import catalog
from mrviz.model import options
from mrviz.model.trace import Trace
from mrviz.views import charts, markup
from mrviz.views.failures import describe_failure
from mrviz.views.words import clip, listed, plural

_COUNTERS = {"pairs shuffled": "REDUCE_INPUT_RECORDS", "bytes shuffled": "REDUCE_SHUFFLE_BYTES"}


@dataclass(frozen=True)
class Side:
    name: str
    html: str  # the first lines of its answer, with the changed ones marked


@dataclass(frozen=True)
class Comparison:
    sentence: str
    facts: pd.DataFrame
    sides: tuple[Side, Side]
    loads: charts.Chart | None


def compare(before: Trace, after: Trace, names: tuple[str, str]) -> Comparison:
    both = before, after
    differing = _differences(before, after)
    sizes = [
        (what, *(f"{run.counters[counter]:,}" if run.counters else "failed" for run in both))
        for what, counter in _COUNTERS.items()
    ]
    facts = pd.DataFrame([*differing, *sizes], columns=["what", *names], dtype=object)
    lost, new = changed_lines(output_lines(before), output_lines(after))
    rows = [
        (f"{name}: reducer {p}", len(pairs), p)
        for name, run in zip(names, both)
        for p, pairs in enumerate(run.reduce_inputs)
    ]
    loads = charts.bars("Load per reducer", "", "Pairs received", rows) if rows else None

    def side(name: str, run: Trace, changed: list[str]) -> Side:
        lines = [describe_failure(run.failure)] if run.failure else output_lines(run)
        return Side(name, markup.lines_block(lines, changed, most=5))

    if not differing:
        sentence = "This run is pinned. Change anything to compare."
    else:
        answer = "The answer is the same."
        if before.failure or after.failure:
            answer = "Both runs fail." if before.failure and after.failure else "One run fails."
        elif lost or new:
            answer = f"The answer differs in {plural(max(len(lost), len(new)), 'line')}."
        sentence = f"Changed from the pinned run: {listed([row[0] for row in differing])}. {answer}"
    sides = side(names[0], before, lost), side(names[1], after, new)
    return Comparison(sentence, facts, sides, loads)


def _changed(what: str, before: str, after: str) -> tuple[str, str, str]:
    return what, before, f"{after}, changed" if after == before else after


def _differences(before: Trace, after: Trace) -> list[tuple[str, str, str]]:
    one, other = before.scenario, after.scenario
    rows = []
    if one.job.source != other.job.source:
        rows.append(_changed("job", catalog.title_of(one.job), catalog.title_of(other.job)))
    if one.files != other.files:
        sizes = [plural(sum(len(file.data) for file in run.files), "byte") for run in (one, other)]
        rows.append(_changed("input", *sizes))
    for option in options.OPTIONS:
        values = [getattr(run.settings, option.field) for run in (one, other)]
        if values[0] != values[1]:
            texts = ["not set" if v in (None, ()) else clip(option.show(v), 60) for v in values]
            rows.append((option.name.replace("-", " "), texts[0], texts[1]))
    return rows
