"""Finds the faults of a job that would show on a cluster.

The check starts with a plain run: one reducer, one split for each file and no combiner. Then it
runs the job in other ways that Hadoop is free to choose, and compares the answers. It also inspects
every run for the faults in single_run.py, and runs the trials in scripts.py, shared_globals.py and
shipping.py.

Its effort is limited by a count of runs and never by time, so a busy machine finds the same faults
as an idle one.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from mrviz.analysis import scripts
from mrviz.analysis.answers import changed_lines, output_lines, same_answer
from mrviz.analysis.diagnosis import diagnose
from mrviz.analysis.experiments import SAMPLE_LINES, Changes, plan
from mrviz.analysis.faults import EVERYTHING, Cause, Fault, Report
from mrviz.analysis.hints import hints
from mrviz.analysis.refine import refined
from mrviz.analysis.runs import CutShort, Runs, hit_a_limit
from mrviz.analysis.shared_globals import shared_global
from mrviz.analysis.shipping import unshipped_files
from mrviz.analysis.shrink import Lines, fewer_lines, fewer_words, is_made_of_words
from mrviz.analysis.single_run import causes_in
from mrviz.engine.writables import is_rich
from mrviz.model.failure import Remark
from mrviz.model.limits import COMMAND_LINE, Limits, Refusal
from mrviz.model.scenario import Scenario
from mrviz.model.trace import Trace, rounds_of
from mrviz.runners.instrumented_job import Instrumentation

T = TypeVar("T")
# Each of these looks at the plain run, and makes further runs of its own if it suspects a fault.
_TRIALS_OF_A_ROUND = (scripts.empty_lines, scripts.no_tab, scripts.added_tab, scripts.last_key)
_TRIALS_OF_SCRIPTS = tuple(map(scripts.in_any_round, _TRIALS_OF_A_ROUND))
_TRIALS_OF_FUNCTIONS = (shared_global,)
_SHRINKING_RUNS = 120
_RERUNS = 6  # a job that uses chance can give the same answer twice, so it is run this often
_USES_CHANCE = re.compile(r"\b(random|uuid|secrets|time|datetime|urandom)\b")
# Each setting that can override a function of the job: that function, and the value that does not.
_OVERRIDING_SETTINGS = {
    "combiner": ("combiner", "job"),
    "partitioner": ("partitioner", "job"),
    "grouping": ("group_key", True),
    "combiner_grouping": ("combiner_group_key", True),
    "secondary_sort": ("group_key", True),
}


def check(scenario: Scenario, limits: Limits = COMMAND_LINE, one_reducer: bool = False) -> Report:
    """Check a job. With `one_reducer`, it is never tried with more than one reducer."""
    fixed = {"reducers"} if one_reducer else set()
    report = _Check(scenario, limits, fixed).report()
    for setting, (function, value) in _OVERRIDING_SETTINGS.items():
        overrides = getattr(scenario.settings, setting) not in (value, "none")
        if overrides and any(function in fault.plain.defined for fault in report.faults):
            own: Changes = {setting: value}
            as_written = replace(scenario, settings=replace(scenario.settings, **own))
            report = _blame_setting(setting, report, _Check(as_written, limits, fixed).report())
    return report


def _blame_setting(setting: str, report: Report, as_written: Report) -> Report:
    """The report, with `setting` blamed for each fault that is gone once that setting is undone."""
    left = {fault.affected_setting for fault in as_written.faults}
    is_known = not (as_written.failure or as_written.cut_short_by)
    faults = [
        replace(fault, setting=setting)
        if is_known and fault.affected_setting not in left
        else fault
        for fault in report.faults
    ]
    return replace(report, runs=report.runs + as_written.runs, faults=faults)


class _Check:
    """One check of one scenario. The settings named in `fixed` are never varied."""

    def __init__(self, scenario: Scenario, limits: Limits, fixed: set[str]) -> None:
        self.scenario, self.fixed, self.runs = scenario, fixed, Runs(scenario, limits)
        self.tried: dict[str, set[Any]] = {}
        self.faults: list[Fault] = []
        self.hints: list[Remark] = []
        self.inputs: dict[str, None] = {}

    def report(self) -> Report:
        first, cut_short_by = self.runs.first, None
        try:
            self._look_for_faults(first)
        except CutShort as cut:
            cut_short_by = cut.trace
        kinds = {fault.kind for fault in self.faults}
        # Fixing a missing tab also stops Hadoop from adding one, so report only the first.
        faults = [one for one in self.faults if one.kind != "added-tab" or "no-tab" not in kinds]
        failure = None if any(fault.explains_a_failure for fault in faults) else first.failure
        covered = kinds | (
            {"no-output"} if any(fault.is_in_the_code for fault in faults) else set()
        )
        new_hints = [hint for hint in (*hints(first), *self.hints) if hint.kind not in covered]
        inputs = list(self.inputs) or ["the input"]
        return Report(self.runs.count, self.tried, faults, inputs, failure, cut_short_by, new_hints)

    def _look_for_faults(self, first: Trace) -> None:
        whole, command = self.runs.whole, self.scenario.job.streaming
        for reason in command.cluster_faults if command else ():
            why, _, fix = reason.rpartition(". ")
            self.faults.append(Fault(Cause("command", {"why": why, "fix": fix}), first, first))
        self._record_single_run_faults(whole, {}, first)
        if first.failure:
            self._try_with_the_combiner(first)
            if not hit_a_limit(first):
                self._make_trials(first)
            return
        is_repeatable = not self._try_another_process(whole, first)
        if command:
            self._try_with_only_shipped_files(first, is_repeatable, ships_any=bool(command.shipped))
        if is_repeatable:
            self._make_trials(first)
        for input_name, lines, experiments in plan(first, whole, self.scenario.settings):
            for experiment in experiments:
                # Stop varying a setting that has shown a fault, so that other faults can show.
                excluded = self.fixed | {fault.affected_setting for fault in self.faults}
                if EVERYTHING in excluded:
                    return
                excluded |= {"split_size"} if "split_lines" in excluded else set()
                changes = {n: value for n, value in experiment.items() if n not in excluded}
                if changes.keys() - {"seed", "spill_every"}:
                    self.inputs[input_name] = None
                    self._try(lines, changes)

    def _try(self, lines: Lines, changes: Changes) -> None:
        """Run the job on these lines with these changes, and record any fault that shows."""
        for name, value in changes.items():
            self.tried.setdefault(name, set()).add(value)
        if not (runs := self._both_runs(lines, changes)):
            return
        plain, other = runs
        is_known = self._record_single_run_faults(
            lines, {}, plain
        ) or self._record_single_run_faults(lines, changes, other)
        if not is_known and self._differ(*runs) and not self._try_another_process(lines, plain):
            self.faults.append(self._explain(lines, changes, runs))

    def _try_with_the_combiner(self, first: Trace) -> None:
        """Detect a reducer that fails only because the combiner did not run."""
        if first.failure and first.failure.stage == "reduce" and "combiner" in first.defined:
            other = self.runs.changed(self.runs.whole, {"combiner": "job"})
            if not (other.failure or any(fault.is_in_the_code for fault in self.faults)):
                self.faults.append(Fault(Cause("needs-combiner"), first, other))

    def _try_with_only_shipped_files(
        self, first: Trace, is_repeatable: bool, ships_any: bool
    ) -> None:
        """Detect files that the tasks need and that -files does not name.

        A command with no -files at all is only meant for this machine, so it gets a hint.
        """

        def agree(usual: Trace, other: Trace) -> bool:
            return same_answer(usual, other) if is_repeatable else not other.failure

        if (names := unshipped_files(self.runs, agree)) is not None and ships_any:
            files = ", ".join(names) or "a file of this folder"
            self.faults.append(Fault(Cause("unshipped", {"files": files}), first, first))
        elif names:
            self.hints.append(Remark("nothing-shipped", detail=",".join(names)))

    def _make_trials(self, first: Trace) -> None:
        """Run each trial, and record the faults that it finds on the smallest input."""
        for trial in _TRIALS_OF_SCRIPTS if first.streams else _TRIALS_OF_FUNCTIONS:
            if cause := trial(first, self.runs):

                def shown_by(
                    tried: Lines, trial: Any = trial, cause: Cause = cause
                ) -> Fault | None:
                    again = trial(plain := self.runs.plain(tried), self.runs)
                    return (
                        Fault(again, plain, plain) if again and again.is_same_fault(cause) else None
                    )

                fault = Fault(cause, first, first)
                self.faults.append(self._shrunk(self.runs.whole, fault, shown_by))
                if first.failure:
                    return

    def _try_another_process(self, lines: Lines, plain: Trace) -> bool:
        """Detect an answer that changes with no change of any setting. Returns whether it does."""
        if any(fault.affected_setting == EVERYTHING for fault in self.faults):
            return True
        for kind, instrumentation, line in _other_processes(plain):

            def shown_by(
                tried: Lines, instrumentation: Instrumentation = instrumentation
            ) -> tuple[Trace, Trace] | None:
                one, other = self.runs.plain(tried), self.runs.changed(tried, {}, instrumentation)
                return (one, other) if not one.failure and self._differ(one, other) else None

            if runs := shown_by(lines):
                smallest = runs if kind == "rerun" else self._shrunk(lines, runs, shown_by)
                self.faults.append(Fault(Cause(kind, line=line), *smallest))
                return True
        return False

    def _record_single_run_faults(self, lines: Lines, changes: Changes, trace: Trace) -> bool:
        """Record each new fault that this run shows by itself. Returns whether there was one."""
        known = {fault.kind for fault in self.faults}
        new = [cause for cause in causes_in(trace) if cause.kind not in known]
        for cause in new:

            def shown_by(tried: Lines, cause: Cause = cause) -> Fault | None:
                plain = self.runs.plain(tried)
                other = self.runs.changed(tried, changes) if changes else plain
                found = (
                    Fault(one, plain, other) for one in causes_in(other) if one.is_same_fault(cause)
                )
                return next(found, None)

            fault = Fault(cause, self.runs.plain(lines), trace)
            is_small = cause.kind == "counters" or hit_a_limit(trace)
            self.faults.append(fault if is_small else self._shrunk(lines, fault, shown_by))
        return any(cause.kind != "counters" for cause in new)

    def _both_runs(self, lines: Lines, changes: Changes) -> tuple[Trace, Trace] | None:
        """The plain run and the changed one, if the job can take this input and these settings."""
        plain = self.runs.plain(lines)
        try:
            return None if plain.failure else (plain, self.runs.changed(lines, changes))
        except Refusal:  # too many splits for this input, or cut points for other reducers
            return None

    def _differ(self, plain: Trace, other: Trace) -> bool:
        return not (same_answer(plain, other) or self._only_rounding(plain, other))

    def _only_rounding(self, plain: Trace, other: Trace) -> bool:
        """Whether the answers differ only as a tiny error in the mapper's floats can make them.

        A job that rounds can turn an error in the last bit into another printed digit.
        """
        if other.failure or not any(map(_may_round, rounds_of(plain))):
            return False
        lost, new = changed_lines(output_lines(plain), output_lines(other))
        if len(lost) != len(new):
            return False
        for factor in (1 + 1e-12, 1 - 1e-12):
            nudged = self.runs.run(plain.scenario, Instrumentation(nudge=factor))
            new = changed_lines(new, output_lines(nudged))[0]
        return not new

    def _explain(self, lines: Lines, changes: Changes, runs: tuple[Trace, Trace]) -> Fault:
        """Find the fault's cause, with the fewest changes and the least input that show it."""
        fails = bool(runs[1].failure)

        def shown_by(tried: Lines, *ways: Changes) -> tuple[Trace, Trace] | None:
            nonlocal changes
            for way in ways or _with_smaller_sizes(changes):
                both = self._both_runs(tried, way)
                if both and bool(both[1].failure) == fails and self._differ(*both):
                    changes = way
                    return both
            return None

        for name in [name for name in changes if name != "seed"]:
            fewer = {other: value for other, value in changes.items() if other != name}
            runs = shown_by(lines, fewer) or runs
        plain, other = self._shrunk(lines, runs, shown_by)
        fault = Fault(diagnose(plain, other, changes), plain, other)
        return refined(fault, lines, runs, self.runs)

    def _shrunk(self, lines: Lines, found: T, shown_by: Callable[[Lines], T | None]) -> T:
        """Shrink the input while `shown_by` still finds the fault. Returns what it last found."""
        stop = self.runs.count + _SHRINKING_RUNS

        def shows(tried: Lines) -> bool:
            nonlocal found
            again = None if self.runs.count > stop else shown_by(tried)
            found = again or found
            return again is not None

        if len(lines) > SAMPLE_LINES and shows(lines[:SAMPLE_LINES]):
            lines = lines[:SAMPLE_LINES]
        lines = fewer_lines(lines, shows)
        if self.runs.count <= stop and is_made_of_words(lines, self.runs.plain):
            fewer_words(lines, shows)
        return found


def _may_round(trace: Trace) -> bool:
    return trace.is_mrjob or "double" in trace.value_type or is_rich(trace.value_type)


def _other_processes(plain: Trace) -> Iterator[tuple[str, Instrumentation, int | None]]:
    """The ways to imitate another process: a kind of fault, its instrumentation and a line."""
    source = plain.scenario.job.source
    yield from [("rerun", Instrumentation(), None)] * (
        _RERUNS if _USES_CHANCE.search(source) else 1
    )
    for line in [one.line for one in plain.remarks if one.kind == "hashed-text"][:1]:
        yield from (("hashed-text", Instrumentation(salt=salt), line) for salt in range(1, _RERUNS))
    if plain.scenario.job.streaming:  # real processes, in which the salt is Python's hash seed
        yield from (("set-order", Instrumentation(salt=salt), None) for salt in range(1, _RERUNS))
    elif "set" in source or "{" in source:
        yield "set-order", Instrumentation(reverses_sets=True), None


def _with_smaller_sizes(changes: Changes) -> Sequence[Changes]:
    """The changes, then variants with smaller splits or spills, which less input may need."""
    sized = [name for name in ("split_lines", "spill_every") if changes.get(name)]
    smaller = [{**changes, name: n} for name in sized for n in (2, 1) if n < changes[name]]
    if changes.get("split_size"):
        unsized = {name: value for name, value in changes.items() if name != "split_size"}
        smaller = [unsized | {"split_lines": n} for n in (2, 1)]
    return [changes, *smaller[:2]]
