"""Loads a job. Each task gets its own copy of it, as each Hadoop task has its own JVM."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple

from mrviz.engine.context import ReturnedPairs, TaskContext
from mrviz.engine.failures import JOB_ERRORS, failing_in, failure_from
from mrviz.engine.importing import Importer, Program
from mrviz.engine.mrjob import steps
from mrviz.engine.mrjob.calls import ARGUMENTS, StepCalls
from mrviz.engine.mrjob.library import MRJob
from mrviz.engine.parts import function_named, parts_in, taking_a_context
from mrviz.engine.plain_reading import reads_plainly
from mrviz.engine.source import FUNCTIONS, compiled, definitions, last_return, programs
from mrviz.engine.streaming import files
from mrviz.engine.streaming.environment import task_environment, variables_of
from mrviz.engine.streaming.key_fields import functions_for
from mrviz.engine.streaming.options import options_of
from mrviz.engine.streaming.pipe import Pipe
from mrviz.engine.streaming.rounds import pipeline_rounds
from mrviz.engine.writables import is_type
from mrviz.model.failure import Failure, JobFailed, Task, short
from mrviz.model.job_text import main_code
from mrviz.model.limits import Limits
from mrviz.model.streaming import script_rounds
from mrviz.model.trace import Round, Split, Trace, Type

Function = Callable[..., Any]
HOOKS = ("setup", "cleanup")


class TaskCode(NamedTuple):
    setup: Function | None
    each: Function  # for each record or group
    cleanup: Function | None


class LoadedJob:
    """What the job defines and what it prints are noted in the trace.

    If the trace is a round's, the job's parts are the functions that the round was given.
    """

    pipe: Pipe | None = None  # what starts a Streaming job's programs, unless they run in here
    has_raw_bytes = False  # whether a Streaming script has printed bytes that are not UTF-8

    @failing_in("load")
    def __init__(self, trace: Trace, limits: Limits) -> None:
        self.trace, self.limits = trace, limits
        self._copies: dict[Task | None, dict[str, Any]] = {}
        self._context: TaskContext | None = None  # the latest, which knows the call that prints
        self.reads_copies = False  # whether values can be changed, so each reader needs its own
        self.planned: list[Round] = []  # the rounds of a pipeline or of an mrjob class
        self.key_type: Type | None = None
        self.value_type: Type | None = None
        if trace.round:
            trace.defined = frozenset(trace.round.functions)
            self.key_type, self.value_type = trace.round.key_type, trace.round.value_type
        elif trace.streams:
            self._load_scripts()
        elif trace.is_mrjob:
            self._load_class()
        else:
            self._load_functions()
        if self.planned:
            trace.defined = frozenset({"driver"})
        self.has_comparator = any(trace.comparators)

    def _load_functions(self) -> None:
        programs(source := self.trace.scenario.job.source)
        self.trace.defined = parts_in(self.names(), source)
        if not self.trace.defined & {"mapper", "driver"}:
            raise JobFailed(Failure("no-mapper"))
        self.key_type, self.value_type = map(self._declared, ("key_type", "value_type"))

    def _load_scripts(self) -> None:
        trace, options = self.trace, options_of(self.trace)
        trace.defined = frozenset({*trace.scripts, *functions_for(options)})
        if "mapper" not in trace.scripts:
            raise JobFailed(Failure("no-mapper-script"))
        self.key_type = "long" if options.has_identity_mapper else None
        if len(script_rounds(trace.scenario.job.source)) > 1:
            self.planned = pipeline_rounds(trace.scenario.job)

    def _load_class(self) -> None:
        programs(source := self.trace.scenario.job.source)
        with task_environment(self.trace, {}), _loading(None):
            steps.refuse_unsupported(job := self._new_mrjob(None), source)
            self.planned = list(steps.planned_rounds(job))

    def names(self) -> dict[str, Any]:
        """Those of the copy that belongs to no task. The driver runs in it."""
        return self._copy_for(None)

    def function(self, part: str, task: Task | None) -> Any:
        """The job's function, from the task's own copy of the job. None if it has none."""
        if part not in self.trace.defined:
            return None
        if self.trace.streams:
            return functions_for(options_of(self.trace)).get(part)
        if self.trace.is_mrjob:
            return steps.key_functions(options_of(self.trace)).get(part)
        function = function_named(self.trace.name_of(part), self._copy_for(task))
        return function and self.prepared(part, taking_a_context(function, FUNCTIONS[part]))

    def prepared(self, part: str, function: Function) -> Function:
        """One of the job's functions, as it is to be called. The check wraps it to observe it."""
        return function

    def task_code(
        self, part: str, task: Task, default: Function, hooks: tuple[str, ...] = ()
    ) -> TaskCode:
        if self.trace.round and self.trace.is_mrjob:  # even its combiner has hooks
            with _loading(task):
                calls = StepCalls(self._new_mrjob(task), self.trace.round, part, task)
            return TaskCode(*calls.functions(self.prepared, self.watches_values(part)))
        setup, cleanup = (self.function(f"{part}_{h}", task) if h in hooks else None for h in HOOKS)
        return TaskCode(setup, self.function(part, task) or default, cleanup)

    def watches_values(self, part: str) -> bool:
        """Whether the reducer or the combiner needs more than a bare iterator for its values."""
        trace = self.trace
        name, position = trace.name_of(part), 2 if trace.is_mrjob else 1
        is_own = part in trace.defined and bool(name)
        return is_own and not reads_plainly(trace.scenario.job.source, name, position)

    def environment(self, task: Task, split: Split | None = None) -> AbstractContextManager[None]:
        """What a task finds around it. An mrjob class finds the same as a Streaming script."""
        if not self.trace.is_mrjob:
            return nullcontext()
        return task_environment(self.trace, variables_of(self.trace, task, split))

    def context(self, name: str, stage_start: int, file: str = "") -> TaskContext:
        self._context = TaskContext(self.trace, self.limits, name, stage_start, file)
        return self._context

    def line_of(self, name: str | None) -> int | None:
        """Where the job defines a name, for a fault that raises no error inside the job."""
        statement = definitions(self.trace.scenario.job.source).get(self.trace.name_of(name or ""))
        return statement.lineno if statement else None

    def failed(self, error: BaseException, name: str, task: Task | None, **where: Any) -> JobFailed:
        """The failure for an error that came out of a call of the job's function `name`."""
        failure = failure_from(error, task=task, **where)
        if failure.line is not None:
            return JobFailed(failure)
        where |= {"task": task, "line": self.line_of(name)}
        if isinstance(error, ReturnedPairs):
            where["line"] = last_return(self.trace.scenario.job.source, self.trace.name_of(name))
            return JobFailed(Failure("returned", **where))
        if isinstance(error, TypeError):  # no line of the job ran, so the call itself was wrong
            arguments = ARGUMENTS.get(name, "self") if self.trace.is_mrjob else FUNCTIONS[name]
            facts = {**failure.facts, "name": self.trace.name_of(name), "arguments": arguments}
            return JobFailed(Failure("signature", facts, **where))
        return JobFailed(Failure(failure.kind, failure.facts, **where))

    def failed_in_hook(self, error: BaseException, hook: str, task: Task) -> JobFailed:
        return self.failed(error, hook, task, hook=hook)

    def module_for(self, task: Task | None, source: str) -> Program:
        """One file's code, and the names that a task's copy of it starts with."""
        # A dataclass looks up its module by its name, so that must be one that exists.
        names = {"__name__": "builtins", "print": self._print}
        return compiled(source), names

    def program(self, task: Task | None, code: str, more_names: dict[str, Any]) -> Program:
        """Prepare the job's main code, or a script, so that it can import the helper modules."""

        def prepare(source: str) -> Program:
            made, names = self.module_for(task, source)
            return made, names | more_names

        source = self.trace.scenario.job.source
        return Importer(source, prepare, self.random_seed(task)).program(code)

    def random_seed(self, task: Task | None) -> str:
        """The seed of a task's `random` module. It has none if the setting `seed` is 0."""
        return self.seed_of_attempt(task, 0) if self.trace.scenario.settings.seed else ""

    def seed_of_attempt(self, task: Task | None, earlier: int) -> str:
        """A seed that differs for each task, and with how often that task has run before."""
        name = f"{task.kind} {task.number}" if task else "driver"
        return f"{self.trace.scenario.settings.seed}/{self.trace.index}/{name}/{earlier}"

    def _copy_for(self, task: Task | None) -> dict[str, Any]:
        if task not in self._copies:
            more = {"open": files.opened, "__file__": "job.py"} if self.trace.is_mrjob else {}
            code, names = self.program(task, main_code(self.trace.scenario.job.source), more)
            with _loading(task):
                exec(code, names)
            self._copies[task] = names
        return self._copies[task]

    def _new_mrjob(self, task: Task | None) -> MRJob:
        job = steps.new_job(self._copy_for(task), self.trace.scenario.job.source)
        job._mrviz_print = self._print
        return job

    def _declared(self, name: str) -> Type | None:
        kind: Type | None = self._copy_for(None).get(name)
        if kind is not None and not is_type(kind, name):
            facts = {"name": name, "type": short(kind)}
            raise JobFailed(Failure("unknown-type", facts, line=self.line_of(name)))
        return kind

    def _print(self, *items: object, file: Any = None, **options: Any) -> None:
        if file not in (None, sys.stdout, sys.stderr):
            print(*items, file=file, **options)
            return
        text = io.StringIO()
        print(*items, file=text, **options)
        self.trace.add_print(
            text.getvalue(), self._context.running_call() if self._context else None
        )


@contextmanager
def _loading(task: Task | None) -> Iterator[None]:
    """Turns an error in the job's code, outside any call of a part, into a failure."""
    try:
        yield
    except JobFailed:
        raise
    except JOB_ERRORS as error:
        raise JobFailed(failure_from(error, task=task)) from None
