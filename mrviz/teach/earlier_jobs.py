"""Finds the text of a built-in job that a lesson's patch was written for.

The built-in jobs have been reworded since lesson format 1 came out. A patch goes onto today's text
if it fits that, and otherwise onto the earlier text that it does fit, from earlier/jobs.toml.
"""

import builtins
import symtable
import tomllib
from collections.abc import Callable, Iterator
from functools import cache, reduce
from pathlib import Path

from mrviz.engine.source import definitions
from mrviz.model.failure import JobFailed
from mrviz.model.limits import Refusal

Patch = Callable[[str], str]  # it raises Refusal if the text lacks what it replaces


@cache
def earlier_texts(job: str) -> tuple[str, ...]:
    """Return the texts that a built-in job had before, the latest first."""
    path = Path(__file__).parent / "earlier" / "jobs.toml"
    if not (entry := tomllib.loads(path.read_text("utf-8")).get(job)):
        return ()
    first = reduce(
        lambda text, piece: text.replace(piece, ""), entry.get("added", ()), entry["text"]
    )
    return entry["text"], first


def text_to_patch(job: str, today: str, patch: Patch, quoted: str) -> str:
    """Return today's text of a job or an earlier one. `quoted` is the text that is replaced."""
    now = _patched(today, patch)
    for earlier in earlier_texts(job):
        if (then := _patched(earlier, patch)) is None:
            continue
        if now is None:
            return earlier
        if _has_all_names(then) and (
            not _has_all_names(now)
            or (quoted and today.count(quoted) != earlier.count(quoted))
            # It defines a function anew that today's job no longer calls.
            or (_top_names(now) - _top_names(today)) & _top_names(earlier)
        ):
            return earlier
    return today


def _patched(text: str, patch: Patch) -> str | None:
    try:
        return patch(text)
    except Refusal:
        return None


def _top_names(source: str) -> set[str]:
    return set(definitions(source))


def _has_all_names(source: str) -> bool:
    """Whether the job is valid Python, and every global name that it reads is defined."""
    try:
        definitions(source)
        top = symtable.symtable(source, "job", "exec")
    except (JobFailed, SyntaxError):
        return False
    names = [name for name in _symbols(top) if name.is_global()]
    defined = {name.get_name() for name in names if name.is_assigned() or name.is_imported()}
    unknown = {name.get_name() for name in names} - defined - set(dir(builtins))
    return all(name.startswith("__") for name in unknown)


def _symbols(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from scope.get_symbols()
    for inner in scope.get_children():
        yield from _symbols(inner)
