"""What differs between two runs."""

from dataclasses import dataclass

import pandas as pd

from mrviz import catalog, options
from mrviz.engine.trace import Trace
from mrviz.views import charts
from mrviz.views.answers import changed_lines, output_lines
from mrviz.views.words import clip, describe_failure, listed, plural

_COUNTERS = {"pairs shuffled": "REDUCE_INPUT_RECORDS", "bytes shuffled": "REDUCE_SHUFFLE_BYTES"}


@dataclass(frozen=True)
class Side:
    name: str
    lines: list[str]
    changed: list[str]
    loads: charts.Chart | None


@dataclass(frozen=True)
class Comparison:
    sentence: str
    facts: pd.DataFrame
    sides: tuple[Side, Side]


def compare(before: Trace, after: Trace, names: tuple[str, str]) -> Comparison:
    both = before, after
    differing = _differences(before, after)
    sizes = [
        (what, *(f"{run.counters[counter]:,}" if run.counters else "failed" for run in both))
        for what, counter in _COUNTERS.items()
    ]
    facts = pd.DataFrame([*differing, *sizes], columns=["what", *names], dtype=object)
    lost, new = changed_lines(output_lines(before), output_lines(after))
    most = max((len(pairs) for run in both for pairs in run.merged), default=1)

    def side(name: str, run: Trace, changed: list[str]) -> Side:
        rows = [(f"Reducer {p}", len(pairs), p) for p, pairs in enumerate(run.merged)]
        chart = charts.bars(f"{name}: load per reducer", "", "Pairs received", rows, most)
        lines = [describe_failure(run.failure)] if run.failure else output_lines(run)
        return Side(name, lines, changed, chart if rows else None)

    if not differing:
        sentence = "This run is pinned. Change anything to compare."
    else:
        answer = "The answer is the same."
        if before.failure or after.failure:
            answer = "Both runs fail." if before.failure and after.failure else "One run fails."
        elif lost or new:
            answer = f"The answer differs in {plural(max(len(lost), len(new)), 'line')}."
        sentence = f"Changed from the pinned run: {listed([row[0] for row in differing])}. {answer}"
    return Comparison(sentence, facts, (side(names[0], before, lost), side(names[1], after, new)))


def _differences(before: Trace, after: Trace) -> list[tuple[str, str, str]]:
    one, other = before.scenario, after.scenario
    rows = []
    if one.job.source != other.job.source:
        titles = catalog.title_of(one.job), catalog.title_of(other.job)
        rows.append(("job", titles[0], titles[1] + ", changed" * (titles[0] == titles[1])))
    if one.files != other.files:
        sizes = [plural(sum(len(file.data) for file in run.files), "byte") for run in (one, other)]
        rows.append(("input", sizes[0], sizes[1] + ", changed" * (sizes[0] == sizes[1])))
    for option in options.OPTIONS:
        values = [getattr(run.settings, option.field) for run in (one, other)]
        if values[0] != values[1]:
            texts = ["not set" if v in (None, ()) else clip(option.show(v), 60) for v in values]
            rows.append((option.name.replace("-", " "), texts[0], texts[1]))
    return rows
