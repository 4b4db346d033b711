"""Finds an mrjob job's class, and plans a round for each of its steps."""

import ast
import shlex
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from mrviz.engine.mrjob import library, protocols
from mrviz.engine.mrjob.library import MRJob, MRStep
from mrviz.engine.mrjob.protocols import ValueProtocol
from mrviz.engine.source import definitions, parse
from mrviz.engine.streaming import properties
from mrviz.engine.streaming.key_fields import functions_for
from mrviz.model.failure import Failure, JobFailed, LimitReached, short
from mrviz.model.job_text import MRJOB_OPTIONS, main_code
from mrviz.model.limits import MAX_REDUCERS, Refusal
from mrviz.model.streaming import PARTS, Streaming
from mrviz.model.trace import Round

_SORT_VALUES = {  # the value becomes the key's second field, and only the first picks the reducer
    properties.MAP_KEY_FIELDS: "2",
    properties.PARTITIONER_OPTIONS: "-k1,1",
    properties.PARTITIONER: "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
}
_SEPARATORS = (  # the protocols need each to be a tab
    properties.MAP_SEPARATOR,
    properties.REDUCE_INPUT_SEPARATOR,
    properties.REDUCE_SEPARATOR,
    properties.OUTPUT_SEPARATOR,
)


def new_job(names: Mapping[str, Any], source: str) -> MRJob:
    """Make an object of the job's class, from the names of one copy of the job."""
    try:
        arguments = shlex.split(" ".join(MRJOB_OPTIONS.findall(source)))
    except ValueError:
        raise LimitReached("mrjob-options", why="a quote is not closed") from None
    return _job_class(names, source)(arguments)


def _job_class(names: Mapping[str, Any], source: str) -> type[MRJob]:
    """Pick the class whose `run` the file calls, or else the only one that is no other's base."""
    classes = {
        name: one
        for name, one in names.items()
        if isinstance(one, type) and issubclass(one, MRJob) and one is not MRJob
    }
    bases = {base for one in classes.values() for base in one.__mro__[1:]}
    chosen = {name: classes[name] for name in _started_in(source) if name in classes}
    chosen = chosen or {name: one for name, one in classes.items() if one not in bases}
    if len(set(chosen.values())) != 1:
        raise LimitReached("mrjob-classes", found=", ".join(chosen) or "none")
    return next(iter(chosen.values()))


@lru_cache(maxsize=16)
def _started_in(source: str) -> list[str]:
    """List each name X for which the main file has X.run() or X().run()."""
    started = []
    for node in ast.walk(parse(main_code(source))):
        match node:
            case ast.Attribute(ast.Name(name) | ast.Call(ast.Name(name)), "run"):
                started.append(name)
    return started


def refuse_unsupported(job: MRJob, source: str) -> None:
    """Stop a job that uses a part of mrjob which mrviz lacks, before it gives a wrong answer."""
    for name in library.UNSUPPORTED:
        if getattr(type(job), name, None):
            line = getattr(definitions(source).get(name), "lineno", None)
            raise JobFailed(Failure("not-in-mrjob", {"name": name}, line=line))
    for node in ast.walk(parse(source)):
        if isinstance(node, ast.Attribute) and node.attr == "make_runner":
            raise JobFailed(Failure("not-in-mrjob", {"name": node.attr}, line=node.lineno))


def planned_rounds(job: MRJob) -> Iterator[Round]:
    steps = job.steps()
    if not (isinstance(steps, list | tuple) and all(isinstance(one, MRStep) for one in steps)):
        raise TypeError(f"steps must return a list of MRStep, and it returned {short(steps)}")
    if not steps:
        raise LimitReached("no-steps")
    for index, step in enumerate(steps):
        options = Streaming(tuple(_properties(job, step).items()))
        names = {part: getattr(method, "__name__", "") for part, method in step.methods.items()}
        names = {part: "" for part in PARTS if step.has(part)} | names
        titles = (names.get(part, "") for part in ("reducer", "mapper"))
        title = next((one for one in titles if one.isidentifier() and one not in PARTS), "")
        if step.has("reducer") and isinstance(inner := job.internal_protocol(), ValueProtocol):
            library.unsupported(f"{type(inner).__name__} as its INTERNAL_PROTOCOL")
        writes = job.output_protocol() if index == len(steps) - 1 else job.internal_protocol()
        yield Round(
            index + 1,
            (type(job).__name__ if len(steps) == 1 else title or f"step {index + 1}")[:60],
            dict.fromkeys(key_functions(options), "") | names,
            sources=(index - 1,) if index else (),
            reducers=_reducers(step, options),
            properties=dict(options.properties),
            protocol=next((n for n, one in protocols.BY_NAME.items() if type(writes) is one), ""),
        )


@lru_cache(maxsize=16)
def key_functions(options: Streaming) -> dict[str, Any]:
    """Make the partitioner and the comparators. mrjob's own key is a line's first field."""
    try:
        functions = dict(functions_for(options))
    except Refusal as refusal:
        raise LimitReached("mrjob-jobconf", why=str(refusal)) from None
    if int(options.get(properties.MAP_KEY_FIELDS, "1")) > 1:
        return functions | dict.fromkeys(("group_key", "combiner_group_key"), _first_field)
    return functions


def _first_field(key: str) -> str:
    return key.partition("\t")[0]


def _properties(job: MRJob, step: MRStep) -> dict[str, str]:
    """Gather a step's Hadoop properties, under their current names. A later one wins."""
    given = [
        *(_SORT_VALUES.items() if job.sort_values() else ()),
        (properties.PARTITIONER, job.partitioner()),
        *job.jobconf().items(),
        *(one.partition("=")[::2] for one in job.options.jobconf),
        *step.jobconf.items(),
    ]
    found = {}
    for name, value in given:
        if value is not None:
            text = str(value).lower() if isinstance(value, bool) else str(value)
            try:
                current = properties.judged(name, text)[0]
            except Refusal as refusal:
                raise LimitReached("mrjob-jobconf", why=str(refusal).removeprefix("-D ")) from None
            if current in _SEPARATORS and text != "\t":
                library.unsupported(name)
            found[current] = text
    return found


def _reducers(step: MRStep, options: Streaming) -> int | None:
    """A step of only a mapper has no shuffle. A combiner needs one, even with no reducer."""
    if not (step.has("reducer") or step.has("combiner")):
        return 0
    if not (count := options.get(properties.REDUCERS)):
        return None
    if not 0 < int(count) <= MAX_REDUCERS:
        why = f"{properties.REDUCERS} must be from 1 to {MAX_REDUCERS} in a step with a reducer."
        raise LimitReached("mrjob-jobconf", why=why)
    return int(count)
