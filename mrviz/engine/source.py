"""Reads a job's source without running it."""

import ast
import threading
from functools import lru_cache
from types import CodeType

from mrviz.engine.failures import failing_in, failure_from
from mrviz.model.failure import SOURCE_NAME, Failure, JobFailed
from mrviz.model.job_text import is_mrjob, main_code, modules_in, sections_in
from mrviz.model.limits import MAX_JOB_CHARACTERS
from mrviz.model.streaming import script_rounds

# Some releases of Python 3.11 raise SystemError if two threads build a syntax tree at once.
_PARSING = threading.Lock()

FUNCTIONS = {  # that a job can define, and the arguments that each gets
    "mapper": "offset, line, context",
    "reducer": "key, values, context",
    "combiner": "key, values, context",
    "partitioner": "key, reducers",
    "sort_key": "key",
    "group_key": "key",
    "combiner_group_key": "key",
    "mapper_setup": "context",
    "mapper_cleanup": "context",
    "reducer_setup": "context",
    "reducer_cleanup": "context",
    "driver": "context",
}


@failing_in("load")
def new_tree(source: str) -> ast.Module:
    """Parse a job into a tree that the caller may change."""
    if len(source) > MAX_JOB_CHARACTERS:
        raise JobFailed(Failure("too-long"))
    try:
        with _PARSING:
            return ast.parse(source, SOURCE_NAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise JobFailed(failure_from(error)) from None


@lru_cache(maxsize=64)
def parse(source: str) -> ast.Module:
    """Parse a job into a tree that all callers share."""
    return new_tree(source)


@lru_cache(maxsize=64)
@failing_in("load")
def compiled(source: str) -> CodeType:
    try:
        return compile(parse(source), SOURCE_NAME, "exec")
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise JobFailed(failure_from(error)) from None


@lru_cache(maxsize=64)
@failing_in("load")
def programs(source: str) -> list[CodeType]:
    """Compile each file of the job: its main code or its scripts, and its helper modules."""
    if len(source) > MAX_JOB_CHARACTERS:
        raise JobFailed(Failure("too-long"))
    is_plain = not (script_rounds(source) or is_mrjob(source))
    if is_plain and (line := _streaming_line(parse(main_code(source)))):
        raise JobFailed(Failure("streaming", line=line))
    return list(map(compiled, files_of(source).values()))


def files_of(source: str) -> dict[int, str]:
    """The code of each file of the job, by the line of its heading. The main code has 0."""
    main = {} if script_rounds(source) else {0: main_code(source)}
    return main | {section.line: section.code for section in sections_in(source)}


def definitions(source: str) -> dict[str, ast.stmt]:
    """The statement that defines each name at the top of the job, also if a helper module has it.

    A function that is reached through its module is named so, as in "words.mapper". An mrjob class
    adds its methods, by their bare names.
    """
    if script_rounds(source):
        return {}
    main = parse(main_code(source))
    modules = {name: defined_in(parse(one.code)) for name, one in modules_in(source).items()}
    found = _imported(main, modules) | defined_in(main)
    if is_mrjob(source):
        for one in [s for each in (*modules.values(), found) for s in each.values()]:
            found |= defined_in(one) if isinstance(one, ast.ClassDef) else {}
    return found


def defined_in(tree: ast.Module | ast.ClassDef) -> dict[str, ast.stmt]:
    """The last statement at the top of a module or a class that defines each name."""
    found: dict[str, ast.stmt] = {}
    for statement in tree.body:
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AnnAssign(ast.Name(name)):
                found[name] = statement
            case ast.Assign(targets):
                found |= {one.id: statement for one in targets if isinstance(one, ast.Name)}
    return found


def _imported(tree: ast.Module, modules: dict[str, dict[str, ast.stmt]]) -> dict[str, ast.stmt]:
    """The definitions that a module imports from the helper modules, by its names for them."""
    found: dict[str, ast.stmt] = {}
    for statement in tree.body if modules else ():
        origin = getattr(statement, "module", None) or ""
        for alias in statement.names if isinstance(statement, ast.Import | ast.ImportFrom) else ():
            own, theirs = alias.asname or alias.name, modules.get(origin, {})
            whole = modules.get(f"{origin}.{alias.name}".lstrip("."), {})
            found |= {f"{own}.{name}": one for name, one in whole.items()}
            found |= theirs if own == "*" else {}
            found |= {own: theirs[alias.name]} if alias.name in theirs else {}
    return found


def used_names(tree: ast.Module) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Load)}


def declared(source: str, name: str) -> str | None:
    """The text in a line such as `table = "rainfall"`."""
    match getattr(definitions(source).get(name), "value", None):
        case ast.Constant(str(text)):
            return text
    return None


def _streaming_line(tree: ast.Module) -> int | None:
    """Where a script for Hadoop Streaming reads its standard input.

    A job may read it too, in a function or under `if __name__`, as long as it has a real mapper.
    """
    defined = defined_in(tree)
    match defined.get("driver") or defined.get("mapper"):
        case (
            ast.FunctionDef(args=ast.arguments(args=[_, _, *_]))
            | ast.FunctionDef("driver", ast.arguments(args=[_]))
            | ast.Assign()
        ):
            at_once = (s for s in tree.body if not isinstance(s, ast.FunctionDef | ast.ClassDef))
            statements = [s for s in at_once if "__name__" not in ast.dump(getattr(s, "test", s))]
        case _:
            statements = tree.body
    for node in (node for statement in statements for node in ast.walk(statement)):
        match node:
            case ast.Attribute(attr="stdin") | ast.Name("stdin" | "fileinput"):
                return node.lineno
            case ast.Call(ast.Name("input")) | ast.Call(ast.Name("open"), [ast.Constant(0), *_]):
                return node.lineno
    return None


def return_lines(statement: ast.stmt) -> list[int]:
    """The line numbers of the return statements that have a value."""
    return [n.lineno for n in ast.walk(statement) if isinstance(n, ast.Return) and n.value]


def last_return(source: str, name: str) -> int | None:
    """The line of a function's last return statement, or else the line that defines it."""
    defined = definitions(source)
    match statement := defined.get(name):
        case ast.Assign(value=ast.Name(other)) if other in defined:  # combiner = reducer
            statement = defined[other]
    return max(return_lines(statement), default=statement.lineno) if statement else None
