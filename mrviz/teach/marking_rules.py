"""Runs one job against an answer key, and finds what it gets wrong in each part of the marking."""

from dataclasses import dataclass

from mrviz import runners
from mrviz.analysis.check import check
from mrviz.analysis.faults import Report
from mrviz.engine.streaming.rounds import ending_in_one_reducer
from mrviz.model.failure import Failure
from mrviz.model.limits import APP
from mrviz.model.option_style import OptionStyle
from mrviz.model.trace import Trace
from mrviz.teach.answer_key import AnswerKey, Case
from mrviz.teach.driver_work import driver_does_the_work
from mrviz.teach.exercise import PART_NAMES
from mrviz.teach.hard_coded import Variants
from mrviz.teach.requirements import BUDGETS, NEEDS
from mrviz.teach.wrong_answer import difference
from mrviz.views.advice import advice
from mrviz.views.failures import cause, describe_failure
from mrviz.views.remarks import notes_on
from mrviz.views.words import plural


@dataclass(frozen=True)
class Finding:
    """Why a job fails one part. Both texts start in lower case, so that a phrase can go first."""

    said: str  # for the student
    cause: str = ""  # for the teacher, if there is more to say. It may quote a hidden input
    case: Case | None = None  # the input on which the answer is wrong
    report: Report | None = None  # of the check, unless that ran on a hidden input
    faults: tuple[str, ...] = ()  # that the check found, each in one sentence
    overrun: str = ""  # the part of the budget that the job went past


_UNSUPPORTED = ("not-in-mrjob", "mrjob-classes", "mrjob-jobconf", "mrjob-options")
NOT_EARNED = Finding("this counts only once the job works out a right answer from its input.")
DRIVER_WORKS = Finding(
    "the driver reads every line through pairs and does the work itself. A driver runs on one "
    "machine, which cannot hold a large input. Let the mappers and reducers do the work."
)


def wrong_on(case: Case, trace: Trace, tip: str = "") -> Finding | None:
    """Compare a run with the right answer. The student learns nothing of a hidden input."""
    failure = trace.failure
    problem = describe_failure(failure) if failure else difference(trace, case.wanted)
    if not problem:
        return None
    notes = [] if failure else notes_on(trace, OptionStyle.BOXES)
    whole = " ".join([_describe_repeatably(failure) if failure else problem, *notes, tip]).rstrip()
    if case.is_hidden:  # even an error's message could carry the input out
        what = "The job fails on it" if failure else "The job's answer is wrong"
        problem = f"{what}. Think of a case that the example does not have."
        if failure and failure.stage == "load":  # the input is not to blame
            problem = "The job could not start."
    return Finding(f"on {case.name}. {problem} {tip}".rstrip(), f"on {case.name}: {whole}", case)


class Trial:
    """One job's runs on the inputs of a key. Each rule returns a Finding, or None for a pass."""

    def __init__(self, key: AnswerKey, code: str) -> None:
        # A pipeline's command lines are not handed in, so it is taken to end as the solution does.
        self.code = ending_in_one_reducer(code) if key.example.wanted.ends_in_one_reducer else code
        self.key = key
        self.answers: dict[Case, Finding | None] = {}
        self.costs: dict[Case, dict[str, int]] = {}  # of each run that reached its end
        self.has_output = False
        self.starts = False  # whether the job could be loaded, on any input
        self.unsupported = ""  # says what the job uses that mrviz cannot run, if anything
        self._try(key.example)
        for case in key.new:
            self._try(case)
            if case not in self.costs:  # each further one might take the whole time limit
                break
        for case in key.tests.values():
            self._try(case)
        self.right = [case for case, found in self.answers.items() if not found]
        # The input for the needs and the check. It is one that the job can run on, so that one
        # slip does not cost the points of several parts.
        self.longest = next((c for c in (*key.new[-1:], key.example) if c in self.costs), None)

    def _run(self, case: Case) -> Trace:
        return runners.run(case.exercise.scenario(self.code), APP)

    def _try(self, case: Case) -> None:
        trace = self._run(case)
        self.answers[case] = wrong_on(case, trace)
        if case is self.key.example and trace.failure and trace.failure.kind in _UNSUPPORTED:
            self.unsupported = cause(trace.failure)
        self.starts |= not trace.failure or trace.failure.stage != "load"
        if not trace.failure:
            self.costs[case] = {name: of(trace) for name, (of, _) in BUDGETS.items()}
            self.has_output |= any(trace.outputs.values())

    @property
    def shuffled(self) -> int | None:
        """The most pairs shuffled on the example or a test, or None if the job failed on one."""
        costs = [self.costs.get(case) for case in (self.key.example, *self.key.tests.values())]
        return max(cost["shuffled"] for cost in costs if cost) if all(costs) else None

    def findings(self) -> dict[str, Finding | None]:
        """Apply every rule. Return the finding of each part, by its name.

        A job that does nothing would pass the check, the budget and a test with an empty answer.
        So these count only for a job that works out a right answer to some input.
        """
        key, example = self.key, self.key.example
        follows_input = any(case.has_a_line_that_is_not_in(example) for case in self.right)
        typed_in = None if follows_input else self._typed_in_answer()
        wrong_on_new = next(filter(None, map(self.answers.get, key.new)), None)
        is_right_on_example = example in self.right and not (typed_in or wrong_on_new)
        unearned = None if follows_input or is_right_on_example else NOT_EARNED
        found = {
            "example": self.answers[example],
            "new": wrong_on_new or typed_in or unearned or self._typed_in_side(),
            "needs": unearned or self._unmet_need(),
            "budget": unearned or self._over_budget(),
            "check": self._fault_in_the_check() or unearned,
        }
        findings = {PART_NAMES[part]: finding for part, finding in found.items()}
        for name, case in key.tests.items():
            findings[name] = self.answers[case] or (None if case.wanted.lines else unearned)
        if not unearned and self._driver_does_the_work():
            return {name: finding or DRIVER_WORKS for name, finding in findings.items()}
        return findings

    def _typed_in_answer(self) -> Finding | None:
        if not self.key.input_variants or self.key.example not in self.right:
            return None
        return self._wrong_on_variants(
            self.key.input_variants,
            "an input made from the example's lines",
            "The answer must be worked out from the input, and not typed into the job.",
        )

    def _typed_in_side(self) -> Finding | None:
        for name, variants in self.key.side_variants if self.key.example in self.right else ():
            tip = f"The job must read {name}, and not have its contents typed in."
            if found := self._wrong_on_variants(variants, f"a run with a changed {name}", tip):
                return found
        return None

    def _wrong_on_variants(self, variants: Variants, name: str, tip: str) -> Finding | None:
        if not (missed := variants.missed_by(self.code)):
            return None
        return wrong_on(case := Case(name, *missed), self._run(case), tip)

    def _driver_does_the_work(self) -> bool:
        inputs = [case.exercise for case in sorted(self.right, key=lambda c: c is self.longest)]
        return not self.key.driver_may_work and driver_does_the_work(inputs, self.code)

    def _unmet_need(self) -> Finding | None:
        if not (case := self.longest):
            return NOT_EARNED
        unmet = (NEEDS[n].unmet(case.exercise, self.code, m) for n, m in case.measures.items())
        return next(map(Finding, filter(None, unmet)), None)

    def _over_budget(self) -> Finding | None:
        for name, most in self.key.example.exercise.budget.items():
            for case, cost in self.costs.items():
                if cost[name] > most and case not in self.key.new:
                    takes = plural(cost[name], BUDGETS[name][1])
                    said = f"{case.name} takes {takes}, and the budget is {most:,}."
                    return Finding(said, overrun=name)
        return None

    def _fault_in_the_check(self) -> Finding | None:
        if not (self.longest and self.has_output):
            return NOT_EARNED
        for case in [self.longest, *[one for one in self.costs if one.is_hidden][:1]]:
            scenario = case.exercise.scenario(self.code)
            report = check(scenario, APP, one_reducer=scenario.settings.reducers == 1)
            if not report.passed:
                return _from_the_check(report, case.is_hidden)
        return None


def _from_the_check(report: Report, is_hidden: bool) -> Finding:
    why = "found a fault" if report.faults or report.failure else "could not finish"
    explanations = [advice(fault, OptionStyle.BOXES)[0] for fault in report.faults]
    said = " ".join([f"the check {why}.", *explanations])
    failure = report.failure or (report.cut_short_by and report.cut_short_by.failure)
    return Finding(
        said,
        f"{said} {_describe_repeatably(failure)}" if failure else "",
        report=None if is_hidden else report,
        faults=tuple(dict.fromkeys(one.partition(". ")[0].rstrip(".") for one in explanations)),
    )


def _describe_repeatably(failure: Failure) -> str:
    """Describe a failure. For a timeout, leave out the line, which differs between runs."""
    return cause(failure) if failure.kind == "time" else describe_failure(failure)
