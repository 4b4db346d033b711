"""Finds what a job writes on a cluster where a map task that uses `random` runs more than once.

The timeline says which attempt's output each reducer fetched. For each reducer, the whole job is
run with just those attempts, and that reducer's part file is kept. Dean and Ghemawat promise no
more than this (section 3.3): each part file is that of some run, but not all of the same run.

An attempt's random numbers depend only on the seed, the task and how often that has finished
before. So an attempt writes the same pairs in every one of these runs.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from mrviz import runners
from mrviz.analysis.answers import output_lines
from mrviz.cluster.timeline import Attempt, Timeline
from mrviz.model.limits import APP
from mrviz.model.scenario import Scenario
from mrviz.model.trace import Trace, mapped_pairs
from mrviz.runners.map_reruns import MapReruns

MOST_PAIRS = 2000  # that the mappers write. A larger job is not run again
MOST_RUNS = 6
_IMPORTS_RANDOM = re.compile(r"\bimport\b.*\brandom\b|\bfrom +random\b")


class Written(NamedTuple):
    """A pair that a map task wrote."""

    key: Any
    value: Any
    partition: int
    record: str | None  # the line that it came from, or None if a hook wrote it


class Reduced(NamedTuple):
    """A reducer's attempt that finished, and the lines of its part file."""

    attempt: Attempt
    lines: list[str]


@dataclass(frozen=True)
class Reruns:
    # For each map task whose attempts wrote different pairs, what each finished attempt wrote.
    varied: dict[int, dict[Attempt, list[Written]]]
    reducers: list[Reduced]

    def mixed(self) -> bool:
        """Whether two reducers fetched from different attempts at a task that varied."""
        return any(len({one.sources[n] for one, _ in self.reducers}) > 1 for n in self.varied)

    def records(self) -> tuple[list[str], list[str]]:
        """List the lines that were lost, and those that were counted twice.

        Of a lost line, fewer pairs reached the reducers than any one attempt wrote. Of a line that
        was counted twice, more did.
        """
        lost, twice = [], []
        for task, attempts in self.varied.items():
            wrote = [Counter(pair.record for pair in pairs) for pairs in attempts.values()]
            arrived = Counter(
                pair.record
                for reducer, _ in self.reducers
                for pair in attempts[reducer.sources[task]]
                if pair.partition == reducer.task.number
            )
            for line in filter(None, dict.fromkeys(line for one in wrote for line in one)):
                counts = [one[line] for one in wrote]
                lost += [line] * (arrived[line] < min(counts))
                twice += [line] * (arrived[line] > max(counts))
        return lost, twice


def reruns(trace: Trace, timeline: Timeline) -> Reruns | None:
    """Run the attempts of a timeline. None if they all agree, or if they cannot be followed.

    A job that does not import `random` is never run again.
    """
    if timeline.failure or not _can_follow(trace):
        return None
    finished: dict[int, list[Attempt]] = defaultdict(list)
    for one in timeline.attempts:
        if one.task.kind == "map" and one.finished:
            finished[one.task.number].append(one)
    most = max(map(len, finished.values()), default=0)
    if most < 2:
        return None
    tasks = range(len(trace.splits))
    last = {a.task.number: a for a in timeline.attempts if a.task.kind == "reduce" and a.finished}
    reducers = [last[number] for number in sorted(last)]
    # A choice says which of its finished attempts each map task is run as.
    fetched = [tuple(finished[n].index(one.sources[n]) for n in tasks) for one in reducers]
    in_turn = [tuple(min(turn, len(finished[n]) - 1) for n in tasks) for turn in range(most)]
    choices = dict.fromkeys(in_turn + fetched)
    if len(choices) > MOST_RUNS:
        return None
    runs = {choice: _run(trace.scenario, choice) for choice in choices}
    written = _by_attempt(runs, finished)
    if written is None:
        return None
    varied = {
        task: {one: written[one] for one in attempts}
        for task, attempts in sorted(finished.items())
        if any(written[one] != written[attempts[0]] for one in attempts)
    }
    parts = (runs[c].outputs[trace.part_file(one.task)] for one, c in zip(reducers, fetched))
    reduced = [Reduced(one, text.split("\n")[:-1]) for one, text in zip(reducers, parts)]
    return Reruns(varied, reduced) if varied else None


def answer_on_the_cluster(trace: Trace, timeline: Timeline) -> list[str]:
    """The output lines, in file order."""
    found = reruns(trace, timeline)
    return [line for one in found.reducers for line in one.lines] if found else output_lines(trace)


def _can_follow(trace: Trace) -> bool:
    job = trace.scenario.job
    is_one_round = bool(trace.reduced) and not trace.rounds
    starts_programs = job.streaming and not job.sandboxed
    is_small = mapped_pairs(trace) <= MOST_PAIRS
    return (
        is_one_round
        and is_small
        and not starts_programs
        and bool(_IMPORTS_RANDOM.search(job.source))
    )


@lru_cache(maxsize=2 * MOST_RUNS)  # each fact of a lesson asks for the same runs
def _run(scenario: Scenario, choice: tuple[int, ...]) -> Trace:
    return runners.run(scenario, APP, MapReruns(choice))


def _by_attempt(
    runs: dict[tuple[int, ...], Trace], finished: dict[int, list[Attempt]]
) -> dict[Attempt, list[Written]] | None:
    """Collect what each attempt wrote. None if a run failed, or one attempt wrote two things.

    That happens if a mapper also depends on something that no seed fixes, such as the time.
    """
    written: dict[Attempt, list[Written]] = {}
    for choice, run in runs.items():
        if run.failure:
            return None
        for index, split in enumerate(run.splits):
            pairs = _written(run, index)
            if written.setdefault(finished[split.task][choice[split.task]], pairs) != pairs:
                return None
    return written


def _written(run: Trace, index: int) -> list[Written]:
    """The pairs that the mapper wrote for the split at this index, before any combiner."""
    lines, pairs = run.splits[index].lines, run.mapped[index].outputs
    records = (found and lines[found[1]] for found in map(run.record_of, pairs))
    keys, values = run.pairs.keys_of(pairs), run.pairs.values_of(pairs)
    return list(map(Written, keys, values, run.partitions[index], records))
