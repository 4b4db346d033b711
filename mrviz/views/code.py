"""Picks the lines of a job's source to show for a role, such as the mapper or the sort."""

import ast
from dataclasses import dataclass
from functools import lru_cache

from mrviz.engine.source import definitions
from mrviz.engine.streaming.options import options_of
from mrviz.engine.streaming.properties import COMPARATOR_OPTIONS, PARTITIONER_OPTIONS
from mrviz.model.failure import JobFailed
from mrviz.model.trace import Trace


@dataclass(frozen=True)
class Snippet:
    """Numbered lines of the job, or a note on Hadoop's default if the job has no such code."""

    title: str
    lines: tuple[tuple[int, str], ...] = ()
    note: str = ""

    @property
    def text(self) -> str:
        return "\n".join(line for _, line in self.lines)


def source_lines(source: str) -> list[str]:
    """Split source into lines, in the way that Python numbers them."""
    return source.replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n")


@lru_cache(maxsize=256)
def definition(source: str, name: str) -> tuple[tuple[int, str], ...]:
    """The numbered lines that define `name` and the job's other functions that it uses."""
    try:
        defined = {n: one for n, one in definitions(source).items() if _is_a_function(one)}
    except JobFailed:
        return ()
    if name not in defined:
        return ()
    names = (node for node in ast.walk(defined[name]) if isinstance(node, ast.Name | ast.Attribute))
    used = {_name_in(node) for node in names}
    text = source_lines(source)
    shown = sorted({defined[n] for n in (used | {name}) & defined.keys()}, key=lambda s: s.lineno)
    return tuple(
        (number, text[number - 1])
        for statement in shown
        for number in range(statement.lineno, (statement.end_lineno or statement.lineno) + 1)
    )


def _is_a_function(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef() | ast.Assign(value=ast.Name() | ast.Lambda()):
            return True
    return False


def _name_in(node: ast.expr) -> str:
    """The name that `definitions` has for an expression such as split or words.split, if any."""
    match node:
        case ast.Name(name) | ast.Attribute(ast.Name("self"), name):
            return name
        case ast.Attribute(owner, name):
            return f"{_name_in(owner)}.{name}"
    return ""


def snippet(trace: Trace, role: str) -> Snippet:
    """The code that plays a role in this run: mapper, partitioner, combiner, sort, group..."""
    name, note = _function_for(trace, role)
    if script := trace.scripts.get(name or ""):
        return Snippet(_TITLES[role], tuple(enumerate(source_lines(script.text), script.line))[1:])
    if trace.streams or trace.is_mrjob:
        note = _streaming_note(trace, role, name) or note
    lines = definition(trace.scenario.job.source, trace.name_of(name)) if name else ()
    return Snippet(_TITLES[role], lines, "" if lines else note)


def _streaming_note(trace: Trace, role: str, name: str | None) -> str:
    """Say which of Hadoop's classes plays a role in a Streaming job, which mrjob's jobs are too."""
    options = options_of(trace)
    if name == "partitioner" and name in trace.defined:
        return f"KeyFieldBasedPartitioner {options.get(PARTITIONER_OPTIONS)}"
    if name == "sort_key":
        return f"KeyFieldBasedComparator {options.get(COMPARATOR_OPTIONS)}"
    if role == "sort":
        return "Every key is text, and sorts by its characters' codes. So 10 comes before 9."
    if role == "group" and trace.streams:
        return "The script must find the groups by itself."
    return "Keys with the same first field form one group." if role == "group" and name else ""


_TITLES = {
    "mapper": "The mapper",
    "partitioner": "The partitioner",
    "combiner": "The combiner",
    "sort": "The sort order",
    "group": "The grouping",
    "reducer": "The reducer",
    "mapper_setup": "The mapper's setup",
    "mapper_cleanup": "The mapper's cleanup",
    "combiner_setup": "The combiner's setup",
    "combiner_cleanup": "The combiner's cleanup",
    "reducer_setup": "The reducer's setup",
    "reducer_cleanup": "The reducer's cleanup",
}
_PARTITIONERS = {
    "hash": "The default: (hash of the key & 0x7fffffff) % reducers.",
    "murmur": "(Murmur3 hash of the key's text & 0x7fffffff) % reducers.",
    "range": "The partition is the number of cut points at or before the key.",
    "manual": "Keys that you do not assign go by their hash.",
}


def _function_for(trace: Trace, role: str) -> tuple[str | None, str]:
    """The name of the job's function for a role, if one is used, and a note on the default."""
    if role == "partitioner":
        own = trace.partitioner in ("job", "manual")
        return role if own else None, _PARTITIONERS.get(trace.partitioner, "")
    if role == "combiner":
        as_named = "reducer" if trace.combiner == "reducer" else "combiner"
        return as_named if trace.combiner else None, "No combiner runs."
    if role == "sort":
        return trace.comparators.sort, (
            "The keys' own order: text by its characters' codes, numbers by size, "
            "and a composite key field by field."
        )
    if role == "group":
        return trace.comparators.group, "Keys that sort as equal form one group."
    if role == "reducer":
        return role, "The job has none, so each pair is written as it is."
    if trace.round and role not in trace.defined:
        return role, "This round has none, so each pair is written as it is."
    return role, "The job has none that could be read."


def with_hooks(trace: Trace, role: str) -> list[Snippet]:
    """The snippets for the mapper or the reducer: its setup, itself and its cleanup."""
    parts = (f"{role}_setup", role, f"{role}_cleanup")
    return [snippet(trace, part) for part in parts if part == role or part in trace.defined]
