"""Adapts the standard library for a job in the sandbox.

This is not what confines a job: WebAssembly does that. It gives clear error messages, and makes the
guest's Python give the same results as the host's.
"""

import builtins
import csv
import encodings
import io
import os
import pkgutil
import sys
import time
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from importlib import import_module
from operator import add
from typing import IO, Any, NoReturn

from mrviz.engine import importing
from mrviz.engine.streaming import files
from mrviz.model.failure import SOURCE_NAME
from mrviz.runners.sandbox.modules import IMPORTABLE, is_importable

# A run has no files, so whatever the importable modules load late must be loaded now.
_LOADED_LATE = (
    *("_pydatetime", "_pydecimal", "_pylong", "_strptime", "annotationlib", "collections.abc"),
    *("copyreg", "glob", "html.parser", "inspect", "locale", "os.path", "weakref"),
    *("_ast_unparse", "_suggestions", "atexit", "tracemalloc", "_colorize", "shutil"),
)
_NO_FILES = (
    "A job in the sandbox cannot use files or the environment. Its input comes to the mapper, and "
    "its output goes through context.write"
)
_plain_import, _plain_sum, _plain_hash = builtins.__import__, sum, hash
_plain_field_size_limit, _plain_stat = csv.field_size_limit, os.stat


def load() -> None:
    """Import every module that a job may use, while the sandbox is being built."""
    for name in IMPORTABLE:
        import_module(name)
    codecs = [f"encodings.{codec.name}" for codec in pkgutil.iter_modules(encodings.__path__)]
    for name in (*_LOADED_LATE, *codecs):
        with suppress(ImportError):  # it is for Windows, or this build of Python leaves it out
            import_module(name)


def act_like(host_version: tuple[int, int]) -> None:
    """Patch the standard library to behave like the host's version of Python."""
    vars(builtins).update(__import__=_import, open=_open, hash=_hash)
    vars(io).update(open=_open)
    vars(os).update(environ=_NoEnvironment(), stat=_stat)
    vars(time).update(sleep=lambda seconds: None)  # the host would refuse to wait
    vars(sys).update(maxsize=2**63 - 1)  # jobs use it as "larger than any number"
    vars(csv).update(field_size_limit=_field_size_limit)
    warnings.simplefilter("ignore", SyntaxWarning)  # the host has compiled the job already
    if host_version < (3, 12):
        vars(builtins).update(sum=_sum_from_the_left)


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
) -> Any:
    """Replace `__import__`, to explain which modules a job may import."""
    asked = [f"{name}.{part}" for part in fromlist or ()]
    caller = sys._getframe(1)
    if caller.f_globals is vars(importing):  # it passes on an import that is not of a helper module
        caller = sys._getframe(2)
    is_job = caller.f_code.co_filename == SOURCE_NAME
    # Code in C, such as that of strptime, imports with a list and in the name of its caller.
    missing = [one for one in (name, *asked) if not is_importable(one)]
    if is_job and not isinstance(fromlist, list) and missing:
        raise ModuleNotFoundError(
            f"The sandbox has no module {missing[0]}. A job here can import mmh3, mrviz.helpers, "
            "and standard modules for text, numbers and collections, such as re, math and heapq. "
            "A module of your own must be opened or handed in together with the job",
            name=name,
        )
    return _plain_import(name, globals, locals, fromlist, level)


def _open(file: object, mode: str = "r", *more: object, **options: object) -> IO[Any]:
    """Replace `open`, for modules such as pathlib too. Only a script's side files can be read."""
    if not files.is_for_a_script(mode):
        raise PermissionError(_NO_FILES)
    return files.opened(file, mode)


def _stat(path: Any, **options: Any) -> os.stat_result:
    return files.status(path) if files.is_for_a_script() else _plain_stat(path, **options)


class _NoEnvironment(dict[str, str]):
    def __missing__(self, name: str) -> NoReturn:
        raise KeyError(_NO_FILES)


def _field_size_limit(*limit: int) -> int:
    """Cap csv's field size limit. Jobs often pass sys.maxsize, which overflows here."""
    return _plain_field_size_limit(*(min(size, 2**31 - 1) for size in limit))


def _hash(item: object, /) -> int:
    """Hash a whole number as a 64-bit machine does, though the guest has 32 bits."""
    if type(item) is not int:
        return _plain_hash(item)
    code = abs(item) % (2**61 - 1) * (1 if item >= 0 else -1)
    return -2 if code == -1 else code


def _sum_from_the_left(items: Iterable[Any], /, start: Any = 0) -> Any:
    """Add up as Python 3.11 does. Later versions correct the rounding of floats."""
    return reduce(add, items, _plain_sum((), start))
