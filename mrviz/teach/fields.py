"""Reads a TOML file's fields, and names the field in every complaint."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from mrviz.inputs.text import as_utf8
from mrviz.model.limits import Refusal

T = TypeVar("T")
_NAMES = {str: "text in quotes", int: "a whole number", list: "a list", dict: "a table"}


class Fields:
    def __init__(self, table: dict[str, Any], file: str, path: str = "") -> None:
        self.table, self.file, self.path = table, file, path

    @classmethod
    def parse(cls, file: str, data: bytes) -> "Fields":
        try:
            return cls(tomllib.loads(as_utf8(data).decode("utf-8-sig")), file)
        except tomllib.TOMLDecodeError as error:
            raise Refusal(f"{file} is not valid TOML: {error}.") from None

    def fault(self, name: str, problem: str) -> Refusal:
        return Refusal(f"{self.file}, {self.path}{name}: {problem}")

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise self.fault(name, str(refusal)) from None

    def only(self, *names: str) -> None:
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

    def texts(self, name: str) -> list[str]:
        items = self.get(name, list, [])
        if not all(isinstance(item, str) for item in items):
            raise self.fault(name, "It must be a list of texts in quotes.")
        return items

    def child(self, name: str) -> "Fields":
        return Fields(self.get(name, dict), self.file, f"{self.path}{name}.")

    def children(self, name: str, least: int) -> list["Fields"]:
        tables = self.get(name, list, [])
        if len(tables) < least or not all(isinstance(table, dict) for table in tables):
            raise self.fault(name, f"Give at least {least}, each as a table.")
        return [Fields(t, self.file, f"{self.path}{name} {n}, ") for n, t in enumerate(tables, 1)]
