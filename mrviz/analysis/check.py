"""Looks for what would break on a cluster, by experiment.

It runs the job plainly, then in other ways that Hadoop is free to choose, and compares the answers.
Its effort is a count of runs and never a time, so a busy machine finds what an idle one does.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mrviz import runners
from mrviz.analysis.answers import changed_lines, output_lines, same_answer
from mrviz.analysis.faults import Fault, Report, diagnose
from mrviz.analysis.shrink import Lines, fewer_lines, fewer_words
from mrviz.model.limits import COMMAND_LINE, Limits, Refusal
from mrviz.model.scenario import InputFile, Scenario
from mrviz.model.trace import Trace

Changes = dict[str, Any]  # to the plain run's settings
SAMPLE_LINES = 120
_MIXES = 14
_SHRINKING_RUNS = 120
_HARD_KEY = "polygenelubricants"  # its Java hash is the one number that Math.abs leaves negative
# Moves every float that the mapper writes by a hair, to see what rounding alone can change.
_NUDGE = """
_plain_mapper = mapper
def _nudged(item):
    if isinstance(item, tuple):
        return tuple([_nudged(field) for field in item])
    return item * {factor} if isinstance(item, float) else item
class _Nudging:
    def __init__(self, context):
        self._context = context
    def __getattr__(self, name):
        return getattr(self._context, name)
    def write(self, key, value):
        self._context.write(key, _nudged(value))
def mapper(offset, line, context):
    _plain_mapper(offset, line, _Nudging(context))
"""


def check(scenario: Scenario, limits: Limits = COMMAND_LINE) -> Report:
    return _Check(scenario, limits).report()


class _CutShort(Exception):
    def __init__(self, trace: Trace) -> None:
        self.trace = trace


class _Check:
    def __init__(self, scenario: Scenario, limits: Limits) -> None:
        given = scenario.settings
        self.scenario, self.limits = scenario, limits
        self.random = random.Random(given.seed)
        self.combiner = "reducer" if given.combiner == "reducer" else "job"
        self.plain = replace(
            given,
            reducers=1,
            split_size=None,
            split_lines=None,
            spill_every=None,
            combiner="none",
            ties="arrival",
            seed=0,
            cut_points=(),
            assign=(),
        )
        self.runs = 0
        self.tried: dict[str, set[Any]] = {}
        self.faults: list[Fault] = []
        self.inputs: list[str] = []
        self._plain_runs: dict[tuple[InputFile, ...], Trace] = {}

    def report(self) -> Report:
        first = self._plain_run(self.scenario.files)
        if first.failure:
            return Report(self.runs, {}, [], failure=first.failure)
        cut_short_by = None
        try:
            self._look_for_faults(first)
        except _CutShort as cut:
            cut_short_by = cut.trace
        inputs = self.inputs or ["the input"]
        return Report(self.runs, self.tried, self.faults, inputs, cut_short_by=cut_short_by)

    def _look_for_faults(self, first: Trace) -> None:
        again = self._run(self.scenario.files, {})
        if not same_answer(first, again):
            self.faults.append(diagnose(first, again, ()))
            return
        for input_name, lines, experiments in self._inputs(first):
            self.inputs.append(input_name)
            for experiment in experiments:
                # Once a setting has shown a fault, leave it alone, so that others can show.
                at_fault = {fault.setting for fault in self.faults}
                changes = {n: value for n, value in experiment.items() if n not in at_fault}
                if changes.keys() - {"seed", "spill_every"}:
                    for name, value in changes.items():
                        self.tried.setdefault(name, set()).add(value)
                    if found := self._differs(lines, changes):
                        self.faults.append(self._explain(lines, changes, found))

    def _inputs(self, first: Trace) -> Iterator[tuple[str, Lines, list[Changes]]]:
        whole = [(split.file, line) for split in first.splits for line in split.lines]
        lines, name = whole, "the input"
        combines = ("combiner" if self.combiner == "job" else "reducer") in first.defined
        if len(whole) > SAMPLE_LINES:
            starts = sorted(self.random.sample(range(0, len(whole), 10), SAMPLE_LINES // 10))
            lines = [line for start in starts for line in whole[start : start + 10]]
            name = f"{len(lines)} lines of the input"
        yield name, lines, self._experiments(len(lines), combines)
        # A small input may have no key that repeats enough to show a fault.
        twice = [*lines[:40], *self.random.sample(lines[:40], len(lines[:40]))]
        yield "its lines repeated", twice, self._experiments(len(twice), combines)[::2]
        if "partitioner" in first.defined and (renamed := _with_hard_key(first, lines[:40])):
            counts = [{"reducers": reducers} for reducers in (3, 5, 7)]
            yield "a key with the most negative hash", renamed, counts
        if lines is not whole:
            third = -(-len(whole) // 3)
            few: list[Changes] = [{"reducers": 3, "split_lines": third, "ties": "reversed"}]
            if combines:
                few.append({"reducers": 7, "split_lines": third, "combiner": self.combiner})
            yield "the whole input", whole, few

    def _experiments(self, lines: int, combines: bool) -> list[Changes]:
        sizes = sorted({1, 2, 3, max(1, lines // 2)})
        ties: list[Changes] = [{"ties": "reversed"}]
        ties += [{"ties": "shuffled", "seed": seed} for seed in (1, 2, 3)]
        reducers: list[Changes] = [{"reducers": count} for count in (2, 3, 4, 5, 7)]
        splits: list[Changes] = [{"split_lines": size} for size in sizes]
        combiners: list[Changes] = []
        if combines:
            spills = [{"spill_every": every} for every in (1, 2, 3, 5)]
            combiners = [{"combiner": self.combiner, **more} for more in [{}, *splits, *spills]]
        kinds = ties, reducers, splits, combiners
        mixes = [
            {n: value for kind in kinds for n, value in self.random.choice([{}, *kind]).items()}
            for _ in range(_MIXES)
        ]
        return [changes for kind in kinds for changes in kind] + mixes

    def _run(self, files: tuple[InputFile, ...], changes: Changes, extra: str = "") -> Trace:
        self.runs += 1
        job = replace(self.scenario.job, source=self.scenario.job.source + extra)
        trace = runners.run(Scenario(job, files, replace(self.plain, **changes)), self.limits)
        # Such a run says nothing of the job's answer, and each further one would be as slow.
        if trace.failure and trace.failure.kind in ("time", "memory", "output") and self.runs > 1:
            raise _CutShort(trace)
        return trace

    def _plain_run(self, files: tuple[InputFile, ...]) -> Trace:
        if files not in self._plain_runs:
            self._plain_runs[files] = self._run(files, {})
        return self._plain_runs[files]

    def _differs(self, lines: Lines, changes: Changes) -> tuple[Trace, Trace] | None:
        """The plain run and the changed one, if their answers differ."""
        files = _files(lines)
        plain = self._plain_run(files)
        try:
            other = None if plain.failure else self._run(files, changes)
        except Refusal:  # too many splits for this input
            return None
        if other is None or same_answer(plain, other) or self._only_rounding(plain, other):
            return None
        return plain, other

    def _only_rounding(self, plain: Trace, other: Trace) -> bool:
        """A job that rounds can turn an error in the last bit into another printed digit."""
        if other.failure or "double" not in plain.value_type:
            return False
        lost, new = changed_lines(output_lines(plain), output_lines(other))
        if len(lost) != len(new):
            return False
        for factor in (1 + 1e-12, 1 - 1e-12):
            nudged = self._run(plain.scenario.files, {}, _NUDGE.format(factor=factor))
            new = changed_lines(new, output_lines(nudged))[0]
        return not new

    def _explain(self, lines: Lines, changes: Changes, found: tuple[Trace, Trace]) -> Fault:
        """Undo every change and drop every line and word that the fault does not need."""
        fails, stop = bool(found[1].failure), self.runs + _SHRINKING_RUNS

        def shows(tried: Lines, *ways: Changes) -> bool:
            nonlocal found, changes
            for way in ways or _smaller_too(changes):
                again = None if self.runs > stop else self._differs(tried, way)
                if again and bool(again[1].failure) == fails:
                    found, changes = again, way
                    return True
            return False

        for name in [name for name in changes if name != "seed"]:
            shows(lines, {other: value for other, value in changes.items() if other != name})
        fewer_words(fewer_lines(lines, shows), shows)
        return diagnose(*found, changes)


def _smaller_too(changes: Changes) -> Sequence[Changes]:
    """Less input may need smaller splits or spills to show the same fault."""
    sized = [name for name in ("split_lines", "spill_every") if name in changes]
    smaller = [{**changes, name: n} for name in sized for n in (2, 1) if n < changes[name]]
    return [changes, *smaller[:2]]


def _files(lines: Lines) -> tuple[InputFile, ...]:
    by_file: dict[str, list[str]] = {}
    for name, line in lines:
        by_file.setdefault(name, []).append(f"{line}\n")
    return tuple(InputFile(name, "".join(text).encode()) for name, text in by_file.items())


def _with_hard_key(first: Trace, lines: Lines) -> Lines:
    """The lines with their commonest text key renamed."""
    keys = first.pairs.keys_of(first.mapped[0].outputs[:500]) if first.mapped else []
    leading = (key[0] if isinstance(key, tuple) else key for key in keys)
    for word, _ in Counter(key for key in leading if key and isinstance(key, str)).most_common(1):
        whole_word = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)", re.IGNORECASE)
        return [(name, whole_word.sub(_HARD_KEY, line)) for name, line in lines]
    return []
