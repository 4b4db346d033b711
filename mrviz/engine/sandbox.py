"""Runs a job from a browser in pydantic-monty: no files, no network, and limits on everything.

The loops in calls.py run inside it unchanged, so the engine cannot tell the two runners apart.
"""

import atexit
import re
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import mmh3
import pydantic_monty as monty

from mrviz import helpers, limits
from mrviz.engine import calls
from mrviz.engine.priority import giving_way
from mrviz.engine.runner import DECLARATIONS, FUNCTIONS, NO_YIELD, Batch, Runner
from mrviz.engine.scenario import Job
from mrviz.engine.trace import Failure, JobFailed
from mrviz.limits import MB, Refusal

_WORKERS = 8
_MODULES = {
    "/mrviz/__init__.py": "",
    "/mrviz/helpers.py": Path(helpers.__file__).read_text("utf-8"),
    "/mmh3.py": "import functools, _mmh3\n"
    "hash = functools.cache(_mmh3.hash)\nhash64 = functools.cache(_mmh3.hash64)",
}
_HOST_MODULES = {"_mmh3": monty.ExternalModule({"hash": mmh3.hash, "hash64": mmh3.hash64})}
_SET_UP = (
    Path(calls.__file__).read_text("utf-8")
    + f"PAIRS_PER_CALL = {limits.SANDBOX_PAIRS_PER_CALL}"
    + """
modules = {}

def module_of(task):
    if task not in modules:
        module = {"__name__": "job"}
        exec(source, module)
        modules[task] = module
    return modules[task]

def results(context):
    found = context._keys, context._values, context._ends, context._counters, context._labels
    # One long text written many times is small in here, but each copy would cross to the server.
    size = len(repr(found))
    return (found if size <= allowed else None), size

setup = module_of("setup")
declared = [setup.get(name) for name in declarations]
assert len(repr(declared)) < 1000, "key_type or value_type is not a type"
[name for name in functions if setup.get(name) is not None], declared
"""
)
_CALL = """
context = Context(file, room)
{loop}(module_of(task).get(name) or identity, context, *work)
results(context)
"""
_TOO_SLOW = (
    f"The job ran for more than {limits.SANDBOX_SECONDS} seconds, which is the limit here. "
    "Look for a loop that never ends. For a large input, download the job and use mrviz run."
)
_TOO_LARGE = (
    f"The job needed more than {limits.SANDBOX_BYTES // MB} MB of memory, which is the limit here. "
    "Look for a list or a text that keeps growing."
)
_TOO_MUCH_OUTPUT = (
    f"The job wrote more than {limits.SANDBOX_OUTPUT_CHARACTERS // MB} MB, which is the limit "
    "here. Write less, or download the job and use mrviz run."
)
_INSTEAD = {
    "heapq": "Use sorted(), min() or max().",
    "string": 'Write the characters out, or use methods such as "a".isalpha().',
    "urllib": "For a URL's domain, use: from mrviz.helpers import host",
    "collections.abc": "Use: from typing import Iterator",
    "operator": "Use a lambda, such as: lambda pair: pair[0]",
}
_AVAILABLE = (
    "A job here can import re, math, json, csv, datetime, statistics, itertools, functools, "
    "collections, mmh3 and mrviz.helpers."
)


@cache
def _pool() -> monty.Monty:
    stack = ExitStack()
    atexit.register(stack.close)
    patience = 2 * limits.SANDBOX_SECONDS
    pool = monty.Monty(max_processes=_WORKERS, checkout_timeout=patience, request_timeout=patience)
    return stack.enter_context(pool)


def _read_module(*, name: str, args: tuple[Any, ...], **_: Any) -> Any:
    """The sandbox's whole file system: the modules that a job may import."""
    if name != "Path.read_text":
        raise PermissionError("outside the sandbox")
    if str(args[0]) not in _MODULES:
        raise FileNotFoundError("outside the sandbox")
    return _MODULES[str(args[0])]


class SandboxRunner(Runner):
    pairs_per_call = limits.SANDBOX_PAIRS_PER_CALL

    def __init__(self, job: Job, max_pairs: int) -> None:
        super().__init__(job, min(max_pairs, limits.SANDBOX_PAIRS))
        self._source = job.source
        self._allowed = limits.SANDBOX_OUTPUT_CHARACTERS
        self._spent = 0.0
        self._stack = ExitStack()
        bounds = monty.ResourceLimits(
            max_feed_duration_secs=limits.SANDBOX_SECONDS,
            max_memory=limits.SANDBOX_BYTES,
            max_suspensions=limits.SANDBOX_HOST_CALLS,
        )
        try:
            self._session = self._stack.enter_context(
                _pool().checkout(
                    limits=bounds, external_modules=_HOST_MODULES, os_policy={"sleep": "zero"}
                )
            )
        except TimeoutError:
            raise Refusal("The server is busy with other jobs. Try again in a moment.") from None
        self._stack.enter_context(giving_way(self._session))

    def describe(self) -> tuple[frozenset[str], dict[str, Any]]:
        inputs = {"source": self._source, "functions": FUNCTIONS, "declarations": DECLARATIONS}
        try:
            defined, declared = self._feed(_SET_UP, **inputs)
        except monty.MontyError as raised:
            message, line = _describe(raised)
            raise JobFailed(Failure("load", message, line=line)) from None
        return frozenset(defined), dict(zip(DECLARATIONS, declared))

    def call(
        self, task: str, loop: Callable[..., None], name: str, file: str, room: int, *work: Any
    ) -> Batch:
        if not len(work[0]):
            return Batch([], [], [], {}, {})
        if self._spent > limits.SANDBOX_SECONDS:
            return Batch([], [], [], {}, {}, _TOO_SLOW)
        error, line = None, None
        inputs = {"task": task, "name": name, "file": file, "room": room, "work": work}
        try:
            found, size = self._feed(_CALL.format(loop=loop.__name__), **inputs)
        except monty.MontyError as raised:
            error, line = _describe(raised)
            found, size = self._salvage(loop)
        self._allowed -= size
        if found is None or not _is_sound(found, loop, work, error):
            why = _TOO_MUCH_OUTPUT if found is None else "The job changed its context's insides."
            return Batch([], [], [], {}, {}, error or why, line)
        keys, values, ends, counters, labels = found
        return Batch(keys, values, ends, counters, labels, error, line)

    def close(self) -> None:
        self._stack.close()

    def _salvage(self, loop: Callable[..., None]) -> tuple[Any, int]:
        """What the calls before the failing one wrote, if the sandbox can still say."""
        drop = "kept = context._ends[-1] if context._ends else 0\n"
        drop += "context._keys, context._values = context._keys[:kept], context._values[:kept]\n"
        with suppress(monty.MontyError, RuntimeError):
            found, size = self._feed(drop * (loop is not calls.call_on_keys) + "results(context)")
            return found, size
        return None, 0

    def _feed(self, code: str, **inputs: Any) -> Any:
        began = time.monotonic()
        try:
            return self._session.feed_run(
                code,
                inputs={**inputs, "allowed": self._allowed},
                os=_read_module,
                print_callback=lambda _, text: self.note_printed(text),
            )
        finally:
            self._spent += time.monotonic() - began


def _is_sound(found: Any, loop: Callable[..., None], work: Any, error: str | None) -> bool:
    """A job can reach into its context, so what comes back must be checked."""
    keys, values, ends, counters, labels = found
    if list(map(type, found)) != [list, list, list, dict, dict]:
        return False
    done, wanted = (values, len(work[0])) if loop is calls.call_on_keys else (ends, len(work[-1]))
    return (
        (len(done) < wanted if error else len(done) == wanted)
        and all(type(end) is int and 0 <= end <= min(len(keys), len(values)) for end in ends)
        and ends == sorted(ends)
        and all(type(n) is str and type(count) is int for n, count in counters.items())
        and all(type(n) is int and type(text) is str for n, text in labels.items())
    )


def _describe(raised: monty.MontyError) -> tuple[str, int | None]:
    """The error in plain words, and the job's line."""
    if isinstance(raised, monty.MontyCrashedError):
        return _TOO_SLOW if raised.timed_out else _TOO_LARGE, None
    frames = raised.traceback() if hasattr(raised, "traceback") else []
    lines = [frame.line for frame in frames if frame.filename == "<string>"]
    return _in_plain_words(str(raised)[:1000]), lines[-1] if lines else None


def _in_plain_words(error: str) -> str:
    if missing := re.match(r"ModuleNotFoundError: No module named '([^']*)'", error):
        module = missing[1]
        advice = _INSTEAD.get(module) or _INSTEAD.get(module.partition(".")[0]) or _AVAILABLE
        return f"The sandbox has no module {module}. {advice}"
    for sign, words in {
        r"^TimeoutError": _TOO_SLOW,
        r"^MemoryError": _TOO_LARGE,
        r"^RecursionError": "A function called itself too many times. Use a loop instead.",
        r"support yield": NO_YIELD,
        r"^RuntimeError: .*suspension": f"The job called mmh3 or the system more than "
        f"{limits.SANDBOX_HOST_CALLS:,} times, which is the limit here.",
        r"outside the sandbox": "A job here cannot use files or the environment. Its input comes "
        "to the mapper, and its output goes through context.write.",
    }.items():
        if re.search(sign, error):
            return words
    return error
