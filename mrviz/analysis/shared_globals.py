"""Finds a global that one kind of task changes and another only reads, as if they shared memory."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mrviz.analysis.answers import same_answer
from mrviz.analysis.faults import Cause
from mrviz.analysis.runs import Runs
from mrviz.engine.source import definitions
from mrviz.model.trace import Trace, rounds_of
from mrviz.runners.instrumented_job import Instrumentation

_IN_A_TASK = {  # the parts that run in each kind of task, under the name that a message gives it
    "mapper": ("mapper_setup", "mapper", "mapper_cleanup", "combiner", "partitioner"),
    "reducer": ("reducer_setup", "reducer", "reducer_cleanup"),
}
_CHANGING_METHODS = {"add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop"}
_CHANGING_METHODS |= {"popitem", "popleft", "remove", "setdefault", "subtract", "update"}
_CHANGE_THEIR_ARGUMENT = {"heappush", "heappushpop", "heapreplace", "heappop", "insort", "next"}


@dataclass
class _Uses:
    """The globals that some functions read and change, directly or through their calls."""

    read: dict[str, int] = field(default_factory=dict)  # each with the first line that reads it
    changed: set[str] = field(default_factory=set)


def shared_global(plain: Trace, runs: Runs) -> Cause | None:
    """Detect a global that the job treats as shared between tasks.

    The source gives the suspects. One is a fault if the answer changes when all tasks really share
    one copy of the job.
    """
    if plain.streams or (plain.failure and plain.failure.stage == "load"):
        return None
    defined = definitions(plain.scenario.job.source)
    uses = {who: _uses(functions, defined) for who, functions in _tasks(plain)}
    suspects = (
        Cause("shared-global", {"name": name, "reader": reader, "writer": writer}, line)
        for reader, own in uses.items()
        for name, line in own.read.items()
        for writer, other in uses.items()
        if name in other.changed and name not in own.changed
    )
    if cause := next(suspects, None):
        shared = runs.run(plain.scenario, Instrumentation(shared_copy=[]))
        if not shared.failure and not same_answer(plain, shared):
            return cause
    return None


def _tasks(trace: Trace) -> Iterator[tuple[str, list[str]]]:
    """Each kind of task of each round, and the driver, with the names of its functions."""
    if "driver" in trace.defined:
        yield "the driver", ["driver"]
    for one in rounds_of(trace):
        for task, parts in _IN_A_TASK.items():
            if names := [one.name_of(part) for part in parts if part in one.defined]:
                yield (
                    f"the {task}" + (f" of the round “{one.round.name}”" if one.round else ""),
                    names,
                )


def _uses(names: Iterable[str], defined: dict[str, ast.stmt]) -> _Uses:
    """What the named functions, and all that they call, do with globals."""
    uses, waiting, seen = _Uses(), list(names), set[str]()
    while waiting:
        seen.add(name := waiting.pop(0))
        match defined.get(name):
            case ast.Assign(value=ast.Name(other)):  # as in combiner = reducer
                called = {other}
            case (ast.FunctionDef() as function) | ast.Assign(value=ast.Lambda() as function):
                called = _add_uses(function, uses, defined)
            case _:
                called = set()
        waiting += sorted(called - seen)
    return uses


def _add_uses(function: ast.AST, uses: _Uses, defined: dict[str, ast.stmt]) -> set[str]:
    """Add what one function reads and changes to `uses`. Returns the names that it may call."""
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    assigned = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
    local = (assigned | {node.arg for node in nodes if isinstance(node, ast.arg)}) - declared
    changed = {_root(part) for node in nodes for part in _changed_by(node, defined)}
    uses.changed |= (changed | assigned) - local
    for node in sorted(names, key=lambda node: node.lineno):
        if node.id not in local:
            uses.read.setdefault(node.id, node.lineno)
    _add_uses_through_self(nodes, uses, defined)
    # A driver also names its rounds' functions, but those run in tasks. Count only its calls.
    if function is defined.get("driver"):
        return {_root(node.func) for node in nodes if isinstance(node, ast.Call)} - local
    owners = [node.value for node in nodes if isinstance(node, ast.Attribute)]
    return {node.id for node in names if node not in owners} - local


def _add_uses_through_self(nodes: list[ast.AST], uses: _Uses, defined: dict[str, ast.stmt]) -> None:
    """A list or a dict that is set in the body of an mrjob class is shared as a global is."""
    for node in nodes:
        if isinstance(defined.get(name := _of_self(node)), ast.Assign):
            uses.read.setdefault(name, getattr(node, "lineno", 0))
        for part in _changed_by(node, defined):
            uses.changed |= {_of_self(inner) for inner in ast.walk(part)} - {""}


def _of_self(node: ast.AST) -> str:
    """The name in an expression that reads self.name, or else an empty text."""
    match node:
        case ast.Attribute(ast.Name("self"), name, ast.Load()):
            return name
    return ""


def _changed_by(node: ast.AST, defined: dict[str, ast.stmt]) -> list[ast.expr]:
    """The objects that this piece of code may change in place."""
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
            return [node]
        case ast.Call(ast.Attribute(owner, method), arguments):
            if method in _CHANGE_THEIR_ARGUMENT:
                return arguments[:1]
            return [owner] if method in _CHANGING_METHODS | _changing_methods(defined) else []
        case ast.Call(ast.Name(name), arguments):
            if name in _CHANGE_THEIR_ARGUMENT:
                return arguments[:1]
            if isinstance(helper := defined.get(name), ast.FunctionDef):
                changed = _changed_in(helper)
                given = zip(helper.args.args, arguments)
                return [argument for parameter, argument in given if parameter.arg in changed]
    return []


def _changed_in(function: ast.FunctionDef) -> set[str]:
    """The names whose objects the function changes in place."""
    return {_root(part) for node in ast.walk(function) for part in _changed_by(node, {})}


def _changing_methods(defined: dict[str, ast.stmt]) -> set[str]:
    """The methods of the job's own classes that change their object."""
    classes = (one for one in defined.values() if isinstance(one, ast.ClassDef))
    methods = (one for each in classes for one in each.body if isinstance(one, ast.FunctionDef))
    return {method.name for method in methods if _changed_in(method) & {"self", "cls"}}


def _root(node: ast.expr) -> str:
    """The name at the start of an expression such as totals[key].count, if it has one."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
