"""A job of several files is one text, with a heading above each script and each helper module.

So a link, a draft or a lesson holds such a job as it holds any other. ui/editor/scripts.js writes
the same headings.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["Streaming", "Module"]
SCRIPT_NAME = r"(?P<part>map(?:per)?|combiner?|reducer?)_?(?P<round>[0-9]{0,9})(?:\.py)?"
_HEADING = re.compile(
    rf"^# --- (?:Streaming: (?P<script>{SCRIPT_NAME})|Module: (?P<module>\w+(?:/\w+)*\.py)) ---"
    r"[ \t\r]*$",
    re.M,
)
MRJOB_OPTIONS = re.compile(r"^# mrjob options:(.*)", re.M)
_IMPORTS_MRJOB = re.compile(r"^[ \t]*(from|import) +mrjob\b", re.M)
_SUBCLASS = re.compile(r"^[ \t]*class +\w+ *\(", re.M)


class Section(NamedTuple):
    """One file in a job's text."""

    kind: Kind
    name: str  # such as "mapper.py" or "lib/words.py"
    line: int  # of its heading
    text: str  # from its heading on

    @property
    def code(self) -> str:
        """Its text after empty lines, so that its line numbers are those of the whole job."""
        return "\n" * (self.line - 1) + self.text


def heading(name: str, kind: Kind = "Streaming") -> str:
    return f"# --- {kind}: {name} ---"


def joined(files: Mapping[str, str], kind: Kind) -> str:
    """Join files into one text, each under a heading with its name."""
    return "\n\n".join(f"{heading(name, kind)}\n{text.rstrip()}\n" for name, text in files.items())


def with_modules(code: str, modules: Mapping[str, str]) -> str:
    """Add helper modules below a job's code. They are given by their paths."""
    return f"{code.rstrip()}\n\n\n{joined(modules, 'Module')}" if modules else code


@lru_cache(maxsize=64)
def sections_in(source: str) -> tuple[Section, ...]:
    """Return the files that stand under headings, in order."""
    found, sections, above = list(_HEADING.finditer(source)), list[Section](), 0
    for one, end in zip(found, [*(one.start() for one in found[1:]), len(source)]):
        above = above if sections else source.count("\n", 0, one.start())
        text, name = source[one.start() : end], one["script"] or one["module"]
        kind: Kind = "Streaming" if one["script"] else "Module"
        sections.append(Section(kind, f"{name.removesuffix('.py')}.py", above + 1, text))
        above += text.count("\n")
    return tuple(sections)


def main_code(source: str) -> str:
    """Return the code above the first heading, which is all of a job of one file."""
    first = _HEADING.search(source)
    return source[: first.start()] if first else source


def modules_in(source: str) -> dict[str, Section]:
    """Return the helper modules by the names that import them, such as "lib.words"."""
    return {
        one.name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): one
        for one in sections_in(source)
        if one.kind == "Module"
    }


def location(source: str, line: int) -> str:
    """Describe a line of the job as in "line 3 of mapper.py", if it is under a heading."""
    above = [one for one in sections_in(source) if one.line < line]
    return f"line {line - above[-1].line} of {above[-1].name}" if above else ""


@lru_cache(maxsize=64)
def is_mrjob(source: str) -> bool:
    """Whether the job is a class that is written for the mrjob library."""
    has_scripts = any(one.kind == "Streaming" for one in sections_in(source))
    return bool(_IMPORTS_MRJOB.search(source) and _SUBCLASS.search(source)) and not has_scripts
