"""A job with several rounds has a driver: a program that starts one MapReduce job after another.

Hadoop runs it on the user's own machine. Here is the `context` that it is given.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from mrviz.engine.copying import copied, fresh
from mrviz.engine.failures import JOB_ERRORS, failure_from
from mrviz.engine.job import LoadedJob
from mrviz.engine.parts import functions_by_name
from mrviz.engine.side import Side
from mrviz.engine.source import FUNCTIONS
from mrviz.engine.writables import is_type
from mrviz.model.failure import Failure, JobFailed, LimitReached, short
from mrviz.model.limits import MAX_REDUCERS, MAX_ROUNDS, Refusal
from mrviz.model.scenario import Scenario, Settings
from mrviz.model.trace import Round

_LONGEST_NAME = 60
_LONGEST_CYCLE = 10  # rounds, in a loop that is seen to repeat itself


class Result:
    """What `context.run` returns. A later round can take it as its input."""

    def __init__(self, counters: Counter[str], read: Callable[[], Iterable[tuple[Any, Any]]]):
        self.counters, self._read = counters, read

    @cached_property
    def pairs(self) -> list[tuple[Any, Any]]:
        return [(fresh(key), fresh(value)) for key, value in self._read()]


class _Stopped(BaseException):
    """A round has failed. It is no Exception, so that the driver does not catch it."""


class DriverContext:
    def __init__(self, job: LoadedJob, run_round: Callable[[Round], Result]) -> None:
        self.side = Side(job.trace)
        self._settings = job.trace.scenario.settings
        # These are taken now, before the driver can add to them.
        self._top_level = functions_by_name(job.names(), job.trace.scenario.job.source)
        self._run_round = run_round
        self._results: list[Result] = []
        self._stopped_by: JobFailed | Refusal | None = None

    def run(
        self,
        *earlier: Result,
        name: str | None = None,
        reducers: int | None = None,
        side: Mapping[str, Any] | None = None,
        key_type: Any = None,
        value_type: Any = None,
        **functions: Any,
    ) -> Result:
        if self._stopped_by:
            raise _Stopped
        if len(self._results) >= MAX_ROUNDS:
            raise _past_the_limit(self._results)
        named = self._names_of(functions)
        title = name or named.get("reducer") or named.get("mapper") or "round"
        plan = Round(
            len(self._results) + 1,
            str(title)[:_LONGEST_NAME],
            named,
            tuple(map(self._index_of, earlier)),
            _reducers(reducers),
            _side(side or {}),
            _type("key_type", key_type),
            _type("value_type", value_type),
        )
        try:
            _require_reducers(plan, self._settings, stage="driver")
            self._results.append(self._run_round(plan))
        except (JobFailed, Refusal) as stopped:
            self._stopped_by = stopped
            raise _Stopped from None
        return self._results[-1]

    def _names_of(self, functions: Mapping[str, Any]) -> dict[str, str]:
        """A task has its own copy of the job, so it can find a function only by its name."""
        named = {}
        for part, function in functions.items():
            if part not in FUNCTIONS or part == "driver":
                raise TypeError(f"context.run takes no argument {part}")
            if function is not None:
                names = (n for n, one in self._top_level.items() if one is function)
                if not (callable(function) and (name := next(names, ""))):
                    raise LimitReached("not-top-level", part=part)
                named[part] = name
        return named

    def _index_of(self, earlier: Result) -> int:
        if not any(earlier is result for result in self._results):
            raise TypeError(
                f"a round reads what context.run returned, and {short(earlier)} is not that. "
                "Give functions by name, as in mapper=words"
            )
        return self._results.index(earlier)


def _past_the_limit(results: list[Result]) -> LimitReached:
    """The error for one round too many. It says whether the rounds still gave anything new."""
    states = [repr((one.pairs, one.counters)) for one in results[-2 * _LONGEST_CYCLE :]]
    if set(states[-_LONGEST_CYCLE:]) <= set(states[:-_LONGEST_CYCLE]):
        return LimitReached("repeating-rounds")
    return LimitReached("too-many-rounds")


def drive(job: LoadedJob, run_round: Callable[[Round], Result]) -> None:
    """Run the job's rounds. `run_round` may raise JobFailed or Refusal, and then so does this."""
    (_run_planned_rounds if job.planned else _call_the_driver)(job, run_round)


def _run_planned_rounds(job: LoadedJob, run_round: Callable[[Round], Result]) -> None:
    try:
        if len(job.planned) > MAX_ROUNDS:
            raise LimitReached("too-many-steps")
        for plan in job.planned:
            _require_reducers(plan, job.trace.scenario.settings, stage="load")
            run_round(plan)
    except LimitReached as reached:
        raise JobFailed(failure_from(reached)) from None


def _call_the_driver(job: LoadedJob, run_round: Callable[[Round], Result]) -> None:
    context = DriverContext(job, run_round)
    try:
        job.function("driver", None)(context)
    except _Stopped:
        pass
    except JOB_ERRORS as error:
        if not context._stopped_by:
            raise JobFailed(
                replace(job.failed(error, "driver", None).failure, stage="driver")
            ) from None
    if context._stopped_by:
        raise context._stopped_by
    if not context._results:
        raise JobFailed(Failure("no-rounds", stage="driver", line=job.line_of("driver")))


def _require_reducers(plan: Round, settings: Settings, stage: str) -> None:
    if "reducer" in plan.functions and plan.reducers is None and not settings.reducers:
        raise JobFailed(Failure("no-reducers", {"name": plan.name}, stage=stage))


def scenario_of(plan: Round, whole: Scenario) -> Scenario:
    """A round has the run's settings. Cut points and keys sent by hand suit only its reducers."""
    settings = whole.settings
    if plan.reducers not in (None, settings.reducers):
        settings = replace(settings, reducers=plan.reducers or 0, cut_points=(), assign=())
    return replace(whole, settings=settings)


def _reducers(count: Any) -> int | None:
    if count is not None and (type(count) is not int or not 0 <= count <= MAX_REDUCERS):
        raise ValueError(f"reducers must be from 0 to {MAX_REDUCERS}, not {short(count)}")
    return count


def _side(given: Any) -> dict[str, Any]:
    if not (isinstance(given, Mapping) and all(isinstance(name, str) for name in given)):
        raise TypeError('side must be a dict of names and values, as in side={"total": 3}')
    side: dict[str, Any] = copied(dict(given))
    return side


def _type(name: str, kind: Any) -> Any:
    if kind is not None and not is_type(kind, name):
        raise LimitReached("unknown-type", name=name, type=short(kind))
    return kind
