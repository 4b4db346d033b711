"""What a job imports from mrjob: MRJob, MRStep, the protocols and jobconf_from_env."""

import argparse
import io
import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import ModuleType
from typing import Any, ClassVar, NoReturn

from mrviz.engine.context import TaskContext
from mrviz.engine.mrjob import protocols
from mrviz.engine.streaming import files, properties
from mrviz.model.failure import LimitReached
from mrviz.model.streaming import PARTS

# The method of a step that plays each part of a round.
METHODS = {
    f"{part}{hook}": f"{part}{suffix}"
    for part in PARTS
    for hook, suffix in (("", ""), ("_setup", "_init"), ("_cleanup", "_final"))
}
_UNSUPPORTED_IN_A_STEP = (
    "mapper_raw",
    *(f"{part}_{kind}" for part in PARTS for kind in ("cmd", "pre_filter")),
)
# A class that sets or overrides one of these would give another answer on mrjob.
UNSUPPORTED = (
    *_UNSUPPORTED_IN_A_STEP,
    *("spark", "pick_protocols", "map_pairs", "combine_pairs", "reduce_pairs"),
    *("run_mapper", "run_combiner", "run_reducer", "run_job", "configure_options"),
    *("HADOOP_INPUT_FORMAT", "hadoop_input_format", "HADOOP_OUTPUT_FORMAT", "hadoop_output_format"),
    *("ARCHIVES", "archives", "DIRS", "dirs"),
)


def unsupported(name: str) -> NoReturn:
    raise LimitReached("not-in-mrjob", name=name)


class MRStep:
    def __init__(self, jobconf: Mapping[str, Any] | None = None, **methods: Any) -> None:
        for name in methods.keys() - METHODS.values():
            if name not in _UNSUPPORTED_IN_A_STEP:
                raise TypeError(f"MRStep takes no argument {name}")
            if methods[name]:
                unsupported(name)
        if not methods:
            raise ValueError("a step needs a mapper, a combiner or a reducer")
        self.jobconf = dict(jobconf or {})
        self.methods: dict[str, Callable[..., Any]] = {
            part: methods[name] for part, name in METHODS.items() if methods.get(name)
        }

    def has(self, part: str) -> bool:
        """Whether the step has this part, or its _init or its _final."""
        return any(name.startswith(part) for name in self.methods)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LimitReached("mrjob-options", why=message)


class _Messages(io.RawIOBase):
    def __init__(self, show: Callable[..., None]) -> None:
        self._show = show

    def write(self, data: Any) -> int:
        self._show(str(data, "utf-8", "replace"), end="")
        return len(data)


class MRJob:
    """The base of a job's class. Names of mrviz's own start with _mrviz, to keep clear of its."""

    INPUT_PROTOCOL: Any = protocols.TextValueProtocol
    INTERNAL_PROTOCOL: Any = protocols.JSONProtocol
    OUTPUT_PROTOCOL: Any = protocols.JSONProtocol
    JOBCONF: ClassVar[Mapping[str, Any]] = {}
    PARTITIONER: str | None = None
    SORT_VALUES: bool | None = None

    _mrviz_context: TaskContext | None = None  # of the task that is calling this object
    _mrviz_print: Callable[..., None] = print

    def __init__(self, args: Sequence[str] | None = None) -> None:
        self._mrviz_file_options: list[argparse.Action] = []
        self.arg_parser = _Parser(prog="job", add_help=False)
        self.arg_parser.set_defaults(runner="inline")
        self.arg_parser.add_argument("args", nargs="*", default=[])
        self.arg_parser.add_argument("-D", "--jobconf", action="append", default=[])
        self.configure_args()
        _default_to_side_files(self._mrviz_file_options)
        self.load_args(list(args or ()))

    def steps(self) -> list[MRStep]:
        own = {name: getattr(self, name) for name in METHODS.values() if hasattr(self, name)}
        return [MRStep(**own)] if own else []

    @classmethod
    def run(cls) -> None:
        """Do nothing, because mrviz starts the job."""

    def configure_args(self) -> None:
        """A job adds its own options here."""

    def load_args(self, args: Sequence[str]) -> None:
        self.options = self.arg_parser.parse_args(args)

    def add_passthru_arg(self, *names: str, **about: Any) -> None:
        self.arg_parser.add_argument(*names, **about)

    def add_file_arg(self, *names: str, **about: Any) -> None:
        self._mrviz_file_options.append(self.arg_parser.add_argument(*names, **about))

    def pass_arg_through(self, name: str) -> None:
        """Do nothing, because every task gets every option."""

    def increment_counter(self, group: Any, counter: Any, amount: int = 1) -> None:
        if not isinstance(amount, int):
            raise TypeError("a counter adds whole numbers only")
        if self._mrviz_context:
            names = (str(name).replace(",", ";") for name in (group, counter))
            self._mrviz_context.count(",".join(names), amount)

    def set_status(self, message: str) -> None:
        """Do nothing. On Hadoop, this shows that a slow task is still alive."""

    def is_task(self) -> bool:
        return self._mrviz_context is not None

    def input_protocol(self) -> Any:
        return self.INPUT_PROTOCOL()

    def internal_protocol(self) -> Any:
        return self.INTERNAL_PROTOCOL()

    def output_protocol(self) -> Any:
        return self.OUTPUT_PROTOCOL()

    def jobconf(self) -> dict[str, Any]:
        return dict(self.JOBCONF)

    def partitioner(self) -> str | None:
        return self.PARTITIONER

    def sort_values(self) -> bool | None:
        return self.SORT_VALUES

    @property
    def stderr(self) -> _Messages:
        return _Messages(self._mrviz_print)

    @property
    def stdin(self) -> NoReturn:
        unsupported("self.stdin")

    @property
    def stdout(self) -> NoReturn:
        unsupported("self.stdout")

    def make_runner(self) -> NoReturn:
        unsupported("make_runner")


def _default_to_side_files(options: list[argparse.Action]) -> None:
    """Give a file option with no default the side file of its name, or else the only one."""
    side = list(files.in_reach.get() or ())
    for option in (one for one in options if one.default is None):
        named = [name for name in side if _letters(name.partition(".")[0]) == _letters(option.dest)]
        if chosen := named or (side if len(side) == len(options) == 1 else []):
            option.default, option.required = chosen[0], False


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def jobconf_from_env(variable: str, default: Any = None) -> Any:
    """Return one of the task's properties, such as mapreduce.map.input.file."""
    return os.environ.get(properties.variable(variable), default)


_MODULES: dict[str, Mapping[str, Any]] = {
    "job": {"MRJob": MRJob, "MRStep": MRStep},
    "step": {"MRStep": MRStep},
    "protocol": protocols.BY_NAME,
    "compat": {"jobconf_from_env": jobconf_from_env},
}


@cache
def module(name: str) -> ModuleType:
    """Make mrjob or one of its modules. Asking for anything that it lacks stops the job."""

    def lacking(attribute: str) -> NoReturn:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        unsupported(f"{name}.{attribute}")

    if name == "mrjob":
        contents: Mapping[str, Any] = {inner: module(f"mrjob.{inner}") for inner in _MODULES}
    else:
        contents = _MODULES.get(name.removeprefix("mrjob.")) or unsupported(name)
    vars(made := ModuleType(name)).update(contents, __getattr__=lacking)
    return made
