"""Takes the text of a notebook's %%mrviz and %%writefile cells. No other cell is looked at."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

_CELL = re.compile(r"\s*%%(mrviz|writefile|file)\b(.*)\n?")
_APPENDS = re.compile(r"(?<!\S)(-a|--append)(?!\S)")
_OF_THE_AUTHORS_MACHINE = re.compile(r"/|~|\w:|\.\.")  # such as Colab's /content/job.py


class Notebook(NamedTuple):
    jobs: list[str]  # the text of each %%mrviz cell
    files: dict[str, str]  # the Python files that it would write, by their relative paths


def read_notebook(text: str) -> Notebook:
    """Read a notebook's JSON. A text that is no notebook gives an empty one."""
    notebook = Notebook([], {})
    for cell in _code_cells(text):
        if not (found := _CELL.match(cell)):
            continue
        body = cell[found.end() :].removesuffix("\n") + "\n"
        if found[1] == "mrviz":
            notebook.jobs.append(body)
        elif (path := _path_in(_APPENDS.sub("", found[2]))).lower().endswith(".py"):
            before = notebook.files.pop(path, "")
            notebook.files[path] = before + body if _APPENDS.search(found[2]) else body
    return notebook


def _path_in(arguments: str) -> str:
    path = posixpath.normpath(arguments.strip().strip("'\"").replace("\\", "/"))
    return posixpath.basename(path) if _OF_THE_AUTHORS_MACHINE.match(path) else path


def _code_cells(text: str) -> Iterator[str]:
    try:
        cells = json.loads(text.removeprefix("\ufeff"))["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    for source in sources:  # JSON can hold half of a surrogate pair, which no file can
        yield source.encode(errors="replace").decode()
