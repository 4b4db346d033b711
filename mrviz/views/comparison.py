"""Compares two runs, for showing side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from mrviz.analysis.answers import changed_lines, output_lines
from mrviz.cluster.timeline import Timeline
from mrviz.engine.constants import changed_constants, constants_of
from mrviz.jobs import catalog
from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.cluster import Cluster
from mrviz.model.trace import Trace, rounds_of, total
from mrviz.views import markup
from mrviz.views.charts import BarChart, Chart
from mrviz.views.cluster.facts import seconds, timeline_of
from mrviz.views.failures import describe_failure
from mrviz.views.table import PlainTable
from mrviz.views.words import clip, listed, plural

Clusters = tuple[Cluster | None, Cluster | None]
_COUNTERS = {"pairs shuffled": "REDUCE_INPUT_RECORDS", "bytes shuffled": "REDUCE_SHUFFLE_BYTES"}


@dataclass(frozen=True)
class Side:
    """One run's half of a comparison."""

    name: str
    html: str  # the first lines of its answer, with the changed ones marked


@dataclass(frozen=True)
class Comparison:
    sentence: str
    facts: PlainTable
    sides: tuple[Side, Side]
    charts: list[Chart]


def compare(
    before: Trace, after: Trace, names: tuple[str, str], clusters: Clusters = (None, None)
) -> Comparison:
    """Compare two runs' settings, counters and output, each on its cluster if it has one."""
    both = before, after
    differing = _differences(before, after) + _cluster_differences(clusters)
    sizes = [
        (what, *(f"{total(run, counter):,}" if run.counters else "failed" for run in both))
        for what, counter in _COUNTERS.items()
    ]
    if before.rounds or after.rounds:
        sizes.append(("rounds", *(f"{len(rounds_of(run))}" for run in both)))
    timelines = [timeline_of(run, on) if on else None for run, on in zip(both, clusters)]
    if any(timelines):
        sizes.append(("finish time", *map(_finish_time, timelines)))
        sizes.append(("wasted work", *(seconds(one.wasted) if one else "" for one in timelines)))
    facts = PlainTable(["what", *names], [*differing, *sizes])
    lost, new = changed_lines(output_lines(before), output_lines(after))
    rows = [
        (f"{name}: reducer {p}", len(pairs), p)
        for name, run in zip(names, both)
        for p, pairs in enumerate(rounds_of(run)[-1].reduce_inputs)
    ]
    drawn: list[Chart] = [BarChart("Load per reducer", "", "Pairs received", rows)] if rows else []
    # Two different jobs may not even have the same keys.
    if changed_constants(before.scenario.job.source, after.scenario.job.source) is None:
        titles = [catalog.title_of(run.scenario.job) for run in both]
        labels = titles if titles[0] != titles[1] else list(names)
        drawn = [
            BarChart(
                what.capitalize(), "", what.split()[0].capitalize(), _totals(labels, both, name)
            )
            for what, name in _COUNTERS.items()
        ]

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
        if any(one and one.failure for one in timelines):
            answer = "The job fails on a cluster."
        elif all(timelines):
            pinned, now = map(_finish_time, timelines)
            answer += f" It finishes at {now}, against {pinned}."
        sentence = f"Changed from the pinned run: {listed([row[0] for row in differing])}. {answer}"
    sides = side(names[0], before, lost), side(names[1], after, new)
    return Comparison(sentence, facts, sides, drawn)


def _finish_time(timeline: Timeline | None) -> str:
    """The finish time as text."""
    if timeline is None:
        return ""
    return "fails" if timeline.failure or not timeline.starts else seconds(timeline.seconds)


def _cluster_differences(clusters: Clusters) -> list[tuple[str, str, str]]:
    rows = []
    for option in machines.OPTIONS if all(clusters) else machines.OPTIONS[:1]:
        one, other = (
            option.show(getattr(c, option.field)) or "none" if c else "none" for c in clusters
        )
        rows += [(option.name.replace("-", " "), one, other)] if one != other else []
    return rows


def _totals(labels: list[str], runs: Sequence[Trace], counter: str) -> list[tuple[str, int, None]]:
    return [(label, total(run, counter), None) for label, run in zip(labels, runs)]


def _changed_row(what: str, before: str, after: str) -> tuple[str, str, str]:
    """A row for something that differs, even if its two descriptions are the same."""
    return what, before, f"{after}, changed" if after == before else after


def _differences(before: Trace, after: Trace) -> list[tuple[str, str, str]]:
    """A row for each difference in the job, the input and the settings."""
    one, other = before.scenario, after.scenario
    rows = []
    constants = changed_constants(one.job.source, other.job.source)
    if constants is None:
        rows.append(_changed_row("job", catalog.title_of(one.job), catalog.title_of(other.job)))
    for name, value in constants or ():
        was = str(constants_of(one.job.source)[name].value)
        rows.append((name, clip(was, 60) or "empty", clip(value, 60) or "empty"))
    for what, each in (("input", (one.files, other.files)), ("side files", (one.side, other.side))):
        if each[0] != each[1]:
            sizes = [plural(sum(len(file.data) for file in files), "byte") for files in each]
            rows.append(_changed_row(what, *sizes))
    for option in options.OPTIONS:
        values = [getattr(run.settings, option.field) for run in (one, other)]
        if values[0] != values[1] and option.name != "set":
            texts = ["not set" if v in (None, ()) else clip(option.show(v), 60) for v in values]
            rows.append((option.name.replace("-", " "), texts[0], texts[1]))
    return rows
