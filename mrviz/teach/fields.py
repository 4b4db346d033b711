"""Reads the fields of a TOML file, with error messages that name the file and the field."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from mrviz.inputs.text import as_utf8
from mrviz.model.limits import Refusal, TransientError

T = TypeVar("T")
_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table, as in { name = value }",
}


class Fields:
    """One table of a TOML file. `path` says where it is in the file, as in "part 1, goal."."""

    def __init__(self, table: dict[str, Any], file: str, path: str = "") -> None:
        self.table, self.file, self.path = table, file, path
        self.warnings: list[str] = []  # likely mistakes, which do not stop the file from opening
        self.inherited: dict[str, str] = {}  # the path of each field that another table gave

    @classmethod
    def parse(cls, file: str, data: bytes) -> "Fields":
        try:
            return cls(tomllib.loads(as_utf8(data).decode("utf-8-sig")), file)
        except tomllib.TOMLDecodeError as error:
            raise Refusal(f"{file} is not valid TOML: {error}.") from None

    def fault(self, name: str, problem: str) -> Refusal:
        """Make the refusal for a mistake in one field."""
        return Refusal(f"{self.file}, {self.inherited.get(name, self.path)}{name}: {problem}")

    def warn(self, name: str, problem: str) -> None:
        self.warnings.append(str(self.fault(name, problem)))

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """Report any refusal from inside the block as a mistake in the field `name`."""
        try:
            yield
        except TransientError:  # a fault of the machine, and not of the file
            raise
        except Refusal as refusal:
            raise self.fault(name, str(refusal)) from None

    def only(self, *names: str) -> None:
        """Refuse any field that is not among `names`."""
        for name in self.table:
            if name not in names:
                raise self.fault(name, f"There is no such field. There are: {', '.join(names)}.")

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        value = self.table.get(name, default)
        if value is None:
            raise self.fault(name, "It is missing.")
        if not isinstance(value, kind):
            raise self.fault(name, f"It must be {_NAMES[kind]}.")
        return value

    def whole(self, name: str, least: int, default: int | None = None) -> int:
        number = self.get(name, int, default)
        if isinstance(number, bool) or number < least:
            raise self.fault(name, f"It must be a whole number, {least} or more.")
        return number

    def number(self, name: str, least: int, most: int, default: float | None = None) -> float:
        number = self.table.get(name, default)
        if isinstance(number, int | float) and type(number) is not bool and least <= number <= most:
            return number
        unquoted = ", with no quotes" if isinstance(number, str) else ""
        raise self.fault(name, f"It must be a number from {least} to {most:,}{unquoted}.")

    def texts(self, name: str) -> list[str]:
        items = self.get(name, list, [])
        if not all(isinstance(item, str) for item in items):
            raise self.fault(name, "It must be a list of texts in quotes.")
        return items

    def child(self, name: str) -> "Fields":
        """Return an inner table that must be there."""
        if isinstance(self.table.get(name), list):
            raise self.fault(name, f"Give one table, under the heading [{self._heading(name)}].")
        return self._inner(self.get(name, dict), f"{name}.")

    def child_if_any(self, name: str) -> "Fields":
        return self._inner(self.get(name, dict, {}), f"{name}.")

    def child_over(self, name: str, shared: "Fields") -> "Fields":
        """Return an optional inner table, with the fields of `shared` as its defaults."""
        own = self.get(name, dict, {})
        inner = self._inner(shared.table | own, f"{name}.")
        inner.inherited = dict.fromkeys(shared.table.keys() - own.keys(), shared.path)
        return inner

    def _heading(self, name: str) -> str:
        """Name an inner table as its heading in the file does, such as "part.version"."""
        return re.sub(r" \d+, ", ".", self.path) + name

    def _inner(self, table: dict[str, Any], path: str) -> "Fields":
        inner = Fields(table, self.file, self.path + path)
        inner.warnings = self.warnings
        return inner

    def children(self, name: str, least: int) -> list["Fields"]:
        """Return a list of inner tables, of which there must be `least` or more."""
        if isinstance(self.table.get(name), dict):
            heading = f"[[{self._heading(name)}]]"
            raise self.fault(name, f"Write its heading with double brackets, as {heading}.")
        tables = self.get(name, list, [])
        if len(tables) < least or not all(isinstance(table, dict) for table in tables):
            raise self.fault(name, f"Give at least {least}, each as a table.")
        return [self._inner(table, f"{name} {n}, ") for n, table in enumerate(tables, 1)]
