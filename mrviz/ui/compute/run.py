"""A finished run of a job, as a page holds it."""

import pickle
import secrets
from dataclasses import dataclass, field, replace
from typing import ClassVar

from mrviz.engine.rounds import new_round
from mrviz.engine.split import split_stage
from mrviz.model.failure import Failure
from mrviz.model.limits import APP
from mrviz.model.option_style import OptionStyle
from mrviz.model.scenario import Combiner, Scenario
from mrviz.model.trace import Trace, rounds_of
from mrviz.player.export import combiner_when_on
from mrviz.views.finding_calls import PrintedBy, call_that_failed, prints_by_call
from mrviz.views.remarks import notes_on
from mrviz.views.steps import steps_of


@dataclass(frozen=True)
class RoundSummary:
    steps: tuple[str, ...]
    part_files: tuple[str, ...]
    has_unused_combiner: bool

    @staticmethod
    def of(trace: Trace) -> "RoundSummary":
        steps = tuple(step.name for step in steps_of(trace))
        is_unused = "combiner" in trace.defined and not trace.combiner
        return RoundSummary(steps, tuple(trace.outputs), is_unused)


@dataclass(frozen=True)
class RunSummary:
    """The few facts about a trace that a page needs to lay itself out."""

    failure: Failure | None
    defined: frozenset[str]  # the names of the job's functions
    combiner_when_on: Combiner  # the setting that a tick for the combiner stands for
    partitioner: str
    rounds: tuple[RoundSummary, ...]
    failed_call: str
    prints: list[PrintedBy]
    unlisted_prints: int  # lines
    notes: list[str]

    def round(self, index: int | None) -> RoundSummary:
        """The round at this index, or else the last."""
        return self.rounds[: None if index is None else index + 1][-1]

    @staticmethod
    def of(trace: Trace) -> "RunSummary":
        return RunSummary(
            trace.failure and replace(trace.failure, pairs=()),
            trace.defined,
            combiner_when_on(trace),
            trace.partitioner,
            tuple(map(RoundSummary.of, rounds_of(trace))),
            call_that_failed(trace),
            prints := prints_by_call(trace),
            sum(len(one.text.splitlines()) for one in trace.prints)
            - sum(len(one.lines) for one in prints),
            notes_on(trace, OptionStyle.BOXES),
        )


@dataclass(frozen=True, eq=False)
class Run:
    """A job's trace with its summary. Pages read the summary, and derive all else by a request.

    A server holds a worker's trace only as pickled bytes, which take far less memory than objects
    do. Only mrviz's own code has ever written those bytes.
    """

    scenario: Scenario
    summary: RunSummary
    stored_trace: Trace | bytes
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    # The traces that this process pickled or unpickled last, by their run's id. A user's next
    # request is usually about the same run, or about it and a pinned one.
    _recent: ClassVar[dict[str, Trace]] = {}

    @property
    def is_pickled(self) -> bool:
        return isinstance(self.stored_trace, bytes)

    def pickled(self) -> "Run":
        """This run with its trace as bytes. They leave out the input, which is in `scenario`."""
        trace = Run._recent[self.id] = self.trace()
        return replace(self, stored_trace=pickle.dumps(_without_input(trace)))

    def trace(self) -> Trace:
        if not isinstance(self.stored_trace, bytes):
            return self.stored_trace
        if self.id not in Run._recent:
            Run._recent[self.id] = _with_input(pickle.loads(self.stored_trace), self.scenario)
        return Run._recent[self.id]

    @staticmethod
    def release_all_but(runs: "list[Run]") -> None:
        """Free the memory of the traces that this process holds for other runs."""
        for run_id in Run._recent.keys() - {run.id for run in runs}:
            del Run._recent[run_id]


def _without_input(trace: Trace) -> Trace:
    scenario = replace(trace.scenario, files=(), side=())
    rounds = list(map(_without_input, trace.rounds))
    return replace(trace, scenario=scenario, splits=[], rounds=rounds)


def _with_input(trace: Trace, scenario: Scenario) -> Trace:
    splits = split_stage(scenario.files, scenario.settings, APP)
    whole = replace(trace, scenario=scenario, splits=splits, rounds=[])
    for one in trace.rounds:
        assert one.round
        start = new_round(whole, one.round, APP)
        whole.rounds.append(replace(one, scenario=start.scenario, splits=start.splits))
    return whole
