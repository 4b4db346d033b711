"""Lets one copy of a job import its helper modules, which are in its text and not on a disk."""

import builtins
from collections.abc import Callable, Mapping, Sequence
from types import CodeType, ModuleType
from typing import Any

from mrviz.engine.mrjob import library
from mrviz.engine.seeded_random import seeded_random
from mrviz.model.job_text import is_mrjob, modules_in

Program = tuple[CodeType, dict[str, Any]]  # compiled code, and the names that it starts with


class Importer:
    """Replaces `__import__` for one task. So each task has its own copy of each module too."""

    def __init__(self, source: str, prepare: Callable[[str], Program], seed: str = "") -> None:
        """With a `seed`, the task also has its own `random` module."""
        self._sections, self._prepare = modules_in(source), prepare
        self._has_mrjob, self._loaded = is_mrjob(source), dict[str, ModuleType]()
        self._random = seeded_random(seed) if seed and "random" in source else None
        self._builtins = vars(builtins) | {"__import__": self._import}

    def program(self, code: str) -> Program:
        """Prepare some of the job's code to run with this importer."""
        compiled, names = self._prepare(code)
        is_needed = self._sections or self._has_mrjob or self._random
        return compiled, names | {"__builtins__": self._builtins} if is_needed else names

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        if level:
            package = str((globals or {}).get("__package__") or "").split(".")
            name = ".".join(filter(None, [*package[: len(package) - level + 1], name]))
        top = name.partition(".")[0]
        if top == "mrjob" and self._has_mrjob:
            module = library.module(name)
            return module if fromlist else library.module(top)
        if name == "random" and self._random and not self._is_own(name):
            return self._random
        if name and not self._is_own(top):
            return builtins.__import__(name, globals, locals, fromlist, 0)
        module = self._module(name)
        for inner in (f"{name}.{part}".lstrip(".") for part in fromlist or ()):
            if self._is_own(inner):
                self._module(inner)
        return module if fromlist else self._module(top)

    def _is_own(self, name: str) -> bool:
        """Whether a name is that of a helper module, or of a folder that holds one."""
        return any(f"{own}.".startswith(f"{name}.") for own in self._sections)

    def _module(self, name: str) -> ModuleType:
        """Load a module once. The name "" stands for the job's own folder."""
        if name and not self._is_own(name):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if name in self._loaded:
            return self._loaded[name]
        package, _, own_name = name.rpartition(".")
        parent = self._module(package) if name else None
        if name not in self._loaded:  # its package may have imported it
            self._loaded[name] = ModuleType(name)
            self._run(name)
            vars(parent or ModuleType(""))[own_name] = self._loaded[name]
        return self._loaded[name]

    def _run(self, name: str) -> None:
        if section := self._sections.get(name):
            code, names = self.program(section.code)
            package = section.name.rpartition("/")[0].replace("/", ".")
            own = vars(self._loaded[name])
            own |= names | {"__file__": section.name, "__package__": package}
            exec(code, own)
            own["__name__"] = name  # only now, as a dataclass needs one that Python can look up
