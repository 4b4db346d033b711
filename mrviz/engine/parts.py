"""Which of a module's names are parts of the job, and how each is called."""

from collections.abc import Callable, Mapping
from functools import reduce
from inspect import CO_VARARGS, Parameter, signature
from types import FunctionType, GeneratorType
from typing import Any

from mrviz.engine.source import FUNCTIONS, definitions, parse, used_names
from mrviz.model.job_text import main_code

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


def parts_in(names: Mapping[str, Any], source: str) -> frozenset[str]:
    found = {name for name in FUNCTIONS if names.get(name) is not None}
    found -= {name for name in found if FUNCTIONS[name] == "context" and not callable(names[name])}
    if {"driver", "mapper"} <= found and "driver" in used_names(parse(main_code(source))):
        found.remove("driver")  # it is a helper, perhaps about a taxi's driver
    return frozenset({"driver"} if "driver" in found else found)


def functions_by_name(names: Mapping[str, Any], source: str) -> dict[str, Any]:
    """What a task can find again by a name: the job's own names, and those in its modules."""
    in_modules = (name for name in definitions(source) if "." in name)
    return {**names, **{name: function_named(name, names) for name in in_modules}}


def function_named(name: str, names: Mapping[str, Any]) -> Any:
    """Find "mapper", or "words.mapper" in a helper module. None if there is no such thing."""
    first, *rest = name.split(".")
    return reduce(lambda owner, inner: getattr(owner, inner, None), rest, names.get(first))


def taking_a_context(function: Any, arguments: str) -> Any:
    """A hook, and a function that yields its pairs, may leave `context` out."""
    if not arguments.endswith("context") or _most_arguments(function) != arguments.count(","):
        return function
    if arguments == "context":
        return lambda context: function()

    def call(key: Any, value: Any, context: Any) -> Any:
        if isinstance(pairs := function(key, value), GeneratorType):
            return pairs
        raise TypeError("it yields no pairs, so it needs a context to write them")

    return call


def _most_arguments(function: Callable[..., Any]) -> int | None:
    if type(function) is FunctionType and not vars(function):  # `signature` is far slower
        code = function.__code__
        return None if code.co_flags & CO_VARARGS else code.co_argcount
    try:
        kinds = [one.kind for one in signature(function).parameters.values()]
    except (TypeError, ValueError, NameError):  # the last comes from a type hint
        return None
    return None if Parameter.VAR_POSITIONAL in kinds else sum(k in _POSITIONAL for k in kinds)
