"""Tells from a reducer's source that it simply reads its values once.

Such a reducer is given a bare iterator, which is faster to make than the one in values.py. If this
judges wrongly, the job's output is the same, and only a note or a readable print is lost.
"""

import ast
from functools import lru_cache

from mrviz.engine.source import definitions

_READ_ONCE = {"sum", "min", "max", "list", "tuple", "set", "dict", "sorted", "join", "Counter"}
_REPEATING = (ast.For, ast.While, ast.FunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@lru_cache(maxsize=256)
def reads_plainly(source: str, name: str, position: int) -> bool:
    """Whether the job's function `name` makes just one pass over its argument at `position`."""
    defined = definitions(source)
    match function := defined.get(name):
        case ast.Assign(value=ast.Name(other)):  # such as combiner = reducer
            function = defined.get(other)
    if not isinstance(function, ast.FunctionDef) or function.decorator_list:
        return False
    if position >= len(function.args.args):
        return False
    values, body = function.args.args[position].arg, list[ast.AST]()
    for statement in function.body:
        match statement:
            case ast.Assign([ast.Name(target)], value) if target == values:
                body.append(value)  # from here on, the name stands for something else
                break
        body.append(statement)
    uses = (n for one in body for n in ast.walk(one) if isinstance(n, ast.Name) and n.id == values)
    return len(list(uses)) == 1 and any(_has_a_pass(one, values) for one in body)


def _has_a_pass(node: ast.AST, values: str) -> bool:
    """Whether this code loops over the name, and not inside another loop."""
    match node:
        case ast.For(iter=read):
            return getattr(read, "id", None) == values or _has_a_pass(read, values)
        case ast.Call(ast.Name(called) | ast.Attribute(attr=called), [ast.Name(given)]):
            return called in _READ_ONCE and given == values
    if isinstance(node, _COMPREHENSIONS):
        read = node.generators[0].iter
        return getattr(read, "id", None) == values or _has_a_pass(read, values)
    inside = () if isinstance(node, _REPEATING) else ast.iter_child_nodes(node)
    return any(_has_a_pass(one, values) for one in inside)
