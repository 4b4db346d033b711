"""Looks for what would break on a cluster, by experiment.

It runs the job plainly, then in other ways that Hadoop is free to choose, and compares the answers.
"""

import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mrviz.engine import pipeline
from mrviz.engine.scenario import InputFile, Scenario
from mrviz.engine.trace import Trace
from mrviz.limits import COMMAND_LINE, Limits, Refusal
from mrviz.teach.faults import Fault, Report, diagnose
from mrviz.teach.shrink import Lines, fewer_lines, fewer_words
from mrviz.views.answers import changed_lines, output_lines, same_answer

Changes = dict[str, Any]  # to the plain run's settings
SAMPLE_LINES = 120
SECONDS = 20  # only a slow job or a large input gets near this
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
def mapper(offset, line, context):
    first = len(context._values)
    _plain_mapper(offset, line, context)
    for n in range(first, len(context._values)):
        context._values[n] = _nudged(context._values[n])
"""


def check(scenario: Scenario, limits: Limits = COMMAND_LINE) -> Report:
    return _Check(scenario, limits).report()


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
        self.deadline = time.monotonic() + SECONDS
        self._plain_runs: dict[tuple[InputFile, ...], Trace] = {}

    def report(self) -> Report:
        first = self._plain_run(self.scenario.files)
        if first.failure:
            return Report(self.runs, {}, [], failure=first.failure)
        again = self._run(self.scenario.files, {})
        if not same_answer(first, again):
            return Report(self.runs, {}, [diagnose(first, again, ())])

        faults: list[Fault] = []
        at_fault: set[str] = set()
        inputs = list(self._inputs(first))
        for _, lines, experiments in inputs:
            for experiment in experiments:
                # Once a setting has shown a fault, leave it alone, so that others can show.
                changes = {n: value for n, value in experiment.items() if n not in at_fault}
                if changes.keys() - {"seed", "spill_every"} and not self._out_of_time():
                    for name, value in changes.items():
                        self.tried.setdefault(name, set()).add(value)
                    if found := self._differs(lines, changes):
                        faults.append(self._explain(lines, changes, found))
                        at_fault.add(faults[-1].setting)
        names = [name for name, _, _ in inputs]
        return Report(self.runs, self.tried, faults, names, self._out_of_time())

    def _out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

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
            few += [{"reducers": 7, "split_lines": third, "combiner": self.combiner}] * combines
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
        return pipeline.run(Scenario(job, files, replace(self.plain, **changes)), self.limits)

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
                spent = self.runs > stop or self._out_of_time()
                again = None if spent else self._differs(tried, way)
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
