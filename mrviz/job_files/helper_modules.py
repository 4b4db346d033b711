"""Finds the modules of its own that a job imports, and those that they import."""

import ast
import posixpath
import re
from collections.abc import Iterator, Mapping

from mrviz.engine.source import parse
from mrviz.job_files.script_names import COPY_NUMBER
from mrviz.model.failure import JobFailed
from mrviz.model.job_text import main_code, sections_in, with_modules

_LIBRARIES = ("mrjob", "mrviz")  # a file with such a name is not what the import means


def with_helpers(code: str, folder: str, files: Mapping[str, str]) -> tuple[str, list[str]]:
    """Return the code with its helper modules below it, and the paths of those modules."""
    present = {section.name for section in sections_in(code) if section.kind == "Module"}
    waiting = [("", main_code(code)), *((one.name, one.text) for one in sections_in(code))]
    found: dict[str, str] = {}
    for importer, text in waiting:  # the list grows as modules are found
        for name in _files_imported(text, importer):
            if name not in present and (path := _path_of(posixpath.join(folder, name), files)):
                present.add(name)
                found[name] = path
                waiting.append((name, files[path]))
    modules = {name: files[path] for name, path in found.items()}
    return with_modules(code, modules), list(found.values())


def _path_of(wanted: str, files: Mapping[str, str]) -> str | None:
    """Find a file, or else its copy. Canvas renames a second words.py to words-1.py."""
    if wanted in files:
        return wanted
    copy = re.compile(rf"{re.escape(wanted.removesuffix('.py'))}{COPY_NUMBER}\.py")
    return max(filter(copy.fullmatch, files), key=lambda path: (len(path), path), default=None)


def _files_imported(code: str, importer: str) -> Iterator[str]:
    """Yield every path at which a module that this code imports could be."""
    for names in _imports(code, package=importer.split("/")[:-1]):
        for depth in range(len(names) if names and names[0] not in _LIBRARIES else 0):
            stem = "/".join(names[: depth + 1])
            yield from (f"{stem}/__init__.py", f"{stem}.py")


def _imports(code: str, package: list[str]) -> Iterator[list[str]]:
    """Yield each dotted name that the code imports, as a list."""
    try:
        tree = parse(code)
    except JobFailed:  # the run will report it
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) - node.level + 1] if node.level else []
            start += node.module.split(".") if node.module else []
            yield from ([*start, alias.name] for alias in node.names)
