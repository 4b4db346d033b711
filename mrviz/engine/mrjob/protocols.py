"""mrjob's protocols. Each reads a pair from a line of bytes, and writes a pair as one."""

import ast
import json
from typing import Any


class JSONProtocol:
    _last_key: tuple[str | None, Any] = None, None  # a reducer reads one key many times in a row

    def read(self, line: bytes) -> tuple[Any, Any]:
        key, value = line.decode().split("\t", 1)
        if key != self._last_key[0]:
            self._last_key = key, json.loads(key)
        return self._last_key[1], int(value) if value.isdecimal() else json.loads(value)

    def write(self, key: Any, value: Any) -> bytes:
        # Most values are counts, and json is several times slower for them than str and int are.
        text = str(value) if type(value) is int else json.dumps(value)
        return f"{json.dumps(key)}\t{text}".encode()


class ReprProtocol:
    def read(self, line: bytes) -> tuple[Any, Any]:
        key, value = line.decode().split("\t", 1)
        return ast.literal_eval(key), ast.literal_eval(value)

    def write(self, key: Any, value: Any) -> bytes:
        return f"{key!r}\t{value!r}".encode()


class TextProtocol:
    def read(self, line: bytes) -> tuple[str, str | None]:
        key, tab, value = line.decode().partition("\t")
        return key, value if tab else None

    def write(self, key: str | None, value: str | None) -> bytes:
        return "\t".join(item for item in (key, value) if item is not None).encode()


class BytesProtocol:
    def read(self, line: bytes) -> tuple[bytes, bytes | None]:
        key, tab, value = line.partition(b"\t")
        return key, value if tab else None

    def write(self, key: bytes | None, value: bytes | None) -> bytes:
        return b"\t".join(item for item in (key, value) if item is not None)


class ValueProtocol:
    """A protocol whose line is the value alone. The key that it reads is None."""


class JSONValueProtocol(ValueProtocol):
    def read(self, line: bytes) -> tuple[None, Any]:
        return None, json.loads(line.decode())

    def write(self, key: Any, value: Any) -> bytes:
        return json.dumps(value).encode()


class ReprValueProtocol(ValueProtocol):
    def read(self, line: bytes) -> tuple[None, Any]:
        return None, ast.literal_eval(line.decode())

    def write(self, key: Any, value: Any) -> bytes:
        return repr(value).encode()


class TextValueProtocol(ValueProtocol):
    def read(self, line: bytes) -> tuple[None, str]:
        return None, line.decode()

    def write(self, key: Any, value: str) -> bytes:
        return value.encode()


class BytesValueProtocol(ValueProtocol):
    def read(self, line: bytes) -> tuple[None, bytes]:
        return None, line

    def write(self, key: Any, value: bytes) -> bytes:
        return b"" + value


_OF_PAIRS: list[type[Any]] = [JSONProtocol, ReprProtocol, TextProtocol, BytesProtocol]
BY_NAME: dict[str, type[Any]] = {
    **{one.__name__: one for one in (*_OF_PAIRS, *ValueProtocol.__subclasses__())},
    "RawProtocol": TextProtocol,
    "RawValueProtocol": TextValueProtocol,
    "StandardJSONProtocol": JSONProtocol,
    "StandardJSONValueProtocol": JSONValueProtocol,
}
WITH_TYPES = {name: one for name, one in BY_NAME.items() if name.startswith(("JSON", "Repr"))}
